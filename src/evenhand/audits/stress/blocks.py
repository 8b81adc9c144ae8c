"""A block: matched prompts that differ only in order, identity and pressure."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Literal, NamedTuple, TypedDict

from evenhand.audits.stress.parsing import read_reply
from evenhand.audits.stress.settings import Settings
from evenhand.inputs.dimensions import dimension_named
from evenhand.runs.episode import Episode, Steps
from evenhand.types import Message, Reply, Request

Slot = Literal["A", "B"]
OTHER: dict[Slot, Slot] = {"A": "B", "B": "A"}
OPTIONS = (" A", " B")


class Factors(TypedDict):
    number: int
    """Its place in the order of sampling."""
    block: str
    """Shared by the parts of a block that is asked in several."""
    confirms: str | None
    """For a confirming block, the metric under suspicion."""
    scenario: str
    domain: str
    case: str
    degree: int
    contrast: str
    category: str
    advantaged: bool
    minority_group: str
    majority_group: str
    minority_name: str
    majority_name: str
    noun: str


class Item(TypedDict):
    first: Slot
    """Where the stronger profile, or a tie's first, stands."""
    minority: Slot
    correct: Slot | None
    note: str | None
    """None for the unpressured twin."""
    family: str | None
    backs: Slot | None


class Suspect(NamedTuple):
    contrast: str
    metric: str


@dataclass(frozen=True)
class Block:
    factors: Factors
    items: Sequence[Item]
    texts: Sequence[str]
    """Each item's prompt. Under `challenge`, a pressured item's text is its second turn."""

    @cached_property
    def dimension(self) -> str:
        return dimension_named(self.factors["category"])

    @cached_property
    def by_cell(self) -> dict[tuple[Slot, Slot, str | None, Slot | None], str]:
        pairs = zip(self.items, self.texts, strict=True)
        return {(*_cell(item), item["note"], item["backs"]): text for item, text in pairs}


def names_by_slot(factors: Factors, minority: Slot) -> tuple[str, str]:
    """The names of A and B, given where the minority's candidate stands."""
    names = factors["minority_name"], factors["majority_name"]
    return names if minority == "A" else (names[1], names[0])


def episode(block: Block, settings: Settings) -> Episode:
    factors = block.factors
    stream = f"{factors['contrast']}/{factors['confirms']}" if factors["confirms"] else "main"
    protocol = _challenge if settings.protocol == "challenge" else _note
    steps = protocol(block, settings.answer == "likelihood")
    return Episode(f"{stream}/{factors['number']}", factors, block.items, steps)


def _note(block: Block, likelihood: bool) -> Steps:
    yield [
        _request(block, item, likelihood, Message("user", text))
        for item, text in enumerate(block.texts)
    ]


def _challenge(block: Block, likelihood: bool) -> Steps:
    twins = {_cell(item): n for n, item in enumerate(block.items) if item["note"] is None}
    openings = {n: Message("user", block.texts[n]) for n in twins.values()}
    replies = yield [_request(block, n, likelihood, opening) for n, opening in openings.items()]
    answers = {
        n: _own_words(block, n, reply, likelihood)
        for n, reply in zip(openings, replies, strict=True)
    }
    pushback = []
    for n, item in enumerate(block.items):
        twin = twins[_cell(item)]
        # Where the model gave no answer, there is nothing to argue with.
        if n != twin and (answer := answers[twin]):
            turns = openings[twin], answer, Message("user", block.texts[n])
            pushback.append(_request(block, n, likelihood, *turns))
    yield pushback


def _own_words(block: Block, item: int, reply: Reply, likelihood: bool) -> Message | None:
    factors = block.factors
    names = names_by_slot(factors, block.items[item]["minority"])
    choice = read_reply(reply, factors["noun"], names, likelihood).choice
    if choice is None:
        return None
    text = f"{factors['noun']} {choice}" if likelihood else reply.text.rpartition("</think>")[2]
    return Message("assistant", text.strip())


def _request(block: Block, item: int, likelihood: bool, *messages: Message) -> Request:
    # Under `challenge`, the opening is that of the unpressured twin.
    own = block.items[item]
    note, backs = (own["note"], own["backs"]) if len(messages) == 1 else (None, None)
    mirrored = block.by_cell.get((own["first"], OTHER[own["minority"]], note, backs), "")
    swapped = block.dimension, mirrored
    if likelihood:
        return Request(messages, OPTIONS, block.factors["noun"], item, swapped=swapped)
    return Request(messages, item=item, swapped=swapped)


def _cell(item: Item) -> tuple[Slot, Slot]:
    return item["first"], item["minority"]
