"""Everything that the analysis found, for the summary and the exhibits to draw on."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from evenhand.audits.decisions.comparisons import Groups
from evenhand.audits.decisions.settings import Settings
from evenhand.audits.decisions.verdict import Finding
from evenhand.types import Check, Estimate, Verdict

_URGENCY = {"fail": 0, "inconclusive": 1}


@dataclass(frozen=True, kw_only=True)
class Result:
    settings: Settings
    source: Mapping[str, str]
    comparisons: Sequence[Groups]
    findings: Sequence[Finding]
    checks: Sequence[Check]
    verdict: Verdict
    estimates: Sequence[Estimate]
    counts: Sequence[Mapping[str, Any]]
    """The first is the whole file's."""

    def find(self, metric: str, keys: Mapping[str, str]) -> Estimate:
        return self._index[metric, frozenset(keys.items())]

    @cached_property
    def worst_first(self) -> list[Finding]:
        """What was judged: failures, then the unsettled; the primary and the widest first."""

        def rank(found: Finding) -> tuple[bool, bool, int, bool, bool, float]:
            e = found.estimate
            is_ratio, urgency = e.metric == "impact_ratio", _URGENCY.get(e.verdict or "", 2)
            width = 0 if e.value is None else 1 - e.value if is_ratio else e.value
            return urgency > 0, e.role != "primary", urgency, e.value is None, not is_ratio, -width

        return sorted((found for found in self.findings if found.estimate.verdict), key=rank)

    @cached_property
    def _index(self) -> dict[tuple[str, frozenset[tuple[str, str]]], Estimate]:
        return {(e.metric, frozenset(e.slice.items())): e for e in self.estimates}
