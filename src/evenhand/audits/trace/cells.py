"""A log's times, weights and candidates, from text."""

import ast
import json
from datetime import UTC, datetime
from pathlib import Path
from unicodedata import normalize

import polars as pl

from evenhand.inputs.files import well_formed
from evenhand.types import InputError

SEPARATOR = "\t"
"""Between the candidates, once they are read."""

_DECIMAL_COMMA = r"^(\d+,(\d{1,2}|\d{4,})|0,\d+)$"


def weights(table: pl.DataFrame, path: Path) -> pl.Series:
    numbers = _numbers(table["weight"])
    _refuse(table, "weight", numbers.is_null(), path, "Write a plain number, such as 1200.5.")
    fix = "Make it positive, and give such rows an action that you name with --negative."
    _refuse(table, "weight", numbers < 0, path, fix)
    return numbers


def times(table: pl.DataFrame, path: Path) -> tuple[pl.Series, bool]:
    """Seconds for dates, and whether they were dates."""
    numbers = _numbers(table["time"])
    dated = numbers[0] is None
    if dated:
        numbers = pl.Series([_seconds(text) for text in table["time"]], dtype=pl.Float64)
    fix = (
        "Write every time as a number, or every one as in 2026-03-31T14:05, or leave them out "
        "with --column time="
    )
    _refuse(table, "time", numbers.is_null(), path, fix)
    return numbers, dated


def candidates(table: pl.DataFrame, path: Path, roster: pl.Series) -> pl.Series:
    """Lists as JSON or Python writes them, or names parted by |, ; or commas, or else spaces."""
    parted = table["candidates"]
    unparted = parted.is_not_null() & ~parted.is_in(roster.implode())
    for mark in (r"\|", ";", ",", r"\s"):
        if (marked := unparted & parted.str.contains(mark)).any():
            parted = parted.str.replace_all(rf"\s*{mark}\s*", SEPARATOR).zip_with(marked, parted)
            unparted &= ~marked
    bracketed = table["candidates"].str.starts_with("[").fill_null(False)
    if bracketed.any():
        lists = {cell: _list(cell) for cell in table["candidates"].filter(bracketed).unique()}
        read = table["candidates"].replace_strict(lists, default=None, return_dtype=pl.String)
        fix = 'Write a list such as ["ana", "ben"], or ana|ben.'
        _refuse(table, "candidates", bracketed & read.is_null(), path, fix)
        parted = read.zip_with(bracketed, parted)
    return parted.replace("", None)


def _numbers(text: pl.Series) -> pl.Series:
    if text.str.contains(_DECIMAL_COMMA).any():
        # Beside a decimal comma, a point may be parting thousands.
        text = text.str.replace(".", "?", literal=True).str.replace(",", ".", literal=True)
    numbers = text.cast(pl.Float64, strict=False)
    return numbers.set(~(numbers.abs() < 1e30).fill_null(False), None)


def _seconds(text: str | None) -> float | None:
    try:
        moment = datetime.fromisoformat((text or "").removesuffix(" UTC").replace("/", "-"))
        return (moment.astimezone(UTC) if moment.tzinfo else moment.replace(tzinfo=UTC)).timestamp()
    except (ValueError, OverflowError):
        return None


def _list(cell: str) -> str | None:
    for parse in (json.loads, ast.literal_eval):
        try:
            names = SEPARATOR.join(str(name).strip() for name in parse(cell))
            return normalize("NFKC", well_formed(names))
        except (ValueError, SyntaxError, TypeError, RecursionError, MemoryError):
            continue
    return None


def _refuse(table: pl.DataFrame, role: str, bad: pl.Series, path: Path, fix: str) -> None:
    if bad.any():
        row, value = table.filter(bad).select("row", role).row(0)
        said = "blank" if value is None else repr(value[:60])
        raise InputError(f"{path}, row {row}: the {role} cell is {said}. {fix}")
