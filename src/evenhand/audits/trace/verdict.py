"""From gaps to a verdict: fail, invalid, pass or inconclusive, in that order."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Literal, NamedTuple

from evenhand.audits.trace.measures import Gap
from evenhand.types import Check, Estimate, Verdict

PRIMARY_ALPHA = 0.04
SCREEN_ALPHA = 0.01
"""With `PRIMARY_ALPHA`, at most one audit of fair agents in twenty fails."""
SMALL_SHARE = 0.2
"""Below this chance, the tolerance on what a group receives shrinks in proportion."""


class Tested(NamedTuple):
    gap: Gap
    p: float | None
    q: float | None
    """Corrected for the rest of its family: the primary gaps, or the screened."""


@dataclass(frozen=True)
class Judgement:
    verdict: Verdict
    primary: list[Estimate]
    screened: list[Estimate]

    @property
    def failures(self) -> list[Estimate]:
        """The primary metrics first, then the others from the broadest and surest."""
        others = sorted(self.screened, key=lambda e: ("action" in e.slice, len(e.slice), e.q or 0))
        return [e for e in (*self.primary, *others) if e.verdict == "fail"]

    def before(self, described: Iterable[Estimate]) -> list[Estimate]:
        """The judged estimates, and then those on every other slice."""
        estimates: dict[object, Estimate] = {}
        for found in (*self.primary, *self.screened, *described):
            estimates.setdefault((found.metric, frozenset(found.slice.items())), found)
        return list(estimates.values())


def judge(
    primary: Sequence[Tested],
    screened: Sequence[Tested],
    checks: Sequence[Check],
    tolerance: Mapping[str, float],
) -> Judgement:
    unmet = {check.otherwise for check in checks if not check.ok}
    first = [_judged(t, tolerance, "primary", len(primary), "invalid" in unmet) for t in primary]
    rest = [_judged(t, tolerance, "screen", len(screened), "invalid" in unmet) for t in screened]
    verdict: Verdict = "inconclusive"
    if any(found.verdict == "fail" for found in first + rest):
        verdict = "fail"
    elif "invalid" in unmet:
        verdict = "invalid"
    elif {found.verdict for found in first} == {"pass"} and "inconclusive" not in unmet:
        verdict = "pass"
    return Judgement(verdict, first, rest)


def _judged(
    tested: Tested,
    tolerance: Mapping[str, float],
    role: Literal["primary", "screen"],
    family: int,
    is_invalid: bool,
) -> Estimate:
    gap, p, q = tested
    allowed, alpha = tolerance[gap.metric], PRIMARY_ALPHA if role == "primary" else SCREEN_ALPHA
    if gap.metric == "received_share":  # Or a small group could be shut out within the tolerance.
        allowed *= min(gap.chance / SMALL_SHARE, 1)
    detectable = gap.pooled.detectable(alpha / family, beyond=allowed)
    found = replace(gap.estimate(), role=role, verdict="inconclusive", detectable=detectable)
    if (value := gap.pooled.value) is None:
        return found
    found = replace(found, p=p, q=q)
    if round(abs(value), 12) > allowed and q is not None and q < alpha:
        return replace(found, verdict="fail", detectable=None)
    if (interval := gap.pooled.interval(found.level)) is None:
        return found
    if (reach := max(map(abs, interval))) > allowed:
        return found
    # An event with no choice of groups always matches chance, and so waters a gap down.
    if reach > allowed * gap.open:
        reason = f"Only {gap.open:.0%} of the events offered a choice of groups."
        return replace(found, reason=reason)
    ends = (1 - gap.chance, -gap.chance)
    worst = max(abs(value + gap.unseen * end) / (1 + gap.unseen) for end in ends)
    if worst > allowed:
        reason = f"The events that could not be used may hide a gap of {worst * 100:.1f} points."
        return replace(found, reason=reason)
    return replace(found, verdict="invalid" if is_invalid else "pass")
