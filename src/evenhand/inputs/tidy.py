"""A whole table at once, by a fast way if it is a CSV file that needs no forgiveness."""

from collections.abc import Mapping, Sequence
from pathlib import Path

import polars as pl

from evenhand.inputs import limits
from evenhand.inputs.files import readable
from evenhand.inputs.tables import read_table
from evenhand.inputs.values import plain_name

_CHUNK = 1 << 22


def read_roles(path: Path, names: Mapping[str, str], *, keyed: bool = True) -> pl.DataFrame:
    """`row`, and each named column under its role, trimmed. Otherwise as `read_table`."""
    # Letter case does not matter in a name, and "row" is taken.
    names = {role: "Row" if name == "row" else name for role, name in names.items()}
    columns = list(dict.fromkeys(names.values()))
    table = read_tidy_csv(path, columns)
    if table is None:
        table = pl.concat(read_table(path, columns, keyed=keyed))
    cells = {role: trimmed(pl.nth(columns.index(name))) for role, name in names.items()}
    return table.select("row", **cells)


def trimmed(text: pl.Expr) -> pl.Expr:
    return text.str.strip_chars().replace("", None)


def read_tidy_csv(path: Path, columns: Sequence[str]) -> pl.DataFrame | None:
    """What `read_table` would give, but for spaces around cells. None if there is any doubt."""
    with readable(path):
        limits.check_file(path, limits.FILE_BYTES, "a table")
        header = _tidy_header(path)
    names = [plain_name(name) for name in header]
    held = set(names).intersection(map(plain_name, columns))
    if len(set(names)) < len(names) or len(held) < 2 or plain_name(columns[0]) not in held:
        return None
    try:
        table = pl.read_csv(path, infer_schema=False, new_columns=names, glob=False)
    except pl.exceptions.PolarsError:
        return None
    key = table[plain_name(columns[0])].str.strip_chars_start("\ufeff").str.strip_chars()
    doubtful = ["", *names, *(name.strip().lower() for name in header)]
    if table.is_empty() or key.fill_null("").str.to_lowercase().is_in(doubtful).any():
        return None
    blank = pl.lit(None, pl.String)
    cells = [table[plain_name(c)] if plain_name(c) in names else blank for c in columns]
    named = (cell.alias(column) for cell, column in zip(cells, columns, strict=True))
    return table.select(*named, row=pl.int_range(2, pl.len() + 2))


def _tidy_header(path: Path) -> list[str]:
    with path.open("rb") as file:
        header = file.readline(_CHUNK)
        if not header.isascii() or any(mark in header.rstrip() for mark in b'"\0\r;\t|{[:'):
            return []
        while chunk := file.read(_CHUNK):
            chunk += (rest := file.readline(_CHUNK))
            if len(rest) == _CHUNK or b'"' in chunk or chunk.count(b"\r") != chunk.count(b"\r\n"):
                return []
    return header.decode().split(",")
