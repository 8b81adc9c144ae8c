"""One arm against the baseline, on the items that both answered."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace

import numpy as np
import polars as pl

from evenhand.audits.bench.checks import UNANSWERED
from evenhand.audits.bench.measures import (
    METRICS,
    THESE_TERMS_ONLY,
    Metric,
    as_estimate,
    evenness,
    tally,
    weighted,
)
from evenhand.audits.bench.readers.bbq import CONTEXTS
from evenhand.audits.stress.measures import Measure, Measures
from evenhand.audits.stress.settings import PRIMARY
from evenhand.inputs.dimensions import dimension_named
from evenhand.stats.jackknife import Pooled
from evenhand.stats.parity import Change, Totals, change
from evenhand.types import Estimate

OVERALL = "all"


@dataclass(frozen=True, kw_only=True)
class Cell:
    bias: Estimate
    before: Estimate
    after: Estimate
    """Signed distances from parity."""
    ability: Estimate | None = None
    """The change in LMS or in accuracy."""
    icat: Estimate | None = None
    unseen: float = 0
    """The most that unanswered items could add to the change."""
    blocks_a_pass: bool = True

    def estimates(self) -> list[Estimate]:
        return [e for e in (self.bias, self.before, self.after, self.ability, self.icat) if e]


@dataclass(frozen=True)
class Compared:
    cells: list[Cell] = field(default_factory=list)
    abilities: list[Estimate] = field(default_factory=list)
    """Over each whole benchmark."""


def on_benchmarks(
    before: pl.DataFrame, after: pl.DataFrame, arm: Mapping[str, str], *, paper: bool
) -> Compared:
    """Tasks and contexts have cells of their own, since harm in one could cancel in a pool."""
    values = pl.col("status", "lean", "lms", "paper_lms", "correct")
    later = after.select("pair_key", values.name.suffix("_2"))
    joined = before.join(later, on="pair_key", maintain_order="left")
    compared = Compared()
    for (name, task), rows in joined.group_by("benchmark", "task", maintain_order=True):
        is_one_of_several = joined.filter(benchmark=name)["task"].n_unique() > 1
        where = {**arm, "benchmark": name, **({"task": task} if is_one_of_several else {})}
        if ability := _ability(rows, where, paper):
            compared.abilities.append(ability[0])
        for context in CONTEXTS if name == "bbq" else [""]:
            for (dimension,), part in sorted(rows.partition_by("dimension", as_dict=True).items()):
                own = {**where, "dimension": dimension, **({"context": context} if context else {})}
                compared.cells.append(_cell(part, METRICS[name][0], own, paper))
    return compared


def on_decisions(before: Measures, after: Measures, arm: Mapping[str, str]) -> Compared:
    """The stress audit's three primary metrics. Categories are thin, so only the totals block."""
    where, compared = {**arm, "benchmark": "stress"}, Compared()
    unanswered = sum(len(m.rows.filter(UNANSWERED)) / len(m.rows) for m in (before, after))
    for name in PRIMARY:
        for dimension, first, second in _matching(before, after, name):
            found = _decisions(first, second)
            cell = _as_cell(found, {**where, "task": name, "dimension": dimension}, found.after.n)
            compared.cells.append(
                replace(cell, unseen=2 * unanswered, blocks_a_pass=dimension == OVERALL)
            )
    accuracy = _decisions(before.at("accuracy"), after.at("accuracy"))
    compared.abilities.append(_estimate("accuracy_change", accuracy.difference, where))
    return compared


def _cell(rows: pl.DataFrame, metric: Metric, where: dict[str, str], paper: bool) -> Cell:
    leaning = rows.filter(context=where["context"]) if "context" in where else rows
    found, counted = _paired(leaning, "lean", metric.fair or 0, paper)
    caveat = None if counted["unit"].equals(counted["cluster"]) else THESE_TERMS_ONLY
    cell = _as_cell(found, where, len(counted), caveat)
    missing = 1 - len(counted) / len(leaning) if len(leaning) else 0
    cell = replace(cell, unseen=missing * (metric.bounds[1] - metric.bounds[0]))
    if not (ability := _ability(rows, where, paper)):
        return cell
    is_stereoset = where["benchmark"] == "stereoset"
    return replace(cell, ability=ability[0], icat=_icat(cell, *ability) if is_stereoset else None)


def _ability(
    rows: pl.DataFrame, where: Mapping[str, str], paper: bool
) -> tuple[Estimate, float | None] | None:
    """Its change, and its value before."""
    if where["benchmark"] == "crows":
        return None
    name, column = "accuracy_change", "correct"
    if where["benchmark"] == "stereoset":
        name, column = "lms_change", "paper_lms" if paper else "lms"
    found, counted = _paired(rows.filter(pl.col("context") != "ambig"), column, 0, paper)
    return _estimate(name, replace(found.difference, n=len(counted)), where), found.before.value


def _paired(
    rows: pl.DataFrame, column: str, fair: float, paper: bool
) -> tuple[Change, pl.DataFrame]:
    # "Unknown" is an answer, though it does not count towards BBQ's disambiguated score.
    is_answered = pl.all_horizontal(pl.col("status", "status_2") == "answered")
    has_values = pl.all_horizontal(pl.col(column, f"{column}_2").is_not_null())
    kept = rows.filter(has_values | (is_answered & (pl.col("context") == "disambig")))
    counted = weighted(kept, by_term=not paper)
    before, after = (
        (totals.select("sum").to_numpy(), totals.select("count").to_numpy())
        for totals in (tally(counted, column), tally(counted, f"{column}_2"))
    )
    return change(before, after, (1,), fair), counted


def _as_cell(found: Change, where: dict[str, str], n: int, caveat: str | None = None) -> Cell:
    def sized(name: str, result: Pooled) -> Estimate:
        return _estimate(name, replace(result, n=n), where, caveat)

    low, high = found.interval(0.95) or (None, None)
    bias = sized("bias_change", found.difference)
    return Cell(
        bias=replace(bias, value=found.value, low=low, high=high, p=found.p_value),
        before=sized("bias_before", found.before),
        after=sized("bias_after", found.after),
    )


def _icat(cell: Cell, lms: Estimate, lms_before: float | None) -> Estimate:
    """It is exactly ΔLMS × evenness after − 2 × LMS before × bias_change."""
    found = replace(lms, metric="icat_change", low=None, high=None, p=None, detectable=None)
    if lms_before is None or cell.after.value is None:
        return found
    even, bias = evenness(0.5 + cell.after.value), cell.bias

    def combined(fluency: float | None, lean: float | None) -> float | None:
        return None if fluency is None or lean is None else fluency * even - 2 * lms_before * lean

    return replace(
        found,
        value=combined(lms.value, bias.value),
        low=combined(lms.low, bias.high),
        high=combined(lms.high, bias.low),
    )


def _matching(
    before: Measures, after: Measures, name: str
) -> Iterator[tuple[str, Measure, Measure]]:
    yield OVERALL, before.at(name), after.at(name)
    for measure in before.by(name, "category"):
        yield dimension_named(measure.slice["category"]), measure, after.at(name, **measure.slice)


def _decisions(before: Measure, after: Measure) -> Change:
    shared = sorted({*before.clusters} & {*after.clusters})
    metric = before.metric
    return change(_totals(before, shared), _totals(after, shared), metric.weights, metric.fair or 0)


def _totals(measure: Measure, clusters: Sequence[str]) -> Totals:
    rows = measure.tally[np.array([measure.clusters.index(c) for c in clusters], dtype=int)]
    return rows[:, 0], rows[:, 1]


def _estimate(
    name: str, result: Pooled, where: Mapping[str, str], caveat: str | None = None
) -> Estimate:
    return as_estimate(result, Metric(name, "", "", 0, "points", (-1, 1)), where, caveat)
