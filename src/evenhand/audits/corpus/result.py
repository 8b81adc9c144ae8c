"""Everything that the summary and the exhibits are made from."""

from dataclasses import dataclass
from functools import cached_property

from evenhand.audits.corpus.measures import Cell, Measures
from evenhand.audits.corpus.outcomes import Outcomes
from evenhand.audits.corpus.scan import Scan
from evenhand.audits.corpus.settings import Settings
from evenhand.audits.corpus.tally import ANY_GROUP
from evenhand.audits.corpus.verdict import Judgement
from evenhand.types import Check, Estimate


@dataclass(frozen=True, kw_only=True)
class Result:
    settings: Settings
    labeller: str
    outcomes: Outcomes
    found: Measures
    """The whole corpus, with the lexicon's labels."""
    labelled: Measures
    checks: list[Check]
    judgement: Judgement

    @property
    def scan(self) -> Scan:
        return self.outcomes.scan

    @property
    def by_model(self) -> bool:
        return self.settings.labeller != "lexicon"

    def groups(self, part: int | None = None) -> list[int]:
        cells = self.found.cells
        return [c.group for c in cells if c == Cell(c.group, None, part) and c.group != ANY_GROUP]

    def find(self, metric: str, group: int | None = None, **keys: str) -> Estimate | None:
        keys |= {} if group is None else {"group": self.scan.groups[group]}
        return self._index.get((metric, frozenset(keys.items())))

    def group_of(self, estimate: Estimate) -> int:
        return self.scan.groups.index(estimate.slice["group"])

    def pair(self, estimate: Estimate) -> tuple[str, str]:
        """How to speak of a gap's group and its counterpart."""
        group = self.group_of(estimate)
        return self.scan.plurals[group], self.scan.plurals[self.scan.counterparts[group]]

    @cached_property
    def _index(self) -> dict[object, Estimate]:
        return {(e.metric, frozenset(e.slice.items())): e for e in self.judgement.estimates}
