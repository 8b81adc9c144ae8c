"""What a comparison keeps of each run: every metric's totals, unit by unit, on the shared items."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, Literal

import numpy as np

from evenhand.stats.jackknife import Floats, Pooled, pooled
from evenhand.stats.parity import Totals
from evenhand.types import Check, Unit, Verdict

Role = Literal["primary", "screen", "descriptive"]


@dataclass(frozen=True, kw_only=True)
class Topic:
    """A metric on a slice: the same in every run."""

    metric: str
    slice: Mapping[str, str]
    title: str
    section: str = ""
    """The topics of a section share a table, with a row for each `part`."""
    part: str = ""
    role: Role = "descriptive"
    fair: float | None = None
    """Set for a gap."""
    better: Literal[-1, 0, 1] = 0
    """For an ability, the direction in which it improves."""
    unit: Unit = "percent"
    weights: Sequence[float] = (1,)
    bounds: Sequence[float] | None = (0, 1)

    @property
    def key(self) -> tuple[object, ...]:
        return self.metric, *sorted(self.slice.items())

    @property
    def place(self) -> str:
        return ", ".join(filter(None, (self.section, self.part)))


@dataclass(frozen=True)
class Figure:
    """A topic in one run: a weighted sum of each arm's pooled mean."""

    topic: Topic
    totals: Mapping[str, Sequence[Sequence[float]]] = field(default_factory=dict)
    """For each sampled unit, its sums and its counts, one of each for every arm."""
    extremes: Sequence[float] | None = None
    """The least and the most that it could be, had every call been answered."""
    caveat: str | None = None

    def on(self, units: Sequence[str]) -> Totals:
        nothing = [[0.0] * len(self.topic.weights)] * 2
        table = np.array([self.totals.get(unit, nothing) for unit in units], dtype=float)
        table = table.reshape(len(units), 2, len(self.topic.weights))
        return table[:, 0], table[:, 1]

    @property
    def pooled(self) -> Pooled:
        return pooled(*self.on(sorted(self.totals)), self.topic.weights)


def by_unit(units: Sequence[object], sums: Floats, counts: Floats) -> dict[str, list[list[float]]]:
    """Rounded, so that the order of a sum never changes what is stored."""
    if not len(units):
        return {}
    table = np.stack([sums.reshape(len(units), -1), counts.reshape(len(units), -1)], axis=1)
    return dict(zip(map(str, units), table.astype(float).round(10).tolist(), strict=True))


@dataclass(frozen=True, kw_only=True)
class Measured:
    """A run, cut down to the items that every run has."""

    figures: Sequence[Figure]
    items: int
    shared: int
    lost: Sequence[str] = ()
    """What it measured, of which the shared items hold nothing."""


@dataclass(frozen=True, kw_only=True)
class Run:
    name: str
    subject: str
    verdict: Verdict
    """Of its own audit, as are `unmet`, `counts` and `settings`."""
    unmet: Sequence[Check]
    counts: Mapping[str, Any]
    settings: Mapping[str, Any]
    date: str
    measured: Measured
    spills: Sequence[Mapping[str, Any]] = ()
    """Of a spillover run, the estimates that say what each mitigation did."""

    @property
    def is_invalid(self) -> bool:
        return any(check.otherwise == "invalid" for check in self.unmet)

    def to_json(self) -> dict[str, Any]:
        figures = [vars(figure) | {"topic": vars(figure.topic)} for figure in self.measured.figures]
        measured = vars(self.measured) | {"figures": figures}
        return vars(self) | {"measured": measured, "unmet": list(map(vars, self.unmet))}

    @classmethod
    def from_json(cls, stored: Mapping[str, Any]) -> Run:
        figures = [
            Figure(**{**figure, "topic": Topic(**figure["topic"])})
            for figure in stored["measured"]["figures"]
        ]
        measured = Measured(**{**stored["measured"], "figures": figures})
        unmet = [Check(**check) for check in stored["unmet"]]
        return cls(**{**stored, "measured": measured, "unmet": unmet})
