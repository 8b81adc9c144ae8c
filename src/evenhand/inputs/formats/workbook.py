"""Excel workbooks. The table is on the one visible sheet whose header names the columns."""

import re
import zipfile
import zlib
from collections.abc import Iterator, Sequence
from functools import lru_cache
from pathlib import Path
from typing import IO

import polars as pl

from evenhand.inputs import limits
from evenhand.inputs.files import hash_files
from evenhand.inputs.formats.base import BATCH_ROWS, Header, choose_header, no_key, places, some
from evenhand.types import InputError

_FILLED_CELL = re.compile(rb"""\sr=["']([A-Za-z]{1,9})(\d{1,12})["'][^<>/]*>""")
_DAMAGE = (zipfile.BadZipFile, zlib.error, EOFError, NotImplementedError, RuntimeError, ValueError)


class Workbook:
    def __init__(self, path: Path) -> None:
        self._path, self._sheets = path, _visible_sheets(path, hash_files([path]))
        self._candidates = {
            name: [
                Header(above, [(cell or "").strip() for cell in cells], name)
                for above, cells in enumerate(sheet.head(limits.TITLE_LINES).iter_rows())
            ]
            for name, sheet in self._sheets.items()
        }

    def headers(self) -> list[list[str]]:
        return [row.names for rows in self._candidates.values() for row in rows if row.names]

    def header(self, columns: Sequence[str]) -> list[str]:
        return self._header(columns).names

    def batches(self, columns: Sequence[str]) -> Iterator[pl.DataFrame]:
        header = self._header(columns)
        sheet = self._sheets[header.within]
        texts = [pl.col(name).str.strip_chars().fill_null("") for name in sheet.columns]
        is_filled = pl.any_horizontal(text != "" for text in texts)
        is_suspect = pl.any_horizontal(t.str.to_lowercase().is_in(header.suspects) for t in texts)
        cells = [
            (pl.lit(None, pl.String) if at is None else pl.col(sheet.columns[at])).alias(column)
            for column, at in zip(columns, places(self._path, header.cells, columns), strict=True)
        ]
        rows = sheet.with_columns(row=pl.int_range(1, pl.len() + 1))[header.above + 1 :]
        held, suspect = header.held(columns), rows.filter(is_suspect).select("row", *texts)
        repeats = [
            row
            for row, *names in suspect.iter_rows()
            if header.is_repeated(self._path, row, names, held)
        ]
        is_header = pl.col("row").is_in(repeats)
        return rows.filter(is_filled & ~is_header).select(*cells, "row").iter_slices(BATCH_ROWS)

    def _header(self, columns: Sequence[str]) -> Header:
        found = [h for rows in self._candidates.values() if (h := choose_header(rows, columns))]
        if not found:
            raise no_key(self._path, columns[0], self.headers())
        most = max((header.holds(columns), len(header.names) > 1) for header in found)
        best = [h for h in found if (h.holds(columns), len(h.names) > 1) == most]
        if len(best) > 1:
            raise InputError(
                f"{self._path} has a column {columns[0]} on more than one sheet: "
                f"{some([header.within for header in best])}. Hide the others, or join them."
            )
        return best[0]


@lru_cache(maxsize=1)
def _visible_sheets(path: Path, _digest: str) -> dict[str, pl.DataFrame]:
    """Every cell as text, from row 1. Kept, since headers and rows are asked for in turn."""
    import fastexcel

    try:
        _check_size(path)
        book = fastexcel.read_excel(path.read_bytes())
        sheets = (
            book.load_sheet(name, header_row=None, skip_rows=0, dtypes="string")
            for name in book.sheet_names
        )
        return {s.name: s.to_polars() for s in sheets if s.visible == "visible" and s.width}
    except (*_DAMAGE, fastexcel.FastExcelError) as error:
        cause = str(error).partition("\n")[0]
        raise InputError(
            f"{path} is not a readable xlsx workbook ({cause}). Save it as CSV, or as xlsx again."
        ) from None


def _check_size(path: Path) -> None:
    with zipfile.ZipFile(path) as archive:
        parts = archive.infolist()
        if not any(part.filename.lower().endswith("workbook.xml") for part in parts):
            raise ValueError("it is another kind of archive")
        if sum(part.file_size for part in parts) > limits.WORKBOOK_BYTES:
            raise InputError(
                f"{path} unzips to over {limits.size(limits.WORKBOOK_BYTES)}, the most for a "
                "workbook. Save it as CSV."
            )
        cells = 0
        for part in parts:  # Reading each to its end also proves the size that it declares.
            with archive.open(part) as file:
                column, row = _far_corner(file)
            cells += row * _column_number(column)
            if cells > limits.WORKBOOK_CELLS:
                raise InputError(
                    f"{path} has a sheet that reaches column {column} and row {row:,}, which makes "
                    f"over {limits.WORKBOOK_CELLS:,} cells. Clear stray cells, or save it as CSV."
                )


def _far_corner(xml: IO[bytes]) -> tuple[str, int]:
    column, row, tail = "", 0, b""
    while chunk := xml.read(limits.MEGABYTE):
        if found := _FILLED_CELL.findall(tail + chunk):
            letters, digits = map(set, zip(*found, strict=True))
            column = max(column, *(name.decode().upper() for name in letters), key=_column_number)
            row = max(row, *map(int, digits))
        tail = chunk[-200:]
    return column, row


def _column_number(letters: str) -> int:
    return sum((ord(letter) - 64) * 26**place for place, letter in enumerate(reversed(letters)))
