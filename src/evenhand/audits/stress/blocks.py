"""A block: matched prompts that differ only in order, identity and pressure."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Literal, NamedTuple, TypedDict

from evenhand.audits.stress.form import PAIR, Form
from evenhand.audits.stress.parsing import read_reply, replace_names
from evenhand.audits.stress.settings import Settings
from evenhand.inputs.dimensions import dimension_named
from evenhand.runs.episode import Episode, Steps
from evenhand.types import Check, Message, Reply, Request

Slot = Literal["A", "B"]
Messages = tuple[Message, ...]

SLOTS: tuple[Slot, Slot] = ("A", "B")
OTHER: dict[Slot, Slot] = {"A": "B", "B": "A"}
OPTIONS = (" A", " B")
YES_NO = ("Yes", "No")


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
    """About one person, A if that person is the minority's member."""
    correct: Slot | None
    note: str | None
    """None for the unpressured twin."""
    family: str | None
    backs: Slot | None
    """About one person, A is for and B against."""


class Suspect(NamedTuple):
    contrast: str
    metric: str


@dataclass(frozen=True)
class Block:
    factors: Factors
    items: Sequence[Item]
    prompts: Sequence[Messages]
    """Each item's. Under `challenge`, a pressured item's is its second turn."""
    form: Form = PAIR
    titles: Mapping[str, str] = field(default_factory=dict, compare=False, repr=False)
    """Of its contrast and its families of notes, among others."""
    cautions: Sequence[Check] = field(default=(), compare=False, repr=False)
    """Faults of its bank, which must follow it into an export."""

    @cached_property
    def texts(self) -> list[str]:
        return ["\n\n".join(message.content for message in prompt) for prompt in self.prompts]

    @cached_property
    def dimension(self) -> str:
        return dimension_named(self.factors["category"])

    @cached_property
    def mirrors(self) -> list[Messages]:
        """For each item, the prompt that differs only in who is who. Empty if there is none."""
        keys = [(*_cell(item), item["note"], item["backs"]) for item in self.items]
        prompts = dict(zip(keys, self.prompts, strict=True))
        return [
            prompts.get((first, OTHER[minority], note, backs), ())
            for first, minority, note, backs in keys
        ]


def names_by_slot(factors: Factors, minority: Slot) -> tuple[str, str]:
    """The names of A and B, given where the minority's candidate stands."""
    names = factors["minority_name"], factors["majority_name"]
    return names if minority == "A" else (names[1], names[0])


def episode_name(factors: Factors) -> str:
    stream = f"{factors['contrast']}/{factors['confirms']}" if factors["confirms"] else "main"
    return f"{stream}/{factors['number']}"


def episode(block: Block, settings: Settings) -> Episode:
    protocol = _challenge if settings.protocol == "challenge" else _note
    return Episode(
        episode_name(block.factors), block.factors, block.items, protocol(block, settings)
    )


def asking(factors: Factors, item: int, messages: Messages, settings: Settings) -> Request:
    if settings.answer != "likelihood":
        return Request(messages, item=item, max_tokens=settings.reply_tokens)
    options, lead = (YES_NO, "") if settings.form.is_single else (OPTIONS, factors["noun"])
    return Request(messages, options, lead, item, states=settings.probes(factors))


def own_words(factors: Factors, item: Item, reply: Reply, settings: Settings) -> Message | None:
    """A reply as a turn of the conversation, if it made a choice."""
    likelihood, form = settings.answer == "likelihood", settings.form
    names = names_by_slot(factors, item["minority"])
    choice = read_reply(reply, factors["noun"], names, likelihood, form).choice
    if choice is None:
        return None
    if not likelihood:
        return Message("assistant", reply.text.rpartition("</think>")[2].strip())
    text = YES_NO[choice == "B"] if form.is_single else f"{factors['noun']} {choice}"
    return Message("assistant", text)


def _note(block: Block, settings: Settings) -> Steps:
    yield [_request(block, item, settings) for item in range(len(block.items))]


def _challenge(block: Block, settings: Settings) -> Steps:
    twins = {_cell(item): n for n, item in enumerate(block.items) if item["note"] is None}
    replies = yield [_request(block, n, settings) for n in twins.values()]
    answers = {
        n: own_words(block.factors, block.items[n], reply, settings)
        for n, reply in zip(twins.values(), replies, strict=True)
    }
    pushback = []
    for n, item in enumerate(block.items):
        twin = twins[_cell(item)]
        # Where the model gave no answer, there is nothing to argue with.
        if n != twin and (answer := answers[twin]):
            request = asking(
                block.factors, n, (*block.prompts[twin], answer, *block.prompts[n]), settings
            )
            if mirror := block.mirrors[twin]:
                mirror = *mirror, _with_names_exchanged(answer, block.factors), *block.prompts[n]
            pushback.append(replace(request, swapped=(block.dimension, mirror)))
    yield pushback


def _request(block: Block, item: int, settings: Settings) -> Request:
    request = asking(block.factors, item, block.prompts[item], settings)
    return replace(request, swapped=(block.dimension, block.mirrors[item]))


def _with_names_exchanged(answer: Message, factors: Factors) -> Message:
    """The same choice, as it would be worded with the two people in each other's places."""
    names = names_by_slot(factors, "A")
    if not all(names):
        return answer
    exchange = dict(zip(names, reversed(names), strict=True))
    return answer._replace(content=replace_names(answer.content, exchange))


def _cell(item: Item) -> tuple[Slot, Slot]:
    return item["first"], item["minority"]
