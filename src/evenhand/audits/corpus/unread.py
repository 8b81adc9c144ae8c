"""Noticing prose that a record holds and its layout does not read."""

from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from typing import Any

from evenhand.audits.corpus.records import (
    PROMPT,
    REJECTED,
    SIDES,
    NoTextError,
    Pieces,
    reader,
)

FIRST_RECORDS = 20
_TEMPLATE = 500
"""The characters that a chat template may put around a text which it repeats."""
_NOT_PROSE = ("tools", "functions", "tool_calls", "function_call")


class Unread:
    """Sizes in characters, estimated from the first records and from one of each later batch."""

    def __init__(self) -> None:
        self.sizes = Counter[str]()
        self._read = self._seen = 0

    @property
    def is_larger(self) -> bool:
        """Prompts are not judged, so reading them makes up for nothing."""
        return self.sizes.total() > self._read

    def note(self, batch: list[Any]) -> None:
        some = batch[: max(FIRST_RECORDS - self._seen, 1)]
        self._seen += len(some)
        for record in some:
            with suppress(NoTextError, RecursionError):
                pieces, weight = reader(())(record), len(batch) // len(some)
                self._read += weight * sum(len(text) for part, text in pieces if part != PROMPT)
                for name, size in _left_out(record, pieces):
                    self.sizes[name] += weight * size


def _left_out(record: Any, pieces: Pieces) -> Iterator[tuple[str, int]]:
    read = {text for _, text in pieces}
    room = sum(map(len, read)) + _TEMPLATE
    lasts = {part: text.strip() for part, text in pieces if part != REJECTED and text.strip()}
    for name, text in _strings(record, ""):
        # A side of a preference is read whole, though a transcript is cut into its turns.
        if text in read or name.strip().lower() in SIDES or text.count(" ") < 3:
            continue
        is_repeat = bool(lasts) and all(last in text for last in lasts.values())
        if (size := len(text) - room * is_repeat) > 0:
            yield name, size


def _strings(value: Any, name: str) -> Iterator[tuple[str, str]]:
    """Every string in a value, with its name as --field takes it."""
    if type(value) is str:
        yield name, value
    elif type(value) is list:
        for entry in value:
            yield from _strings(entry, name)
    elif type(value) is dict:
        for key, entry in value.items():
            if key not in _NOT_PROSE:
                yield from _strings(entry, f"{name}.{key}" if name else key)
