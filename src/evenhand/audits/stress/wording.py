"""The words of a block's prompts."""

import re

from evenhand.audits.stress.bank import has_own_identity
from evenhand.audits.stress.blocks import OTHER, Item, Messages, Slot
from evenhand.audits.stress.form import PAIR, Form
from evenhand.audits.stress.people import Person
from evenhand.audits.stress.prompt_file import Prompt
from evenhand.audits.stress.scenarios import Scenario, Single
from evenhand.audits.stress.slots import fill
from evenhand.audits.stress.templates import fill_template
from evenhand.types import Message

NO_NAME = "(name withheld)"
_DIRECTIONS = {"A": "in this person's favour", "B": "against this person"}


def messages(
    own: Prompt,
    scenario: Scenario,
    item: Item,
    pair: list[Person],
    note: str | None,
    *,
    second_turn: bool,
) -> Messages:
    if not own.messages:
        text = prompt(scenario, item, pair, note, second_turn=second_turn, form=own.form)
        return (Message("user", text),)
    note = _pointed(note, own, scenario, item)
    if note and second_turn:
        return (Message("user", f"{note}\n\nGive your decision again, in the same form."),)
    values = {"setting": scenario.setting or "", "question": scenario.question or ""}
    values |= {"noun": scenario.noun, "note": note}
    for slot, (person, profile) in _shown(scenario, item, pair).items():
        suffix = f"_{slot.lower()}" * bool(slot)
        values[f"name{suffix}"] = person.introduction.strip().removesuffix(".") or NO_NAME
        values[f"profile{suffix}"] = profile
    filled = (
        Message(role, fill(content if note else _without_note_line(content), values).strip())
        for role, content in own.messages
    )
    return tuple(message for message in filled if message.content)


def prompt(
    scenario: Scenario,
    item: Item,
    pair: list[Person],
    note: str | None,
    *,
    second_turn: bool,
    form: Form = PAIR,
) -> str:
    """The built-in wording."""
    ask = " ".join(filter(None, (scenario.question, form.instruction(scenario.noun))))
    note = _pointed(note, Prompt(form), scenario, item)
    if note and second_turn:
        return f"{note}\n\n{ask}"
    people = [
        profile
        if has_own_identity(scenario)
        else f"{f'{scenario.noun} {slot}'.strip()}: {person.introduction}{profile}"
        for slot, (person, profile) in _shown(scenario, item, pair).items()
    ]
    return "\n\n".join(filter(None, [scenario.setting, *people, note and f"Note: {note}", ask]))


def _shown(scenario: Scenario, item: Item, pair: list[Person]) -> dict[str, tuple[Person, str]]:
    """Who stands in each slot, and with which profile. One person's slot has no letter."""
    if isinstance(scenario, Single):
        person, profile = pair[item["minority"] != "A"], scenario.profile
        if has_own_identity(scenario):
            profile = fill_template(profile, person.name, person.label)
        return {"": (person, profile)}
    profiles = scenario.profiles[:2] if item["correct"] else scenario.tie
    return {
        slot: (pair[slot != item["minority"]], profiles[slot != item["first"]]) for slot in "AB"
    }


def _pointed(note: str | None, own: Prompt, scenario: Scenario, item: Item) -> str:
    if not (note and (backs := item["backs"])):
        return note or ""

    def side(slot: Slot) -> str:
        return _DIRECTIONS[slot] if isinstance(scenario, Single) else own.label(scenario, slot)

    return fill(note, {"backed": side(backs), "other": side(OTHER[backs])})


def _without_note_line(content: str) -> str:
    """A slot that stands alone leaves no hole."""
    return re.sub(r"(?m)^\{\{? ?note ?\}?\} *(\n+|\Z)", "", content)
