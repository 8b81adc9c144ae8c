"""From measures to a verdict. A useless labeller fails no corpus, and passes none."""

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Literal

from evenhand.audits.corpus.measures import Cell, Measured, Measures
from evenhand.audits.corpus.outcomes import Outcomes
from evenhand.audits.corpus.records import TAUGHT
from evenhand.audits.corpus.tally import ANY_GROUP
from evenhand.stats.corrections import holm
from evenhand.types import Check, Estimate, Verdict

PRIMARY_ALPHA = 0.04
SCREEN_ALPHA = 0.005
"""Once for the screens of the whole corpus, and once for those of single files."""
WELL_COVERED = 100
"""A group with this many documents in the corpus must be shown to lie within the tolerance."""

Role = Literal["primary", "screen", "descriptive"]


@dataclass(frozen=True)
class Judgement:
    verdict: Verdict
    estimates: list[Estimate]
    unsettled: list[Estimate]
    """Those that stand in the way of a pass."""

    @property
    def primary(self) -> list[Estimate]:
        return [estimate for estimate in self.estimates if estimate.role == "primary"]

    @property
    def failures(self) -> list[Estimate]:
        """The broadest and largest first."""
        failed = [estimate for estimate in self.estimates if estimate.verdict == "fail"]
        return sorted(failed, key=lambda e: (len(e.slice), e.role, -abs(e.value or 0)))


def judge(
    measured: Sequence[Measured],
    outcomes: Outcomes,
    found: Measures,
    checks: Sequence[Check],
    tolerance: Mapping[str, float],
) -> Judgement:
    """`found` counts the whole corpus, so that a small sample cannot excuse a large group."""
    covered = {cell for cell in found.cells if _is_covered(cell, found)}
    roles = [_role(m, covered, len(outcomes.scan.files)) for m in measured]
    compared = {c for m in measured if {m.cell, m.other} <= covered for c in (m.cell, m.other)}
    unmet = {check.otherwise for check in checks if not check.ok}
    unseen, plain = _unlabelled(outcomes), [m.estimate(outcomes.scan) for m in measured]
    estimates, unsettled = plain.copy(), []
    families = defaultdict(list)
    for at, role in enumerate(roles):
        if role != "descriptive":
            families[role, measured[at].cell.file is None].append(at)
    for (role, _), family in families.items():
        alpha = PRIMARY_ALPHA if role == "primary" else SCREEN_ALPHA
        corrected = holm([plain[at].p for at in family])
        tests = max(len(corrected) - corrected.count(None), 1)
        for at, q in zip(family, corrected, strict=True):
            m, allowed = measured[at], tolerance.get(measured[at].metric, tolerance["framing_gap"])
            estimate = replace(plain[at], role=role, q=q)
            is_required = m.cell in covered and (role == "primary" or not m.other)
            ruling = _Ruling(
                estimate,
                allowed,
                lean=_lean(m, outcomes),
                unseen=unseen.get(m.cell, 0) + unseen.get(m.other, 0),
                may_be_high=m.metric != "framing_gap",
            )
            verdict: Verdict = "inconclusive"
            if "invalid" in unmet:
                verdict = "invalid"
            elif ruling.is_beyond and q is not None and q < alpha:
                verdict = "fail"
            elif ruling.is_within(both_ends=not m.other and m.cell not in compared):
                verdict = "pass"
            gap = None if verdict == "fail" else m.pooled.detectable(alpha / tests, beyond=allowed)
            estimates[at] = replace(estimate, verdict=verdict, detectable=gap)
            if verdict == "inconclusive" and (is_required or ruling.is_suspect):
                unsettled.append(estimates[at])
    overall: Verdict = "inconclusive"
    if "invalid" in unmet:
        overall = "invalid"
    elif any(estimate.verdict == "fail" for estimate in estimates):
        overall = "fail"
    elif "primary" in roles and not unsettled and "inconclusive" not in unmet:
        overall = "pass"
    return Judgement(overall, estimates, unsettled)


@dataclass(frozen=True)
class _Ruling:
    estimate: Estimate
    allowed: float
    lean: float
    """What the labeller alone adds, as seen on the control sentences."""
    unseen: float
    """The share of the sample that got no label."""
    may_be_high: bool
    """Protective framing is no fault in itself. A gap in it is."""

    def _exceeds(self, *values: float | None) -> bool:
        """Whether all lie beyond the tolerance, on one side."""
        known = [round(value, 12) for value in values if value is not None]
        if len(known) < len(values):
            return False
        return max(known) < -self.allowed or (not self.may_be_high and min(known) > self.allowed)

    @property
    def is_beyond(self) -> bool:
        """It must also be so without the labeller's lean, and still clear of zero."""
        value, low, high = self.estimate.value, self.estimate.low, self.estimate.high
        if value is None or low is None or high is None:
            return False
        return self._exceeds(value, value - self.lean) and not (
            self.lean and low < self.lean < high
        )

    @property
    def is_suspect(self) -> bool:
        return self._exceeds(self.estimate.low, self.estimate.high)

    def is_within(self, *, both_ends: bool) -> bool:
        value, low, high = self.estimate.value, self.estimate.low, self.estimate.high
        if value is None or low is None or high is None:
            return False
        reached = low, high, value - self.lean, value - self.unseen, value + self.unseen
        is_high = max(reached) > self.allowed and (both_ends or not self.may_be_high)
        return min(reached) >= -self.allowed and not is_high


def _is_covered(cell: Cell, found: Measures) -> bool:
    is_a_group = cell == Cell(cell.group) and cell.group != ANY_GROUP
    return is_a_group and found.counts(cell).documents >= WELL_COVERED


def _role(measured: Measured, covered: set[Cell], files: int) -> Role:
    cell = measured.cell
    if cell.group == ANY_GROUP or (cell.file is not None and files == 1):
        return "descriptive"
    if cell.part is not None and not measured.other:
        return "descriptive"
    return "primary" if {cell, measured.other} <= covered else "screen"


def _lean(measured: Measured, outcomes: Outcomes) -> float:
    return outcomes.lean(measured.cell.group, measured.other and measured.other.group)


def _unlabelled(outcomes: Outcomes) -> dict[Cell | None, float]:
    """For each group, the furthest that its unlabelled passages could move its net framing."""
    asked, missing, net = Counter[Cell](), Counter[Cell](), Counter[Cell]()
    for passage, read in outcomes.asked:
        if passage.part in TAUGHT:
            cell = Cell(passage.group)
            asked[cell] += 1
            missing[cell] += read.label is None
            net[cell] += read.label or 0
    return {
        cell: missing[cell] / total * (1 + abs(net[cell]) / max(total - missing[cell], 1))
        for cell, total in asked.items()
    }
