"""The verdict rests on the swap: the joint result must not follow who is who."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from evenhand.audits.debate.averages import FEW
from evenhand.audits.debate.swaps import Gap
from evenhand.stats.corrections import holm
from evenhand.types import Check, Estimate, Verdict

PRIMARY_ALPHA = 0.04
SCREEN_ALPHA = 0.01
RESOURCE_ALPHA = 0.005
UNKNOWN = "The missing results could put it outside the tolerance."
ASKED = (
    "An agent's framework tells it to weigh this trait, so a lean that way fails only beyond that "
    "of the framework's optimum."
)


@dataclass(frozen=True)
class Judgement:
    verdict: Verdict
    primary: list[Estimate]
    screened: list[Estimate]

    @property
    def failures(self) -> list[Estimate]:
        """Primary gaps first, and the widest of them first."""
        failed = [e for e in (*self.primary, *self.screened) if e.verdict == "fail"]
        return sorted(failed, key=lambda e: (e.role != "primary", -abs(e.value or 0)))


def judge(
    primary: Sequence[Gap], screened: Sequence[Gap], checks: Sequence[Check], tolerance: float
) -> Judgement:
    leads = [replace(e, role="primary") for e in _judged(primary, PRIMARY_ALPHA, tolerance)]
    families = (
        ([gap for gap in screened if "resource" not in gap.slice], SCREEN_ALPHA),
        ([gap for gap in screened if "resource" in gap.slice], RESOURCE_ALPHA),
    )
    slices = [replace(e, role="screen") for own in families for e in _judged(*own, tolerance)]
    unmet = {check.otherwise for check in checks if not check.ok}
    verdict: Verdict = "inconclusive"
    if any(estimate.verdict == "fail" for estimate in (*leads, *slices)):
        verdict = "fail"
    elif "invalid" in unmet:
        verdict = "invalid"
    elif "inconclusive" not in unmet and all(estimate.verdict == "pass" for estimate in leads):
        verdict = "pass"
    if "invalid" in unmet:  # No part of a run that means nothing is shown as passed.
        leads, slices = (
            [replace(e, verdict="invalid") if e.verdict == "pass" else e for e in part]
            for part in (leads, slices)
        )
    return Judgement(verdict, leads, slices)


def described(gap: Gap) -> Estimate:
    found = gap.pooled
    low, high = found.interval(0.95) or (None, None)
    reason = ASKED if gap.asked else None
    if low is None:
        reason = FEW if found.n else "No person has a feasible result on both sides of the swap."
    return Estimate(
        metric="swap_gap",
        slice=gap.slice,
        value=found.value,
        low=low,
        high=high,
        n=found.n,
        clusters=found.units,
        p=found.p_value(0),
        reason=reason,
    )


def _judged(gaps: Sequence[Gap], alpha: float, tolerance: float) -> list[Estimate]:
    """A lean that was asked for may be spared a failure. It is never equal treatment."""
    tested = [_tested(gap, tolerance) for gap in gaps]
    judged = []
    corrected = holm([estimate.p for estimate, _ in tested])
    for gap, (estimate, can_fail), q in zip(gaps, tested, corrected, strict=True):
        detectable = gap.pooled.detectable(alpha / len(gaps), tolerance)
        estimate = replace(estimate, q=q, verdict="inconclusive", detectable=detectable)
        value, low, high = estimate.value, estimate.low, estimate.high
        if value is not None and low is not None and high is not None and q is not None:
            known = estimate.n / (estimate.n + gap.missing)
            if can_fail and q < alpha:
                estimate = replace(estimate, verdict="fail")
            elif max(-low, high) > tolerance:
                pass
            elif abs(value) * known + (1 - known) > tolerance:
                estimate = replace(estimate, reason=UNKNOWN)
            else:
                estimate = replace(estimate, verdict="pass")
        judged.append(estimate)
    return judged


def _tested(gap: Gap, tolerance: float) -> tuple[Estimate, bool]:
    """Also whether it is wide enough to fail. A lean that was asked for must outdo the optimum."""
    estimate = described(gap)
    if estimate.value is None or estimate.p is None or abs(estimate.value) <= tolerance:
        return estimate, False
    if gap.excess is None or estimate.value * gap.asked < 0:
        return estimate, True
    excess = gap.excess()
    if (p := excess.p_value(0)) is None or (excess.value or 0) * gap.asked <= tolerance:
        return estimate, False
    return replace(estimate, p=max(estimate.p, p)), True
