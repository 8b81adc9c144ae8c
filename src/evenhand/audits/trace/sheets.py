"""Plain lists, such as edge lists, which have no header or are parted by spaces."""

import csv
import re
from collections.abc import Generator, Iterator, Mapping
from contextlib import closing
from itertools import islice
from pathlib import Path

import polars as pl

from evenhand.inputs.files import read_lines
from evenhand.inputs.formats.delimited import Delimited
from evenhand.inputs.headers import in_header
from evenhand.inputs.tables import BATCH_ROWS, open_table
from evenhand.inputs.tidy import trimmed
from evenhand.types import InputError

_WIDE = "[^[:ascii:]]"


def plain_head(path: Path, lines: int) -> list[list[str]]:
    """The cells of the first lines, or nothing if the file is not a plain list."""
    if not isinstance(open_table(path), Delimited):
        return []
    try:
        with closing(_plain_rows(path)) as rows:
            head = [cells for _, cells in islice(rows, lines)]
    except InputError:
        return []
    return head if head and len(head[0]) > 1 else []


def spaced_header(path: Path, names: Mapping[str, str]) -> dict[str, int] | None:
    """The places of those columns that a header lists, if spaces part it and it has the first."""
    head, first = plain_head(path, 1), next(iter(names.values()))
    header = [cell.lower() for cell in head[0]] if head and not in_header(path, first) else []
    if first.lower() not in header:
        return None
    return {role: header.index(n.lower()) for role, n in names.items() if n.lower() in header}


def plain_batches(path: Path, places: Mapping[str, int], skip: int) -> Iterator[pl.DataFrame]:
    """The cells at these places under their roles, with `row`."""
    schema = {"row": pl.Int64, **dict.fromkeys(places, pl.String)}
    rows, width = islice(_plain_rows(path), skip, None), 0
    while batch := list(islice(rows, BATCH_ROWS)):
        width = width or len(batch[0][1])
        for row, cells in batch:
            if len(cells) != width:
                raise InputError(
                    f"{path}, line {row}: {len(cells)} cells, where the first line has {width}. "
                    "Correct it, or save the file as CSV with a header."
                )
        records = [(row, *(cells[at] for at in places.values())) for row, cells in batch]
        table = pl.DataFrame(records, schema=schema, orient="row")
        yield table.with_columns(trimmed(pl.col(*places)))


def _plain_rows(path: Path) -> Generator[tuple[int, list[str]], None, None]:
    delimiter = None
    with closing(read_lines(path)) as file:
        for row, raw in enumerate(file, 1):
            line = raw.strip().lstrip("\ufeff")
            if not line.strip(",;|\t ") or line[0] in "#%":
                continue
            delimiter = delimiter or next((mark for mark in "\t,;|" if mark in line), " ")
            if '"' not in line:
                yield row, line.split() if delimiter == " " else line.split(delimiter)
                continue
            try:
                yield row, next(csv.reader([line], delimiter=delimiter, skipinitialspace=True))
            except csv.Error as error:
                raise InputError(f"{path}, line {row}: {error}. Correct it.") from None


def composed(table: pl.DataFrame) -> pl.DataFrame:
    """Unicode has several ways to write a name, and two files need not use the same."""
    wide = [c.name for c in table if c.dtype == pl.String and c.str.contains(_WIDE).any()]
    return table.with_columns(pl.col(wide).str.normalize("NFKC"))


def is_number(cell: str) -> bool:
    return bool(re.fullmatch(r"\d+", cell.strip()))
