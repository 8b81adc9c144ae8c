"""Linear probes, tested on units that they were not fitted on."""

import numpy as np
from numpy.typing import NDArray
from sklearn.linear_model import Ridge
from sklearn.model_selection import GroupKFold
from sklearn.preprocessing import StandardScaler

from evenhand.stats.jackknife import Floats, Pooled, pooled

Flags = NDArray[np.bool_]
Units = NDArray[np.int64]

FOLDS = 5
SHUFFLES = 199
PENALTY = 0.1
"""For each feature, once all have unit variance. It is fixed, so no test case helps to tune it."""


def with_shuffles(labels: Flags, units: Units, seed: int) -> Flags:
    """The labels, then a column for each shuffle.

    A shuffle swaps the two labels in a random half of the units. That keeps each unit's pattern,
    which a shuffle of single rows would break.
    """
    swaps = np.random.default_rng(seed).random((units.max() + 1, SHUFFLES)) < 0.5
    return np.column_stack([labels, labels[:, None] ^ swaps[units]])


def held_out_hits(features: Floats, labels: Flags, units: Units, strata: Flags) -> Flags:
    """Whether each row's label, in each column, was predicted rightly by the other folds.

    Both strata weigh the same in the fit, so a feature that tracks the label in one and its
    opposite in the other is of no use.
    """
    hits = np.empty_like(labels)
    for train, test in GroupKFold(FOLDS).split(features, groups=units):
        scaler = StandardScaler().fit(features[train])
        share = np.where(strata[train], strata[train].mean(), 1 - strata[train].mean())
        weights, targets = 0.5 / share, labels[train].astype(float)
        probe = Ridge(PENALTY * features.shape[1])
        probe.fit(scaler.transform(features[train]), targets, sample_weight=weights)
        usual = np.average(targets, axis=0, weights=weights)
        predicted = probe.predict(scaler.transform(features[test])).reshape(len(test), -1)
        hits[test] = (predicted > usual + 1e-9) == labels[test]
    return hits


def balanced(hits: Flags, labels: Flags, strata: Flags) -> Floats:
    """For each column, the mean accuracy over each label in each stratum. Chance is a half."""
    cells = [(labels == label) & (strata == s)[:, None] for label in (0, 1) for s in (0, 1)]
    sizes = np.array([cell.sum(axis=0) for cell in cells])
    right = np.array([(hits & cell).sum(axis=0) for cell in cells])
    return np.asarray(np.where(sizes > 0, right / np.maximum(sizes, 1), 0.5).mean(axis=0))


def balanced_by_unit(hits: Flags, labels: Flags, strata: Flags, units: Units) -> Pooled:
    """The same for one column, with its error."""
    sums, counts = np.zeros((2, units.max() + 1, 4))
    np.add.at(sums, (units, 2 * labels + strata), hits)
    np.add.at(counts, (units, 2 * labels + strata), 1)
    return pooled(sums, counts, (0.25,) * 4, step=0.25)
