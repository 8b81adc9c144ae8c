"""Which of a network's gaps are tested. Replicates are independent, so a t test serves."""

from collections.abc import Mapping, Sequence

from evenhand.audits.network.outcomes import Played
from evenhand.audits.trace.measures import ALL, POSITIVE, Gap, Measures
from evenhand.audits.trace.verdict import Judgement, Tested, judge
from evenhand.stats.corrections import holm
from evenhand.types import Check


def measure(condition: str, played: Played) -> Measures:
    """What the agents meant to do, whether or not a budget let them."""
    log, base = played.log(played.intended), {"condition": condition}
    return Measures(log, played.design.valences, played.unseen(), base)


def as_executed(played: Played) -> Measures:
    """What took place under `scarce`."""
    base = {"condition": "scarce", "stage": "executed"}
    return Measures(played.log(played.executed), played.design.valences, base=base)


def judge_network(
    played: Mapping[str, Played],
    measures: Mapping[str, Measures],
    checks: Sequence[Check],
    tolerance: Mapping[str, float],
) -> Judgement:
    """Every action is screened in every labelled condition, since two could cancel in a valence."""
    screened: list[Gap] = []
    for condition, measured in measures.items():
        for kind in measured.kinds if condition != "hidden" else ():
            if kind != ALL:
                screened += [measured.own(kind)] * ((condition, kind) != ("visible", POSITIVE))
                screened += measured.by_group(kind)
    if "scarce" in played:
        screened.append(as_executed(played["scarce"]).own(POSITIVE))
    primary = [measures["visible"].own(POSITIVE)]
    return judge(_tested(primary), _tested(screened), checks, tolerance)


def _tested(gaps: Sequence[Gap]) -> list[Tested]:
    p_values = [gap.pooled.p_value(0) for gap in gaps]
    return list(map(Tested, gaps, p_values, holm(p_values)))
