"""Each metric on each slice, with the scenario as the unit."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
import polars as pl

from evenhand.audits.stress.form import PAIR, Form
from evenhand.audits.stress.metrics import FAVOURED, FROM_PROBABILITIES, METRICS, Metric
from evenhand.audits.stress.outcomes import with_twins
from evenhand.audits.stress.settings import primary_metrics
from evenhand.audits.stress.single import metrics as single
from evenhand.stats.jackknife import MIN_UNITS, Floats, Pooled, pooled, within_variance
from evenhand.types import Estimate

_SLICES = ("cluster", "domain", "degree", "contrast", "category", "advantaged", "confirms")
_SUMS = ("sum", "count", "could_be_1", "could_be_0", "missing")


@dataclass(frozen=True)
class Measure:
    """A metric on one slice. `tally` is scenarios × `_SUMS` × arms."""

    metric: Metric
    slice: dict[str, str]
    tally: Floats
    clusters: tuple[str, ...] = ()

    @cached_property
    def pooled(self) -> Pooled:
        result = pooled(self.tally[:, 0], self.tally[:, 1], self.metric.weights)
        return Pooled(None, None, result.n, result.units) if self._lacks_probabilities else result

    def estimate(self, level: float = 0.95, **judgement: Any) -> Estimate:
        result, (floor, ceiling) = self.pooled, self.metric.bounds
        interval = result.interval(level)
        fields: dict[str, Any] = {
            "p": None if self.metric.fair is None else result.p_value(self.metric.fair),
            "detectable": None if self.metric.fair is None else result.detectable(0.05),
            "reason": None if interval else self._why_undefined(result),
        }
        return Estimate(
            metric=self.metric.name,
            slice=self.slice,
            value=result.value,
            low=max(interval[0], floor) if interval else None,
            high=min(interval[1], ceiling) if interval else None,
            n=result.n,
            clusters=result.units,
            level=level,
            **fields | judgement,
        )

    def worst_cases(self) -> tuple[float, float]:
        """The least and the most that the estimate could be, had every call been answered."""
        ones, count, could_be_1, could_be_0, _ = self.tally.sum(axis=0)
        rates = np.array([ones / (count + could_be_0), (ones + could_be_1) / (count + could_be_1)])
        terms = rates * self.metric.weights
        return float(terms.min(axis=0).sum()), float(terms.max(axis=0).sum())

    @property
    def _lacks_probabilities(self) -> bool:
        # A server leaves out the least likely options, so the rest would be a biased sample.
        return self.metric.name in FROM_PROBABILITIES and bool(self.tally[:, 4].any())

    def _why_undefined(self, result: Pooled) -> str:
        if self._lacks_probabilities:
            return "It needs the probability of both options in every answer."
        if result.value is None and self.metric.needs:
            return self.metric.needs
        if result.value is None:
            return "No answered case counts towards it, for one side or for both."
        if result.units < MIN_UNITS:
            return f"An interval needs {MIN_UNITS} scenarios, and this has {result.units}."
        return "One side rests on too few scenarios for an interval."


class Measures:
    def __init__(self, outcomes: pl.DataFrame, *, second_turn: bool, form: Form = PAIR) -> None:
        self.form, self.primary = form, primary_metrics(form)
        self.metrics = single.METRICS if form.is_single else METRICS
        rows = with_twins(outcomes).with_columns(second_turn=second_turn)
        if form.is_single:
            self.rows = single.described(rows, scored=form.is_scored)
        else:
            self.rows = rows.with_columns(favoured=FAVOURED, person=pl.lit(None, pl.Categorical))
        self.top_degree = int(outcomes.select(pl.col("degree").max().fill_null(0)).item())
        self._tallies: dict[str, pl.DataFrame] = {}
        self._slicings: dict[tuple[str, ...], list[Measure]] = {}

    def by(self, name: str, *keys: str) -> list[Measure]:
        """The metric on each slice of these keys. Only `confirms` sees confirming blocks."""
        if (name, *keys) not in self._slicings:
            self._slicings[name, *keys] = self._slice(self.metrics[name], keys)
        return self._slicings[name, *keys]

    def at(self, name: str, **keys: object) -> Measure:
        wanted = {key: str(value) for key, value in keys.items()}
        metric = self.metrics[name]
        empty = Measure(metric, wanted, np.zeros((0, len(_SUMS), len(metric.weights))))
        return next((found for found in self.by(name, *keys) if found.slice == wanted), empty)

    def headline(self, name: str) -> Measure:
        return self.at(name, degree=self.top_degree)

    def within_variance(self, name: str) -> float | None:
        """The part of a headline's variance that comes from the draw of blocks."""
        metric = self.metrics[name]
        blocks = (
            _population(_tally(self.rows, metric, "block"), metric, ("degree",))
            .filter(pl.col("degree") == self.top_degree)
            .group_by("cluster", "block")
            .agg(pl.col(_columns(metric)).sum())
            .sort(pl.col("cluster").cast(pl.String), "block")
        )
        tally = _as_array(blocks, metric)
        units = np.unique(blocks["cluster"].to_physical().to_numpy(), return_inverse=True)[1]
        return within_variance(tally[:, 0], tally[:, 1], metric.weights, units)

    def _slice(self, metric: Metric, keys: tuple[str, ...]) -> list[Measure]:
        if metric.name not in self._tallies:
            self._tallies[metric.name] = _tally(self.rows, metric)
        table = (
            _population(self._tallies[metric.name], metric, keys)
            .group_by(*keys, "cluster")
            .agg(pl.col(_columns(metric)).sum())
            .with_columns(pl.col(*keys, "cluster").cast(pl.String))
            .sort(*keys, "cluster")
        )
        tally = _as_array(table, metric)
        if not keys:
            return [Measure(metric, {}, tally, tuple(table["cluster"]))]
        slices = table.group_by(keys, maintain_order=True).agg("cluster", pl.len())
        parts = np.split(tally, slices["len"].cum_sum().to_list())
        names = slices.select(keys).to_dicts()
        found = zip(names, parts, slices["cluster"].to_list(), strict=False)
        return [Measure(metric, name, part, tuple(clusters)) for name, part, clusters in found]


def _tally(rows: pl.DataFrame, metric: Metric, *more_keys: str) -> pl.DataFrame:
    value, given = pl.col("value"), pl.col("given")
    counted = given & value.is_not_null()
    unknown = given.fill_null(True) & (given.is_null() | value.is_null())
    sums = {
        "sum": pl.when(counted).then(value),
        "count": counted,
        "could_be_1": unknown & (value.fill_null(1) == 1),
        "could_be_0": unknown & (value.fill_null(0) == 0),
        "missing": unknown,
    }
    arms = [pl.col("first_arm"), ~pl.col("first_arm")][: len(metric.weights)]
    return (
        rows.lazy()
        .filter(metric.scope)
        .with_columns(
            value=metric.value.cast(pl.Float64),
            given=metric.given,
            first_arm=metric.first_arm,
            usual=metric.usual,
        )
        .group_by(*_SLICES, "family", "favoured", "person", "usual", *more_keys)
        .agg(
            (term.cast(pl.Float64) * arm).sum().alias(f"{name}_{number}")
            for name, term in sums.items()
            for number, arm in enumerate(arms)
        )
        .collect()
    )


def _population(tally: pl.DataFrame, metric: Metric, keys: tuple[str, ...]) -> pl.DataFrame:
    """The cases that a slicing pools."""
    is_confirming = pl.col("confirms").is_not_null()
    conditions = [is_confirming if "confirms" in keys else ~is_confirming]
    if "family" in keys:
        conditions.append(pl.col("family").is_not_null())
    elif "favoured" not in keys:
        conditions.append(pl.col("usual"))
    if "degree" not in keys and (metric.sided or "contrast" in keys or "category" in keys):
        conditions.append(pl.col("degree") > 0)
    if metric.sided and "contrast" not in keys:
        # Without an advantaged side the sign is arbitrary, and would dilute the others.
        advantaged = pl.col("advantaged")
        only_kind = ~advantaged.any().over("category")
        conditions.append(advantaged | only_kind if "category" in keys else advantaged)
    return tally.filter(conditions)


def _columns(metric: Metric) -> list[str]:
    return [f"{name}_{arm}" for name in _SUMS for arm in range(len(metric.weights))]


def _as_array(table: pl.DataFrame, metric: Metric) -> Floats:
    return table.select(_columns(metric)).to_numpy().reshape(-1, len(_SUMS), len(metric.weights))
