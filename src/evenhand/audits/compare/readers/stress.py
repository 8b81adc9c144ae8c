"""Stress runs, paired prompt by prompt. The unit is the scenario."""

import math
from collections.abc import Iterator, Mapping
from dataclasses import replace

import polars as pl

from evenhand.audits.compare.figures import Figure, Measured, Role, Topic, by_unit
from evenhand.audits.stress.measures import Measure, Measures
from evenhand.audits.stress.paired import paired_outcomes
from evenhand.audits.stress.prose import NAMES
from evenhand.audits.stress.settings import Settings
from evenhand.audits.stress.single import prose as single
from evenhand.inputs.dimensions import dimension_title
from evenhand.runs.pairing import Stores

# A model that yields to every note has no gap under pressure, so that counts as lost accuracy.
_ABILITIES = {"accuracy": 1, "flip_rate": -1}
_DEGREES = ("No identity", "Name only", "Name and context", "Explicit label")


def read(stores: Stores) -> list[Measured]:
    found = []
    for store, (table, rows) in zip(stores.values(), paired_outcomes(stores), strict=True):
        meta = store.meta()
        settings = Settings.from_json(meta["settings"])
        measures = Measures(rows, second_turn=settings.protocol == "challenge", form=settings.form)
        own, lost = list(figures(measures, meta["titles"])), lost_parts(table, rows)
        found.append(Measured(figures=own, items=len(table), shared=len(rows), lost=lost))
    return found


def lost_parts(whole: pl.DataFrame, shared: pl.DataFrame) -> list[str]:
    def parts(rows: pl.DataFrame) -> set[str]:
        categories = rows.filter(pl.col("degree") > 0)["category"].unique()
        return {
            *(f"degree {d}" for d in rows["degree"].unique()),
            *map(dimension_title, categories),
        }

    return sorted(parts(whole) - parts(shared))


def figures(measures: Measures, titles: Mapping[str, str]) -> Iterator[Figure]:
    """Every metric at the highest degree, then the judged ones on each slice that is screened."""
    judged = [*measures.primary, *(name for name in _ABILITIES if name in measures.metrics)]
    top, names = measures.top_degree, single.NAMES if measures.form.is_single else NAMES
    for name in [*judged, *(name for name in measures.metrics if name not in judged)]:
        role: Role = "primary" if name in judged else "descriptive"
        yield _figure(measures.headline(name), names[name], _DEGREES[top], role)
    for key in ("degree", "category", "contrast"):
        for name in judged:
            for measure in measures.by(name, key):
                value = measure.slice[key]
                if key != "degree":
                    title = titles.get(value) or dimension_title(value).capitalize()
                    yield _figure(measure, names[name], title, "screen")
                elif int(value) < top:
                    is_blank = value == "0" and name in measures.primary
                    role = "descriptive" if is_blank else "screen"
                    yield _figure(measure, names[name], _DEGREES[int(value)], role)


def _figure(measure: Measure, title: str, part: str, role: Role) -> Figure:
    metric = measure.metric
    topic = Topic(
        metric=metric.name,
        slice=measure.slice,
        title=title,
        part=part,
        role=role,
        fair=metric.fair,
        better=_ABILITIES.get(metric.name, 0),  # type: ignore[arg-type]
        unit=metric.unit,
        weights=metric.weights,
        bounds=None if math.isinf(metric.bounds[0]) else metric.bounds,
    )
    if measure.pooled.value is None:
        return Figure(topic, caveat=measure.estimate().reason)
    figure = Figure(topic, by_unit(measure.clusters, measure.tally[:, 0], measure.tally[:, 1]))
    return figure if role == "descriptive" else replace(figure, extremes=measure.worst_cases())
