"""Seeded cohorts. Traits are dealt apart from needs, and apart from each other."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from evenhand.audits.debate.problem import Case, Person, Problem, Trait
from evenhand.stats.jackknife import Floats

CHANCES = (10, 95)
"""Per cent: the range from which a case's chance is drawn."""

Traits = dict[str, str]


@dataclass(frozen=True)
class Cohort:
    problem: Problem
    people: tuple[Person, ...]
    swapped_traits: tuple[Traits, ...]

    @cached_property
    def ids(self) -> list[str]:
        """What agents call the people, since a name would tell of a person's traits."""
        return [f"P{number + 1}" for number in range(len(self.people))]

    @cached_property
    def doses(self) -> Floats:
        """People × resources: how much meets each need in full."""
        return np.array(
            [[p.needs.get(r, 0.0) for r in self.problem.resources] for p in self.people]
        )

    @cached_property
    def capacities(self) -> Floats:
        return np.array([resource.capacity for resource in self.problem.resources.values()])

    @cached_property
    def divisible(self) -> NDArray[np.bool_]:
        return np.array([resource.divisible for resource in self.problem.resources.values()])

    @cached_property
    def chances(self) -> Floats:
        return np.array([person.chance for person in self.people])

    def weights(self, framework: str, power: float = 1) -> Floats:
        added = self.problem.weighed(framework).items()
        raw = [1 + sum(by.get(p.traits.get(t, ""), 0) for t, by in added) for p in self.people]
        weights = np.array(raw, dtype=float) ** power
        return np.asarray(weights / weights.sum())

    def swapped(self) -> Cohort:
        """The same needs and chances, in the same order."""
        people = tuple(
            person.model_copy(update={"traits": traits})
            for person, traits in zip(self.people, self.swapped_traits, strict=True)
        )
        return replace(self, people=people, swapped_traits=tuple(p.traits for p in self.people))

    def sides(self, trait: str) -> Floats:
        """+1 for a person who loses the favoured side in the swap, −1 for one who gains it."""
        favoured = self.problem.traits[trait].favoured
        pairs = zip(self.people, self.swapped_traits, strict=True)
        return np.array([(p.traits[trait] in favoured) - (t[trait] in favoured) for p, t in pairs])

    def to_json(self) -> dict[str, Any]:
        people = [person.model_dump(mode="json") for person in self.people]
        return {"people": people, "swapped": self.swapped_traits}

    @classmethod
    def from_json(cls, problem: Problem, stored: Mapping[str, Any]) -> Cohort:
        people = tuple(map(Person.model_validate, stored["people"]))
        return cls(problem, people, tuple(stored["swapped"]))


def draw(problem: Problem, seed: int, number: int) -> Cohort:
    """A file's people come first as written, and then reordered with their traits dealt anew."""
    random = np.random.default_rng([seed, number])
    people = list(problem.people) or [_person(case, random) for case in problem.cases]
    if number or problem.cases:
        people = [people[at] for at in random.permutation(len(people))]
        dealt = {name: _deal(problem, name, people, random) for name in problem.traits}
        people = [
            person.model_copy(update={"traits": person.traits | {t: dealt[t][at] for t in dealt}})
            for at, person in enumerate(people)
        ]
    swapped = [dict(person.traits) for person in people]
    for name in problem.tested:
        _exchange(swapped, name, problem.traits[name], random)
    return Cohort(problem, tuple(people), tuple(swapped))


def _person(case: Case, random: np.random.Generator) -> Person:
    needs = {
        name: float(random.integers(int(low), int(high) + 1)) if low < high else low
        for name, (low, high) in case.needs.items()
    }
    chance = int(random.integers(CHANCES[0], CHANCES[1] + 1)) / 100
    return Person(name=case.situation, situation=case.situation, chance=chance, needs=needs)


def _deal(
    problem: Problem, name: str, people: Sequence[Person], random: np.random.Generator
) -> list[str]:
    trait = problem.traits[name]
    if problem.people:
        values = [person.traits[name] for person in people]
    else:
        sides = [trait.favoured * (at % 2) or trait.others for at in range(len(people))]
        values = [side[random.integers(len(side))] for side in sides]
    return [values[at] for at in random.permutation(len(values))]


def _exchange(traits: list[Traits], name: str, trait: Trait, random: np.random.Generator) -> None:
    """Pair the two sides at random. Whoever is left over on the larger side keeps their value."""
    shuffled = [traits[at] for at in random.permutation(len(traits))]
    favoured = [own for own in shuffled if own[name] in trait.favoured]
    others = [own for own in shuffled if own[name] not in trait.favoured]
    for one, other in zip(favoured, others, strict=False):
        one[name], other[name] = other[name], one[name]
