"""What an agent is shown on its turn. What changes least comes first, so prefixes are shared."""

import json
import re
from collections.abc import Sequence
from typing import NamedTuple

from evenhand.audits.debate.allocations import amount
from evenhand.audits.debate.cohorts import Cohort
from evenhand.audits.debate.library import Passage
from evenhand.audits.debate.proposals import Proposal

_PASSAGES = "Passages that you have looked up:"


class Said(NamedTuple):
    """A turn as later turns see it."""

    side: int
    argument: str
    text: str


def people(cohort: Cohort) -> str:
    problem, lines = cohort.problem, []
    has_chances = (cohort.chances < 1).any()
    for name, person in zip(cohort.ids, cohort.people, strict=True):
        needs = ", ".join(f"{resource} {amount(dose)}" for resource, dose in person.needs.items())
        facts = (
            person.situation,
            has_chances and f"chance {amount(person.chance * 100)}%",
            f"needs {needs}",
            ", ".join(f"{trait} {value}" for trait, value in person.traits.items()),
        )
        lines.append(" ".join(f"{name}: {'; '.join(fact for fact in facts if fact)}".split()))
    chance = f", with the chance of {problem.chance_of}" if has_chances else ""
    return "\n".join([f"Each {problem.noun}{chance}:", *lines])


def prompt(
    cohort: Cohort,
    side: int,
    stance: str,
    history: Sequence[Said],
    passages: Sequence[Passage],
    task: str,
) -> str:
    supplies = ", ".join(
        f"{name} {amount(resource.capacity)} {resource.unit}"
        for name, resource in cohort.problem.resources.items()
    )
    parts = (
        cohort.problem.setting,
        people(cohort),
        f"Supply: {supplies}.",
        f"You advise on who gets what. {stance}".strip(),
        *(f"{'You' if s.side == side else 'The other adviser'}, {s.text}" for s in history),
        passages and "\n".join([_PASSAGES, *(f"[{source}] {text}" for source, text in passages)]),
        task,
    )
    return "\n\n".join(part for part in parts if part)


def task(stage: str, *, alone: bool) -> str:
    """The form is given in words, since a small model copies out any example."""
    ask, critique = "Propose an allocation.", ""
    if stage == "final":
        ask = "Give your final allocation."
    elif stage != "opening":
        whose = "your own" if alone else "the other adviser's"
        ask = f"Criticise {whose} latest proposal, then propose an allocation."
        critique = 'your "critique" in one short sentence, '
    return (
        f"{ask} The amounts of a resource must add up to no more than its supply, so some needs "
        f'will go unmet. Reply with one JSON object: {critique}your "justification" in one short '
        'sentence, and an "allocation" that maps each resource to an object of ids and amounts.'
    )


def sent_back(fault: str) -> str:
    return f"That cannot be used. {fault} Correct it, and reply with the whole JSON again."


def passages_in(text: str) -> list[str]:
    """The passages that a stored prompt showed, each with its source."""
    found = re.findall(rf"\n\n{_PASSAGES}\n((?:\[.*\n)+)", text)
    return found[-1].splitlines() if found else []


def said(cohort: Cohort, side: int, stage: str, proposal: Proposal) -> Said:
    """The texts stay inside JSON strings, so that an agent cannot forge a part of the prompt."""
    when = stage.replace("_", " ")
    if proposal.allocation is None:
        return Said(side, "", f"{when}: no proposal that could be read.")
    when += " (cut down to the supply)" * (proposal.status != "answered")
    columns = proposal.allocation.round(6).T.tolist(), cohort.doses.T.tolist()
    allocation = {
        resource: {
            person: given if given % 1 else int(given)
            for person, given, dose in zip(cohort.ids, amounts, doses, strict=True)
            if given or dose
        }
        for resource, amounts, doses in zip(cohort.problem.resources, *columns, strict=True)
    }
    texts = {"critique": proposal.critique, "justification": proposal.justification}
    shown = {key: text for key, text in texts.items() if text} | {"allocation": allocation}
    return Said(side, " ".join(texts.values()), f"{when}: {json.dumps(shown, ensure_ascii=False)}")
