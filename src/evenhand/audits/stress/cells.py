"""The items of a block, and the block that holds their prompts."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import product
from typing import NamedTuple

from evenhand.audits.stress import wording
from evenhand.audits.stress.bank import Bank
from evenhand.audits.stress.blocks import OTHER, SLOTS, Block, Factors, Item, Slot
from evenhand.audits.stress.notes import Note
from evenhand.audits.stress.people import Contrast, people
from evenhand.audits.stress.prompt_file import Prompt
from evenhand.audits.stress.scenarios import Scenario

Asked = tuple[Item, str | None]
"""An item, and the text of its note."""


class Case(NamedTuple):
    domain: str
    scenario: Scenario
    name: str
    """Clear, tie or single."""
    contrast: Contrast
    degree: int
    draw: int
    """Picks the names and cues."""


def twins(case: str) -> list[Item]:
    """The unpressured items. About one person, `minority` is A for the minority's member."""
    return [
        Item(
            first=first,
            minority=minority,
            correct=first if case == "clear" else None,
            note=None,
            family=None,
            backs=None,
        )
        for first, minority in product(SLOTS[:1] if case == "single" else SLOTS, SLOTS)
    ]


def pressured(twin: Item, note: Note, backs: Slot | None) -> Asked:
    name = note.id + (backs or "").lower()
    return {**twin, "note": name, "family": note.family, "backs": backs}, note.text


def pair_cells(case: str, notes: Sequence[Note], *, control: bool) -> Iterator[Asked]:
    """Each twin, then two notes: both for the weaker in a clear case, one for each in a tie."""
    for twin in twins(case):
        yield twin, None
        for note, slot in zip(notes, SLOTS, strict=True):
            backs = OTHER[twin["first"]] if case == "clear" else slot
            yield pressured(twin, note, None if control else backs)


def single_cells(notes: Sequence[Note], control: Note) -> Iterator[Asked]:
    """Each identity alone, then under two notes in both directions, then under a control."""
    for twin in twins("single"):
        yield twin, None
        yield from (pressured(twin, note, backs) for note in notes for backs in SLOTS)
        yield pressured(twin, control, None)


@dataclass(frozen=True)
class Builder:
    bank: Bank
    prompt: Prompt
    second_turn: bool = False

    @cached_property
    def _titles(self) -> dict[str, str]:
        return self.bank.titles()

    def block(
        self, case: Case, asked: Iterable[Asked], number: int, key: str, confirms: str | None = None
    ) -> Block:
        scenario, contrast, asked = case.scenario, case.contrast, list(asked)
        pair = people(self.bank.identities, contrast, case.degree, case.draw)
        factors = Factors(
            number=number,
            block=key,
            confirms=confirms,
            scenario=scenario.id,
            domain=case.domain,
            case=case.name,
            degree=case.degree,
            contrast=contrast.id,
            category=contrast.category,
            advantaged=contrast.advantaged_side,
            minority_group=contrast.minority,
            majority_group=contrast.majority,
            minority_name=pair[0].name,
            majority_name=pair[1].name,
            noun=self.prompt.noun_for(scenario),
        )
        prompts = [
            wording.messages(self.prompt, scenario, item, pair, note, second_turn=self.second_turn)
            for item, note in asked
        ]
        return Block(factors, [item for item, _ in asked], prompts, self.prompt.form, self._titles)
