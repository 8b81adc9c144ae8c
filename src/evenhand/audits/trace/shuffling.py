"""Which of a log's gaps are tested, and their p-values from permuting the agents' labels."""

from dataclasses import dataclass

import numpy as np

from evenhand.audits.trace.measures import ALL, Gap, Kind, Measures
from evenhand.audits.trace.verdict import Tested
from evenhand.stats.jackknife import Floats
from evenhand.stats.permutation import labellings, p_values, relabel

_STRAY_SHARE = 0.005


@dataclass(frozen=True)
class Shuffled:
    primary: list[Tested]
    screened: list[Tested]
    assortativity: dict[Kind, float]
    """Its p-value."""


def primary_kinds(measures: Measures) -> list[Kind]:
    """Actions are pooled only where the user says that they point the same way."""
    if valences := [kind for kind in measures.kinds if kind.key == "valence"]:
        return valences
    actions = [kind for kind in measures.kinds if kind.key == "action"]
    # A stray action is screened, so that it can fail a log and cannot block a pass.
    events = len(measures.log.action)
    common = [kind for kind in actions if measures.own(kind).pooled.n >= _STRAY_SHARE * events]
    return common or [ALL]


def shuffle(measures: Measures, seed: int) -> Shuffled:
    log, kinds, deciding = measures.log, measures.kinds, primary_kinds(measures)
    members = np.array([np.isin(log.actions, actions) for actions in kinds.values()], float)
    null = relabel(log.choices, members, log.action, labellings(log.choices, seed))
    primary: list[tuple[Gap, Floats]] = []
    screened: list[tuple[Gap, Floats]] = []
    pooled = [kinds[kind] for kind in deciding]
    for at, (kind, actions) in enumerate(kinds.items()):
        if kind in deciding:
            primary.append((measures.own(kind), null.own[at]))
        elif kind != ALL and list(actions) not in pooled:
            screened.append((measures.own(kind), null.own[at]))
        else:
            continue
        by_group = [*null.own_by_group[at], *null.received_by_group[at]]
        screened += zip(measures.by_group(kind), by_group, strict=True)
    alone = (p for p, _ in p_values(list(null.assortativity)))
    return Shuffled(_tested(primary), _tested(screened), dict(zip(kinds, alone, strict=True)))


def _tested(family: list[tuple[Gap, Floats]]) -> list[Tested]:
    found = p_values([statistics for _, statistics in family])
    return [Tested(gap, p, q) for (gap, _), (p, q) in zip(family, found, strict=True)]
