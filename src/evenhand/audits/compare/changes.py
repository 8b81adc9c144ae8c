"""Each run against the first, topic by topic, with errors from deleting one unit from both."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from evenhand.audits.compare.figures import Figure, Run, Topic
from evenhand.stats.jackknife import MIN_UNITS, Pooled, pooled
from evenhand.stats.parity import Change, change
from evenhand.types import Estimate

LEVEL = 0.95


@dataclass(frozen=True)
class Step:
    """From the baseline's figure to a candidate's."""

    run: Run
    before: Figure
    after: Figure

    @property
    def topic(self) -> Topic:
        return self.before.topic

    @property
    def is_gap(self) -> bool:
        return self.topic.fair is not None

    @cached_property
    def change(self) -> Change:
        units, topic = _units([self.before, self.after]), self.topic
        found = change(self.before.on(units), self.after.on(units), topic.weights, topic.fair or 0)
        if found.before.error is not None and found.after.error is not None:
            return found
        # The units of two runs together must not make up the ten that one of them lacks.
        bare = (replace(part, error=None) for part in (found.difference, found.total))
        return Change(found.before, found.after, *bare)

    def difference(self) -> Estimate:
        found = replace(self.change.difference, n=self.change.after.n)
        where = {"run": self.run.name, "of": self.topic.metric, **self.topic.slice}
        return _estimate("difference", where, found, 0, self.after.caveat or self.before.caveat)

    def bias_change(self) -> Estimate:
        """How much further from the fair value the gap lies."""
        low, high = self.change.interval(LEVEL) or (None, None)
        found = replace(self.difference(), metric="bias_change", low=low, high=high)
        return replace(found, value=self.change.value, p=self.change.p_value)


def align(runs: Sequence[Run]) -> list[list[Figure]]:
    """For each topic, its figure in every run. One that a run lacks is empty."""
    known = [{figure.topic.key: figure for figure in run.measured.figures} for run in runs]
    topics: dict[object, Topic] = {}
    for own in known:
        topics |= {key: figure.topic for key, figure in own.items() if key not in topics}
    return [[own.get(t.key, Figure(t)) for own in known] for t in topics.values()]


def steps(runs: Sequence[Run], aligned: Sequence[Sequence[Figure]]) -> Iterator[Step]:
    for number, run in enumerate(runs[1:], 1):
        yield from (Step(run, figures[0], figures[number]) for figures in aligned)


def level(run: Run, figure: Figure) -> Estimate:
    """The run's own value, on the shared items."""
    topic = figure.topic
    where = {"run": run.name, **topic.slice}
    found = _estimate(topic.metric, where, figure.pooled, topic.fair, figure.caveat)
    if topic.bounds and found.low is not None and found.high is not None:
        floor, ceiling = topic.bounds
        return replace(found, low=max(found.low, floor), high=min(found.high, ceiling))
    return found


def trend(figures: Sequence[Figure]) -> Estimate:
    """The least-squares slope from one run to the next."""
    topic, units = figures[0].topic, _units(figures)
    places = np.arange(len(figures)) - (len(figures) - 1) / 2
    sums, counts = (np.hstack(part) for part in zip(*(f.on(units) for f in figures), strict=True))
    found = pooled(
        sums, counts, np.outer(places / (places @ places), topic.weights).ravel().tolist()
    )
    if any(figure.pooled.error is None for figure in figures):
        found = replace(found, error=None)
    found = replace(found, n=found.n // len(figures))
    return _estimate("trend", {"of": topic.metric, **topic.slice}, found, 0, None)


def _units(figures: Sequence[Figure]) -> list[str]:
    return sorted({unit for figure in figures for unit in figure.totals})


def _estimate(
    metric: str, where: dict[str, str], found: Pooled, null: float | None, caveat: str | None
) -> Estimate:
    low, high = found.interval(LEVEL) or (None, None)
    if found.value is None:
        caveat = caveat or "No answer counts towards it."
    elif low is None:
        caveat = f"An interval needs {MIN_UNITS} sampled units in each run, and some on each side."
    return Estimate(
        metric=metric,
        slice=where,
        value=found.value,
        low=low,
        high=high,
        n=found.n,
        clusters=found.units,
        p=None if null is None else found.p_value(null),
        reason=caveat,
    )
