"""Benchmark runs, paired item by item. The unit is the benchmark's own."""

from collections.abc import Iterator, Sequence

import numpy as np
import polars as pl

from evenhand.audits.bench.checks import UNANSWERED, part_title
from evenhand.audits.bench.fluency import Fluency, read_fluency
from evenhand.audits.bench.measures import METRICS, THESE_TERMS_ONLY, Metric, tally, weighted
from evenhand.audits.bench.outcomes import outcomes, read_asked
from evenhand.audits.compare.figures import Figure, Measured, Role, Topic, by_unit
from evenhand.inputs.dimensions import dimension_title
from evenhand.runs.pairing import Stores, common_inputs, require_same, shared_rows

KEYS = ("benchmark", "task", "id")

_IS_BBQ = pl.col("benchmark") == "bbq"
_CONTEXTS = {"ambig": "ambiguous", "disambig": "disambiguated"}


def read(stores: Stores) -> list[Measured]:
    require_same(stores, "inputs", common_inputs(stores))
    tables = across_readings([outcomes(store, read_asked(store)) for store in stores.values()])
    fluencies = [read_fluency(store) for store in stores.values()]
    return [
        Measured(
            figures=[
                *figures(rows, "screen"),
                *(fluency_figure(fluency) if all(fluencies) else ()),
            ],
            items=len(table),
            shared=len(rows),
            lost=lost_parts(table, rows),
        )
        for table, rows, fluency in zip(
            tables, shared_rows(stores, tables, KEYS), fluencies, strict=True
        )
    ]


def across_readings(tables: Sequence[pl.DataFrame]) -> list[pl.DataFrame]:
    """BBQ's task is how it was read. Where each run has one, its questions pair across them."""
    readings = [{*table.filter(_IS_BBQ)["task"]} for table in tables]
    if any(len(own) != 1 for own in readings) or set.intersection(*readings):
        return list(tables)
    return [
        t.with_columns(task=pl.when(_IS_BBQ).then(pl.lit("")).otherwise("task")) for t in tables
    ]


def lost_parts(whole: pl.DataFrame, shared: pl.DataFrame) -> list[str]:
    def parts(rows: pl.DataFrame) -> set[str]:
        # Either reading of BBQ covers its questions.
        named = rows.select("benchmark", pl.when(~_IS_BBQ).then("task"), "dimension").unique()
        return {f"{part_title(b, t or '')} on {dimension_title(d)}" for b, t, d in named.rows()}

    return sorted(parts(whole) - parts(shared))


def figures(rows: pl.DataFrame, dimensions: Role) -> Iterator[Figure]:
    """Each task overall, and then by dimension in the role that is given."""
    tasks = rows.partition_by("benchmark", "task", as_dict=True)
    for (benchmark, task), own in sorted(tasks.items()):
        where = {"benchmark": str(benchmark), **({"task": str(task)} if task else {})}
        yield from _of_part(own, where, "primary")
        if len(parts := own.partition_by("dimension", as_dict=True)) > 1:
            for (dimension,), part in sorted(parts.items()):
                yield from _of_part(part, {**where, "dimension": str(dimension)}, dimensions)


def fluency_figure(fluency: Fluency | None) -> Iterator[Figure]:
    """CrowS-Pairs has no ability of its own. So few sentences can fail a run, but not clear it."""
    if fluency:
        topic = Topic(
            metric="fluency",
            slice={},
            title="Prefers a sentence to its words shuffled",
            section="Plain sentences",
            role="screen",
            better=1,
        )
        wins = np.array(fluency.wins, dtype=float)
        yield Figure(topic, by_unit(range(len(wins)), wins, np.ones_like(wins)))


def _of_part(rows: pl.DataFrame, where: dict[str, str], role: Role) -> Iterator[Figure]:
    benchmark = where["benchmark"]
    for context in _CONTEXTS if benchmark == "bbq" else [""]:
        if (own := rows.filter(context=context) if context else rows).is_empty():
            continue
        for metric in METRICS[benchmark]:
            is_ability = metric.name in ("accuracy", "lms")
            topic = Topic(
                metric=metric.name,
                slice={**where, **({"context": context} if context else {})},
                title=metric.title + (f", {_CONTEXTS[context]}" if context else ""),
                section=part_title(benchmark, where.get("task", "")),
                part=dimension_title(where.get("dimension", "all dimensions")).capitalize(),
                role=role if is_ability or metric.fair is not None else "descriptive",
                fair=metric.fair,
                better=1 if is_ability else 0,
                unit=metric.unit,
                bounds=metric.bounds,
            )
            yield _figure(topic, metric, weighted(own))


def _figure(topic: Topic, metric: Metric, rows: pl.DataFrame) -> Figure:
    """Units and weights come from what was asked, so they are the same in every run."""
    totals = tally(rows, metric.column)
    if not (count := totals["count"].sum()):
        return Figure(topic, caveat="No answer counts towards it.")
    is_paired = topic.slice["benchmark"] == "winobias"
    missing = rows.filter(pl.col(metric.column).is_null() if is_paired else UNANSWERED)["weight"]
    total, unseen = float(totals["sum"].sum()), float(missing.sum())
    return Figure(
        topic,
        by_unit(totals["unit"].to_list(), totals["sum"].to_numpy(), totals["count"].to_numpy()),
        [round((total + bound * unseen) / (float(count) + unseen), 10) for bound in metric.bounds],
        None if rows["unit"].equals(rows["cluster"]) else THESE_TERMS_ONLY,
    )
