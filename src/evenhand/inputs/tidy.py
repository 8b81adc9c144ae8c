"""A fast way through a large CSV file that needs none of `read_table`'s forgiveness."""

from collections.abc import Sequence
from pathlib import Path

import polars as pl

from evenhand.inputs.files import readable
from evenhand.inputs.tables import plain_name

_CHUNK = 1 << 22


def read_tidy_csv(path: Path, columns: Sequence[str]) -> pl.DataFrame | None:
    """What `read_table` would give, but for spaces around cells. None if there is any doubt."""
    with readable(path), path.open("rb") as file:
        header = file.readline(_CHUNK)
        if not header.isascii() or b'"' in header or b"\0" in header:
            return None
        while chunk := file.read(_CHUNK) + file.readline():
            if b'"' in chunk or chunk.count(b"\r") != chunk.count(b"\r\n"):
                return None
    names = [plain_name(name) for name in header.decode().split(",")]
    if len(set(names)) < max(len(names), 2) or plain_name(columns[0]) not in names:
        return None
    try:
        table = pl.read_csv(path, infer_schema=False, new_columns=names, glob=False)
    except pl.exceptions.PolarsError:
        return None
    key = table[plain_name(columns[0])].str.strip_chars().fill_null("")
    repeated = header.decode().split(",")[names.index(plain_name(columns[0]))].strip()
    if table.is_empty() or key.is_in(["", repeated]).any():
        return None
    blank = pl.lit(None, pl.String)
    cells = {c: table[plain_name(c)] if plain_name(c) in names else blank for c in columns}
    return table.select(**cells, row=pl.int_range(2, pl.len() + 2))
