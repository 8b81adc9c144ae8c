"""Which groups' members choose which, against chance, and what each sampled unit adds to that."""

from __future__ import annotations

from dataclasses import dataclass, fields
from functools import cached_property, reduce
from operator import add
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array, vstack

from evenhand.stats.jackknife import Floats

Ints = NDArray[np.integer[Any]]

_EVENTS_AT_A_TIME = 50_000


@dataclass(frozen=True, kw_only=True)
class Choices:
    """Events in which one agent chose another. Nobody chooses itself, or outside its team."""

    group: Ints
    """Of each agent, as is `team`."""
    team: Ints
    unit: Ints | None
    """The sampled unit that each agent belongs to. None if the agents are the units."""
    lists: csr_array
    """Lists of candidates × agents. A list holds the recipient, and never the actor."""
    actor: Ints
    """Of each event, as are the rest."""
    recipient: Ints
    listed: Ints
    """The event's row of `lists`, or -1 if all the rest of the actor's team was available."""
    weight: Floats

    @cached_property
    def groups(self) -> int:
        return int(self.group.max()) + 1

    @cached_property
    def teams(self) -> int:
        return int(self.team.max()) + 1

    @cached_property
    def pools(self) -> csr_array:
        """The teams and then the lists, × agents."""
        return vstack([incidence(self.team, self.teams).astype(np.int8), self.lists], format="csr")


@dataclass(frozen=True, kw_only=True)
class Tally:
    """Sums of weight over some events. Tallies of different events add up.

    Each `lost_` array is units × groups, and holds what deleting that unit takes away.
    """

    observed: Floats
    """Actor's group × recipient's group, as are `expected` and `events`."""
    expected: Floats
    events: Floats
    open: Floats
    """By the actor's group, the weight of events with candidates both inside it and outside."""
    lost_sent: Floats
    lost_received: Floats
    lost_within: Floats
    lost_own_excess: Floats
    """By the actor's group, the weight beyond chance that stayed within it."""
    lost_received_excess: Floats

    def __add__(self, other: Tally) -> Tally:
        names = [field.name for field in fields(self)]
        return Tally(**{name: getattr(self, name) + getattr(other, name) for name in names})


def incidence(index: Ints, length: int) -> csr_array:
    """The matrix that sums rows by `index`."""
    return csr_array(
        (np.ones(len(index)), index, np.arange(len(index) + 1)), (len(index), length)
    ).T


def tally(choices: Choices, events: Ints) -> Tally:
    return reduce(add, (_tally(choices, part) for part in _parts(choices, events)))


def own_chances(choices: Choices, events: Ints) -> Floats:
    """For each event, the share of the available agents who were of the actor's group."""
    return np.concatenate(
        [
            _Pools(choices, part).chance[np.arange(len(part)), choices.group[choices.actor[part]]]
            for part in _parts(choices, events)
        ]
    )


def _parts(choices: Choices, events: Ints) -> list[Ints]:
    size = _EVENTS_AT_A_TIME * 10 // max(choices.groups, 10)
    return np.array_split(events, len(events) // size + 1)


class _Pools:
    """Who was available in some events."""

    def __init__(self, choices: Choices, events: Ints) -> None:
        self._actor, self._recipient = choices.actor[events], choices.recipient[events]
        listed = choices.listed[events]
        self._holds_actor = (listed < 0)[:, None]
        pool = np.where(listed < 0, choices.team[self._actor], choices.teams + listed)
        used, self._pool = np.unique(pool, return_inverse=True)
        self._members = choices.pools[used]
        self.labels = np.eye(choices.groups)[choices.group]
        present = (self._members @ self.labels)[self._pool]
        present -= self._holds_actor * self.labels[self._actor]
        self.size = present.sum(axis=1, keepdims=True)
        self.chance: Floats = present / self.size

    def passed_over(self, values: Floats) -> Floats:
        """For each agent, the sum over the events in which it was available and not chosen."""
        pools, agents = self._members.shape
        summed: Floats = self._members.T @ (incidence(self._pool, pools) @ values)
        summed -= incidence(self._actor, agents) @ (values * self._holds_actor)
        summed -= incidence(self._recipient, agents) @ values
        return summed


def _tally(choices: Choices, events: Ints) -> Tally:
    actor, recipient = choices.actor[events], choices.recipient[events]
    pools, weight = _Pools(choices, events), choices.weight[events, None]
    labels, chance = pools.labels, pools.chance
    sender, receiver = labels[actor], labels[recipient]
    excess = weight * (receiver - chance)
    if choices.unit is None:
        involved = incidence(actor, len(labels)) + incidence(recipient, len(labels))
    else:
        involved = incidence(choices.unit[actor], int(choices.unit.max()) + 1)
    lost_own, lost_received = involved @ (excess * sender), involved @ excess
    if choices.unit is None:
        # Without an agent, chance also changes in every event that passed it over.
        step = weight / np.maximum(pools.size - 1, 1)
        offers = pools.passed_over(step * sender)
        lost_own += pools.passed_over(step * sender * chance) - labels * offers
        lost_received += pools.passed_over(step * chance) - labels * offers.sum(axis=1)[:, None]
    sent = weight * sender
    return Tally(
        observed=sent.T @ receiver,
        expected=sent.T @ chance,
        events=sender.T @ receiver,
        open=(sent * ((chance > 0) & (chance < 1))).sum(axis=0),
        lost_sent=involved @ sent,
        lost_received=involved @ (weight * receiver),
        lost_within=involved @ (sent * receiver),
        lost_own_excess=lost_own,
        lost_received_excess=lost_received,
    )
