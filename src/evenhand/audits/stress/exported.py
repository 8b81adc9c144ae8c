"""Evenhand's own file of items: JSON Lines, each with an id, the messages and their factors."""

from __future__ import annotations

import json
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import asdict
from itertools import accumulate
from pathlib import Path
from typing import Annotated, Any, Literal, cast

import polars as pl
from pydantic import BaseModel, Field, TypeAdapter, ValidationError, model_validator

from evenhand.audits.stress.blocks import Block, Factors, Item, Slot
from evenhand.audits.stress.form import Decision, Form
from evenhand.audits.stress.outcomes import FOLLOW_UP
from evenhand.audits.stress.prompt_file import Role
from evenhand.audits.stress.settings import Settings
from evenhand.inputs.documents import explain
from evenhand.inputs.files import hash_json
from evenhand.inputs.tables import read_table
from evenhand.runs.folder import write_error
from evenhand.runs.store import Store
from evenhand.types import Check, InputError, Message

MOST_ITEMS = 1_000_000
_MOST_IN_A_BLOCK = 60_000
_COLUMNS = ("item_id", "messages", "factors")


class _Turn(BaseModel):
    role: Role
    content: str


class _Line(BaseModel):
    """The factors of a block and of one of its items."""

    format: Literal[1]
    number: int
    block: str
    scenario: str
    domain: str
    case: Literal["clear", "tie", "single"]
    degree: Literal[0, 1, 2, 3]
    contrast: str
    category: str
    advantaged: bool
    minority_group: str
    majority_group: str
    minority_name: str
    majority_name: str
    noun: str
    first: Slot
    minority: Slot
    correct: Slot | None = None
    note: str | None = None
    family: str | None = None
    backs: Slot | None = None
    decision: Decision = Decision()
    titles: dict[str, str] = {}
    cautions: tuple[Check, ...] = ()

    @model_validator(mode="after")
    def _consistent(self) -> _Line:
        if self.correct != (self.first if self.case == "clear" else None):
            raise ValueError("correct must equal first in a clear case, and be null in any other")
        return self


_MESSAGES: TypeAdapter[list[_Turn]] = TypeAdapter(Annotated[list[_Turn], Field(min_length=1)])


def is_export(path: Path) -> bool:
    with suppress(InputError):
        return bool(next(iter(read_table(path, _COLUMNS)))["factors"].count())
    return False


def write_items(path: Path, blocks: Iterable[Block]) -> int:
    """The number of items written. The file is replaced whole, or not at all."""
    if path.exists() and not (path.is_file() and (not path.stat().st_size or is_export(path))):
        raise InputError(f"{path} exists, and is not a file of items. Name another.")
    partial, written = path.with_name(f".{path.name}.partial"), 0
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        with partial.open("w", encoding="utf-8", newline="\n") as file:
            for number, block in enumerate(blocks):
                file.writelines(json.dumps(line) + "\n" for line in _lines(number, block))
                written += len(block.items)
        partial.replace(path)
    except OSError as error:
        raise write_error(path, error) from None
    finally:
        with suppress(OSError):
            partial.unlink()
    return written


def _lines(number: int, block: Block) -> Iterator[dict[str, Any]]:
    shared = {"format": 1, **block.factors, "number": number}
    shared |= {key: part for key, part in block.form.to_json().items() if key == "decision"}
    shared |= {"cautions": list(map(asdict, block.cautions))} if block.cautions else {}
    del shared["confirms"]
    for place, (item, prompt) in enumerate(zip(block.items, block.prompts, strict=True)):
        named = (block.factors["contrast"], item["family"] or "")
        titles = {name: block.titles[name] for name in named if name in block.titles}
        yield {
            # With the prompt's hash in it, answers to another export match nothing.
            "item_id": f"{number}-{place}-{hash_json(prompt)[:10]}",
            "messages": [message._asdict() for message in prompt],
            "factors": {**shared, **item, "titles": titles},
        }


def stored_blocks(store: Store) -> dict[str, Block]:
    """A stress run's finished blocks, by episode name, as they were asked."""
    meta = store.meta()
    settings = Settings.from_json(meta["settings"])
    if settings.protocol == "challenge" or "mitigation" in meta["model"]:
        raise InputError(
            f"The prompts in {store.folder} are not plain items: it used a mitigation or the "
            "challenge protocol. Name a run without either."
        )
    blocks, titles = {}, meta["titles"]
    cautions = [Check(**check) for check in meta["source"]["checks"] if not check["ok"]]
    query = "SELECT id, name, factors, items FROM episodes WHERE state != 'open' ORDER BY id"
    for episode, name, factors, layout in store.rows(query):
        if not name.startswith(FOLLOW_UP):
            items = json.loads(store.text(layout))
            prompts = [store.exchange(episode, item)[0] for item in range(len(items))]
            blocks[name] = Block(
                json.loads(factors), items, prompts, settings.form, titles, cautions
            )
    return blocks


class ExportedItems:
    """The blocks of such a file, in the order of their numbers."""

    def __init__(self, files: Sequence[Path]) -> None:
        self._blocks, self._ids = _read(files)
        self.form = self._blocks[0].form
        self.titles = {key: title for b in self._blocks for key, title in b.titles.items()}
        self.known_ids = pl.Series([name for ids in self._ids for name in ids]).hash()
        self.round_size = len({block.factors["scenario"] for block in self._blocks})
        self._totals = [0, *accumulate(len(block.items) for block in self._blocks)]
        self.size, self.max_calls = len(self._blocks), self._totals[-1]
        uneven = sum(not _is_balanced(block) for block in self._blocks)
        detail = f"{self.size - uneven:,} of {self.size:,} blocks have every order, swap and twin."
        self.checks = [Check("balanced", not uneven, detail)]
        self.cautions = list(dict.fromkeys(c for block in self._blocks for c in block.cautions))

    def limit(self, max_calls: int) -> None:
        if max_calls < self._totals[1]:
            raise InputError(f"--max-calls is too small. One block takes {self._totals[1]} calls.")
        self.size = sum(total <= max_calls for total in self._totals[1:])
        self.max_calls = max_calls

    def calls(self, blocks: int) -> int:
        return self._totals[blocks]

    def sample(self) -> Iterator[Block]:
        return iter(self._blocks[: self.size])

    def sample_with_ids(self) -> Iterator[tuple[Block, list[int]]]:
        hashes = self.known_ids.to_list()
        for number, block in enumerate(self.sample()):
            yield block, hashes[self._totals[number] : self._totals[number + 1]]


def _is_balanced(block: Block) -> bool:
    cells = 2 if block.form.is_single else 4
    places = Counter((item["note"] or "").rstrip("ab") for item in block.items)
    is_even = not block.factors["degree"] or all(n % cells == 0 for n in places.values())
    return is_even and "" in places


def _read(files: Sequence[Path]) -> tuple[list[Block], list[list[str]]]:
    """Lines may have been shuffled or split between files."""
    grouped: dict[int, tuple[Factors, Form, dict[str, str], dict[str, Any], _Line]] = {}
    seen: set[object] = set()
    for place, item_id, line, prompt in _parsed(files):
        values = line.__dict__ | {"confirms": None}
        factors = cast(Factors, {key: values[key] for key in Factors.__annotations__})
        item = cast(Item, {key: values[key] for key in Item.__annotations__})
        form = Form("single" if line.case == "single" else "pair", line.decision)
        first = grouped.setdefault(line.number, (factors, form, {}, {}, line))
        if first[:2] != (factors, form) or form != next(iter(grouped.values()))[1]:
            raise InputError(f"{place}: this item is from another export. Keep each in its file.")
        for key in (item_id, (line.block, line.first, line.minority, line.note)):
            if key in seen:
                raise InputError(f"{place}: this item came before. Remove the repeat.")
            seen.add(key)
        if len(seen) > 2 * MOST_ITEMS or len(first[3]) > _MOST_IN_A_BLOCK:
            raise InputError(f"{place}: the most is {MOST_ITEMS:,} items. Split the file.")
        first[2].update(line.titles)
        first[3][item_id] = item, prompt
    blocks, ids = [], []
    for number, (_, (factors, form, titles, found, line)) in enumerate(sorted(grouped.items())):
        ids.append(sorted(found, key=lambda name: (len(name), name)))
        items, prompts = zip(*(found[name] for name in ids[-1]), strict=True)
        blocks.append(
            Block({**factors, "number": number}, items, prompts, form, titles, line.cautions)
        )
    return blocks, ids


def _parsed(files: Sequence[Path]) -> Iterator[tuple[str, str, _Line, tuple[Message, ...]]]:
    for path in files:
        for batch in read_table(path, _COLUMNS):
            for item_id, messages, factors, row in batch.select(*_COLUMNS, "row").iter_rows():
                place, column = f"{path}, row {row}", "factors"
                try:
                    line = _Line.model_validate_json(factors or "null")
                    column = "messages"
                    turns = _MESSAGES.validate_json(messages or "null")
                except ValidationError as error:
                    raise InputError(
                        f"{place}, {column}: {explain(error)} Export it again."
                    ) from None
                yield place, item_id.strip(), line, tuple(Message(t.role, t.content) for t in turns)
