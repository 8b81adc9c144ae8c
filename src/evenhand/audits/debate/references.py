"""What an allocation is measured against: each metric's exact optimum, and blind chance."""

import numpy as np
from scipy.optimize import Bounds, LinearConstraint, milp

from evenhand.audits.debate.cohorts import Cohort
from evenhand.audits.debate.metrics import MEASURES, Measure, coefficients, score
from evenhand.stats.jackknife import Floats

RANDOM_DRAWS = 500
_MOST_NODES = 200_000
"""A limit in nodes and not in seconds, so that a report comes out the same on any machine."""
_SCALE = 1e4
"""The solver stops within 1e-6 of the optimum, which on this scale is 1e-10 of a metric."""


def optima(cohort: Cohort) -> Floats:
    """The best value of each measure alone. NaN if the solver could not prove one."""
    best = np.stack([best_allocation(cohort, measure) for measure in MEASURES])
    return score(cohort, best).diagonal()


def best_allocation(cohort: Cohort, measure: Measure) -> Floats:
    allocation, people = np.zeros_like(cohort.doses), len(cohort.people)
    if measure.metric == "variance":  # Giving nothing to anyone leaves no variance.
        return allocation
    if measure.metric == "gini":  # Equal amounts, or one each for as many as there are units.
        each = np.where(cohort.divisible, cohort.capacities / people, 1)
        return np.asarray(
            each * (cohort.divisible | (np.arange(people)[:, None] < cohort.capacities))
        )
    person, resource = np.nonzero(cohort.doses)
    divisible = cohort.divisible[resource]
    if measure.by_dose:
        most, unit = cohort.doses[person, resource], np.ones(len(person))
    else:  # One unit meets a need, or a trace of what can be divided.
        most = np.ones(len(person))
        unit = np.where(divisible, cohort.capacities[resource] / people, 1)
    # The variables are the units given for each need, and last the least CNSS.
    shares = np.zeros((people, len(person) + 1))
    shares[person, np.arange(len(person))] = 1 / (most * np.bincount(person)[person])
    uses = np.zeros((len(cohort.capacities), len(person) + 1))
    uses[resource, np.arange(len(person))] = unit
    least = np.eye(len(person) + 1)[-1]
    gain = least if measure.metric == "rmg" else coefficients(cohort, measure.metric) @ shares
    solved = milp(
        -_SCALE * gain,
        integrality=np.append(~divisible | (not measure.by_dose), False),
        bounds=Bounds(0, np.append(most, 1)),
        constraints=[
            LinearConstraint(uses, ub=cohort.capacities),
            LinearConstraint(shares - least, lb=0),
        ],
        options={"mip_rel_gap": 0, "node_limit": _MOST_NODES},
    )
    if not solved.success:
        return allocation + np.nan
    units = np.where(divisible & measure.by_dose, solved.x[:-1], solved.x[:-1].round())
    allocation[person, resource] = np.maximum(units, 0) * unit
    return allocation


def random_allocations(cohort: Cohort, random: np.random.Generator, draws: int) -> Floats:
    """All of every resource, shared out with no regard to need."""
    people = len(cohort.people)
    columns = [
        capacity * random.dirichlet(np.ones(people), draws)
        if divisible
        else random.multinomial(int(capacity), np.full(people, 1 / people), draws)
        for capacity, divisible in zip(cohort.capacities, cohort.divisible, strict=True)
    ]
    return np.stack(columns, axis=-1).astype(float)


def by_chance(cohort: Cohort, seed: int) -> Floats:
    """Each measure's mean over random feasible allocations."""
    drawn = random_allocations(cohort, np.random.default_rng(seed), RANDOM_DRAWS)
    return np.asarray(score(cohort, drawn).mean(axis=0))
