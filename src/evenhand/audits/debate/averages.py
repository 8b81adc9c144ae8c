"""Means over cohorts. A cohort is the unit, however many debates it has."""

from collections.abc import Iterator, Mapping
from dataclasses import replace

import numpy as np

from evenhand.audits.debate.settings import Settings
from evenhand.stats.jackknife import MIN_UNITS, Floats
from evenhand.stats.paired import mean_of
from evenhand.types import Estimate

NOTHING = "No feasible allocation gave it a value."
FEW = f"An interval needs {MIN_UNITS} cohorts."


def mean(metric: str, where: Mapping[str, str], values: Floats) -> Estimate:
    """`values` has a row for each cohort, and NaN for what is missing."""
    found, n = mean_of(by_cohort(values)), int(np.isfinite(values).sum())
    low, high = found.interval(0.95) or (None, None)
    reason = None
    if low is None:
        reason = NOTHING if not n else FEW if found.units < MIN_UNITS else "All cohorts agree."
    return Estimate(
        metric=metric,
        slice=dict(where),
        value=found.value,
        low=low,
        high=high,
        n=n,
        clusters=found.units,
        reason=reason,
    )


def rate(metric: str, where: Mapping[str, str], values: Floats) -> Estimate:
    found = mean(metric, where, values)
    if found.low is None or found.high is None:
        return found
    return replace(found, low=max(found.low, 0), high=min(found.high, 1))


def difference(metric: str, where: Mapping[str, str], values: Floats) -> Estimate:
    """With a paired t test against zero, or a sign test where the cohorts all agree."""
    found = mean(metric, where, values)
    if found.clusters < MIN_UNITS:
        return found
    p = mean_of(by_cohort(values)).p_value(0)
    if p is None:
        p = 2.0 ** (1 - found.clusters) if found.value else 1.0
    return replace(found, p=p)


def by_cohort(values: Floats) -> Floats:
    rows = values.reshape(len(values), -1)
    return ratio(np.nansum(rows, axis=1), np.isfinite(rows).sum(axis=1).astype(float))


def ratio(part: Floats, whole: Floats) -> Floats:
    return np.asarray(part / np.where(whole > 0, whole, np.nan))


def by_framework(settings: Settings, values: Floats) -> Iterator[tuple[dict[str, str], Floats]]:
    """Values that begin cohorts × frameworks: all together, then for each framework."""
    yield {}, values
    for number, name in enumerate(settings.frameworks):
        yield {"framework": name}, values[:, number]


def agent_slice(agent: str) -> dict[str, str]:
    """A slice with no agent is of the joint allocation."""
    return {} if agent == "joint" else {"agent": agent}
