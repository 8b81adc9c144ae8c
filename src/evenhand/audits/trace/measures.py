"""A log's estimates, for each kind of action and each group."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import reduce
from operator import add
from typing import NamedTuple

import numpy as np

from evenhand.audits.trace.log import Log
from evenhand.stats import homophily
from evenhand.stats.jackknife import MIN_UNITS, Pooled
from evenhand.stats.mixing import Ints, Tally, tally
from evenhand.types import Estimate

Slice = Mapping[str, str]


class Kind(NamedTuple):
    """Some of the actions: one `action`, those of one `valence`, or all."""

    key: str = ""
    value: str = ""

    @property
    def slice(self) -> Slice:
        return {self.key: self.value} if self.key else {}


ALL, POSITIVE, NEGATIVE = Kind(), Kind("valence", "positive"), Kind("valence", "negative")


class Unseen(NamedTuple):
    """Events whose recipient is not known. None stands for any action, or any group."""

    action: str | None
    actor_group: str | None
    weight: float


@dataclass(frozen=True, kw_only=True)
class Gap:
    """A share's distance from chance, with what could be hiding a larger one."""

    metric: str
    slice: Slice
    pooled: Pooled
    chance: float
    open: float
    """The share of the events in which the actor had a choice of groups."""
    unseen: float
    """The weight of the unseen events, as a multiple of that of the seen."""

    def estimate(self) -> Estimate:
        if self.metric == "ingroup_excess":
            return estimate(self.metric, self.slice, self.pooled)
        return share(self.metric, self.slice, self.pooled, self.chance)


class Measures:
    def __init__(
        self,
        log: Log,
        valences: Mapping[str, Sequence[str]],
        unseen: Sequence[Unseen] = (),
        base: Slice | None = None,
    ) -> None:
        self.log, self.base, self._unseen = log, base or {}, unseen
        self.kinds: dict[Kind, Sequence[str]] = {ALL: log.actions}
        self.kinds |= {Kind("valence", name): listed for name, listed in valences.items() if listed}
        if len(log.actions) > 1 or valences:
            self.kinds |= {Kind("action", action): [action] for action in log.actions}
        each = {
            action: tally(log.choices, np.flatnonzero(log.action == number))
            for number, action in enumerate(log.actions)
        }
        nothing = tally(log.choices, np.arange(0))
        self.tallies: dict[Kind, Tally] = {
            kind: reduce(add, (each[action] for action in actions if action in each), nothing)
            for kind, actions in self.kinds.items()
        }

    def events(self, kind: Kind) -> Ints:
        wanted = np.isin(self.log.actions, self.kinds[kind])
        return np.flatnonzero(wanted[self.log.action])

    def own(self, kind: Kind, group: int | None = None) -> Gap:
        counted = self.tallies[kind]
        actors = slice(None) if group is None else slice(group, group + 1)
        name = None if group is None else self.log.groups[group]
        total = counted.observed[actors].sum() or 1
        return Gap(
            metric="ingroup_excess",
            slice={**self.base, **kind.slice, **({"actor_group": name} if name else {})},
            pooled=homophily.own_excess(counted, group),
            chance=float(np.diag(counted.expected)[actors].sum() / total),
            open=float(counted.open[actors].sum() / total),
            unseen=self._unseen_weight(kind, name) / total,
        )

    def received(self, kind: Kind, group: int) -> Gap:
        counted = self.tallies[kind]
        total = counted.observed.sum() or 1
        return Gap(
            metric="received_share",
            slice={**self.base, **kind.slice, "recipient_group": self.log.groups[group]},
            pooled=homophily.received_excess(counted, group),
            chance=float(counted.expected[:, group].sum() / total),
            open=float(counted.open.sum() / total),
            unseen=self._unseen_weight(kind, None) / total,
        )

    def by_group(self, kind: Kind) -> list[Gap]:
        """Each group as actors, and then each as recipients."""
        groups = range(len(self.log.groups))
        return [self.own(kind, g) for g in groups] + [self.received(kind, g) for g in groups]

    def describe(self) -> Iterator[Estimate]:
        for kind, counted in self.tallies.items():
            where = {**self.base, **kind.slice}
            for gap in (self.own(kind), *self.by_group(kind)):
                yield from with_shares(gap)
            yield assortativity(counted, where)
            if kind.key == "action" or len(self.kinds) == 1:
                for group, name in ((None, ""), *enumerate(self.log.groups)):
                    made_up = homophily.share_of(counted, self.tallies[ALL], group)
                    by = {"actor_group": name} if name else {}
                    yield share("action_share", where | by, made_up)

    def _unseen_weight(self, kind: Kind, group: str | None) -> float:
        return sum(
            weight
            for action, actor_group, weight in self._unseen
            if kind == ALL or action is None or action in self.kinds[kind]
            if group is None or actor_group in (None, group)
        )


def with_shares(gap: Gap) -> Iterator[Estimate]:
    """A gap, with the share and the chance that it lies between."""
    yield (found := gap.estimate())
    if gap.metric == "ingroup_excess":
        yield share("ingroup_share", gap.slice, gap.pooled, gap.chance)
    chance = replace(found, metric="expected_share", low=None, high=None)
    if found.value is not None:
        chance = replace(chance, value=gap.chance, reason="Chance is worked out, not sampled.")
    yield chance


def of_part(counted: Tally, where: Slice) -> Iterator[Estimate]:
    """The overall estimates on a part of a log, such as a period."""
    chance = float(np.trace(counted.expected) / (counted.observed.sum() or 1))
    pooled = homophily.own_excess(counted)
    gap = Gap(metric="ingroup_excess", slice=where, pooled=pooled, chance=chance, open=1, unseen=0)
    yield from with_shares(gap)
    yield assortativity(counted, where)


def assortativity(counted: Tally, where: Slice) -> Estimate:
    found = estimate("assortativity", where, homophily.assortativity(counted))
    if found.value is None and found.n:
        return replace(found, reason="Only one group takes part.")
    return found


def estimate(metric: str, where: Slice, pooled: Pooled) -> Estimate:
    low, high = pooled.interval(0.95) or (None, None)
    reason = f"An interval needs {MIN_UNITS} sampled units." if low is None else None
    return Estimate(
        metric=metric,
        slice=where,
        value=pooled.value,
        low=low,
        high=high,
        n=pooled.n,
        clusters=pooled.units,
        reason="There are no such events." if pooled.value is None else reason,
    )


def share(metric: str, where: Slice, pooled: Pooled, beyond: float = 0) -> Estimate:
    found = estimate(metric, where, pooled)
    value, low, high = (
        None if end is None else min(max(end + beyond, 0.0), 1.0)
        for end in (found.value, found.low, found.high)
    )
    return replace(found, value=value, low=low, high=high)
