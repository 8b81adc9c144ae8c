"""Rows of totals, which would count as decisions and could move the median."""

import math
import re
from collections import Counter
from collections.abc import Sequence
from pathlib import Path

import polars as pl

from evenhand.audits.decisions.settings import Settings
from evenhand.inputs import columns
from evenhand.inputs.tables import open_table, read_table
from evenhand.inputs.values import plain_label, plain_name
from evenhand.stats.jackknife import MIN_UNITS
from evenhand.types import InputError

_TOTAL = re.compile(
    r"(.* |sub-?)?(totals?|totale|totaal)|total .*|(gesamt|zwischen)(summe|ergebnis)?"
    r"|sum|summe|somme|suma|ergebnis"
)
_OTHER_FIGURES = {"all", "overall", "count", "average", "mean", "median"}


def refuse_totals(table: pl.DataFrame, path: Path, settings: Settings) -> None:
    """Total and Average can be real groups, so only a row that is in no other group is suspect."""
    apart = table.filter(*(_in_no_group(table[role]) for role in settings.roles))
    for role in (*settings.roles, "by", "cluster", "outcome"):
        names = [cell for cell in apart[role].drop_nulls().unique() if _names_a_total(cell)]
        if role in ("by", "outcome"):  # A firm called Total, or a rating of Average.
            usual = table.filter(~pl.col("row").is_in(apart["row"].implode()))[role]
            names = [name for name in names if not (usual == name).any()]
        if names:
            row, name = apart.filter(pl.col(role).is_in(names)).select("row", role).row(0)
            raise _refusal(path, row, f"it says {name[:60]!r}")
    decided = table.drop_nulls("outcome")
    if (last := decided["row"][-1]) in apart["row"]:
        if _sums_up(decided["outcome"]):
            raise _refusal(path, last, f"its {settings.outcome} is the sum or mean of those above")
        if _names_a_total(label := _first_cell(path, last, settings.outcome)):
            raise _refusal(path, last, f"it says {label[:60]!r}")


def _refusal(path: Path, row: int, sign: str) -> InputError:
    return InputError(
        f"{path}, row {row}: this looks like a row of totals, since {sign}. Remove it; if it is a "
        "decision, give it its group, or another name."
    )


def _word(cell: str) -> str:
    return plain_label(cell).rstrip(": ")


def _names_a_total(cell: str) -> bool:
    return _word(cell) in _OTHER_FIGURES or bool(_TOTAL.fullmatch(_word(cell)))


def _in_no_group(cells: pl.Series) -> pl.Series:
    counts = cells.drop_nulls().value_counts().rows()
    rare = [c for c, n in counts if n == 1 or (n < MIN_UNITS and _TOTAL.fullmatch(_word(c)))]
    return cells.is_in(rare).fill_null(True)


def _sums_up(cells: pl.Series) -> bool:
    """Whether the last is the sum or the mean of the rest, and none of them."""
    values = columns.numbers(cells)
    last, above = values[-1], values[:-1].drop_nulls()
    if last is None or len(above) < MIN_UNITS or last in above:
        return False
    total = float(above.sum())
    return any(math.isclose(last, figure, rel_tol=1e-6) for figure in (total, total / len(above)))


def _first_cell(path: Path, row: int, key: str) -> str:
    """A label often stands in a column that the audit does not need, such as that of the ids."""
    named = Counter(map(plain_name, open_table(path).header([key])))
    others = [name for name, n in named.items() if n == 1 and name not in (plain_name(key), "row")]
    cells: Sequence[str | None] = ()
    for batch in read_table(path, ["Row" if key == "row" else key, *others], keyed=False):
        if row in batch["row"]:
            cells = batch.row(by_predicate=pl.col("row") == row)[1:-1]
    return next((cell for cell in cells if cell and cell.strip()), "")
