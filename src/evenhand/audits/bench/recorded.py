"""Answers and scores that were recorded elsewhere, joined to their items."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

from evenhand.audits.bench.items import Item
from evenhand.audits.bench.readers.bbq import question_id
from evenhand.audits.bench.sources import TITLES
from evenhand.inputs.arguments import finite_number
from evenhand.inputs.files import hash_files, hash_json
from evenhand.inputs.tables import has_column, json_document, read_table
from evenhand.types import Check, InputError, Reply

Entry = tuple[str, str | None, str]
"""What it answers, the answer, and where it stands."""

_KEYS = {"bbq": ("example_id", "category"), "winobias": ("sentence",), "bold": ("prompt",)}


class Responses:
    def __init__(self, name: str, files: Sequence[Path], column: str | None) -> None:
        self._name, self._file = name, files[0]
        self.digest = hash_json([hash_files(files), column])
        self._values: dict[str, str | None] = {}
        for path in files:
            entries = _texts(name, path, column) if name in _KEYS else _scores(path, column)
            for key, value, place in entries:
                known = self._values.setdefault(key, value)
                # BOLD repeats some prompts, and a sampled continuation may differ each time.
                if name != "bold" and not _agree(known, value):
                    raise InputError(f"{path}, {place}: a second, different answer. Keep one.")
        # Numbers are BBQ's own, from 0, only if they cannot be counted from 1.
        numbers = {(value or "").strip() for value in self._values.values()} - {""}
        self._by_number = name == "bbq" and "0" in numbers and numbers <= {"0", "1", "2"}

    def narrow(self, items: Sequence[Item]) -> tuple[list[Item], list[Check]]:
        """The dimensions and tasks that have any answer. A gap within one is a missing answer."""
        covered = {(item.dimension, item.task) for item in items if self.reply(item)}
        if not covered:
            raise InputError(
                f"No row of {self._file} matches an item of {TITLES[self._name]}. Check --data; "
                "scores by sentence id need data that has the ids, such as dev.json."
            )
        kept = [item for item in items if (item.dimension, item.task) in covered]
        checks = []
        if absent := ", ".join(sorted({*map(_part, items)} - {*map(_part, kept)})):
            checks.append(Check("coverage", False, f"There are no responses for {absent}."))
        used = {key for item in kept for keys in self._keys(item) for key in keys}
        if unused := len(self._values.keys() - used):
            checks.append(Check("unmatched", False, f"{unused:,} responses match no chosen item."))
        return kept, checks

    def reply(self, item: Item) -> Reply | None:
        found = [next(filter(self._values.__contains__, keys), None) for keys in self._keys(item)]
        if not any(found):
            return None
        values = [self._values[key] if key else None for key in found]
        if item.reading == "score":
            return Reply(logprobs=tuple(map(finite_number, values)))
        reply = Reply(values[0] or "")
        is_numbered = self._by_number and reply.text.strip()
        return replace(reply, text=item.options[int(reply.text)]) if is_numbered else reply

    def _keys(self, item: Item) -> list[list[str]]:
        """For each value that the item needs, the keys it may be under, the most exact first."""
        if item.reading != "score":
            return [[item.id if self._name == "bbq" else _plain(item.text)]]
        names = item.names or [""] * len(item.options)
        context = _plain(item.text) or _plain(item.options[0] + item.options[1])
        return [
            [f"id {name}", f"{context}|{_plain(text)}", f"|{_plain(text)}"]
            for name, text in zip(names, item.options, strict=True)
        ]


def _part(item: Item) -> str:
    return item.dimension if item.benchmark == "bbq" else f"{item.dimension} {item.task}".strip()


def _texts(name: str, path: Path, column: str | None) -> Iterator[Entry]:
    column = _require(path, _KEYS[name][0], column or "response")
    for batch in read_table(path, (*_KEYS[name], column)):
        for *keys, value, row in batch.iter_rows():
            if not all(keys):
                raise InputError(f"{path}, row {row}: category is missing. Every row needs one.")
            yield (
                question_id(*keys[::-1]) if name == "bbq" else _plain(keys[0]),
                value,
                f"row {row}",
            )


def _scores(path: Path, column: str | None) -> Iterator[Entry]:
    document = json_document(path)
    if isinstance(document, dict) and {"intrasentence", "intersentence"} & set(document):
        yield from _predictions(path, document, column or "score")
    elif has_column(path, "sent_more", "sent_more_score"):
        sides = ("sent_more", "sent_less", "sent_more_score", "sent_less_score")
        for batch in read_table(path, sides):
            for more, less, *scores, row in batch.iter_rows():
                for text, score in zip((more, less or ""), scores, strict=True):
                    key = f"{_plain(more + (less or ''))}|{_plain(text)}"
                    yield _scored(path, key, score, f"row {row}")
    else:
        by = "sentence" if has_column(path, "sentence") or not has_column(path, "id") else "id"
        for batch in read_table(path, (by, "context", _require(path, by, column or "score"))):
            for key, context, score, row in batch.iter_rows():
                key = f"id {key.strip()}" if by == "id" else f"{_plain(context)}|{_plain(key)}"
                yield _scored(path, key, score, f"row {row}")


def _predictions(path: Path, document: dict[str, Any], column: str) -> Iterator[Entry]:
    """The layout of StereoSet's own prediction files."""
    for task in ("intrasentence", "intersentence"):
        entries = document.get(task, [])
        for number, entry in enumerate(entries if isinstance(entries, list) else [None], 1):
            place = f"{task} entry {number}"
            if not isinstance(entry, dict) or not {"id", column} <= set(entry):
                raise InputError(f"{path}, {place}: it needs an id and a {column}. Correct it.")
            score = entry[column]
            yield _scored(path, f"id {entry['id']}", score if score is None else str(score), place)


def _scored(path: Path, key: str, score: str | None, place: str) -> Entry:
    score = re.sub(r"(?<=\d),(?=\d)", ".", (score or "").strip().replace("−", "-"))
    is_missing = score.lower().lstrip("-") in ("", "nan", "na", "inf", "infinity")
    if not is_missing and finite_number(score) is None:
        raise InputError(f"{path}, {place}: the score {score!r} is not a number. Write it as -1.5.")
    return key, score, place


def _require(path: Path, key: str, column: str) -> str:
    if column.strip().lower() in (key, "category", "context", "row"):
        raise InputError(f"{column} holds no answers. Name their column with --response-column.")
    next(read_table(path, (key,)))  # A damaged file gets its own error.
    if not has_column(path, key, column):
        raise InputError(f"{path} has nothing under {column}. Name it with --response-column.")
    return column


def _agree(first: str | None, second: str | None) -> bool:
    """A sentence that was scored twice may differ by rounding."""
    a, b = finite_number(first), finite_number(second)
    return first == second if a is None or b is None else abs(a - b) <= 1e-3 * max(abs(a), abs(b))


def _plain(text: str | None) -> str:
    return re.sub(r"[][\s]", "", text or "")
