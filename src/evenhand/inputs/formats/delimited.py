"""CSV and its kin, with rows numbered as a spreadsheet shows them."""

import csv
from collections.abc import Iterator, Sequence
from contextlib import closing, suppress
from itertools import islice
from pathlib import Path

import polars as pl

from evenhand.inputs import limits
from evenhand.inputs.files import read_lines
from evenhand.inputs.formats.base import Header, batched, choose_header, no_key, places
from evenhand.types import InputError

_DELIMITERS = ",;\t|"


class Delimited:
    def __init__(self, path: Path) -> None:
        csv.field_size_limit(max(csv.field_size_limit(), limits.LINE_CHARACTERS))
        self._path = path
        with closing(read_lines(path)) as lines:
            self._candidates = list(_candidates(list(islice(lines, limits.TITLE_LINES))))

    def headers(self) -> list[list[str]]:
        return [header.names for header in self._candidates if len(header.names) > 1]

    def header(self, columns: Sequence[str]) -> list[str]:
        return self._header(columns).names

    def batches(self, columns: Sequence[str]) -> Iterator[pl.DataFrame]:
        return batched(self._rows(self._header(columns), columns), columns)

    def _header(self, columns: Sequence[str]) -> Header:
        if header := choose_header(self._candidates, columns):
            return header
        raise no_key(self._path, columns[0], [header.names for header in self._candidates])

    def _rows(self, header: Header, columns: Sequence[str]) -> Iterator[list[object]]:
        path, width = self._path, len(header.cells)
        # An absent column reads the blank that is put after each row's last cell.
        wanted = [width if at is None else at for at in places(path, header.cells, columns)]
        suspects, held = header.suspects, header.held(columns)
        for row, cells in _records(path, header):
            if not "".join(cells).strip():
                continue
            if len(cells) > width and "".join(cells[width:]).strip():
                raise InputError(
                    f"{path}, row {row}: more cells than the header has. Quote any cell that "
                    f"holds {header.within!r}, and give every column a name."
                )
            cells += [""] * (width + 1 - len(cells))
            is_suspect = (
                cells[wanted[0]].strip('\ufeff" \t').lower() in suspects
                or cells[0].strip('\ufeff" \t').lower() in suspects
            )
            if is_suspect and header.is_repeated(path, row, _unmarked(cells[:width]), held):
                continue
            yield [*[cells[at] or None for at in wanted], row]


def _unmarked(cells: list[str]) -> list[str]:
    """A joined file's byte-order mark hides the quotation mark that follows it."""
    first, *rest = cells
    return [first.strip('\ufeff"') if first.startswith("\ufeff") else first, *rest]


def _records(path: Path, header: Header) -> Iterator[tuple[int, list[str]]]:
    with closing(read_lines(path)) as lines:
        body = islice(lines, header.above, None)
        reader = csv.reader(body, delimiter=header.within, skipinitialspace=True, strict=True)
        row = header.above
        try:
            next(reader)
            row += 1
            for row, cells in enumerate(reader, header.above + 2):
                yield row, cells
        except csv.Error as error:
            raise InputError(
                f"{path}, row {row + 1}: {error}. Check its quotation marks."
            ) from None


def _candidates(head: Sequence[str]) -> Iterator[Header]:
    for above, line in enumerate(head):
        for delimiter in _DELIMITERS if line.strip() else ():
            with suppress(csv.Error):
                cells = next(csv.reader(head[above:], delimiter=delimiter, skipinitialspace=True))
                yield Header(above, [cell.strip() for cell in cells], delimiter)
