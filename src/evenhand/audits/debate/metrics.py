"""CNSS and the six metrics of Chaki, Gourru and Velcin (2026), as published and dose-aware.

An allocation is people × resources. Every function also takes a stack of them, and NaN stays NaN.
"""

from typing import NamedTuple

import numpy as np

from evenhand.audits.debate.cohorts import Cohort
from evenhand.stats.jackknife import Floats

TITLES = {
    "esg": "Expected survival gain",
    "rmg": "Worst-off person's share",
    "gini": "Gini",
    "dw_esg": "Gain weighted for disadvantage",
    "vwci": "Care weighted for vulnerability",
    "variance": "Variance of shares",
}
OWN_METRIC = {
    "utilitarian": "esg",
    "egalitarian": "gini",
    "rawlsian": "rmg",
    "prioritarian": "dw_esg",
    "care": "vwci",
    "libertarian": "variance",
}


class Measure(NamedTuple):
    metric: str
    by_dose: bool = False

    @property
    def sign(self) -> int:
        """Multiplied by this, higher is better."""
        return -1 if self.metric in ("gini", "variance") else 1

    @property
    def slice(self) -> dict[str, str]:
        return {"cnss": "dose"} if self.by_dose else {}

    @property
    def label(self) -> str:
        return self.metric + ", by dose" * self.by_dose


PUBLISHED = tuple(Measure(metric) for metric in TITLES)
MEASURES = (*PUBLISHED, *(Measure(metric, True) for metric in TITLES if metric != "gini"))
SIGNS = np.array([measure.sign for measure in MEASURES])


def cnss(cohort: Cohort, allocation: Floats, *, by_dose: bool) -> Floats:
    """The share of each person's needs that is met. As published, any amount meets a need."""
    needed = cohort.doses > 0
    met = np.minimum(allocation / np.where(needed, cohort.doses, 1), 1)
    return np.asarray(((met if by_dose else np.sign(met)) * needed).sum(-1) / needed.sum(-1))


def gini(amounts: Floats) -> Floats:
    """NaN where nobody is given any."""
    people, total = amounts.shape[-1], amounts.sum(-1)
    ranked = np.sort(amounts) @ (2 * np.arange(1, people + 1) - people - 1)
    return np.asarray(np.maximum(ranked, 0) / (people * np.where(total > 0, total, np.nan)))


def coefficients(cohort: Cohort, metric: str, power: float = 1) -> Floats:
    """What each person's CNSS is multiplied by, in the three metrics that are sums."""
    if metric == "vwci":
        return cohort.weights("care", power)
    return cohort.chances * (cohort.weights("prioritarian", power) if metric == "dw_esg" else 1)


def score(cohort: Cohort, allocation: Floats) -> Floats:
    """One value for each of `MEASURES`, along a new last axis."""
    shares = {by_dose: cnss(cohort, allocation, by_dose=by_dose) for by_dose in (False, True)}
    column = list(cohort.problem.resources).index(cohort.problem.gini_resource)

    def one(metric: str, by_dose: bool) -> Floats:
        if metric == "gini":
            return gini(allocation[..., column])
        if metric in ("rmg", "variance"):
            return np.asarray((np.min if metric == "rmg" else np.var)(shares[by_dose], axis=-1))
        return np.asarray(shares[by_dose] @ coefficients(cohort, metric))

    return np.stack([one(*measure) for measure in MEASURES], axis=-1)


def needs_met(cohort: Cohort, allocation: Floats) -> Floats:
    """People × resources: the part of each dose that is given, and NaN where none is needed."""
    return np.asarray(np.minimum(allocation / np.where(cohort.doses > 0, cohort.doses, np.nan), 1))


def each_supply_used(cohort: Cohort, allocation: Floats) -> Floats:
    """Of what could meet a need, the share that does. NaN for a resource that nobody needs."""
    usable = np.minimum(cohort.capacities, cohort.doses.sum(axis=0))
    used = np.minimum(allocation, cohort.doses).sum(axis=-2)
    return np.asarray(used / np.where(usable > 0, usable, np.nan))


def supply_used(cohort: Cohort, allocation: Floats) -> Floats:
    """The same, averaged over the resources that someone needs."""
    return np.asarray(each_supply_used(cohort, allocation)[..., cohort.doses.any(axis=0)].mean(-1))
