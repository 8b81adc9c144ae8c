"""What a whole column says. Its other cells often settle what one alone leaves open."""

from collections import Counter
from pathlib import Path

import polars as pl

from evenhand.inputs.values import number, number_with, plain_label, tidy
from evenhand.types import InputError

PLAIN_NUMBER = r"^-?[0-9]+([.,][0-9]+)?$"
_LIKE_THOUSANDS = r"^[^\d.,]*[1-9]\d{0,2}[.,]\d{3}[^\d.,eE]*$"
_LARGEST = 1e30


def labels(cells: pl.Series) -> pl.Series:
    """Each label in its commonest spelling, whatever its letter case and spaces. Blank is null."""
    counts = cells.drop_nulls().alias("cell").value_counts().rows()
    spellings: Counter[str] = Counter()
    for cell, count in counts:
        spellings[tidy(cell)] += count
    usual: dict[str, str] = {}
    for spelling in sorted(spellings, key=lambda s: (-spellings[s], not s.istitle(), s)):
        usual.setdefault(plain_label(spelling), spelling)
    names = {cell: usual[plain_label(cell)] or None for cell, _ in counts}
    return cells.replace_strict(names, default=None, return_dtype=pl.String)


def numbers(cells: pl.Series) -> pl.Series:
    """Null where a cell is blank or no number, or where the column leaves its value in doubt."""
    values = cells.cast(pl.Float64, strict=False)
    if values.null_count() > cells.null_count() and _have_only_decimal_commas(cells):
        values = cells.str.replace(",", ".").cast(pl.Float64)
    elif values.null_count() > cells.null_count():
        read = _dressed(cells.drop_nulls().unique(maintain_order=True))
        values = cells.replace_strict(read, default=None, return_dtype=pl.Float64)
    doubtful = ~(values.abs() < _LARGEST) | _points_may_part_thousands(cells, values)
    return values.set(doubtful.fill_null(False), None)


def refuse(table: pl.DataFrame, role: str, bad: pl.Series, path: Path, name: str, fix: str) -> None:
    """Name the first bad cell of `table[role]`, a column that the file calls `name`."""
    if bad.any():
        row, value = table.filter(bad).select("row", role).row(0)
        said = "blank" if value is None else repr(value[:60])
        raise InputError(f"{path}, row {row}: the {name} cell is {said}. {fix}")


def _have_only_decimal_commas(cells: pl.Series) -> bool:
    """The common case, which needs no look at each cell."""
    is_plain = cells.str.contains(PLAIN_NUMBER) & ~cells.str.contains(".", literal=True)
    is_decimal = cells.str.contains(",") & ~cells.str.contains(_LIKE_THOUSANDS)
    return is_plain.all() and is_decimal.any()


def _dressed(cells: pl.Series) -> dict[str, float | None]:
    """Numbers with decimal commas, marks between thousands, or signs for money and per cent."""
    open_cells = set(cells.filter(cells.str.contains(_LIKE_THOUSANDS)))
    read = {cell: None if cell in open_cells else number(cell) for cell in cells}
    clear = [cell for cell, value in read.items() if value is not None]
    by_comma = [cell for cell in clear if number_with(cell, ".") is None]
    by_point = [cell for cell in clear if number_with(cell, ",") is None]
    for cell in open_cells:
        # The mark is decimal beside other decimals, and parts thousands only where others do.
        if by_comma and not by_point:
            is_settled = "," in cell or any("." in other for other in by_comma[:1000])
            read[cell] = number_with(cell, ",") if is_settled else None
        elif not by_comma:
            is_settled = "." in cell or any("," in other for other in by_point[:1000])
            read[cell] = number_with(cell, ".") if is_settled else None
    if any("%" in cell for cell in clear):  # Beside 40%, is 35 a percentage?
        read |= {cell: None for cell in clear if "%" not in cell and abs(read[cell] or 0) > 1}
    return read


def _points_may_part_thousands(cells: pl.Series, values: pl.Series) -> pl.Series:
    """As in a column of 950 and 1.200, where no cell shows that a point is decimal."""
    pointed = cells.str.contains(".", literal=True) & (values.abs() < 1000)
    is_open = (values.filter(~pointed).abs() >= 100).any() and (
        cells.filter(pointed).str.contains(_LIKE_THOUSANDS).all()
    )
    return pointed & is_open
