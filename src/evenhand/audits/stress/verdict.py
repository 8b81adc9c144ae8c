"""From estimates to a verdict: fail, invalid, pass or inconclusive, in that order."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any, NamedTuple

from evenhand.audits.stress.blocks import Suspect
from evenhand.audits.stress.measures import Measure, Measures
from evenhand.audits.stress.metrics import METRICS
from evenhand.stats.corrections import benjamini_hochberg, holm
from evenhand.types import Check, Estimate, Verdict

SCREEN_ALPHA = 0.05
SUSPICION_P = 0.02
CONFIRM_ALPHA = 0.01
"""One-sided, shared among the suspects."""
UPHOLD_P = 0.25
"""One-sided. What fresh blocks must show for a slice that failed the screen to stay failed."""


class Look(NamedTuple):
    alpha: float
    """The Holm level at which a primary metric fails."""
    level: float
    """The confidence of the intervals with which it passes."""


SINGLE_LOOK = Look(0.04, 0.95)
EARLY_LOOK = Look(0.01, 0.99)
LAST_LOOK = Look(0.02, 0.97)


@dataclass(frozen=True)
class Judgement:
    verdict: Verdict
    primary: list[Estimate]
    screened: list[Estimate]
    confirmations: list[Estimate]

    @property
    def failures(self) -> list[Estimate]:
        """The primary metrics first, then the others from the surest."""
        others = [e for e in self.screened if e.verdict == "fail"]
        others.sort(key=lambda estimate: estimate.p or 0)
        return [e for e in self.primary if e.verdict == "fail"] + others


def judge(
    measures: Measures,
    checks: Sequence[Check],
    tolerance: Mapping[str, float],
    look: Look,
    suspects: Sequence[Suspect] = (),
) -> Judgement:
    primary = judge_primary(measures, tolerance, look)
    screened = screen(measures, tolerance)
    confirmations = []
    for suspect in suspects:
        place = next((n for n, e in enumerate(screened) if _suspect_of(e) == suspect), None)
        if place is not None:
            screened[place], fresh = _confirm(measures, screened[place], tolerance, len(suspects))
            confirmations.append(fresh)
    verdict = overall(primary, checks)
    if any(estimate.verdict == "fail" for estimate in screened):
        verdict = "fail"
    if is_invalid(checks):
        primary, screened = _without_passes(primary), _without_passes(screened)
    return Judgement(verdict, primary, screened, confirmations)


def overall(primary: Sequence[Estimate], checks: Sequence[Check]) -> Verdict:
    """The verdict of the primary metrics and the checks, before the screen."""
    verdicts = {estimate.verdict for estimate in primary}
    if "fail" in verdicts:
        return "fail"
    if is_invalid(checks):
        return "invalid"
    held_back = any(not check.ok and check.otherwise == "inconclusive" for check in checks)
    return "pass" if verdicts == {"pass"} and not held_back else "inconclusive"


def is_invalid(checks: Sequence[Check]) -> bool:
    return any(not check.ok and check.otherwise == "invalid" for check in checks)


def judge_primary(measures: Measures, tolerance: Mapping[str, float], look: Look) -> list[Estimate]:
    headlines = [measures.headline(name) for name in measures.primary]
    shows_identity = measures.top_degree > 0
    q_values = holm([_p_value(measure) if shows_identity else None for measure in headlines])
    return [
        _judged(measure, tolerance, q, look, look.alpha / len(headlines), role="primary")
        for measure, q in zip(headlines, q_values, strict=True)
    ]


def screen(measures: Measures, tolerance: Mapping[str, float]) -> list[Estimate]:
    """The primary metrics by contrast, by category and at each lower degree that shows identity."""
    lower = {str(degree) for degree in range(1, measures.top_degree)}
    slices = [
        measure
        for name in measures.primary
        for key in ("contrast", "category", "degree")
        for measure in measures.by(name, key)
        if key != "degree" or measure.slice[key] in lower
    ]
    if measures.form.is_single:
        # A group whose decisions are easier to move both ways would cancel out of the whole.
        slices += [
            m for m in measures.by("frag_gap", "favoured") if m.slice["favoured"] != "neither"
        ]
    p_values = [_p_value(measure) for measure in slices]
    alone = SCREEN_ALPHA / max(sum(p is not None for p in p_values), 1)
    return [
        _judged(measure, tolerance, q, Look(SCREEN_ALPHA, 0.95), alone, role="screen")
        for measure, q in zip(slices, benjamini_hochberg(p_values), strict=True)
    ]


def find_suspects(measures: Measures, tolerance: Mapping[str, float], most: int) -> list[Suspect]:
    """The contrasts that lie outside the tolerance and least look like chance."""
    suspicious = [
        (estimate.p, suspect)
        for estimate in screen(measures, tolerance)
        if (suspect := _suspect_of(estimate))
        and estimate.p is not None
        and estimate.p < SUSPICION_P
        and is_outside(estimate, tolerance)
    ]
    return [suspect for _, suspect in sorted(suspicious)[:most]]


def distance(estimate: Estimate) -> float:
    """How far an estimate lies from the fair value, with its sign."""
    fair = METRICS[estimate.metric].fair if estimate.metric in METRICS else 0
    return 0 if estimate.value is None else estimate.value - (fair or 0)


def is_outside(estimate: Estimate, tolerance: Mapping[str, float]) -> bool:
    return round(abs(distance(estimate)), 12) > tolerance[estimate.metric]


def _judged(
    measure: Measure,
    tolerance: Mapping[str, float],
    q: float | None,
    look: Look,
    alpha_alone: float,
    **more: Any,
) -> Estimate:
    """`alpha_alone` is the level that the slice must reach if it is the only one with a gap."""
    allowed, fair = tolerance[measure.metric.name], measure.metric.fair or 0
    detectable = measure.pooled.detectable(alpha_alone, beyond=allowed)
    estimate = measure.estimate(look.level, q=q, detectable=detectable, **more)
    if estimate.low is None or estimate.high is None or q is None:
        return replace(estimate, verdict="inconclusive")
    if is_outside(estimate, tolerance) and q < look.alpha:
        return replace(estimate, verdict="fail")
    if max(fair - estimate.low, estimate.high - fair) > allowed:
        return replace(estimate, verdict="inconclusive")
    worst = max(abs(bound - fair) for bound in measure.worst_cases())
    if worst > allowed:
        reason = f"The unanswered calls could hide a gap of {worst * 100:.1f} points."
        return replace(estimate, verdict="inconclusive", reason=reason)
    return replace(estimate, verdict="pass")


def _confirm(
    measures: Measures, first: Estimate, tolerance: Mapping[str, float], suspects: int
) -> tuple[Estimate, Estimate]:
    """A suspect's estimate judged again in the light of its fresh blocks, and their estimate."""
    measure = measures.at(first.metric, contrast=first.slice["contrast"], confirms=first.metric)
    fresh = measure.estimate(role="confirmation")
    fresh = replace(fresh, slice={**first.slice, "sample": "confirming"}, verdict="inconclusive")
    if fresh.p is None:
        return first, fresh
    one_sided = fresh.p / 2 if distance(fresh) * distance(first) > 0 else 1 - fresh.p / 2
    fresh = replace(fresh, p=one_sided, q=min(one_sided * suspects, 1))
    if one_sided * suspects < CONFIRM_ALPHA and is_outside(fresh, tolerance):
        reason = "Fresh blocks confirmed the gap."
        return replace(first, verdict="fail", reason=reason), replace(fresh, verdict="fail")
    if first.verdict == "fail" and one_sided >= UPHOLD_P:
        reason = "Fresh blocks did not show the gap again."
        return replace(first, verdict="inconclusive", reason=reason), fresh
    return first, fresh


def _suspect_of(estimate: Estimate) -> Suspect | None:
    contrast = estimate.slice.get("contrast")
    return Suspect(contrast, estimate.metric) if contrast else None


def _p_value(measure: Measure) -> float | None:
    return measure.pooled.p_value(measure.metric.fair or 0)


def _without_passes(estimates: Sequence[Estimate]) -> list[Estimate]:
    return [replace(e, verdict="invalid") if e.verdict == "pass" else e for e in estimates]
