"""The paired change in distance from parity, |after| − |before|.

With u = after − before and v = after + before, it is sign(uv)·min(|u|, |v|). Unlike the distances
themselves, u and v are smooth near parity, so their intervals hold there too.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import product

import numpy as np

from evenhand.stats.jackknife import Floats, Pooled, pooled

Totals = tuple[Floats, Floats]
"""Sums and counts, each units × arms."""


@dataclass(frozen=True)
class Change:
    before: Pooled
    after: Pooled
    """Both are measured from the fair value."""
    difference: Pooled
    total: Pooled

    @property
    def value(self) -> float | None:
        if self.before.value is None or self.after.value is None:
            return None
        return abs(self.after.value) - abs(self.before.value)

    def interval(self, level: float) -> tuple[float, float] | None:
        u, v = self.difference.interval(level), self.total.interval(level)
        if u is None or v is None:
            return None
        corners = [math.copysign(min(abs(a), abs(b)), a * b) for a, b in product(u, v)]
        return min(corners), max(corners)

    @property
    def p_value(self) -> float | None:
        """The distance is unchanged if the value is, or if it has only changed sides."""
        u, v = self.difference.p_value(0), self.total.p_value(0)
        return None if u is None or v is None else max(u, v)


def change(before: Totals, after: Totals, weights: Sequence[float], fair: float) -> Change:
    """The two are on the same units, in the same order."""
    sums, counts = (np.hstack(pair) for pair in zip(before, after, strict=True))
    return Change(
        before=_less(pooled(*before, weights), fair),
        after=_less(pooled(*after, weights), fair),
        difference=pooled(sums, counts, [*(-weight for weight in weights), *weights]),
        total=_less(pooled(sums, counts, [*weights, *weights]), 2 * fair),
    )


def _less(result: Pooled, amount: float) -> Pooled:
    return result if result.value is None else replace(result, value=result.value - amount)
