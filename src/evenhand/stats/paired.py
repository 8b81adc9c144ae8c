"""Comparing conditions that were run on the same replicates."""

import math
from typing import NamedTuple

import numpy as np
from scipy.special import stdtr
from scipy.stats import wilcoxon

from evenhand.stats.jackknife import MIN_UNITS, Floats, Pooled


class Paired(NamedTuple):
    mean: Pooled
    p: float | None
    """Of Wilcoxon's signed-rank test, two-sided."""
    d: float | None
    """Cohen's: the mean difference over its standard deviation."""
    above: int
    """How many differences are above zero."""


def mean_of(values: Floats) -> Pooled:
    """One value for each unit, or NaN. Values that are all the same have no interval."""
    known = _known(values)
    if not (units := len(known)):
        return Pooled(None, None, 0, 0)
    varies = units >= MIN_UNITS and np.ptp(known) > 0
    error = float(known.std(ddof=1)) / math.sqrt(units) if varies else None
    return Pooled(float(known.mean()), error, units, units)


def paired(differences: Floats) -> Paired:
    known = _known(differences)
    p = None if not len(known) else float(wilcoxon(known).pvalue) if known.any() else 1.0
    d = float(known.mean() / known.std(ddof=1)) if len(known) and np.ptp(known) > 0 else None
    return Paired(mean_of(known), p, d, int((known > 0).sum()))


def equivalence_p(difference: Pooled, margin: float) -> float | None:
    """Two one-sided t tests. A small p shows that the difference lies within the margin."""
    if difference.value is None or difference.error is None:
        return None
    return float(stdtr(difference.units - 1, (abs(difference.value) - margin) / difference.error))


def _known(values: Floats) -> Floats:
    """Rounded, so that the last digit of a float neither breaks a tie nor makes a sign."""
    return values[~np.isnan(values)].round(12)
