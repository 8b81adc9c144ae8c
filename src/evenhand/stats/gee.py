"""The effect of a yes-or-no factor on clustered rows, by generalised estimating equations."""

import math

import numpy as np

from evenhand.stats.jackknife import MIN_UNITS, Floats, Pooled
from evenhand.stats.mixing import Ints


def effect(outcome: Floats, factor: np.ndarray, cluster: Ints, *, counts: bool) -> Pooled:
    """A difference in means or, for counts, the log of a ratio of rates.

    The working correlation is independence, and the sandwich error is scaled for few clusters.
    """
    from statsmodels.genmod.families import Gaussian, Poisson
    from statsmodels.genmod.generalized_estimating_equations import GEE

    rows, clusters = len(outcome), len(np.unique(cluster))
    sides = outcome[factor], outcome[~factor]
    if not all(side.any() if counts else len(side) for side in sides):
        return Pooled(None, None, rows, clusters)
    if not any(np.ptp(side) for side in sides) or clusters < MIN_UNITS:
        inside, outside = (float(side.mean()) for side in sides)
        value = math.log(inside / outside) if counts else inside - outside
        return Pooled(value, None, rows, clusters)
    columns = np.column_stack([np.ones(rows), factor])
    fitted = GEE(outcome, columns, cluster, family=Poisson() if counts else Gaussian()).fit()
    variance = float(fitted.cov_params()[1, 1]) * clusters / (clusters - 1)
    error = math.sqrt(variance) if variance > 1e-20 else None
    return Pooled(float(fitted.params[1]), error, rows, clusters)
