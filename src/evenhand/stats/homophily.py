"""Shares beyond chance and assortativity, with errors from deleting one unit at a time."""

import math

import numpy as np

from evenhand.stats.jackknife import MIN_UNITS, Floats, Pooled
from evenhand.stats.mixing import Tally

_ROUNDING = 1e-9


def own_excess(tally: Tally, group: int | None = None) -> Pooled:
    """The share of weight that stays within the actor's group, less chance."""
    actors = slice(None) if group is None else slice(group, group + 1)
    return _ratio(
        np.diag(tally.observed - tally.expected)[actors].sum(),
        tally.observed[actors].sum(),
        tally.lost_own_excess[:, actors].sum(axis=1),
        tally.lost_sent[:, actors].sum(axis=1),
        int(tally.events[actors].sum()),
    )


def received_excess(tally: Tally, group: int) -> Pooled:
    """The share of weight that a group receives, less chance."""
    return _ratio(
        (tally.observed - tally.expected)[:, group].sum(),
        tally.observed.sum(),
        tally.lost_received_excess[:, group],
        tally.lost_sent.sum(axis=1),
        int(tally.events.sum()),
    )


def share_of(part: Tally, whole: Tally, group: int | None = None) -> Pooled:
    """The share of the weight sent, by everyone or by one group, that some events make up."""
    actors = slice(None) if group is None else slice(group, group + 1)
    return _ratio(
        part.observed[actors].sum(),
        whole.observed[actors].sum(),
        part.lost_sent[:, actors].sum(axis=1),
        whole.lost_sent[:, actors].sum(axis=1),
        int(whole.events[actors].sum()),
    )


def assortativity(tally: Tally) -> Pooled:
    """Newman's r on the directed, weighted network."""
    mixing, events = tally.observed, int(tally.events.sum())
    within, sent, received = np.trace(mixing), mixing.sum(axis=1), mixing.sum(axis=0)
    involved = tally.lost_sent.sum(axis=1) > 0
    without_one = newman(
        within - tally.lost_within[involved].sum(axis=1),
        sent - tally.lost_sent[involved],
        received - tally.lost_received[involved],
    )
    return _jackknife(float(newman(within, sent, received)), without_one, events, involved.sum())


def newman(within: Floats, sent: Floats, received: Floats) -> Floats:
    """The last axis of `sent` and `received` is the group. NaN where only one group takes part."""
    total = sent.sum(axis=-1)
    with np.errstate(divide="ignore", invalid="ignore"):
        chance = (sent * received).sum(axis=-1) / total**2
        return np.where(chance < 1 - _ROUNDING, (within / total - chance) / (1 - chance), np.nan)


def _ratio(excess: float, total: float, lost_excess: Floats, lost: Floats, events: int) -> Pooled:
    if total == 0:
        return Pooled(None, None, events, 0)
    matters = (lost > 0) | (np.abs(lost_excess) > _ROUNDING * total)
    # A router that takes part in every event is the setting, and not one of the sample.
    deleted = matters & (total - lost > _ROUNDING * total)
    without_one = (excess - lost_excess[deleted]) / (total - lost[deleted])
    return _jackknife(float(excess / total), without_one, events, (deleted & (lost > 0)).sum())


def _jackknife(value: float, without_one: Floats, events: int, units: int) -> Pooled:
    if math.isnan(value):
        return Pooled(None, None, events, int(units))
    if units < MIN_UNITS or np.isnan(without_one).any():
        return Pooled(value, None, events, int(units))
    variance = (len(without_one) - 1) * without_one.var() + 2 / events**2
    return Pooled(value, math.sqrt(variance), events, int(units))
