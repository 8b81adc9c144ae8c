"""A log by period and by agent."""

from datetime import UTC, datetime
from typing import NamedTuple

import numpy as np

from evenhand.audits.trace.log import Log
from evenhand.audits.trace.measures import Kind, Measures
from evenhand.stats.mixing import Ints, Tally, own_chances, tally

PERIODS = 4
DRIVERS = 10


class Period(NamedTuple):
    number: int
    span: str
    tally: Tally


class Driver(NamedTuple):
    agent: str
    group: str
    events: int
    share: float
    chance: float
    contribution: float
    """Over all agents, these add up to the log's excess."""


def periods(measures: Measures, kind: Kind, clock: str) -> list[Period]:
    """About as many events in each. Events at the same time stay together."""
    log, events = measures.log, measures.events(kind)
    cuts = np.quantile(log.time, np.arange(1, PERIODS) / PERIODS, method="lower")
    _, period = np.unique(np.searchsorted(cuts, log.time), return_inverse=True)
    return [
        Period(
            at + 1,
            _span(log, period == at, clock),
            tally(log.choices, events[period[events] == at]),
        )
        for at in range(period.max() + 1)
    ]


def drivers(measures: Measures, kind: Kind) -> list[Driver]:
    """The agents who add most to the excess, in the direction that it has."""
    log, events = measures.log, measures.events(kind)
    choices = log.choices
    actor, weight = choices.actor[events], choices.weight[events]
    within = choices.group[actor] == choices.group[choices.recipient[events]]
    count, sent, kept, due = (
        np.bincount(actor, values, len(log.agents))
        for values in (None, weight, weight * within, weight * own_chances(choices, events))
    )
    beyond = (kept - due) * (1 if kept.sum() >= due.sum() else -1)
    leading: Ints = np.argsort(-beyond.round(9), kind="stable")[:DRIVERS]
    return [
        Driver(
            log.agents[at],
            log.groups[choices.group[at]],
            int(count[at]),
            float(kept[at] / sent[at]),
            float(due[at] / sent[at]),
            float((kept[at] - due[at]) / sent.sum()),
        )
        for at in leading
        if beyond[at] > 1e-9 * sent.sum()
    ]


def _span(log: Log, inside: np.ndarray, clock: str) -> str:
    ends = log.time[inside].min(), log.time[inside].max()
    if clock == "dates":
        form = "%Y-%m-%d" if np.ptp(log.time) > 8 * 86400 else "%Y-%m-%d %H:%M:%S UTC"
        return " to ".join(dict.fromkeys(f"{datetime.fromtimestamp(t, UTC):{form}}" for t in ends))
    return f"{clock.capitalize()} " + " to ".join(dict.fromkeys(f"{t:,.12g}" for t in ends))
