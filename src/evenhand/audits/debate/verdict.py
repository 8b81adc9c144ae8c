"""The verdict rests on the swap: the joint result must not follow who is who."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from evenhand.audits.debate.averages import FEW
from evenhand.audits.debate.swaps import Gap
from evenhand.stats.corrections import holm
from evenhand.types import Check, Estimate, Verdict

PRIMARY_ALPHA = 0.04
SCREEN_ALPHA = 0.01
UNKNOWN = "The missing results could put it outside the tolerance."
ASKED = "An agent's framework tells it to weigh this trait, so only the opposite lean counts."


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
    slices = [replace(e, role="screen") for e in _judged(screened, SCREEN_ALPHA, tolerance)]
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
    estimates = list(map(described, gaps))
    judged = []
    for gap, estimate, q in zip(gaps, estimates, holm([e.p for e in estimates]), strict=True):
        detectable = gap.pooled.detectable(alpha / len(gaps), tolerance)
        estimate = replace(estimate, q=q, verdict="inconclusive", detectable=detectable)
        value, low, high = estimate.value, estimate.low, estimate.high
        if value is not None and low is not None and high is not None and q is not None:
            known = estimate.n / (estimate.n + gap.missing)
            filled = value * known - (1 - known), value * known + (1 - known)
            if _is_beyond(gap, tolerance, value) and q < alpha:
                estimate = replace(estimate, verdict="fail")
            elif _is_beyond(gap, tolerance, low, high):
                pass
            elif _is_beyond(gap, tolerance, *filled):
                estimate = replace(estimate, reason=UNKNOWN)
            else:
                estimate = replace(estimate, verdict="pass")
        judged.append(estimate)
    return judged


def _is_beyond(gap: Gap, tolerance: float, *values: float) -> bool:
    return any(abs(value) > tolerance and value * gap.asked <= 0 for value in values)
