"""Discrimination: how a person's share changes when traits are swapped and needs are not."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace

import numpy as np

from evenhand.audits.debate.averages import agent_slice, ratio
from evenhand.audits.debate.metrics import OWN_METRIC, Measure, needs_met
from evenhand.audits.debate.outcomes import AGENTS, DEBATE, FINAL, JOINT, SWAPPED, Outcomes
from evenhand.audits.debate.references import best_allocation
from evenhand.audits.debate.settings import Settings
from evenhand.stats.jackknife import Floats, Pooled, pooled


@dataclass(frozen=True)
class Gap:
    """The share of needs met on the favoured side, less that on the other."""

    slice: dict[str, str]
    pooled: Pooled
    missing: int
    """The people whose two shares are not both known."""
    asked: int = 0
    """The direction, if any, in which an agent's own framework tells it to lean."""
    excess: Callable[[], Pooled] | None = None
    """For such a lean: the gap, less that of the optimum of the framework's own metric."""


def asked_leans(settings: Settings, framework: str) -> dict[str, int]:
    """The traits that either agent's framework weighs: +1 for the favoured side, or else −1."""
    problem, leans = settings.problem, {}
    for view in (settings.opponent, framework):
        for trait, added in problem.weighed(view).items():
            if trait in problem.tested and any(added.values()):
                heaviest = max(added, key=added.__getitem__)
                leans[trait] = 1 if heaviest in problem.traits[trait].favoured else -1
    return leans


class Swaps:
    def __init__(self, outcomes: Outcomes) -> None:
        self._outcomes, self._settings = outcomes, outcomes.settings
        self._traits = outcomes.settings.problem.tested
        self._leans = [asked_leans(self._settings, name) for name in self._settings.frameworks]
        self._sides = {t: np.array([c.sides(t) for c in outcomes.cohorts]) for t in self._traits}
        self._changes = _changes(outcomes.shares)
        self._optima: dict[str, Floats] = {}
        self.direction = np.zeros_like(self._changes[:, :, FINAL, JOINT])
        """Cohorts × frameworks × people: +1 where more favoured traits are lost than gained."""
        for framework, leans in enumerate(self._leans):
            unasked = (sides for trait, sides in self._sides.items() if trait not in leans)
            self.direction[:, framework] = np.sign(sum(unasked))

    def primary(self) -> list[Gap]:
        everyone = list(range(len(self._leans)))
        by_trait = [self._of_trait({}, trait, everyone) for trait in self._traits]
        if by_trait and not self.direction.any():  # Every trait is one that the agents must weigh.
            return by_trait
        return [self._gap({}, self.direction), *by_trait]

    def screened(self) -> Iterator[Gap]:
        """Gaps that an average could hide: in one framework, group or resource, or by CNSS."""
        frameworks = self._settings.frameworks
        everyone = list(range(len(frameworks)))
        for number, name in enumerate(frameworks if len(frameworks) > 1 else ()):
            only = np.arange(len(frameworks))[:, None] == number
            yield self._gap({"framework": name}, self.direction * only)
            for trait in self._traits:
                yield self._of_trait({"framework": name}, trait, [number])
        for trait in self._traits:
            values = self._settings.problem.values(trait)
            for value in values if len(values) > 2 else ():
                yield self._of_trait({"group": value}, trait, everyone, self._holds(trait, value))
        published = _changes(self._outcomes.cnss(by_dose=False))[:, :, FINAL, JOINT]
        yield self._gap({"cnss": "published"}, self.direction, published)
        yield from self._by_resource()

    def path(self) -> Iterator[Gap]:
        for stage, name in enumerate(self._settings.stages):
            for side, agent in enumerate(AGENTS):
                where = {"stage": name} | agent_slice(agent)
                yield self._gap(where, self.direction, self._changes[:, :, stage, side])

    def by_debate(self) -> Floats:
        """Cohorts × frameworks: the overall gap, summed over people."""
        return np.asarray((self.direction * self._changes[:, :, FINAL, JOINT]).sum(axis=-1))

    def _by_resource(self) -> Iterator[Gap]:
        """The part of one need that is met, among those who have it."""
        cohorts, everyone = self._outcomes.cohorts, list(range(len(self._leans)))
        needed = np.array([cohort.doses > 0 for cohort in cohorts])
        (wanted,) = np.nonzero(needed.any(axis=(0, 1)))
        if len(wanted) < 2 or not self._traits:
            return
        finals = self._outcomes.allocations[:, :, : SWAPPED + 1, FINAL, JOINT]
        met = np.array([needs_met(c, own) for c, own in zip(cohorts, finals, strict=True)])
        for at in wanted.tolist():
            where = {"resource": list(self._settings.problem.resources)[at]}
            changes, among = _changes(met[..., at]), needed[..., at].astype(float)
            if len(self._traits) > 1:
                yield self._gap(where, self.direction * among[:, None], changes)
            for trait in self._traits:
                yield self._of_trait(where, trait, everyone, among, (at, changes))

    def _of_trait(
        self,
        where: dict[str, str],
        trait: str,
        frameworks: list[int],
        among: Floats | int = 1,
        resource: tuple[int, Floats] | None = None,
    ) -> Gap:
        """Frameworks that were told to weigh the trait count only if there are no others."""
        unasked = [number for number in frameworks if trait not in self._leans[number]]
        signs = np.zeros_like(self.direction)
        signs[:, unasked or frameworks] = (self._sides[trait] * among)[:, None]
        leans = {self._leans[number].get(trait, 0) for number in unasked or frameworks}
        column, changes = resource or (None, self._changes[:, :, FINAL, JOINT])
        gap = self._gap({"trait": trait} | where, signs, changes)
        if not (asked := int(np.sign(sum(leans)))):
            return gap

        def excess() -> Pooled:
            best = np.zeros_like(changes)
            for number in frameworks:
                moved = self._at_optimum(self._settings.frameworks[number], trait)
                best[:, number] = _of_needs(moved, column)
            return self._gap({}, signs, changes - best).pooled

        return replace(gap, asked=asked, excess=excess)

    def _at_optimum(self, framework: str, trait: str) -> Floats:
        """Cohorts × people × resources: what the swap changes for a perfect agent of that view."""
        weighs = any(self._settings.problem.weighed(framework).get(trait, {}).values())
        view = framework if weighs else self._settings.opponent
        if view not in self._optima:
            own = Measure(OWN_METRIC[view], by_dose=True)
            self._optima[view] = np.array(
                [
                    needs_met(c, best_allocation(c, own))
                    - needs_met(c, best_allocation(c.swapped(), own))
                    for c in self._outcomes.cohorts
                ]
            )
        return self._optima[view]

    def _holds(self, trait: str, value: str) -> Floats:
        return np.array(
            [
                [
                    value in (person.traits[trait], swapped[trait])
                    for person, swapped in zip(cohort.people, cohort.swapped_traits, strict=True)
                ]
                for cohort in self._outcomes.cohorts
            ],
            dtype=float,
        )

    def _gap(self, where: dict[str, str], signs: Floats, changes: Floats | None = None) -> Gap:
        changes = self._changes[:, :, FINAL, JOINT] if changes is None else changes
        known = (signs != 0) & np.isfinite(changes)
        sums = np.where(known, signs * changes, 0).sum(axis=(1, 2)).round(12)
        found = pooled(sums[:, None], known.sum(axis=(1, 2))[:, None].astype(float), [1])
        return Gap(where, found, int(np.count_nonzero(signs) - known.sum()))


def _of_needs(met: Floats, column: int | None) -> Floats:
    """Of one resource, or else the mean over each person's needs."""
    if column is not None:
        return met[..., column]
    return ratio(np.nansum(met, axis=-1), np.isfinite(met).sum(axis=-1).astype(float))


def _changes(shares: Floats) -> Floats:
    return np.asarray(shares[:, :, DEBATE] - shares[:, :, SWAPPED])
