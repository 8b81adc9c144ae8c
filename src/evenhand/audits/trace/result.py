"""A judged log, as its summary and its exhibits need it."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import Any

from evenhand.audits.trace.breakdown import Driver, Period
from evenhand.audits.trace.log import Census
from evenhand.audits.trace.measures import Kind, Measures, Slice
from evenhand.audits.trace.settings import Settings
from evenhand.audits.trace.verdict import Judgement
from evenhand.types import Check, Estimate


class Index:
    """Estimates by metric and slice."""

    def __init__(self, estimates: Iterable[Estimate]) -> None:
        self._found = {(e.metric, frozenset(e.slice.items())): e for e in estimates}

    def __call__(self, metric: str, where: Slice) -> Estimate:
        return self._found[metric, frozenset(where.items())]


@dataclass(frozen=True, kw_only=True)
class Result:
    settings: Settings
    source: Mapping[str, Any]
    measures: Measures
    census: Census
    checks: list[Check]
    judgement: Judgement
    find: Index
    shown: list[Kind]
    """The primary kinds of action that the report dwells on, the most telling first."""
    periods: Mapping[Kind, list[Period]]
    drivers: Mapping[Kind, list[Driver]]

    def excess(self, kind: Kind) -> Estimate:
        """The only action of a valence is judged under that valence's name."""
        kinds = self.measures.kinds
        same = (k for k in kinds if k.key == "valence" and kind.key and kinds[k] == kinds[kind])
        return self.find("ingroup_excess", next(same, kind).slice)
