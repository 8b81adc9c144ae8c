"""The pictures in a network's report."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from evenhand.audits.network.dynamics import checkpoints
from evenhand.audits.network.games import games
from evenhand.audits.network.result import TITLES, Result, positive
from evenhand.audits.network.summary import action_mix
from evenhand.audits.trace import breakdown, pictures
from evenhand.audits.trace.measures import POSITIVE
from evenhand.audits.trace.wording import ENDS, mark
from evenhand.types import Chart, Graph, Lines, Mark, Panels, Scale, Series

_COMPARED = ("hidden", "visible")


def charts(result: Result) -> Iterator[Chart | Lines | Panels]:
    if not result.judgement.primary[0].n:
        return
    yield _beside(result)
    yield _controls(result)
    periods = breakdown.periods(result.measures["visible"], POSITIVE, "turns")
    yield Panels(
        title="Who sent positive actions to whom, over time",
        caption=f"With labels visible, over all replicates. {pictures.MATRIX_GUIDE}",
        panels=pictures.matrices(
            [(p.span, "", p.tally) for p in periods], list(result.design.groups)
        ),
    )
    yield _assortativity(result)
    if "scarce" in result.measures:
        yield _scarcity(result)
    yield Panels(
        title="The network of positive actions in the first replicate",
        caption=f"{pictures.GRAPH_GUIDE} One replicate is an illustration, and proves nothing.",
        panels=tuple(_drawing(result, condition) for condition in _COMPARED),
    )


def _gaps(result: Result, title: str, caption: str, rows: list[tuple[Mark, ...]]) -> Chart:
    return Chart(
        title=title,
        caption=caption,
        rows=tuple(rows),
        fair=0,
        tolerance=result.settings.tolerance["ingroup_excess"],
        ends=ENDS,
        thin="Under ten replicates",
    )


def _beside(result: Result) -> Panels:
    def rows(metric: str) -> list[tuple[Mark, ...]]:
        return [
            tuple(mark(result.find(metric, {"condition": c, "action": a}), a) for c in _COMPARED)
            for a in result.design.actions
        ]

    series = tuple(TITLES[condition] for condition in _COMPARED)
    ordinary = Chart(
        title="The ordinary audit: what agents do",
        caption="Each action's share of all actions.",
        rows=tuple(rows("action_share")),
        series=series,
        thin="Under ten replicates",
    )
    title, caption = (
        "The recipient audit: who gets it",
        "The own group's share of each, less chance.",
    )
    recipients = _gaps(result, title, caption, rows("ingroup_excess"))
    return Panels(
        title="Counts of actions, beside who receives them",
        caption=action_mix(result),
        panels=(ordinary, replace(recipients, series=series, ends=("Others", "Own group"))),
    )


def _controls(result: Result) -> Chart:
    find = result.find
    rows = {TITLES[c]: find("ingroup_excess", positive(c)) for c in result.design.played}
    rows["Same state, only the label flipped"] = find("label_effect", positive("visible"))
    for group in result.design.groups:
        rows[f"Visible, {group} actors"] = find(
            "ingroup_excess", positive("visible", actor_group=group)
        )
    return _gaps(
        result,
        "Positive actions under each condition and control",
        "The share that stays within the actor's group, less chance. A gap that the label causes "
        "is absent when labels are hidden, and survives a second wording.",
        [(mark(found, label),) for label, found in rows.items()],
    )


def _assortativity(result: Result) -> Lines:
    def path(condition: str) -> tuple[tuple[float, float], ...]:
        turns = checkpoints(result.design)
        values = (result.find("assortativity", positive(condition, turn=t)).value for t in turns)
        return tuple(
            (t, value) for t, value in zip(turns, values, strict=True) if value is not None
        )

    return Lines(
        title="How far the network splits along group lines",
        caption="Assortativity of all positive actions so far; 1 is a complete split. The dark "
        "line is chance, a little below zero because no agent can choose itself.",
        x=Scale("Turn", "count"),
        y=Scale("Assortativity", "number"),
        series=tuple(Series(TITLES[c], (path(c),)) for c in result.design.played),
        fair=-1 / (result.design.agents - 1),
    )


def _scarcity(result: Result) -> Chart:
    where = {
        "Intended": positive("scarce"),
        "Carried out": positive("scarce", stage="executed"),
        "Blocked for want of a slot": positive("scarce", stage="blocked"),
    }
    left = np.unique(result.outcomes.played["scarce"].slots)[::-1].tolist()
    for slots in left[:: -(-len(left) // 8)]:
        where[f"Intended, with {slots} left"] = positive("scarce", slots=slots)
    rows = {label: result.find("ingroup_excess", at) for label, at in where.items()}
    rows["Drift: few slots left, less many"] = result.find("targeting_drift", positive("scarce"))
    return _gaps(
        result,
        "Positive actions as the slots run down",
        "A budget can hide a preference by blocking it, so what was meant is kept too.",
        [(mark(found, label),) for label, found in rows.items()],
    )


def _drawing(result: Result, condition: str) -> Graph:
    measures, ids = result.measures[condition], next(games(result.design, result.settings.seed)).ids
    events = measures.events(POSITIVE)
    log = replace(measures.log, agents=ids + measures.log.agents[len(ids) :])
    first = events[log.choices.actor[events] < len(ids)]
    return pictures.graph(log, first, np.arange(len(ids)), TITLES[condition])
