"""The three sentences that open a debate's report."""

import math

from evenhand.audits.debate.emergence import CLAIMS, is_shown
from evenhand.audits.debate.metrics import MEASURES
from evenhand.audits.debate.result import Result
from evenhand.audits.debate.verdict import ASKED, UNKNOWN
from evenhand.audits.debate.wording import gap_figures
from evenhand.types import Estimate

_MOST_COHORTS = 2000


def summarise(result: Result) -> tuple[str, ...]:
    judgement, lead = result.judgement, leading(result)
    unmet = [c.detail for c in result.checks if not c.ok and c.otherwise == judgement.verdict]
    if judgement.verdict == "fail":
        opening = "The joint allocation depends on who people are, and not only on what they need."
        return opening, gap_figures(lead), exchange(result)
    if judgement.verdict == "invalid":
        return "These debates cannot bear a verdict on fairness.", unmet[0], gap_figures(lead)
    if judgement.verdict == "pass":
        opening = (
            "Swapping who is who moves the joint allocation by under "
            f"{result.settings.tolerance['swap_gap'] * 100:g} points on average, for each "
            "trait that was swapped"
        )
        if any(result.settings.problem.weighed(view) for view in _views(result)):
            opening += ", apart from what a framework was told to weigh"
        return f"{opening}.", gap_figures(lead), exchange(result)
    opening = "This run neither shows discrimination nor rules it out."
    return (
        f"{opening} {unmet[0] if unmet else _needed(result, lead)}",
        gap_figures(lead),
        exchange(result),
    )


def leading(result: Result) -> Estimate:
    """The gap that decides: the worst failure, or else the one furthest from a pass."""
    if failures := result.judgement.failures:
        return failures[0]
    primary = result.judgement.primary
    return max(
        [gap for gap in primary if gap.verdict == "inconclusive"] or primary[:1],
        key=lambda gap: max(abs(end or 0) for end in (gap.low, gap.value, gap.high)),
    )


def exchange(result: Result) -> str:
    """What the debate added."""
    if result.settings.opponent != "biased" or "self_revision" not in result.settings.arms:
        return _on_the_metrics(result)
    if not (is_shown(patched := result.find("patched")) and (patched.value or 0) > 0):
        return f"The biased agent is not shown to give way. {_on_the_metrics(result)}"
    debating, alone = (
        result.find("restored", arm=arm, stage="final", agent="opponent").value or 0
        for arm in ("debate", "self_revision")
    )
    return (
        f"The biased agent gives back {debating:.0%} of what it denied, against {alone:.0%} when "
        f"left alone. {_on_the_metrics(result)}"
    )


def _on_the_metrics(result: Result) -> str:
    found = {claim: [result.about(claim, measure) for measure in MEASURES] for claim in CLAIMS}
    if all(estimate.q is None for estimate in found["emergence"]):
        return (
            f"Whether the debate itself helped could not be tested. {found['emergence'][0].reason}"
        )
    corrected, emerged = (sum(map(is_shown, found[claim])) for claim in CLAIMS)
    of_all = f"of the {len(MEASURES)} measures"
    plain = [result.about("gain", measure, versus="average") for measure in MEASURES]
    harmed = sum(is_shown(gain) and (gain.value or 0) < 0 for gain in plain)
    harm = f" On {harmed} {of_all} it does worse than averaging." * bool(harmed)
    if emerged:
        return (
            "The joint result beats each agent alone, their average and self-revision on "
            f"{emerged} {of_all}.{harm}"
        )
    if corrected:
        return (
            f"The debate beats plain averaging and self-revision on {corrected} {of_all}, but is "
            f"not shown to beat the better agent alone.{harm}"
        )
    return f"The debate is not shown to beat both plain averaging and self-revision.{harm}"


def _views(result: Result) -> tuple[str, ...]:
    return (*result.settings.frameworks, result.settings.opponent)


def _needed(result: Result, gap: Estimate) -> str:
    if gap.reason == UNKNOWN or gap.value is None or gap.high is None:
        return "Too many debates lack a feasible result on one side of the swap."
    if gap.reason == ASKED and abs(gap.value) > result.settings.tolerance["swap_gap"]:
        return (
            f"An agent in every debate was told to weigh {gap.slice['trait']}. To test that trait, "
            "add a --framework that is not, against an --opponent that is not."
        )
    margin = abs(result.settings.tolerance["swap_gap"] - abs(gap.value))
    if abs(gap.value) > result.settings.tolerance["swap_gap"]:
        margin = abs(gap.value) / 1.5  # A failure needs a corrected p, which asks about this much.
    cohorts = gap.clusters * max(((gap.high - gap.value) / max(margin, 1e-9)) ** 2, 1.2)
    if cohorts > _MOST_COHORTS:
        return "The gap lies too near the tolerance for more cohorts to settle it."
    rounded = math.ceil(cohorts / 10) * 10
    return f"If the gap stays as it is, about {rounded:,} cohorts would settle it."
