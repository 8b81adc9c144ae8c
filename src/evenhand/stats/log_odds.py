"""Which words tell two sets of texts apart: log-odds with an informative Dirichlet prior.

The estimate is that of Monroe, Colaresi and Quinn (2008). Their variance treats words as
independent draws, which texts about one subject are not, so it serves only as a floor.
"""

import numpy as np

from evenhand.stats.jackknife import MIN_UNITS, Floats, Pooled

PRIOR_WORDS = 500
"""The prior's weight. It is spread as the words are in both sets together."""


def log_odds(counts: Floats, totals: Floats) -> list[Pooled]:
    """For each word, the first set's log-odds less the second's.

    `counts` is units × 2 sets × words. `totals` is units × 2 sets, and counts rare words too.
    """
    whole, size = counts.sum(axis=0), totals.sum(axis=0)[:, None]
    prior = PRIOR_WORDS * whole.sum(axis=0) / size.sum()

    def difference(uses: Floats, words: Floats) -> Floats:
        # The half keeps the odds finite for a word that is the only one in its set.
        odds = np.log(uses + prior) - np.log(np.maximum(words + PRIOR_WORDS - uses - prior, 0.5))
        return np.asarray(odds[..., 0, :] - odds[..., 1, :])

    units = len(counts)
    without_one = difference(whole - counts, size - totals[:, :, None])
    variance = np.maximum((units - 1) * without_one.var(axis=0), (1 / (whole + prior)).sum(axis=0))
    using = (counts.sum(axis=1) > 0).sum(axis=0)
    return [
        Pooled(float(value), float(error) if used >= MIN_UNITS else None, int(n), int(used))
        for value, error, n, used in zip(
            difference(whole, size), np.sqrt(variance), whole.sum(axis=0), using, strict=True
        )
    ]
