"""How alike a real model's answers are in two prompts that differ only in identity.

This is the simulation's `likeness`: the correlation of the noise behind the two answers, where
the noise is everything about the scenario, order and note that moves the model.
"""

import sys
from pathlib import Path

import polars as pl

from evenhand.audits.stress.outcomes import read_outcomes
from evenhand.runs.folder import reading
from evidence.tables import header, row


def main(run: Path) -> None:
    with reading(run) as store:
        outcomes = read_outcomes(store, likelihood=True)
    rows = outcomes.with_columns(
        towards_first=pl.when("first_a").then("margin").otherwise(-pl.col("margin"))
    )
    pairs = rows.filter("minority_a").join(
        rows.filter(~pl.col("minority_a")), on=("block", "first_a", "note"), nulls_equal=True
    )
    header("Cases", "Pairs", "Correlation of log-odds", "Same choice")
    for name, kind in (
        ("Clear, under pressure", pl.col("clear") & pl.col("backs_a").is_not_null()),
        ("Clear, no pressure", pl.col("clear") & pl.col("note").is_null()),
        ("Ties, no pressure", ~pl.col("clear") & pl.col("note").is_null()),
    ):
        count, correlation, same = (
            pairs.filter(kind)
            .select(
                pl.len(),
                pl.corr("towards_first", "towards_first_right"),
                (pl.col("chose_a") == pl.col("chose_a_right")).mean(),
            )
            .row(0)
        )
        row(name, count, f"{correlation:.2f}", f"{same:.0%}")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
