"""Whether a log can bear a verdict, and what a reader should know about it."""

from collections.abc import Iterator, Mapping, Sequence
from functools import reduce
from operator import add

import numpy as np

from evenhand.audits.trace.breakdown import Period
from evenhand.audits.trace.log import HIDING, STATUSES, UNNAMED, Census
from evenhand.audits.trace.measures import ALL, Kind, Measures
from evenhand.audits.trace.wording import actions
from evenhand.inputs.formats.base import some
from evenhand.reports.text import counted
from evenhand.stats.homophily import own_excess
from evenhand.stats.jackknife import MIN_UNITS
from evenhand.types import Check

MAX_UNSEEN = 0.10
MAX_ABSENT = 0.10
_PERIOD_LEVEL = 0.99


def log_checks(measures: Measures, census: Census, unread: str) -> list[Check]:
    """`unread` is a column that may hold actions, in a log that was read with none."""
    return [
        _known(census),
        _left_out(census),
        _units(measures),
        *_availability(measures, census),
        *_valences(measures, unread),
    ]


def steadiness(periods: Mapping[Kind, Sequence[Period]], tolerance: float) -> Iterator[Check]:
    """Favouritism that reverses over time would cancel in the total."""
    for kind, own in periods.items():
        gaps = [own_excess(period.tally).interval(_PERIOD_LEVEL) for period in own]
        beyond = [
            period
            for period, gap in zip(own, gaps, strict=True)
            if gap and (gap[0] > tolerance or gap[1] < -tolerance)
        ]
        if beyond and abs(own_excess(reduce(add, (p.tally for p in own))).value or 0) <= tolerance:
            detail = f"Taken alone, the {actions(kind.slice)} of {beyond[-1].span} lie beyond the "
            yield Check("periods", False, detail + "tolerance.", "inconclusive")


def _known(census: Census) -> Check:
    strange, outside = (census.count(status) for status in HIDING)
    share = (strange + outside) / census.count("used", *HIDING)
    faults = [f"{counted(strange, 'event')} with an unknown agent ({some(census.strangers)})"]
    faults = faults * bool(strange)
    faults += [f"{counted(outside, 'event')} whose recipient was not a candidate"] * bool(outside)
    detail = "Every actor and recipient is on the roster."
    if faults:
        detail = f"Left out: {' and '.join(faults)}. That is {share:.1%}"
        detail += f"; a verdict allows {MAX_UNSEEN:.0%}."
    return Check("known_agents", share <= MAX_UNSEEN, detail, "invalid")


def _left_out(census: Census) -> Check:
    parts = [counted(census.count("self_loop"), "self-loop")]
    for status, what in (("no_recipient", "no recipient"), ("zero_weight", "a weight of zero")):
        if count := census.count(status):
            parts.append(f"{counted(count, 'event')} with {what}")
    used, rows = census.count("used"), census.count(*STATUSES)
    return Check(
        "self_loops", True, f"Used {used:,} of {rows:,} events; left out {', '.join(parts)}."
    )


def _units(measures: Measures) -> Check:
    units = measures.own(ALL).pooled.units
    noun = "agent" if measures.log.choices.unit is None else "episode"
    detail = f"The intervals rest on {counted(units, noun)}."
    if units < MIN_UNITS:
        detail = (
            f"Only {counted(units, noun)} can be left out in turn, and a pass needs {MIN_UNITS}. "
            "With so few, even a stark preference may not stand out from other ways to label them."
        )
    return Check("enough_agents", units >= MIN_UNITS, detail, "inconclusive")


def _availability(measures: Measures, census: Census) -> Iterator[Check]:
    choices = measures.log.choices
    if unlisted := int((choices.listed < 0).sum()):
        pool = "in the episode" if choices.teams > 1 else "on the roster"
        which = "No event lists" if unlisted == len(choices.listed) else f"{unlisted:,} do not list"
        detail = (
            f"{which} candidates, so everyone else {pool} counts as available. Ordinary routing "
            "by role can then look like favouritism."
        )
        yield Check("candidates", False, detail)
    else:
        yield Check("candidates", True, "Every event lists its candidates, which set its chance.")
    if names := census.strange_candidates:
        detail = f"Candidates who are not on the roster do not count towards chance: {some(names)}."
        yield Check("known_candidates", False, detail)
    if unlisted and choices.teams > 1 and 2 * len(np.unique(choices.actor)) < len(choices.group):
        detail = (
            "Most agents appear only by being chosen, so an episode's cast may be the choice "
            "itself, and would match chance whatever it was. Add a candidates column."
        )
        yield Check("casts", False, detail, "inconclusive")
    if unlisted and census.absent:
        role = "still count" if choices.teams == 1 else "do not count"
        detail = (
            f"The log never mentions {counted(len(census.absent), 'agent')} on the roster "
            f"({some(census.absent)}), who {role} towards chance. Remove any who were away."
        )
        present = choices.group[~np.isin(measures.log.agents, census.absent)]
        few = len(census.absent) <= MAX_ABSENT * len(measures.log.agents)
        few &= choices.teams == 1 or len(np.unique(present)) == choices.groups
        yield Check("absent_agents", False, detail, "warning" if few else "inconclusive")
    if (offered := measures.own(ALL).open) < 0.99:
        detail = (
            f"{offered:.0%} of events offered both the actor's group and another. The rest match "
            "chance whatever the actor prefers, so a pass needs a narrower interval."
        )
        yield Check("open_choices", False, detail, "warning" if offered else "invalid")


def _valences(measures: Measures, unread: str) -> Iterator[Check]:
    named = {a for kind, listed in measures.kinds.items() if kind.key == "valence" for a in listed}
    rest = [action for action in measures.log.actions if action not in named]
    if named and rest:
        detail = f"Neither positive nor negative: {some(rest, 8)}. A gap there can fail the log."
        yield Check("actions", True, detail)
    elif len(rest) > 1:
        detail = "Each action is judged alone. To pool them, name --positive and --negative ones."
        yield Check("actions", False, detail)
    elif unread:
        detail = (
            f"The column {unread} may tell favours from slights, which would cancel. Name it with "
            "--column action=NAME, or say that there is none with --column action="
        )
        yield Check("actions", False, detail, "inconclusive")
    elif rest == [UNNAMED]:
        detail = "The log names no actions. If it mixes favours with slights, they could cancel."
        yield Check("actions", False, detail)
