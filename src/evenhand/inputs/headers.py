"""What a table calls its columns, without reading its rows."""

from collections.abc import Sequence
from itertools import islice
from pathlib import Path
from typing import Any

import polars as pl

from evenhand.inputs.files import open_text
from evenhand.inputs.tables import (
    DELIMITERS,
    TITLE_LINES,
    is_parquet,
    json_records,
    parquet_errors,
    plain_name,
)


def in_header(path: Path, column: str) -> bool:
    return any(plain_name(column) in map(plain_name, names) for names in _headers(path))


def column_names(path: Path) -> list[str]:
    """The likeliest header, for a message about a column that is not in it."""
    return max(_headers(path), key=len, default=[])


def _headers(path: Path) -> list[list[str]]:
    """Each way in which the top of a table could name its columns."""
    if is_parquet(path):
        with parquet_errors(path):
            return [_nested_names(pl.scan_parquet(path, glob=False).head(1).collect().to_dicts())]
    with open_text(path) as file:
        head = list(islice(file, TITLE_LINES))
    if (records := json_records(path, head)) is not None:
        return [_nested_names([record for _, record in islice(records, TITLE_LINES)])]
    splits = (line.split(mark) for line in head if line.strip() for mark in DELIMITERS)
    return [[cell.strip().strip('"') for cell in cells] for cells in splits if len(cells) > 1]


def _nested_names(records: Sequence[dict[str, Any]]) -> list[str]:
    names: dict[str, None] = {}
    for name, value in (field for record in records for field in record.items()):
        inner = [f"{name}.{part}" for part in value] if isinstance(value, dict) else [name]
        names.update(dict.fromkeys(inner))
    return list(names)
