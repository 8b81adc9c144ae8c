"""The one reader of tables, in whatever format they were saved. Every cell comes back as text."""

from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

import polars as pl

from evenhand.inputs import limits
from evenhand.inputs.files import open_text, readable
from evenhand.inputs.formats.base import BATCH_ROWS, Source, no_rows
from evenhand.inputs.formats.delimited import Delimited
from evenhand.inputs.formats.json_text import is_json_lines, read_json
from evenhand.inputs.formats.parquet import Parquet
from evenhand.inputs.formats.records import Records
from evenhand.inputs.formats.workbook import Workbook
from evenhand.inputs.values import plain_name
from evenhand.types import InputError

__all__ = [
    "BATCH_ROWS",
    "SUFFIXES",
    "column_names",
    "has_column",
    "json_document",
    "open_table",
    "plain_name",
    "read_table",
]

SUFFIXES = (".parquet", ".jsonl", ".ndjson", ".json", ".csv", ".tsv", ".xlsx")
"""What counts as a table in a folder. YAML is more often settings, so it must be named."""

_OTHER_KINDS = {
    b"\x1f\x8b": "is compressed. Unpack it first.",
    b"\xd0\xcf\x11\xe0": "is an xls workbook, or has a password. Save it as CSV or plain xlsx.",
    b"%PDF": "is a PDF. Export the table as CSV or xlsx.",
}


def read_table(path: Path, columns: Sequence[str], *, keyed: bool = True) -> Iterator[pl.DataFrame]:
    """Yield `columns`, and each record's place in the file as `row`.

    The first column must exist and, if `keyed`, be filled on every row; any other is null where it
    is absent. `a.b` is the field b of the column a. Letter case and stray spaces in names do not
    matter.
    """
    empty = True
    for batch in open_table(path).batches(columns):
        nameless = batch.filter(batch.to_series().str.strip_chars().fill_null("") == "")
        if keyed and len(nameless):
            raise InputError(
                f"{path}, row {nameless['row'][0]}: {columns[0]} is missing. Every row needs one."
            )
        empty = empty and batch.is_empty()
        yield batch
    if empty:
        raise no_rows(path)


def column_names(path: Path, key: str) -> list[str]:
    """The names, as `plain_name` gives them, in the header that holds the column `key`."""
    return list(dict.fromkeys(map(plain_name, open_table(path).header([key]))))


def has_column(path: Path, *columns: str) -> bool:
    """Whether the file is a table by the first column, with anything under the last."""
    try:
        return any(batch[columns[-1]].is_not_null().any() for batch in read_table(path, columns))
    except InputError:
        return False


def json_document(path: Path) -> Any:
    """The whole file as one JSON value, or None if it is a table of some other kind."""
    return None if path.suffix.lower() != ".json" or is_json_lines(path) else read_json(path)


def open_table(path: Path) -> Source:
    """A file's content tells its format, since names mislead. Only YAML goes by its name."""
    suffix = path.suffix.lower()
    with readable(path):
        limits.check_file(path, limits.FILE_BYTES, "a table")
        with path.open("rb") as file:
            magic = file.read(4)
    for start, complaint in _OTHER_KINDS.items():
        if magic.startswith(start):
            raise InputError(f"{path} {complaint}")
    if magic == b"PK\x03\x04":
        return Workbook(path)
    if magic == b"PAR1" or suffix == ".parquet":
        return Parquet(path)
    if suffix in (".yaml", ".yml"):
        return Records.of_yaml(path)
    with open_text(path) as file:
        head = file.read(1 << 16).lstrip()
    is_listed = head[:1] == "[" and suffix not in (".csv", ".tsv")
    if not (is_listed or head[:1] == "{" or suffix in (".jsonl", ".ndjson", ".json")):
        return Delimited(path)
    is_promised = suffix in (".jsonl", ".ndjson") and head.startswith('{"')
    by_line = is_promised or not head or is_json_lines(path)
    return Records.of_json_lines(path) if by_line else Records.of_json(path)
