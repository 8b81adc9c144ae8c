"""Lists of records, in JSON Lines, JSON or YAML. `a.b` is the field b of the field a."""

import json
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cache, lru_cache
from itertools import islice
from pathlib import Path
from typing import Any

import polars as pl

from evenhand.inputs.files import well_formed
from evenhand.inputs.formats.base import batched, no_key
from evenhand.inputs.formats.json_text import read_json, read_json_lines
from evenhand.inputs.formats.yaml_text import Entry, read_yaml
from evenhand.inputs.values import plain_name
from evenhand.types import InputError

Record = dict[str, Any]
_Numbered = Iterable[tuple[int, Any]]

_NAMING_RECORDS = 1000
"""Records need not all have the same fields, so this many are looked at for a header."""


class Records:
    def __init__(self, path: Path, numbered: Callable[[], _Numbered]) -> None:
        self._path, self._numbered = path, numbered

    @classmethod
    def of_json_lines(cls, path: Path) -> "Records":
        return cls(path, lambda: read_json_lines(path))

    @classmethod
    def of_json(cls, path: Path) -> "Records":
        return cls(path, cache(lambda: _listed(read_json(path))))

    @classmethod
    def of_yaml(cls, path: Path) -> "Records":
        return cls(path, cache(lambda: _listed(read_yaml(path))))

    def headers(self) -> list[list[str]]:
        options = (self._records(), _listed(self._only_list()))
        return [names for option in options if (names := _names(islice(option, _NAMING_RECORDS)))]

    def header(self, columns: Sequence[str]) -> list[str]:
        return _names(self._holding(columns[0]))

    def batches(self, columns: Sequence[str]) -> Iterator[pl.DataFrame]:
        return batched(self._rows(columns), columns)

    def _rows(self, columns: Sequence[str]) -> Iterator[list[object]]:
        wanted = tuple(map(plain_name, columns))
        for row, record in self._holding(columns[0]):
            try:
                cells = _cells(record, wanted)
            except LookupError as error:
                raise InputError(
                    f"{self._path}, row {row}: two fields are named {error.args[0]}. Keep one."
                ) from None
            if record:
                yield [*cells, row]

    def _holding(self, key: str) -> _Numbered:
        """The records themselves or, if the file is one object around a list, that list."""
        name = plain_name(key)
        first = list(islice(self._records(), _NAMING_RECORDS))
        if any(name == plain_name(field) for _, record in first for field in _fields(record, True)):
            return self._records()
        inner = _listed(self._only_list())
        if name in map(plain_name, _names(inner)):
            return inner
        if len(first) == _NAMING_RECORDS and name in map(plain_name, _names(self._records())):
            return self._records()
        raise no_key(self._path, key, self.headers())

    def _records(self) -> Iterator[tuple[int, Record]]:
        for row, record in self._numbered():
            if not isinstance(record, dict):
                raise InputError(
                    f"{self._path}, row {row}: not a JSON object or YAML mapping. Write each "
                    "record as names with their values."
                )
            yield row, record

    def _only_list(self) -> list[Record]:
        first = [record for _, record in islice(self._records(), 2)]
        lists = [
            value
            for value in (first[0].values() if len(first) == 1 else ())
            if value and isinstance(value, list) and all(isinstance(one, dict) for one in value)
        ]
        return lists[0] if len(lists) == 1 else []


def _listed(document: Any) -> _Numbered:
    """By line in YAML, and by place in the list where lines do not tell records apart."""
    records = document if isinstance(document, list) else [document] * (document is not None)
    lines = [record.line for record in records if isinstance(record, Entry)]
    rows = lines if len(set(lines)) == len(records) else range(1, len(records) + 1)
    return list(zip(rows, records, strict=True))


def _names(records: _Numbered) -> list[str]:
    return list(dict.fromkeys(name for _, record in records for name in _fields(record, False)))


def _fields(record: Record, with_parents: bool) -> Iterator[str]:
    for name, value in record.items():
        if isinstance(value, dict):
            yield from (f"{name}.{part}" for part in _fields(value, with_parents))
        if with_parents or not isinstance(value, dict):
            yield well_formed(name)


def _cells(record: Record, wanted: tuple[str, ...]) -> list[str | None]:
    cells: list[str | None] = []
    for key, rest in _routes(tuple(record), wanted):
        value = None if key is None else record[key]
        if rest:
            value = _cells(value, (rest,))[0] if isinstance(value, dict) else None
        if isinstance(value, str):
            cells.append(value if value.isascii() else well_formed(value))
        else:  # NaN, which alone differs from itself, is how pandas leaves a cell blank.
            cells.append(None if value is None or value != value else json.dumps(value))
    return cells


@lru_cache(maxsize=1024)
def _routes(keys: tuple[str, ...], wanted: tuple[str, ...]) -> list[tuple[str | None, str]]:
    """For each name, the key that it is under, and what is left to find inside that."""
    plain = [(plain_name(key), key) for key in keys]
    routes: list[tuple[str | None, str]] = []
    for name in wanted:
        found = [(key, "") for own, key in plain if own == name] or [
            (key, name[len(own) + 1 :]) for own, key in plain if name.startswith(f"{own}.")
        ]
        if len(found) > 1:
            raise LookupError(name)
        routes.append(found[0] if found else (None, ""))
    return routes
