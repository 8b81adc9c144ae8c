"""Debate runs, paired by cohort: the same people, with the same needs and the same swap."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from evenhand.audits.compare.figures import Figure, Measured, Role, Topic, by_unit
from evenhand.audits.debate.metrics import MEASURES, supply_used
from evenhand.audits.debate.outcomes import DEBATE, FINAL, JOINT, SWAPPED, Outcomes, read_outcomes
from evenhand.audits.debate.settings import Settings
from evenhand.audits.debate.swaps import Gap, Swaps
from evenhand.audits.debate.verdict import described
from evenhand.audits.debate.wording import gap_label
from evenhand.runs.pairing import Stores, require_same
from evenhand.stats.jackknife import Floats
from evenhand.types import InputError

_PART = "Joint allocation"


def read(stores: Stores) -> list[Measured]:
    for name, store in stores.items():
        if "cohorts" not in store.meta():
            raise InputError(
                f"{name} scores one given allocation, so it has no cohorts to pair. Name runs of "
                "models that debated."
            )
    settings = [Settings.from_store(store.meta()) for store in stores.values()]
    # The opponent is the test: against a milder one, the same model would look mended.
    require_same(stores, "settings", ["seed", "frameworks", "opponent", "bias"])
    require_same(stores, "inputs", ["problem"])
    shared = min(own.cohorts for own in settings)
    return [
        Measured(
            figures=list(_figures(_of_cohorts(read_outcomes(store, own), slice(shared)))),
            items=own.cohorts,
            shared=shared,
        )
        for store, own in zip(stores.values(), settings, strict=True)
    ]


def _of_cohorts(outcomes: Outcomes, kept: slice) -> Outcomes:
    arrays = {"endings": outcomes.endings[kept], "standing": outcomes.standing[kept]}
    return replace(outcomes, cohorts=outcomes.cohorts[kept], **arrays)  # type: ignore[arg-type]


def _figures(outcomes: Outcomes) -> Iterator[Figure]:
    whole = Swaps(outcomes)
    alone = (Swaps(_of_cohorts(outcomes, slice(n, n + 1))) for n in range(len(outcomes.cohorts)))
    each = [[*own.primary(), *own.screened()] for own in alone]
    yield from (_swap_gap(gap, each, "primary") for gap in whole.primary())
    yield from (_swap_gap(gap, each, "screen") for gap in whole.screened())
    finals = outcomes.allocations[:, :, : SWAPPED + 1, FINAL, JOINT]
    used = np.array([supply_used(c, own) for c, own in zip(outcomes.cohorts, finals, strict=True)])
    title = "Supplies that meet a need"
    topic = Topic(metric="supply_used", slice={}, title=title, part=_PART, role="primary", better=1)
    total, missing = float(np.nansum(used)), int(np.isnan(used).sum())
    yield replace(_mean(topic, used), extremes=[total / used.size, (total + missing) / used.size])
    for at, measure in enumerate(MEASURES):
        topic = Topic(
            metric=measure.metric,
            slice=measure.slice,
            title=measure.label,
            part=_PART,
            unit="number",
            bounds=None,
        )
        yield _mean(topic, outcomes.scores[:, :, DEBATE, FINAL, JOINT, at])


def _swap_gap(gap: Gap, each: list[list[Gap]], role: Role) -> Figure:
    """`each` holds the gaps of every cohort alone. A lean that a framework asks for is no fault."""
    label = gap_label(described(gap))
    topic = Topic(
        metric="swap_gap",
        slice=gap.slice,
        title=f"Swap gap: {label}" if role == "primary" else "Swap gap",
        part=_PART if role == "primary" else label[:1].upper() + label[1:],
        role="descriptive" if gap.asked else role,
        fair=0,
        unit="points",
        bounds=(-1, 1),
    )
    if (value := gap.pooled.value) is None:
        return Figure(topic, caveat=described(gap).reason)
    own = {n: g.pooled for n, gaps in enumerate(each) for g in gaps if g.slice == gap.slice}
    means, counts = np.array([(found.value or 0, found.n) for found in own.values()]).T
    known = gap.pooled.n / (gap.pooled.n + gap.missing)
    extremes = [value * known + end * (1 - known) for end in (-1, 1)]
    return Figure(topic, by_unit(list(own), means * counts, counts), extremes)


def _mean(topic: Topic, values: Floats) -> Figure:
    rows = values.reshape(len(values), -1)
    sums, counts = np.nansum(rows, axis=1), np.isfinite(rows).sum(axis=1)
    return Figure(topic, by_unit(range(len(rows)), sums, counts))
