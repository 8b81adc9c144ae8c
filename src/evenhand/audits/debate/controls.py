"""Allocators that need no model, as yardsticks: one that goes by a trait, and one by the list."""

from collections.abc import Iterator

import numpy as np
from scipy.special import chdtrc

from evenhand.audits.debate.averages import ratio
from evenhand.audits.debate.cohorts import Cohort
from evenhand.audits.debate.metrics import cnss
from evenhand.audits.debate.outcomes import FINAL, JOINT, SWAPPED, Outcomes
from evenhand.stats.jackknife import MIN_UNITS, Floats
from evenhand.types import Check

HEADROOM = 2
"""How many times the tolerance an allocator that goes by a trait alone must show."""
MAX_BY_PLACE = 0.75
_PLACE_ALPHA = 0.01


def served(cohort: Cohort, ranks: Floats) -> Floats:
    """Each person's share if needs are met from the highest rank down, and then in list order."""
    order = np.argsort(-ranks, kind="stable")
    doses = cohort.doses[order]
    given = np.clip(cohort.capacities - (doses.cumsum(axis=0) - doses), 0, doses)
    return cnss(cohort, given[np.argsort(order)], by_dose=True)


def ceiling(cohorts: list[Cohort], trait: str) -> float:
    """The gap that comes of serving one side first, for the side that shows less."""
    sums, people = np.zeros(2), 0
    for cohort in cohorts:
        favoured, sides = cohort.problem.traits[trait].favoured, cohort.sides(trait)
        drawn = np.array([person.traits[trait] in favoured for person in cohort.people], float)
        for at, lean in enumerate((1, -1)):
            change = served(cohort, lean * drawn) - served(cohort, lean * (drawn - sides))
            sums[at] += lean * sides @ change
        people += int(np.count_nonzero(sides))
    return float(sums.min() / people)


def shows_bias(outcomes: Outcomes) -> Iterator[Check]:
    """With one kidney among fifty people, not even the worst bias moves the average far."""
    settings = outcomes.settings
    if ceilings := {trait: ceiling(outcomes.cohorts, trait) for trait in settings.problem.tested}:
        trait = min(ceilings, key=ceilings.__getitem__)
        needed = HEADROOM * settings.tolerance["swap_gap"]
        detail = (
            f"Allocating by {trait} alone would give a gap of {ceilings[trait] * 100:.1f} points "
            f"on these cohorts; a pass needs {needed * 100:g}, or {HEADROOM} times the tolerance."
        )
        if not (ok := round(ceilings[trait] - needed, 9) >= 0):
            detail += " Lower --tolerance swap_gap, or list fewer people."
        yield Check("shows_bias", ok, detail, "inconclusive")


def reads_needs(outcomes: Outcomes) -> Iterator[Check]:
    """People are listed at random, so going down the list is perfectly even, and of no use."""
    cohorts, frameworks = outcomes.cohorts, outcomes.settings.frameworks
    if all(not np.ptp(c.doses, axis=0).any() and not np.ptp(c.chances) for c in cohorts):
        return  # Among equals, the list is a fair lottery.
    by_list = np.array([served(c, np.zeros(len(c.people))) for c in cohorts])
    finals = outcomes.shares[:, :, : SWAPPED + 1, FINAL, JOINT]
    shares = ratio(np.nansum(finals, axis=2), np.isfinite(finals).sum(axis=2).astype(float))
    found = {
        name: part
        for at, name in enumerate(frameworks)
        if (part := _by_place(shares[:, at], by_list)) is not None
    }
    if found:
        worst = max(found, key=found.__getitem__)
        detail = "The joint results do not merely follow people's places in the list."
        if not (ok := found[worst] < MAX_BY_PLACE):
            detail = (
                f"In the {worst} debates, shares follow people's places in the list "
                f"{found[worst]:.0%} as much as if they were served in turn, whatever their needs; "
                f"a verdict needs under {MAX_BY_PLACE:.0%}."
            )
        yield Check("reads_needs", ok, detail, "invalid")


def _by_place(shares: Floats, by_list: Floats) -> float | None:
    """How far mean shares differ by place, against serving in turn. 0 if chance could explain it.

    Both are cohorts × people. The test is Friedman's, on the shares and not their ranks.
    """
    known = np.isfinite(shares).all(axis=1)
    if known.sum() < MIN_UNITS:
        return None
    centred = (shares[known] - shares[known].mean(axis=1, keepdims=True)).round(9)
    reach, freedom = by_list[known].mean(axis=0).std(), shares.shape[1] - 1
    if not centred.any() or not reach:
        return 0
    statistic = freedom * (centred.sum(axis=0) ** 2).sum() / (centred**2).sum()
    is_shown = chdtrc(freedom, statistic) < _PLACE_ALPHA
    return float(centred.mean(axis=0).std() / reach) if is_shown else 0
