"""A judged comparison, as its summary and its exhibits need it."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from evenhand.audits.compare.changes import Step
from evenhand.audits.compare.figures import Run, Topic
from evenhand.audits.compare.harm import Pair
from evenhand.audits.compare.sources import Audit
from evenhand.audits.compare.verdict import Judged
from evenhand.types import Check, Estimate, Mark, Unit, Verdict

Key = tuple[str, object]
"""A run's name, and a topic's key."""


@dataclass(frozen=True, kw_only=True)
class Result:
    audit: Audit
    verdict: Verdict
    runs: Sequence[Run]
    topics: Sequence[Topic]
    checks: Sequence[Check]
    levels: Mapping[Key, Estimate]
    steps: Mapping[Key, Step]
    judged: Mapping[Key, Judged]
    trends: Mapping[object, Estimate]
    pairs: Sequence[Pair]

    @property
    def primary(self) -> list[Judged]:
        return [found for found in self.judged.values() if found.estimate.role == "primary"]

    def level(self, run: Run, topic: Topic) -> Mark:
        return Mark(self.levels[run.name, topic.key], topic.unit, run.name)

    def difference(self, run: Run, topic: Topic) -> Mark:
        return Mark(self.steps[run.name, topic.key].difference(), unit_of_change(topic), run.name)

    def change(self, run: Run, topic: Topic) -> Mark:
        """What was judged, or else the plain difference."""
        found = self.judged.get((run.name, topic.key))
        return Mark(found.estimate, "points", run.name) if found else self.difference(run, topic)


def unit_of_change(topic: Topic) -> Unit:
    return "number" if topic.unit == "number" else "points"
