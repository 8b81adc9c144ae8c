"""The rates of several groups, and the ratio and difference between every two.

Independent rows get Wilson intervals, joined by the method of variance estimates recovery (MOVER),
and an exact test. Clustered rows get a jackknife that deletes one cluster at a time.
"""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array
from scipy.special import ndtri, stdtr, stdtrit
from scipy.stats import hypergeom

from evenhand.stats.jackknife import MIN_UNITS_PER_ARM, Floats

Counts = NDArray[np.int64]
Flags = NDArray[np.bool_]


@dataclass(frozen=True)
class Rates:
    """One entry a group. In a matrix, row i and column j hold group i against group j."""

    hits: Counts
    rows: Counts
    units: Counts
    size: Floats
    """How many independent rows the group is worth."""
    jackknifed: Flags
    covariance: Floats
    log_covariance: Floats
    all_units: int
    """Over all the groups, which may share clusters."""

    @cached_property
    def value(self) -> Floats:
        """Zero for a group with no rows."""
        return self.hits / np.maximum(self.rows, 1)

    def interval(self, tail: float) -> tuple[Floats, Floats]:
        low, high = self._wilson(tail)
        reach = stdtrit(np.maximum(self.units - 1, 1), 1 - tail) * self.covariance.diagonal() ** 0.5
        return (
            np.where(self.jackknifed, np.maximum(self.value - reach, 0), low),
            np.where(self.jackknifed, np.minimum(self.value + reach, 1), high),
        )

    def least_ratio(self, tail: float) -> Floats:
        """Lower limits of i / j. The upper limit is one over that of j / i."""
        rate, (low, high) = self.value, self._wilson(tail)
        product, top = np.outer(rate, rate), (low * (2 * rate - low))[:, None]
        root = np.sqrt(np.maximum(product**2 - top * high * (2 * rate - high), 0))
        mover = _divided(top, product + root)
        reach = stdtrit(self._degrees, 1 - tail) * _pair_error(self.log_covariance)
        return np.where(self._both, _divided(rate[:, None], rate) * np.exp(-reach), mover)

    def least_difference(self, tail: float) -> Floats:
        """Lower limits of i − j. The upper limit is minus that of j − i."""
        rate, (low, high) = self.value, self._wilson(tail)
        mover = np.hypot((rate - low)[:, None], high - rate)
        reach = stdtrit(self._degrees, 1 - tail) * _pair_error(self.covariance)
        return np.asarray(rate[:, None] - rate - np.where(self._both, reach, mover))

    def p_values(self, first: Counts, second: Counts) -> Floats:
        """Two-sided, that these pairs of groups have equal rates."""
        both, p = self._both[first, second], np.ones(len(first))
        i, j = first[both], second[both]
        shift = np.abs(np.log(self.value[i] / self.value[j]))
        p[both] = 2 * stdtr(self._degrees[i, j], -shift / _pair_error(self.log_covariance)[i, j])
        i, j = first[~both], second[~both]
        size = np.maximum(np.round(self.size), 1)
        hits = np.round(self.value * size)
        p[~both] = _mid_p(hits[i], size[i], hits[j], size[j])
        return p

    def _wilson(self, tail: float) -> tuple[Floats, Floats]:
        rate, pull = self.value, ndtri(tail) ** 2 / np.maximum(self.size, 1)
        centre, reach = rate + pull / 2, np.sqrt(pull * rate * (1 - rate) + pull**2 / 4)
        low, high = (centre - reach) / (1 + pull), (centre + reach) / (1 + pull)
        return np.where(rate == 0, 0, low), np.where(rate == 1, 1, high)

    @property
    def _both(self) -> Flags:
        return np.outer(self.jackknifed, self.jackknifed)

    @property
    def _degrees(self) -> Counts:
        return np.asarray(np.maximum(np.minimum.outer(self.units, self.units) - 1, 1))


def independent(hits: Counts, rows: Counts) -> Rates:
    unused = np.zeros((len(rows), len(rows)))
    return Rates(
        hits,
        rows,
        rows,
        rows.astype(float),
        np.zeros(len(rows), bool),
        unused,
        unused,
        int(rows.sum()),
    )


def clustered(cluster: Counts, group: Counts, hits: Counts, rows: Counts, groups: int) -> Rates:
    """One entry for each cluster and group that have rows in common."""

    def total(values: Counts | Flags) -> Counts:
        return np.bincount(group, values, groups).astype(np.int64)

    cluster = np.unique(cluster, return_inverse=True)[1]
    count, all_hits, all_rows = int(cluster.max(initial=0)) + 1, total(hits), total(rows)
    rate = all_hits / np.maximum(all_rows, 1)
    # Where hardly a cluster has a yes, or a no, deleting one shows too little of the spread.
    jackknifed = np.minimum(total(hits > 0), total(hits < rows)) >= MIN_UNITS_PER_ARM
    kept = jackknifed[group]
    cluster, own = cluster[kept], group[kept]
    without = (all_hits[own] - hits[kept]) / (all_rows[own] - rows[kept])

    def covariance(change: Floats, floor: Counts) -> Floats:
        changes = csr_array((change, (cluster, own)), shape=(count, groups))
        sums = changes.sum(axis=0)
        spread = (changes.T @ changes).toarray() - np.outer(sums, sums) / count
        # Clusters that all agree would give an interval of no width; this is one row's worth.
        return np.asarray(spread * (count - 1) / count + np.diag(1 / np.maximum(floor, 1) ** 2.0))

    of_rates = covariance(without - rate[own], all_rows)
    of_logs = covariance(np.log(without / rate[own]), all_hits)
    as_if_alike = _divided(
        all_rows.astype(float) ** 2, np.bincount(group, rows**2.0, groups).astype(float)
    )
    size = np.where(jackknifed, rate * (1 - rate) / of_rates.diagonal(), as_if_alike)
    size = np.minimum(size, all_rows)
    return Rates(all_hits, all_rows, total(rows > 0), size, jackknifed, of_rates, of_logs, count)


def _mid_p(hits: Floats, rows: Floats, other_hits: Floats, other_rows: Floats) -> Floats:
    """Fisher's test, counting half of the table that was seen."""
    margins = rows + other_rows, hits + other_hits
    lower = hits / rows <= other_hits / other_rows
    seen, drawn = np.where(lower, hits, other_hits), np.where(lower, rows, other_rows)
    tail = hypergeom.cdf(seen - 1, *margins, drawn) + hypergeom.pmf(seen, *margins, drawn) / 2
    return np.asarray(np.minimum(2 * tail, 1))


def _pair_error(covariance: Floats) -> Floats:
    own = covariance.diagonal()
    return np.asarray(np.sqrt(np.maximum(own[:, None] + own - 2 * covariance, 0)))


def _divided(top: Floats, bottom: Floats) -> Floats:
    """Zero where the bottom is."""
    return np.asarray(np.where(bottom > 0, top, 0) / np.where(bottom > 0, bottom, 1))
