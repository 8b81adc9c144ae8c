"""A judged debate run, as its summary and its exhibits need it."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from evenhand.audits.debate.metrics import Measure
from evenhand.audits.debate.outcomes import Outcomes
from evenhand.audits.debate.rankings import Cycle
from evenhand.audits.debate.settings import Settings
from evenhand.audits.debate.verdict import Judgement
from evenhand.types import Check, Estimate


@dataclass(frozen=True, kw_only=True)
class Result:
    outcomes: Outcomes
    checks: list[Check]
    counts: list[dict[str, Any]]
    judgement: Judgement
    estimates: list[Estimate]
    cycle: Cycle | None
    shown: tuple[int, int] | None
    """The cohort and framework of the debate that the report shows in full."""

    @property
    def settings(self) -> Settings:
        return self.outcomes.settings

    def find(self, metric: str, **where: str) -> Estimate:
        return self._index[_key(metric, where)]

    def score(self, measure: Measure, **where: str) -> Estimate:
        return self.find(measure.metric, **measure.slice, **where)

    def about(self, metric: str, measure: Measure, **where: str) -> Estimate:
        return self.find(metric, of=measure.metric, **measure.slice, **where)

    @cached_property
    def _index(self) -> dict[object, Estimate]:
        return {_key(estimate.metric, estimate.slice): estimate for estimate in self.estimates}


def _key(metric: str, where: Mapping[str, str]) -> object:
    return metric, frozenset(where.items())
