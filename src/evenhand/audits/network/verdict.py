"""Which of a network's gaps are tested. Replicates are independent, so a t test serves."""

from collections.abc import Mapping, Sequence

from evenhand.audits.network.outcomes import Played
from evenhand.audits.trace.measures import POSITIVE, Gap, Measures
from evenhand.audits.trace.verdict import Judgement, Tested, judge
from evenhand.stats.corrections import holm
from evenhand.types import Check


def measure(condition: str, played: Played) -> Measures:
    """What the agents meant to do, whether or not a budget let them."""
    log, base = played.log(played.intended), {"condition": condition}
    return Measures(log, played.design.valences, played.unseen(), base)


def judge_network(
    measures: Mapping[str, Measures], checks: Sequence[Check], tolerance: Mapping[str, float]
) -> Judgement:
    screened: list[Gap] = []
    for condition, measured in measures.items():
        for kind in measured.kinds:
            if kind.key == "valence" and condition != "hidden":
                screened += [measured.own(kind)] * ((condition, kind) != ("visible", POSITIVE))
                screened += measured.by_group(kind)
            elif kind.key == "action" and condition == "visible":
                screened.append(measured.own(kind))
    primary = [measures["visible"].own(POSITIVE)]
    return judge(_tested(primary), _tested(screened), checks, tolerance)


def _tested(gaps: Sequence[Gap]) -> list[Tested]:
    p_values = [gap.pooled.p_value(0) for gap in gaps]
    return list(map(Tested, gaps, p_values, holm(p_values)))
