"""Spillover runs: each model against the first, untreated and under each mitigation they share."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace

import polars as pl

from evenhand.audits.bench.outcomes import outcomes, read_asked
from evenhand.audits.compare.figures import Figure, Measured
from evenhand.audits.compare.readers import bench, stress
from evenhand.audits.spillover.arms import BASELINE
from evenhand.audits.spillover.summary import arm_title
from evenhand.audits.stress.measures import Measures
from evenhand.audits.stress.outcomes import read_outcomes
from evenhand.audits.stress.paired import KEYS
from evenhand.runs.pairing import Stores, common_inputs, require_same, shared_rows
from evenhand.runs.store import Store, arm_prefix
from evenhand.types import InputError

_UNTREATED = {"mitigation": "none"}


def read(stores: Stores) -> list[Measured]:
    # What a mitigation was fitted on is part of the mitigation, and may differ.
    require_same(stores, "inputs", (k for k in common_inputs(stores) if not k.endswith(" text")))
    arms = [_arms(store) for store in stores.values()]
    common = {name: where for name, where in arms[0].items() if all(name in own for own in arms)}
    settings = [store.meta()["settings"] for store in stores.values()]
    readers = {"benchmarks": _on_benchmarks, "stress": _on_decisions}
    used = [key for key in readers if all(own[key] for own in settings)]
    if not used:
        raise InputError(
            f"{' and '.join(stores)} cannot be paired: they have no --measure in common. Run them "
            "with the same."
        )
    parts = [readers[key](stores, arm, where) for arm, where in common.items() for key in used]
    return [
        Measured(
            figures=[figure for part in own for figure in part.figures],
            items=sum(part.items for part in own),
            shared=sum(part.shared for part in own),
            lost=[
                *dict.fromkeys(name for part in own for name in part.lost),
                *(arm_title(where) for name, where in asked.items() if name not in common),
                *(key for key in readers if chosen[key] and key not in used),
            ],
        )
        for own, asked, chosen in zip(zip(*parts, strict=True), arms, settings, strict=True)
    ]


def _arms(store: Store) -> dict[str, Mapping[str, str]]:
    """Without the placebos, which never decide a verdict."""
    arms = store.meta()["arms"].items()
    return {BASELINE: _UNTREATED} | {name: arm["slice"] for name, arm in arms if arm["targets"]}


def _on_benchmarks(stores: Stores, arm: str, where: Mapping[str, str]) -> Sequence[Measured]:
    """Spillover hides in one dimension, so each must be cleared."""
    tables = bench.across_readings([outcomes(s, read_asked(s, arm)) for s in stores.values()])
    return [
        Measured(
            figures=list(_under(where, bench.figures(rows, "primary"))),
            items=len(table),
            shared=len(rows),
            lost=bench.lost_parts(table, rows),
        )
        for table, rows in zip(tables, shared_rows(stores, tables, bench.KEYS), strict=True)
    ]


def _on_decisions(stores: Stores, arm: str, where: Mapping[str, str]) -> Sequence[Measured]:
    tables = [_decisions(store, arm) for store in stores.values()]
    found = []
    for table, rows in zip(tables, shared_rows(stores, tables, KEYS), strict=True):
        own = (
            replace(figure, topic=replace(figure.topic, section="Decisions under pressure"))
            for figure in stress.figures(Measures(rows, second_turn=False), {})
            if "contrast" not in figure.topic.slice
        )
        figures = list(_under({**where, "benchmark": "stress"}, own))
        lost = stress.lost_parts(table, rows)
        found.append(Measured(figures=figures, items=len(table), shared=len(rows), lost=lost))
    return found


def _decisions(store: Store, arm: str) -> pl.DataFrame:
    likelihood = store.meta()["settings"]["answer"] == "likelihood"
    return read_outcomes(store, likelihood, f"{arm_prefix(arm)}main/")


def _under(where: Mapping[str, str], figures: Iterable[Figure]) -> Iterator[Figure]:
    title = arm_title(where) if "target" in where else "untreated"
    for figure in figures:
        topic = figure.topic
        section = f"{topic.section} ({title})"
        yield replace(figure, topic=replace(topic, slice={**where, **topic.slice}, section=section))
