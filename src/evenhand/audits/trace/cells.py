"""A log's times, weights and candidates, from text."""

import ast
import json
from datetime import UTC, datetime
from pathlib import Path
from unicodedata import normalize

import polars as pl

from evenhand.inputs import columns
from evenhand.inputs.files import well_formed
from evenhand.inputs.values import number

SEPARATOR = "\t"
"""Between the candidates, once they are read."""

_USUAL_DATE = r"^\d{4}-\d\d-\d\d[T ]\d\d:\d\d:[0-5]\d(\.\d{1,6})?$"


def weights(table: pl.DataFrame, path: Path, name: str) -> pl.Series:
    numbers = columns.numbers(table["weight"])
    columns.refuse(
        table, "weight", numbers.is_null(), path, name, "Write a plain number, such as 1200.5."
    )
    fix = "Make it positive, and give such rows an action that you name with --negative."
    columns.refuse(table, "weight", numbers < 0, path, name, fix)
    return numbers


def times(table: pl.DataFrame, path: Path, name: str) -> tuple[pl.Series, bool]:
    """Seconds for dates, and whether they were dates."""
    dated = number(table["time"][0]) is None
    numbers = _dates(table["time"]) if dated else columns.numbers(table["time"])
    fix = (
        "Write every time as a number, or every one as in 2026-03-31T14:05, or leave them out "
        "with --column time="
    )
    columns.refuse(table, "time", numbers.is_null(), path, name, fix)
    return numbers, dated


def candidates(table: pl.DataFrame, path: Path, name: str, roster: pl.Series) -> pl.Series:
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
        columns.refuse(table, "candidates", bracketed & read.is_null(), path, name, fix)
        parted = read.zip_with(bracketed, parted)
    return parted.replace("", None)


def _dates(texts: pl.Series) -> pl.Series:
    """The usual form all at once, and any other a cell at a time."""
    if texts.str.contains(_USUAL_DATE).all():
        moments = texts.str.replace(" ", "T", literal=True).str.to_datetime(
            "%Y-%m-%dT%H:%M:%S%.f", time_unit="us", strict=False
        )
        if not moments.null_count():
            return pl.Series(moments.dt.epoch("us").to_numpy() / 1e6)
    return pl.Series([_seconds(text) for text in texts], dtype=pl.Float64)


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
