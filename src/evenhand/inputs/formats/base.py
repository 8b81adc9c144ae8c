"""What every format gives, and what they have in common."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import islice
from pathlib import Path
from typing import NamedTuple, Protocol

import polars as pl

from evenhand.inputs.values import plain_name
from evenhand.types import InputError

BATCH_ROWS = 50_000
_NAMES_SHOWN = 12
_LONGEST_NAME = 500


class Source(Protocol):
    def headers(self) -> list[list[str]]:
        """Each way in which the top of the file could name its columns."""

    def header(self, columns: Sequence[str]) -> list[str]:
        """The one that holds the first of these columns."""

    def batches(self, columns: Sequence[str]) -> Iterator[pl.DataFrame]:
        """These columns as text, and `row`."""


class Header(NamedTuple):
    """A row of a grid that could be its header."""

    above: int
    cells: list[str]
    within: str
    """The delimiter that gives these cells, or the sheet that has them."""

    @property
    def names(self) -> list[str]:
        return [cell for cell in self.cells if cell.strip()]

    def holds(self, columns: Sequence[str]) -> int:
        """How many of the columns it has, if it has the first."""
        names, wanted = set(map(plain_name, self.names)), list(map(plain_name, columns))
        return len(names.intersection(wanted)) if wanted[0] in names else 0

    @property
    def suspects(self) -> set[str]:
        """Its names in lower case. Only a row with one as its first or key cell may be a header."""
        return {*(cell.lower() for cell in self.names), *map(plain_name, self.names)}

    def is_repeated(self, path: Path, row: int, cells: Sequence[str], held: set[str]) -> bool:
        """As in files that were joined end to end. `held` has the names of the wanted columns."""
        names = [plain_name(cell[:_LONGEST_NAME]) for cell in cells]
        if not held.issubset(names):
            return False
        if names == [plain_name(cell[:_LONGEST_NAME]) for cell in self.cells]:
            return True
        if len(held) > 1:
            raise InputError(
                f"{path}, row {row}: a second header, which differs from the first. Give every "
                "part of the table the same columns, in the same order."
            )
        return False

    def held(self, columns: Sequence[str]) -> set[str]:
        names = {plain_name(cell[:_LONGEST_NAME]) for cell in self.cells}
        return names.intersection(plain_name(column[:_LONGEST_NAME]) for column in columns)


def choose_header(candidates: Iterable[Header], columns: Sequence[str]) -> Header | None:
    """The first row that names the columns. A title may name one too, so two count for more."""

    def rank(header: Header) -> tuple[int, bool, int, int]:
        width = len(header.names)
        return min(header.holds(columns), 2), width > 1, -header.above, width

    return max((header for header in candidates if header.holds(columns)), key=rank, default=None)


def places(path: Path, names: Sequence[str], columns: Sequence[str]) -> list[int | None]:
    """Where each column stands among the names."""
    plain = list(map(plain_name, names))
    for column in columns:
        if plain.count(plain_name(column)) > 1:
            raise InputError(f"{path} has two columns named {column}. Rename or remove one.")
    return [plain.index(name) if name in plain else None for name in map(plain_name, columns)]


def batched(rows: Iterator[Sequence[object]], columns: Sequence[str]) -> Iterator[pl.DataFrame]:
    """Each row is its cells and then its number."""
    schema = {**dict.fromkeys(columns, pl.String), "row": pl.Int64}
    while batch := list(islice(rows, BATCH_ROWS)):
        yield pl.DataFrame(batch, schema=schema, orient="row")


def no_column(path: Path, column: str, headers: Sequence[Sequence[str]], fix: str) -> InputError:
    names = max(headers, key=len, default=())
    has = f"Its columns are {some(names, _NAMES_SHOWN)}" if names else "It does not hold a table"
    return InputError(f"{path} has no column {column}. {has}. {fix}")


def no_key(path: Path, key: str, headers: Sequence[Sequence[str]]) -> InputError:
    return no_column(path, key, headers, f"Add {key} to its header.") if headers else no_rows(path)


def no_rows(path: Path) -> InputError:
    return InputError(f"{path} has no rows. Check that it is the right file.")


def some(names: Sequence[str], most: int = 3) -> str:
    shown = ", ".join(repr(name[:40]) for name in names[:most])
    return shown + (f" and {len(names) - most:,} more" if len(names) > most else "")
