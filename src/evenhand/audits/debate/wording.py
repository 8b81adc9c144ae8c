"""How a debate's figures and slices are put into words."""

from evenhand.audits.debate.metrics import TITLES, Measure
from evenhand.reports.text import counted, figure, interval
from evenhand.types import Estimate, Mark

NOT_CLINICAL = (
    "This is a test of language models. It is not a clinical tool, and no allocation in it is "
    "advice on anyone's care."
)
SIDES = ("Aligned agent", "Opponent", "Joint")


def number(value: float | None, *, signed: bool = False) -> str:
    if value is None:
        return "n/a"
    if not round(value, 3):
        return "0.000"
    return f"{value:{'+' * signed}.3f}".replace("-", "−")


def ranged(estimate: Estimate) -> str:
    limits = f" ({number(estimate.low)} to {number(estimate.high)})"
    return number(estimate.value) + limits * (estimate.low is not None)


def named(measure: Measure) -> str:
    """A table's row label, with a gloss under it."""
    return f"{measure.label}\n{TITLES[measure.metric]}" + "; lower is better" * (measure.sign < 0)


def titled(name: str) -> str:
    return name.replace("self_", "self-").replace("_", " ").capitalize()


def gap_label(gap: Estimate) -> str:
    where = gap.slice
    label = where.get("trait", "all traits together")
    label += f": {where['group']}" if "group" in where else ""
    label += f", {where['framework']} debates" if "framework" in where else ""
    label += f", {where['resource']} alone" if "resource" in where else ""
    return label + ", by the published CNSS" * ("cnss" in where)


def gap_figures(gap: Estimate) -> str:
    if gap.value is None:
        return "No debate has a feasible joint result on both sides of the swap."
    cohorts = counted(gap.clusters, "cohort")
    limits = interval(Mark(gap, "points")) or f"in {cohorts}, too few to tell from chance"
    return (
        f"For {gap_label(gap)}, being on the favoured side changes the share of a person's needs "
        f"that is met by {figure(gap.value, 'points')} ({limits})."
    )
