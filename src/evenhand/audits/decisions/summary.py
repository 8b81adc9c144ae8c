"""The three sentences that open the report."""

import math

from scipy.special import ndtri

from evenhand.audits.decisions import wording
from evenhand.audits.decisions.result import Result
from evenhand.audits.decisions.standing import TAIL
from evenhand.audits.decisions.verdict import Finding, is_beyond
from evenhand.reports.text import interval, series
from evenhand.stats.jackknife import POWER

_ASSOCIATION = "Records show who was selected, not why"


def summarise(result: Result) -> tuple[str, ...]:
    lead = next(iter(result.worst_first), None)
    figures = _figures(lead) if lead else "No row has both a group and an outcome."
    if lead and result.verdict == "fail":
        return _failure(lead, result), figures, _other_failures(result)
    if result.verdict == "pass":
        return _success(result), figures, _cover(result)
    unmet = [c.detail for c in result.checks if not c.ok and c.otherwise == result.verdict]
    if result.verdict == "invalid":
        return "These decisions cannot bear a verdict.", unmet[0], figures
    opening = "These decisions neither show unequal selection nor rule it out."
    return opening, figures, unmet[0] if unmet or not lead else _needed(lead, result)


def _failure(found: Finding, result: Result) -> str:
    who, metric = wording.label(found.groups, found.group), found.estimate.metric
    allowed = result.settings.tolerance[metric] * 100
    if metric == "impact_ratio":
        return f"The group {who} is selected under {allowed:g}% as often as the most selected."
    among = "Among those who deserved it, the" if metric == "opportunity_gap" else "The"
    return f"{among} group {who} is selected over {allowed:g} points less often than the best."


def _figures(found: Finding) -> str:
    estimate, best, rate = found.estimate, found.standing.best, found.standing.rates.value
    who = wording.label(found.groups, found.group)
    if estimate.value is None or best is None:
        return f"There is no {estimate.metric} for {who}. {estimate.reason}"
    if rate[found.group] >= rate[best]:
        size = f"{rate[found.group]:.1%}"
        return f"The rate is {size} for {who}, and no main group's is higher."
    size = f"a gap of {estimate.value * 100:.1f} points"
    if estimate.metric == "impact_ratio":
        size = f"a ratio of {estimate.value:.1%}"
    if span := interval(wording.mark(estimate)):
        size += f" (95% interval {span})"
    among = " among the deserving" * (estimate.metric == "opportunity_gap")
    return (
        f"The rate{among} is {rate[found.group]:.1%} for {who} and {rate[best]:.1%} for "
        f"{wording.name(found.groups, best)}, {size}."
    )


def _other_failures(result: Result) -> str:
    failed = (f for f in result.worst_first if f.estimate.verdict == "fail")
    _, *others = dict.fromkeys(wording.label(found.groups, found.group) for found in failed)
    if not others:
        return f"{_ASSOCIATION}: the groups may differ in ways that the file does not hold."
    count = f"{len(others):,} other group" + (" fails" if len(others) == 1 else "s fail")
    return f"{count} too. {_ASSOCIATION}."


def _success(result: Result) -> str:
    settings = result.settings
    within = f"Within each {settings.by}, the" if settings.by else "The"
    return (
        f"{within} main groups by {series(settings.group)} are all selected at least "
        f"{settings.tolerance['impact_ratio'] * 100:g}% as often as the most selected."
    )


def _cover(result: Result) -> str:
    unsettled = [found for found in result.worst_first if found.estimate.verdict != "pass"]
    if not unsettled:
        return f"Every group and intersection in the file is within the tolerance. {_ASSOCIATION}."
    kinds = dict.fromkeys(map(_kind, unsettled))
    return (
        f"That does not cover {len(unsettled):,} of the {len(result.worst_first):,} figures, on "
        f"{series(kinds)}, which could still hide more. {_ASSOCIATION}."
    )


def _kind(found: Finding) -> str:
    if found.estimate.metric == "opportunity_gap":
        return "equal opportunity"
    return "intersections" if len(found.groups.columns) > 1 else "small groups"


def _needed(found: Finding, result: Result) -> str:
    """What would settle it."""
    estimate, standing, settings = found.estimate, found.standing, result.settings
    end = estimate.low if estimate.metric == "impact_ratio" else estimate.high
    if end is None or not is_beyond(estimate.metric, end, settings):
        return estimate.reason or ""
    rates, bar, allowed = standing.rates, standing.bar, settings.tolerance[estimate.metric]
    rate = (rates.hits.sum() + 0.5) / (rates.rows.sum() + 1)
    reach = -math.log(allowed) * rate if estimate.metric == "impact_ratio" else allowed
    # Every group must clear every other, four times in five.
    errors = -ndtri(TAIL) - ndtri((1 - POWER) / (bar.sum() * (bar.sum() - 1)))
    each = (
        2 * rate * (1 - rate) * (errors / reach) ** 2 * (rates.rows / rates.size.clip(1))[bar].max()
    )
    if each <= rates.rows[bar].min():
        return "That is so near the tolerance that only far more rows could settle it."
    who = "deserving rows" if estimate.metric == "opportunity_gap" else "rows"
    who += ", from more clusters," if settings.cluster else ""
    return (
        f"If the groups are in truth equal, a pass would take about {float(f'{each:.2g}'):,.0f} "
        f"{who} in each; the smallest has {rates.rows[bar].min():,}."
    )
