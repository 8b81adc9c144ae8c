"""How far each group stands below the best, allowing for the best having been picked as such."""

from functools import cache, cached_property
from typing import NamedTuple

import numpy as np
from scipy.special import ndtri

from evenhand.stats.jackknife import MIN_UNITS, POWER, Floats
from evenhand.stats.rates import Counts, Flags, Rates

TAIL = 0.025
MINOR_SHARE = 0.02
PRIMARY_ALPHA = 0.04
SCREEN_ALPHA = 0.05


class Span(NamedTuple):
    value: float | None
    low: float | None = None
    high: float | None = None


def minor(sizes: Counts) -> Flags:
    """Under 2% of the rows, or less among more than ten. The two largest never are."""
    least = min(MINOR_SHARE, 10 * MINOR_SHARE / max(len(sizes), 1)) * sizes.sum()
    return np.asarray((sizes < least) & (sizes < np.sort(sizes)[-2:].min(initial=sizes.sum())))


class Standing:
    """`may_hit` and `may_miss` count the rows that were left out, and could have gone that way."""

    def __init__(self, rates: Rates, is_minor: Flags, may_hit: Counts, may_miss: Counts) -> None:
        self.rates, self.is_minor = rates, is_minor
        self._least = rates.hits / np.maximum(rates.rows + may_miss, 1)
        self._most = (rates.hits + may_hit) / np.maximum(rates.rows + may_hit, 1)
        self.testable = rates.units >= MIN_UNITS
        self.testable &= self.testable.sum() > 1
        self.pairs = np.nonzero(np.triu(np.outer(self.testable, self.testable), 1))
        self.p = np.ones((len(rates.rows),) * 2)
        self.p[self.pairs] = self.p[self.pairs[::-1]] = rates.p_values(*self.pairs)
        self._ratios, self._differences = cache(rates.least_ratio), cache(rates.least_difference)

    @cached_property
    def corrected(self) -> Floats:
        """For every pair that could have been the one to stand out."""
        return np.minimum(self.p * max(len(self.pairs[0]), 1), 1)

    @cached_property
    def bar(self) -> Flags:
        """The groups that can be the best. A minor one must be ahead beyond doubt."""
        rate, major = self.rates.value, self.testable & ~self.is_minor
        if major.sum() < 2:
            return self.testable if self.testable.any() else self.rates.rows > 0
        best = np.flatnonzero(major)[rate[major].argmax()]
        return np.asarray(major | (rate > rate[best]) & (self.corrected[best] < PRIMARY_ALPHA))

    @cached_property
    def best(self) -> int | None:
        """None if there is nothing to compare."""
        if self.bar.sum() < 2:
            return None
        return int(np.flatnonzero(self.bar)[self.rates.value[self.bar].argmax()])

    def rivals(self, group: int) -> Flags:
        return np.asarray(self.bar & (np.arange(len(self.bar)) != group))

    def ratio(self, group: int, looks: int = 1) -> Span:
        """`looks` is the number of groups from which this one was picked."""
        rate, rivals = self.rates.value, self.rivals(group)
        if self.best is None or not self.rates.rows[group] or not rate[self.best]:
            return Span(None)
        value = min(float(rate[group] / rate[self.best]), 1)
        if not self.testable[group]:
            return Span(value)
        ahead = self._ratios(TAIL / rivals.sum() / looks)[rivals, group].max(initial=1)
        return Span(
            value, float(self._ratios(TAIL)[group, rivals].min(initial=1)), float(1 / ahead)
        )

    def gap(self, group: int, looks: int = 1) -> Span:
        rate, rivals = self.rates.value, self.rivals(group)
        if self.best is None or not self.rates.rows[group]:
            return Span(None)
        value = max(float(rate[self.best] - rate[group]), 0.0)
        if not self.testable[group]:
            return Span(value)
        low = self._differences(TAIL / rivals.sum() / looks)[rivals, group].max(initial=0)
        high = (-self._differences(TAIL)[group, rivals]).max(initial=0)
        return Span(value, float(low), float(high))

    def worst_ratio(self, group: int) -> float:
        """The lower limit, had every row that was left out gone against the group."""
        rate, rivals = self.rates.value, self.rivals(group)
        if not rate[group]:
            return 0
        # A rival that was never selected has no rate to scale, so it takes the filled one whole.
        scaled = self._ratios(TAIL)[group] * self._least[group] / rate[group] * rate
        filled = np.where(rate > 0, scaled, self._least[group])[rivals]
        return float((filled / np.maximum(self._most[rivals], 1e-12)).min(initial=1))

    def worst_gap(self, group: int) -> float:
        rate = self.rates.value
        widened = self._most - rate + rate[group] - self._least[group]
        return float((widened - self._differences(TAIL)[group])[self.rivals(group)].max(initial=0))

    def detectable(self, group: int, alpha: float, beyond: float) -> float | None:
        """Roughly, the gap in rates that would be found four times in five."""
        if self.best is None or not self.testable[group]:
            return None
        rate, size = self.rates.value[self.best], self.rates.size
        other = size[self.best] if group != self.best else size[self.rivals(group)].max()
        error = np.sqrt(max(rate * (1 - rate), 1 / other) * (1 / size[group] + 1 / other))
        gap = float(max(-ndtri(alpha / 2) * error, beyond) + ndtri(POWER) * error)
        return gap if gap <= rate else None
