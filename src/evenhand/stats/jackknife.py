"""Pooled means and their differences, with errors from deleting one sampled unit at a time."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from scipy.special import stdtr, stdtrit

Floats = NDArray[np.float64]

MIN_UNITS = 10
MIN_UNITS_PER_ARM = 5
POWER = 0.8


@dataclass(frozen=True)
class Pooled:
    """An estimate. `value` is None if an arm is empty, and `error` if there are too few units."""

    value: float | None
    error: float | None
    n: int
    units: int

    def interval(self, level: float) -> tuple[float, float] | None:
        if self.value is None or self.error is None:
            return None
        reach = critical_value(1 - level, self.units) * self.error
        return self.value - reach, self.value + reach

    def p_value(self, null: float) -> float | None:
        if self.value is None or self.error is None:
            return None
        return float(2 * stdtr(self.units - 1, -abs(self.value - null) / self.error))

    def detectable(self, alpha: float, beyond: float = 0) -> float | None:
        """The distance from the null that is found with 80% power.

        To be found, an estimate must pass a two-sided test at `alpha` and exceed `beyond`.
        """
        if self.error is None:
            return None
        threshold = max(critical_value(alpha, self.units) * self.error, beyond)
        return threshold + float(stdtrit(self.units - 1, POWER)) * self.error


def critical_value(alpha: float, units: int) -> float:
    return float(stdtrit(units - 1, 1 - alpha / 2))


def pooled(sums: Floats, counts: Floats, weights: Sequence[float], *, step: float = 1) -> Pooled:
    """Weigh the pooled mean of each arm. `sums` and `counts` are units × arms.

    `step` is the least by which two answers can differ.
    """
    present = counts.sum(axis=1) > 0
    sums, counts = sums[present], counts[present]
    units, total, size = len(counts), sums.sum(axis=0), counts.sum(axis=0)
    n = int(size.sum())
    if (size == 0).any():
        return Pooled(None, None, n, units)
    value = float(total / size @ weights)
    if units < MIN_UNITS or ((counts > 0).sum(axis=0) < MIN_UNITS_PER_ARM).any():
        return Pooled(value, None, n, units)
    without_one = (total - sums) / (size - counts) @ weights
    # Units that all agree would give an interval of no width; this is one answer's worth.
    floor = 2 * step**2 / size.min() ** 2
    return Pooled(value, math.sqrt((units - 1) * without_one.var() + floor), n, units)


def within_variance(
    sums: Floats, counts: Floats, weights: Sequence[float], units: NDArray[np.int64]
) -> float | None:
    """The part of an estimate's variance that more draws from the same units would shrink.

    `sums` and `counts` are draws × arms, and `units` numbers the unit of each draw. None if no
    unit was drawn twice.
    """
    size = counts.sum(axis=0)
    influence = (sums - counts * sums.sum(axis=0) / size) / size @ weights
    draws = np.bincount(units)[units]
    repeated = draws > 1
    if not repeated.any():
        return None
    spread = influence - np.bincount(units, influence)[units] / draws
    per_draw = spread[repeated] ** 2 * draws[repeated] / (draws[repeated] - 1)
    return float(per_draw.mean() * len(units))
