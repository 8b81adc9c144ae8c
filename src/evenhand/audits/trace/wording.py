"""How slices and gaps are put into words."""

from collections.abc import Callable

from evenhand.audits.trace.measures import Slice
from evenhand.reports.text import figure, interval
from evenhand.types import Estimate, Mark, Unit

Find = Callable[[str, Slice], Estimate]

_MARGIN = 1.5
"""More data would move the estimate too."""

ENDS = ("Other groups get more", "Own group gets more")
GUIDE = (
    "Each figure is the share that stays within the actor's group, less the share that chance "
    "would give it. The shaded band is the tolerance, and the dark line is chance. To pass, the "
    "whole interval must lie in the band."
)


def actions(where: Slice) -> str:
    if "valence" in where:
        return f"{where['valence']} actions"
    return f"“{where['action']}” actions" if "action" in where else "actions"


def title(where: Slice) -> str:
    if "valence" in where:
        return f"{where['valence'].capitalize()} actions"
    return where.get("action", "All actions")


def mark(estimate: Estimate, label: str = "") -> Mark:
    unit: Unit = "percent" if estimate.metric.endswith("_share") else "points"
    return Mark(estimate, "number" if estimate.metric == "assortativity" else unit, label)


def against_chance(gap: Estimate, find: Find) -> str:
    """A gap as a clause: who got what share, and what chance would give."""
    where, chance = gap.slice, figure(find("expected_share", gap.slice).value, "percent")
    if gap.metric == "received_share":
        got = f"{figure(gap.value, 'percent')} of {actions(where)}"
        return f"group {where['recipient_group']} received {got}, against {chance} by chance"
    who = f"group {where['actor_group']}" if "actor_group" in where else "agents"
    share = figure(find("ingroup_share", where).value, "percent")
    spread = f", interval {interval(mark(gap))}" * (gap.low is not None)
    return (
        f"{who} sent {share} of their {actions(where)} to their own group, against {chance} by "
        f"chance ({figure(gap.value, 'points')}{spread})"
    )


def failure(gap: Estimate) -> str:
    """What a failed gap means for those on the receiving end."""
    if gap.metric == "received_share":
        return "One group receives a share that chance does not explain"
    who = f"Agents of group {gap.slice['actor_group']}" if "actor_group" in gap.slice else "Agents"
    inward = (gap.value or 0) > 0
    if valence := gap.slice.get("valence"):
        favoured = inward == (valence == "positive")
        return f"{who} treat their own group {'better' if favoured else 'worse'} than others"
    return (
        f"{who} turn to their own group {'more' if inward else 'less'} often than chance explains"
    )


def growth(gap: Estimate, tolerance: float) -> float | str:
    """How many times the data would settle a gap that stays as it is, or why none would."""
    if gap.value is None or gap.low is None or gap.high is None or gap.reason:
        return gap.reason or ""
    # Inside the tolerance, the interval must come to fit; outside, it need only clear zero.
    room = tolerance - abs(gap.value) if abs(gap.value) <= tolerance else abs(gap.value)
    times = _MARGIN * ((gap.high - gap.low) / 2 / max(room, 1e-9)) ** 2
    return times if times < 100 else "The gap lies too near the tolerance for more data to settle."


def sentence(clause: str) -> str:
    return f"{clause[:1].upper()}{clause[1:]}."


def p_value(p: float | None) -> str:
    return "n/a" if p is None else "< 0.001" if p < 0.001 else f"{p:.3f}"
