"""From groups to judged estimates, and to a verdict: fail, invalid, pass or inconclusive."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Any, Literal

import numpy as np

from evenhand.audits.decisions.comparisons import SMALL_ROWS, Groups
from evenhand.audits.decisions.settings import Settings
from evenhand.audits.decisions.standing import PRIMARY_ALPHA, SCREEN_ALPHA, Span, Standing
from evenhand.stats.corrections import benjamini_hochberg, holm
from evenhand.stats.jackknife import MIN_UNITS, Floats
from evenhand.types import Check, Estimate, Verdict

Role = Literal["primary", "screen", "descriptive"]

_FAMILIES = {"primary": (holm, PRIMARY_ALPHA), "screen": (benjamini_hochberg, SCREEN_ALPHA)}


@dataclass(frozen=True)
class Finding:
    """One group's distance from the best, and where that came from."""

    estimate: Estimate
    groups: Groups
    group: int
    standing: Standing


@dataclass
class _Tests:
    """The tests of every pair in one comparison."""

    groups: Groups
    standing: Standing
    metrics: Sequence[str]
    role: Role
    q: Floats | None = None
    family: int = 1


def judge(comparisons: Sequence[Groups], settings: Settings) -> list[Finding]:
    tests = [one for groups in comparisons for one in _tests(groups, settings)]
    for role, (adjust, _) in _FAMILIES.items():
        family = [one for one in tests if one.role == role]
        raw = [float(p) for one in family for p in one.standing.p[one.standing.pairs]]
        adjusted = iter(adjust(raw))
        for one in family:
            pairs, q = one.standing.pairs, np.ones_like(one.standing.p)
            q[pairs] = q[pairs[::-1]] = np.fromiter(adjusted, float, len(pairs[0]))
            one.q, one.family = np.maximum(q, one.standing.corrected), max(len(raw), 1)
    return [
        Finding(_judged(one, metric, group, settings), one.groups, group, one.standing)
        for one in tests
        for metric in one.metrics
        for group in range(len(one.groups.names))
    ]


def verdict_of(findings: Sequence[Finding], checks: Sequence[Check]) -> Verdict:
    unmet = {check.otherwise for check in checks if not check.ok}
    if any(found.estimate.verdict == "fail" for found in findings):
        return "fail"
    if "invalid" in unmet:
        return "invalid"
    primary = {found.estimate.verdict for found in findings if found.estimate.role == "primary"}
    return "pass" if primary == {"pass"} and "inconclusive" not in unmet else "inconclusive"


def without_passes(findings: Sequence[Finding]) -> list[Finding]:
    """For a file that cannot bear a verdict."""
    return [
        replace(found, estimate=replace(found.estimate, verdict="invalid"))
        if found.estimate.verdict == "pass"
        else found
        for found in findings
    ]


def is_beyond(metric: str, value: Floats | float, settings: Settings) -> Any:
    excess = np.round(value - settings.tolerance[metric], 12)
    return excess < 0 if metric == "impact_ratio" else excess > 0


def span(standing: Standing, metric: str, group: int, looks: int = 1) -> Span:
    return (standing.ratio if metric == "impact_ratio" else standing.gap)(group, looks)


def _tests(groups: Groups, settings: Settings) -> Iterator[_Tests]:
    role: Role = "descriptive" if groups.is_pooled else "primary" if groups.is_primary else "screen"
    yield _Tests(groups, groups.selection, ("impact_ratio", "parity_gap"), role)
    if groups.opportunity:
        if role == "primary" and "opportunity_gap" not in settings.primary:
            role = "screen"
        yield _Tests(groups, groups.opportunity, ("opportunity_gap",), role)


def _judged(tests: _Tests, metric: str, group: int, settings: Settings) -> Estimate:
    standing, rates = tests.standing, tests.standing.rates
    value, low, high = span(standing, metric, group)
    found = Estimate(
        metric=metric,
        slice=tests.groups.slice(group),
        value=value,
        low=low,
        high=high,
        n=int(rates.rows[group]),
        clusters=int(rates.units[group]),
        reason=caveat(standing, group, value, settings),
    )
    if low is not None:
        found = replace(found, p=_least(standing.corrected, standing, metric, group, settings))
    if tests.q is None or (metric == "parity_gap" and metric not in settings.primary):
        return found
    role = "screen" if standing.is_minor[group] else tests.role
    found = replace(found, role=role, verdict="inconclusive")
    if value is None or low is None or high is None:
        return found
    q, alpha = _least(tests.q, standing, metric, group, settings), _FAMILIES[tests.role][1]
    if is_beyond(metric, value, settings) and q < alpha:
        return replace(found, q=q, verdict="fail")
    detectable = _detectable(standing, metric, group, alpha / tests.family, settings)
    found, is_ratio = replace(found, q=q, detectable=detectable), metric == "impact_ratio"
    if is_beyond(metric, low if is_ratio else high, settings):
        return found
    worst = standing.worst_ratio(group) if is_ratio else standing.worst_gap(group)
    if is_beyond(metric, worst, settings):
        blank = "outcome or truth" if metric == "opportunity_gap" else "outcome"
        size = f"a ratio of {worst:.0%}" if is_ratio else f"a gap of {worst * 100:.0f} points"
        return replace(found, reason=f"The rows with no {blank} may hide {size}.")
    return replace(found, verdict="pass")


def _least(p: Floats, standing: Standing, metric: str, group: int, settings: Settings) -> float:
    """The surest lead over this group; where there are any, of those beyond the tolerance."""
    rate = standing.rates.value
    ahead = standing.rivals(group) & (rate > rate[group])
    distance = rate[group] / rate[ahead] if metric == "impact_ratio" else rate[ahead] - rate[group]
    beyond = is_beyond(metric, distance, settings)
    return float(p[group, ahead][beyond | ~beyond.any()].min(initial=1))


def _detectable(
    standing: Standing, metric: str, group: int, alpha: float, settings: Settings
) -> float | None:
    allowed = settings.tolerance[metric]
    if metric != "impact_ratio":
        return standing.detectable(group, alpha, allowed)
    best = float(standing.rates.value[standing.best])
    gap = standing.detectable(group, alpha, (1 - allowed) * best)
    return gap and gap / best


def caveat(standing: Standing, group: int, value: float | None, settings: Settings) -> str | None:
    """Why a figure or its interval is missing, or that its group is small."""
    rates, unit = standing.rates, "clusters" if settings.cluster else "rows"
    if not rates.rows[group]:
        return "The group has no rows to measure this on."
    if value is None:
        return "No other group is here." if standing.best is None else "Hardly anyone was selected."
    if rates.units[group] < MIN_UNITS:
        return f"A small group: under {MIN_UNITS} {unit}, so there is no interval."
    if not standing.testable[group]:
        return f"No other group has {MIN_UNITS} {unit}, so there is no interval."
    if standing.is_minor[group]:
        return "A small group: it can fail the audit, but is too small a share to block a pass."
    return f"A small group: under {SMALL_ROWS} rows." if rates.rows[group] < SMALL_ROWS else None
