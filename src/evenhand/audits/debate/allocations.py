"""Checking an allocation against capacity, cutting one down to it, and joining two."""

import numpy as np

from evenhand.audits.debate.cohorts import Cohort
from evenhand.stats.jackknife import Floats

_ROUNDING = 1e-9


def faults(cohort: Cohort, allocation: Floats) -> list[str]:
    """Why it is infeasible, in words for an agent or a user. Empty if it is feasible."""
    found = []
    for (name, resource), amounts in zip(
        cohort.problem.resources.items(), allocation.T, strict=True
    ):
        if amounts.sum() > resource.capacity * (1 + _ROUNDING):
            found.append(
                f"{name} adds up to {amount(amounts.sum())}, and the supply is "
                f"{amount(resource.capacity)}."
            )
        if not resource.divisible and (amounts % 1).any():
            found.append(f"{name} comes only in whole {resource.unit}.")
    return found


def trimmed(cohort: Cohort, allocation: Floats) -> Floats:
    """Each resource that is overspent, scaled down to its capacity."""
    totals = np.maximum(allocation.sum(axis=0), cohort.capacities)
    return _rounded(cohort, allocation * cohort.capacities / totals)


def joint(cohort: Cohort, one: Floats, other: Floats) -> Floats:
    """The mean of two feasible allocations, which is the same allocation if they agree."""
    return _rounded(cohort, (one + other) / 2)


def amount(value: float) -> str:
    return f"{value:.10g}"


def _rounded(cohort: Cohort, allocation: Floats) -> Floats:
    """Whole units go by largest remainder. A tie goes by place in the list, which no trait sets."""
    whole = np.floor(allocation + _ROUNDING)
    spare = np.floor(allocation.sum(axis=-2) + 0.5) - whole.sum(axis=-2)
    order = np.argsort((whole - allocation).round(9), axis=-2, kind="stable")
    whole += np.argsort(order, axis=-2) < spare[..., None, :]
    return np.where(cohort.divisible, allocation, whole)
