"""A user's file as a tally: how many rows had each outcome, and nothing about any one person."""

from collections.abc import Collection
from pathlib import Path
from typing import NamedTuple

import polars as pl

from evenhand.audits.decisions.outcomes import read_outcome, read_truth
from evenhand.audits.decisions.settings import Settings
from evenhand.audits.decisions.totals import refuse_totals
from evenhand.inputs import columns
from evenhand.inputs.headers import in_header, likeliest_header, missing_column
from evenhand.inputs.tidy import read_roles
from evenhand.inputs.values import plain_label
from evenhand.types import InputError

UNKNOWN = "unknown"
MOST_GROUPS = 200
MOST_INTERSECTIONS = 400
MOST_CELLS = 5000

# Not NA or None, which are also a region, a people and an answer about religion.
_UNSAID = {
    *("", "-", "--", "?", "n/a", "#n/a", "\\n", "(blank)", "missing", UNKNOWN, "not known"),
    *("declined", "decline to state", "declined to state", "decline to answer"),
    *("declined to answer", "decline to self-identify", "prefer not to say"),
    *("prefer not to answer", "undisclosed", "not disclosed", "unspecified", "not specified"),
    *("not stated", "not provided", "not reported", "no answer"),
}


class Tally(NamedTuple):
    table: pl.DataFrame
    """In `schema`. What is unknown is null, and clusters are only numbered."""
    rules: dict[str, str]
    """In words, which cells of the outcome and of the truth were read as good."""


def schema(settings: Settings) -> pl.Schema:
    return pl.Schema(
        dict.fromkeys(("by", *settings.roles), pl.String())
        | {"cluster": pl.Int64(), "selected": pl.Boolean(), "deserving": pl.Boolean()}
        | {"rows": pl.Int64()}
    )


def read_tally(path: Path, settings: Settings) -> Tally:
    table = _read(path, settings)
    refuse_totals(table, path, settings)
    for role, name in settings.roles.items():
        table = table.with_columns(_known(table[role], settings.unknown))
        _check_groups(table[role], path, name)
    if settings.by:
        table = table.with_columns(_known(table["by"], settings.unknown).fill_null(UNKNOWN))
    _check_size(table, path, settings)
    if settings.cluster:
        fix = "Fill it in; a row that is related to no other needs a value of its own."
        columns.refuse(table, "cluster", table["cluster"].is_null(), path, settings.cluster, fix)
    outcome = read_outcome(table, path, settings)
    truth = read_truth(table, path, settings) if settings.truth else None
    table = table.with_columns(
        pl.col("cluster").rank("dense"), selected=outcome.good, deserving=truth and truth.good
    )
    *keys, rows = schema(settings)
    table = table.group_by(keys).len(rows).cast(schema(settings)).sort(keys)
    return Tally(table, {"outcome": outcome.rule} | ({"truth": truth.rule} if truth else {}))


def _read(path: Path, settings: Settings) -> pl.DataFrame:
    optional = {"by": settings.by, "cluster": settings.cluster, "truth": settings.truth}
    names = {"outcome": settings.outcome, **settings.roles}
    names |= {role: name for role, name in optional.items() if name}
    try:
        table = read_roles(path, names, keyed=False)
    except InputError:
        if not likeliest_header(path) or in_header(path, settings.outcome):
            raise
        raise missing_column(path, settings.outcome, "--outcome") from None
    for role, name in names.items():
        if not table[role].count():
            raise missing_column(path, name, "--group" if role in settings.roles else f"--{role}")
    return table.with_columns(pl.lit(None, pl.String).alias(r) for r in optional if r not in names)


def _known(cells: pl.Series, unknown: Collection[str]) -> pl.Series:
    names = columns.labels(cells)
    unsaid = [n for n in names.drop_nulls().unique() if plain_label(n) in {*_UNSAID, *unknown}]
    return names.set(names.is_in(unsaid).fill_null(False), None)


def _check_groups(cells: pl.Series, path: Path, name: str) -> None:
    groups = cells.drop_nulls().unique()
    if len(groups) < 2:
        has = f"only the group {groups[0]!r}" if len(groups) else "no known group"
        raise InputError(
            f"The column {name} of {path} has {has}. A comparison needs two or more, so add the "
            "others or name another column with --group."
        )
    if len(groups) > MOST_GROUPS:
        raise InputError(
            f"The column {name} of {path} has {len(groups):,} groups, and the most is "
            f"{MOST_GROUPS}. Merge them into bands, or name another column with --group."
        )


def _check_size(table: pl.DataFrame, path: Path, settings: Settings) -> None:
    cells = table.select("by", *settings.roles).unique()
    if (count := cells.n_unique(list(settings.roles))) > MOST_INTERSECTIONS:
        raise InputError(
            f"The groups of {path} have {count:,} intersections, and the most is "
            f"{MOST_INTERSECTIONS}. Merge small groups, or name fewer columns with --group."
        )
    if len(cells) > MOST_CELLS:
        raise InputError(
            f"--by {settings.by} splits {path} into {len(cells):,} parts, and the most is "
            f"{MOST_CELLS:,}. Name a coarser column, or use --cluster {settings.by}."
        )
