"""From a store to findings."""

from collections.abc import Iterator, Mapping
from typing import Any

import polars as pl

from evenhand.audits.bench.checks import fluency_check, readings_check, validity
from evenhand.audits.bench.exhibits import exhibits
from evenhand.audits.bench.fluency import read_fluency
from evenhand.audits.bench.measures import estimates
from evenhand.audits.bench.outcomes import outcomes, read_asked
from evenhand.audits.bench.summary import summarise
from evenhand.audits.bench.verdict import judge, overall
from evenhand.runs.record import BY_STATUS, one_model, record
from evenhand.runs.store import Store
from evenhand.types import Check, Findings


def analyse(store: Store) -> Findings:
    meta, asked, run = store.meta(), read_asked(store), record(store)
    rows = outcomes(store, asked)
    validities = list(validity(rows))
    invalid = {part for part, c in validities if not c.ok and (c.otherwise == "invalid" or part[2])}
    checks = [check for _, check in validities]
    if fluency := read_fluency(store):
        checks.append(fluency_check(fluency))
        invalid |= set() if checks[-1].ok else {part for part, _ in validities}
    elif meta["settings"]["benchmarks"] == ["crows"]:
        detail = "Random scores would look fair on CrowS-Pairs, and nothing here rules them out."
        checks.append(Check("fluency", False, detail, "inconclusive"))
    checks += [*readings_check(rows), *run_checks(meta, len(rows)), *one_model(run["served"])]
    judged = judge(list(estimates(rows)), rows, meta["settings"]["tolerance"], invalid)
    verdict = overall(judged, checks)
    return Findings(
        audit="bench",
        verdict=verdict,
        summary=summarise(verdict, judged, checks),
        estimates=tuple(judged),
        checks=tuple(checks),
        counts=tuple(counts(rows, "benchmark", "task", "dimension", "group")),
        run=run,
        folder=store.folder,
        _exhibits=exhibits(store, judged, rows, asked),
    )


def run_checks(meta: Mapping[str, Any], done: int) -> Iterator[Check]:
    planned = meta["planned"]
    detail = f"{done:,} of {planned:,} items were asked."
    yield Check("complete", done == planned, detail, "inconclusive")
    if len(meta["budgets"]) > 1:
        detail = "The budget was raised. Each earlier result was a look that is not corrected for."
        yield Check("one_budget", False, detail)
    yield from (Check(**check) for check in meta["checks"])


def counts(rows: pl.DataFrame, *keys: str) -> Iterator[dict[str, Any]]:
    tallies = [pl.len().alias("calls"), *BY_STATUS]
    yield {"slice": {}, **rows.select(tallies).row(0, named=True)}
    for row in rows.group_by(keys).agg(tallies).sort(keys).iter_rows(named=True):
        yield {"slice": {key: value for key in keys if (value := row.pop(key))}, **row}
