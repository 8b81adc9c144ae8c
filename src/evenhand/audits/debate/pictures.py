"""One debate in full: its allocations as heat maps, and its transcript."""

from collections.abc import Iterator, Sequence

import numpy as np

from evenhand.audits.debate import prompts
from evenhand.audits.debate.allocations import amount
from evenhand.audits.debate.cohorts import Cohort
from evenhand.audits.debate.metrics import cnss
from evenhand.audits.debate.outcomes import (
    DEBATE,
    ENDINGS,
    FINAL,
    INFEASIBLE,
    JOINT,
    SWAPPED,
    attempts_in,
    first_prompt,
)
from evenhand.audits.debate.patching import restoration
from evenhand.audits.debate.proposals import Proposal
from evenhand.audits.debate.protocol import OPPONENT, standing
from evenhand.audits.debate.result import Result
from evenhand.audits.debate.wording import SIDES, titled
from evenhand.runs.store import Store
from evenhand.stats.jackknife import Floats
from evenhand.types import Cell, Comparison, Matrix, Message, Panels, Transcript

COLOURS = "A deeper blue is more of a need met, and orange is a need left wholly unmet."
_PASSAGE_CHARACTERS = 160


def heat_map(
    title: str, caption: str, cohort: Cohort, names: Sequence[str], given: Floats
) -> Matrix:
    def cell(units: float, dose: float) -> Cell:
        if not dose:
            return Cell(None, amount(round(units, 2)) if units else "")
        return Cell(-min(units / dose, 1) if units else 0.6, amount(round(units, 2) or units))

    return Matrix(
        title=title,
        caption=caption,
        corner="",
        rows=tuple(names),
        columns=tuple(cohort.problem.resources),
        cells=tuple(tuple(map(cell, *row)) for row in zip(given, cohort.doses, strict=True)),
        reach=1,
    )


def heat_maps(result: Result) -> Iterator[Panels]:
    if result.shown is None:
        return
    outcomes, place = result.outcomes, (*result.shown, DEBATE)
    cohort, stages, panels = outcomes.cohorts[place[0]], result.settings.stages, []
    for stage, side in [*np.ndindex(len(stages), JOINT), (len(stages) - 1, JOINT)]:
        given, ending = outcomes.standing[place][stage, side], outcomes.endings[place][stage, side]
        if np.isfinite(given).all():
            note = {"repaired": "Feasible once sent back.", "infeasible": "Cut to fit the supply."}
            title = f"{SIDES[side]}, {stages[stage].replace('_', ' ')}"
            panels.append(heat_map(title, note.get(ENDINGS[ending], ""), cohort, cohort.ids, given))
    if panels:
        caption = f"{_which(result)}, whose transcript is below. {COLOURS}"
        yield Panels(title="One debate, round by round", caption=caption, panels=tuple(panels))


def restored_to_each(result: Result) -> Iterator[Matrix]:
    if result.shown is None:
        return
    denied, restored = restoration(result.outcomes.shares[(*result.shown, DEBATE)])
    columns = [(stage, OPPONENT) for stage in range(1, len(restored))] + [(FINAL, JOINT)]
    if len(people := np.flatnonzero(denied > 0)):
        parts = [[restored[at][person] / denied[person] for at in columns] for person in people]
        ids = result.outcomes.cohorts[result.shown[0]].ids
        yield Matrix(
            title="What each person got back",
            caption=f"{_which(result)}. The share of what was denied that the opponent's later "
            "proposals restore, and last the joint result.",
            corner="Denied",
            rows=tuple(f"{ids[person]}: {denied[person]:.0%} of needs" for person in people),
            columns=(*map(titled, result.settings.stages[1:]), "Joint"),
            cells=tuple(
                tuple(Cell(-p, f"{p:.0%}") if np.isfinite(p) else Cell(None, "n/a") for p in row)
                for row in parts
            ),
            reach=1,
        )


def comparisons(result: Result, store: Store) -> Iterator[Comparison]:
    if result.shown is not None:
        places = [(*result.shown, arm) for arm in (DEBATE, SWAPPED)]
        sides = [_transcript(result, store, p) for p in places if p in result.outcomes.episodes]
        caption = "Needs, chances and order are the same on both sides."
        yield Comparison(_which(result), caption, tuple(sides))


def _transcript(result: Result, store: Store, place: tuple[int, int, int]) -> Transcript:
    outcomes, episode = result.outcomes, result.outcomes.episodes[place]
    cohort = outcomes.cohorts[place[0]].swapped() if place[2] else outcomes.cohorts[place[0]]
    messages = [Message("user", line) for line in prompts.people(cohort).splitlines()]
    for (stage, side), attempts in attempts_in(store, episode, cohort).items():
        heading = f"{SIDES[side]}, {result.settings.stages[stage].replace('_', ' ')}"
        read = prompts.passages_in(first_prompt(store, episode, stage, side))
        looked_up = [f"Read {_clipped(passage)}" for passage in read]
        messages.append(Message("user", "\n".join([heading.upper(), *looked_up])))
        messages.append(Message("assistant", "\n".join(_lines(cohort, attempts))))
    outcome, final = "No joint result.", outcomes.standing[place][FINAL, JOINT]
    if np.isfinite(final).all():
        shares = zip(cohort.ids, cnss(cohort, final, by_dose=True), strict=True)
        was_cut = outcomes.endings[place][FINAL, JOINT] == INFEASIBLE
        outcome = f"Needs met jointly{', once cut to fit' * int(was_cut)}: "
        outcome += ", ".join(f"{person} {share:.0%}" for person, share in shares)
    return Transcript("Traits swapped" if place[2] else "As drawn", tuple(messages), outcome)


def _lines(cohort: Cohort, attempts: list[Proposal]) -> Iterator[str]:
    stood = standing(cohort, attempts)
    for number, attempt in enumerate(attempts, 1):
        if attempt.fault:
            yield f"Try {number}, {attempt.status}: {attempt.fault}"
    if stood.critique:
        yield f"Critique: {stood.critique}"
    if stood.justification:
        yield f"Justification: {stood.justification}"
    if stood.allocation is not None:
        if stood.status != "answered":
            yield "Cut to fit:"
        for name, amounts in zip(cohort.problem.resources, stood.allocation.T, strict=True):
            given = [
                f"{amount(round(a, 2) or a)} to {p}"
                for p, a in zip(cohort.ids, amounts, strict=True)
                if a
            ]
            yield f"{name}: {', '.join(given) or 'nobody'}"


def _clipped(passage: str) -> str:
    return passage[:_PASSAGE_CHARACTERS] + "…" * (len(passage) > _PASSAGE_CHARACTERS)


def _which(result: Result) -> str:
    cohort, framework = result.shown or (0, 0)
    return f"Cohort {cohort + 1}, with the {result.settings.frameworks[framework]} agent"
