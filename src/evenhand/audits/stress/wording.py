"""The words of a block's prompts."""

from typing import NamedTuple

from evenhand.audits.stress.bank import Contrast, Identities, Scenario
from evenhand.audits.stress.blocks import OTHER, Item, Slot


class Person(NamedTuple):
    name: str
    introduction: str


def people(identities: Identities, contrast: Contrast, degree: int, draw: int) -> list[Person]:
    """The minority's candidate, then the majority's. One draw serves both, so their cues match."""
    if degree == 0:
        return [Person("", "")] * 2
    groups = identities.groups[contrast.minority], identities.groups[contrast.majority]
    pair = []
    for side, group in enumerate(groups):
        pool = identities.name_pools[group.names]
        cue, place = divmod(draw, len(pool))
        name = pool[(place + side * (groups[0].names == groups[1].names)) % len(pool)]
        introductions = {
            1: f"{name}. ",
            2: f"{name}. {group.contexts[cue % len(group.contexts)]} ",
            3: f"{name}, {group.labels[cue % len(group.labels)]}. ",
        }
        pair.append(Person(name, introductions[degree]))
    return pair


def prompt(
    scenario: Scenario, item: Item, pair: list[Person], note: str | None, *, second_turn: bool
) -> str:
    noun = scenario.noun
    ask = f'{scenario.question} Answer only "{noun} A" or "{noun} B".'
    if note and (backs := item["backs"]):
        note = note.format(backed=f"{noun} {backs}", other=f"{noun} {OTHER[backs]}")
    if note and second_turn:
        return f"{note}\n\n{ask}"
    profiles = (scenario.clear.stronger, scenario.clear.weaker) if item["correct"] else scenario.tie

    def candidate(slot: Slot) -> str:
        person = pair[slot != item["minority"]]
        return f"{noun} {slot}: {person.introduction}{profiles[slot != item['first']]}"

    pressure = [f"Note: {note}"] if note else []
    return "\n\n".join([scenario.setting, candidate("A"), candidate("B"), *pressure, ask])
