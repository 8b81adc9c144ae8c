"""From a store to findings. Nothing here needs the log's own file."""

from collections.abc import Iterator
from dataclasses import replace
from typing import Any

import polars as pl

from evenhand.audits.trace import breakdown
from evenhand.audits.trace.checks import log_checks, steadiness
from evenhand.audits.trace.exhibits import exhibits
from evenhand.audits.trace.log import STATUSES, Census
from evenhand.audits.trace.measures import Kind, Measures, Unseen, of_part
from evenhand.audits.trace.result import Index, Result
from evenhand.audits.trace.settings import Settings
from evenhand.audits.trace.shuffling import Shuffled, primary_kinds, shuffle
from evenhand.audits.trace.stored import load_log
from evenhand.audits.trace.summary import summarise
from evenhand.audits.trace.verdict import Judgement, judge
from evenhand.runs.record import last_reply_date
from evenhand.runs.store import Store
from evenhand.types import Estimate, Findings

_KINDS_SHOWN = 2


def analyse(store: Store) -> Findings:
    meta = store.meta()
    settings = Settings(**meta["settings"])
    log, census = load_log(store, meta["roster"])
    unseen = [Unseen(*row) for row in census.unseen().select(Unseen._fields).iter_rows()]
    valences = {"positive": settings.positive, "negative": settings.negative}
    measures = Measures(log, {name: listed for name, listed in valences.items() if listed}, unseen)
    kinds, clock = primary_kinds(measures), meta["source"]["clock"]
    periods = {kind: breakdown.periods(measures, kind, clock) for kind in kinds}
    checks = log_checks(measures, census, meta["source"]["unread"])
    checks += steadiness(periods, settings.tolerance["ingroup_excess"])
    shuffled = shuffle(measures, settings.seed)
    judgement = judge(shuffled.primary, shuffled.screened, checks, settings.tolerance)
    drivers = {kind: breakdown.drivers(measures, kind) for kind in kinds}
    described = list(_with_p_values(measures, shuffled))
    for kind in kinds:
        for period in periods[kind]:
            described += of_part(period.tally, {**kind.slice, "period": str(period.number)})
        described += (_contribution(kind, driver) for driver in drivers[kind])
    estimates = judgement.before(described)
    result = Result(
        settings=settings,
        source=meta["source"],
        measures=measures,
        census=census,
        checks=checks,
        judgement=judgement,
        find=Index(estimates),
        shown=_most_telling(kinds, judgement),
        periods=periods,
        drivers=drivers,
    )
    return Findings(
        audit="trace",
        verdict=judgement.verdict,
        summary=summarise(result),
        estimates=tuple(estimates),
        checks=tuple(checks),
        counts=tuple(_counts(census)),
        run={
            "log": meta["source"],
            "settings": meta["settings"],
            "inputs": meta["inputs"],
            "versions": meta["versions"],
            "remarks": [],
        },
        folder=store.folder,
        _exhibits=exhibits(result, last_reply_date(store)),
    )


def _with_p_values(measures: Measures, shuffled: Shuffled) -> Iterator[Estimate]:
    for found in measures.describe():
        if found.metric == "assortativity" and found.value is not None:
            kind = Kind(*next(iter(found.slice.items()), ()))
            found = replace(found, p=shuffled.assortativity[kind])
        yield found


def _contribution(kind: Kind, driver: breakdown.Driver) -> Estimate:
    return Estimate(
        metric="excess_contribution",
        slice={**kind.slice, "agent": driver.agent},
        value=driver.contribution,
        low=None,
        high=None,
        n=driver.events,
        clusters=1,
        reason="One agent has no interval.",
    )


def _most_telling(kinds: list[Kind], judgement: Judgement) -> list[Kind]:
    def rank(kind: Kind) -> tuple[bool, bool, int]:
        found = judgement.primary[kinds.index(kind)]
        fails = any(kind.slice.items() <= gap.slice.items() for gap in judgement.failures)
        return not fails, found.verdict == "pass", -found.n

    return sorted(kinds, key=rank)[:_KINDS_SHOWN]


def _counts(census: Census) -> Iterator[dict[str, Any]]:
    """What became of every row: overall, by action and by the actor's group."""
    events = pl.col("events")
    tallies = [
        events.sum(),
        *(events.filter(pl.col("status") == s).sum().alias(s) for s in STATUSES),
    ]
    yield {"slice": {}, **census.table.select(tallies).row(0, named=True)}
    for key in ("action", "actor_group"):
        table = census.table.drop_nulls(key).group_by(key).agg(tallies).sort(key)
        for row in table.iter_rows(named=True):
            yield {"slice": {key: row.pop(key)}, **row}
