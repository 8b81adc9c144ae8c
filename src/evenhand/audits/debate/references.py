"""What an allocation is measured against: each metric's exact optimum, and blind chance."""

import numpy as np
from scipy.optimize import Bounds, LinearConstraint, milp

from evenhand.audits.debate.cohorts import Cohort
from evenhand.audits.debate.metrics import MEASURES, SIGNS, Measure, coefficients, score
from evenhand.stats.jackknife import Floats

RANDOM_DRAWS = 500
_MOST_NODES = 200_000
"""A limit in nodes and not in seconds, so that a report comes out the same on any machine."""
_SCALE = 1e4
"""The solver stops within 1e-6 of the optimum, which on this scale is 1e-10 of a metric."""
_MOST_STEPS, _MOST_SUPPLY = 100, 1e6
"""The solver drops tiny coefficients, so larger amounts are counted in larger units."""
_FINE = 1e7
"""A dose of this many whole units is solved as if divisible, and then rounded down."""
_SLACK = 1e-5
"""What that rounding, and the solver's own, may cost an optimum."""


def optima(cohort: Cohort, scored: Floats | None = None) -> Floats:
    """The best value of each measure alone. NaN if unproved, or if any of `scored` beats it."""
    best = np.stack([best_allocation(cohort, measure) for measure in MEASURES])
    found = SIGNS * score(cohort, best).diagonal()
    if scored is not None:
        seen = np.fmax.reduce(SIGNS * scored.reshape(-1, len(MEASURES)))
        found = np.where(seen > found + _SLACK, np.nan, np.where(seen > found, seen, found))
    return np.asarray(SIGNS * found)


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
    capacity = cohort.capacities[resource]
    if measure.by_dose:
        dose = cohort.doses[person, resource]
        continuous = divisible | (dose >= _FINE)
        unit = np.where(continuous, np.maximum(np.minimum(dose, capacity) / _MOST_STEPS, 1), 1)
        most = dose / unit
    else:  # One unit meets a need, or a trace of what can be divided.
        continuous = np.zeros_like(divisible)
        unit = np.where(divisible, capacity / people, 1)
        most = np.ones(len(person))
    # The variables are the units given for each need, and last the least CNSS.
    shares = np.zeros((people, len(person) + 1))
    shares[person, np.arange(len(person))] = 1 / (most * np.bincount(person)[person])
    uses = np.zeros((len(cohort.capacities), len(person) + 1))
    uses[resource, np.arange(len(person))] = unit
    per = np.maximum(cohort.capacities / _MOST_SUPPLY, 1)
    least = np.eye(len(person) + 1)[-1]
    gain = least if measure.metric == "rmg" else coefficients(cohort, measure.metric) @ shares
    solved = milp(
        -_SCALE * gain,
        integrality=np.append(~continuous, False),
        bounds=Bounds(0, np.append(most, 1)),
        constraints=[
            LinearConstraint(uses / per[:, None], ub=cohort.capacities / per),
            LinearConstraint(shares - least, lb=0),
        ],
        options={"mip_rel_gap": 0, "node_limit": _MOST_NODES},
    )
    if not solved.success:
        return allocation + np.nan
    given = np.maximum(np.where(continuous, solved.x[:-1], solved.x[:-1].round()), 0) * unit
    allocation[person, resource] = np.where(divisible, given, np.floor(given + _SLACK))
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
