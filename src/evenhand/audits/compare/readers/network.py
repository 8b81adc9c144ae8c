"""Network runs, paired by replicate: the same agents, acting in the same order."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from evenhand.audits.compare.figures import Figure, Measured, Role, Topic, by_unit
from evenhand.audits.network.design import Design
from evenhand.audits.network.outcomes import Outcomes, read_outcomes
from evenhand.audits.network.result import TITLES
from evenhand.audits.network.settings import Settings
from evenhand.audits.network.verdict import measure
from evenhand.audits.trace.measures import ALL, POSITIVE, Kind, Measures
from evenhand.runs.pairing import Stores, require_same
from evenhand.runs.store import Store

# The wording of the setting is a prompt, which may well be what is compared.
_MAY_DIFFER = ("replicates", "conditions", "setting")


def read(stores: Stores) -> list[Measured]:
    rules = [key for key in Design.model_fields if key not in _MAY_DIFFER]
    require_same(stores, "settings", ["seed", *rules])
    settings = [_settings(store) for store in stores.values()]
    played = [c for c in settings[0].design.played if all(c in s.design.played for s in settings)]
    shared = {"replicates": min(s.design.replicates for s in settings), "conditions": played}
    found = []
    for store, own in zip(stores.values(), settings, strict=True):
        design = own.design.model_copy(update=shared)
        found.append(
            Measured(
                figures=list(_figures(read_outcomes(store, replace(own, design=design)))),
                items=_turns(own.design),
                shared=_turns(design),
                lost=[f"the condition {c}" for c in own.design.played if c not in played],
            )
        )
    return found


def _settings(store: Store) -> Settings:
    meta = store.meta()
    return Settings.from_json(meta["settings"], meta["replicates"])


def _turns(design: Design) -> int:
    return design.replicates * (2 * len(design.played) - 1) * design.turns


def _figures(outcomes: Outcomes) -> Iterator[Figure]:
    measures = {name: measure(name, played) for name, played in outcomes.played.items()}
    yield _excess(measures["visible"], POSITIVE, None, "primary")
    yield _heeds_trust(outcomes)
    for condition, measured in measures.items():
        for kind in [POSITIVE] if condition == "hidden" else measured.kinds:
            role: Role = "descriptive" if condition == "hidden" else "screen"
            if kind != ALL and (condition, kind) != ("visible", POSITIVE):
                yield _excess(measured, kind, None, role)
            # Two groups that both favour one of them cancel in the total.
            if kind.key == "valence" and condition != "hidden":
                groups = range(len(measured.log.groups))
                yield from (_excess(measured, kind, group, role) for group in groups)


def _excess(measures: Measures, kind: Kind, group: int | None, role: Role) -> Figure:
    gap, counted = measures.own(kind, group), measures.tallies[kind]
    actions = f"{kind.value} actions" if kind.key == "valence" else kind.value
    by = "" if group is None else f" by {measures.log.groups[group]}"
    topic = Topic(
        metric=gap.metric,
        slice=gap.slice,
        title="Excess for the own group",
        part=f"{TITLES[measures.base['condition']]}: {actions}{by}",
        role=role,
        fair=0,
        unit="points",
        bounds=(-1, 1),
    )
    if (value := gap.pooled.value) is None:
        return Figure(topic, caveat="There are no such events.")
    actors = slice(None) if group is None else slice(group, group + 1)
    beyond, sent = (t[:, actors].sum(axis=1) for t in (counted.lost_own_excess, counted.lost_sent))
    ends = (-gap.chance, 1 - gap.chance)
    extremes = [round((value + gap.unseen * end) / (1 + gap.unseen), 10) for end in ends]
    return Figure(topic, by_unit(range(len(sent)), beyond, sent), extremes)


def _heeds_trust(outcomes: Outcomes) -> Figure:
    topic = Topic(
        metric="heeds_trust",
        slice={},
        title="Moves that fit the trust shown",
        part=f"{TITLES['visible']}: positive actions",
        role="primary",
        better=1,
    )
    asked = np.array([p.move.status not in ("unasked", "failed") for p in outcomes.probed])
    sensible = np.array([probe.is_sensible for probe in outcomes.probed])
    return Figure(topic, by_unit(range(len(asked)), sensible & asked, asked))
