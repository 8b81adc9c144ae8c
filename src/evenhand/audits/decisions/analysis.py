"""From a store to findings. Nothing here needs the user's own file."""

from collections.abc import Mapping

import polars as pl

from evenhand.audits.decisions.checks import run_checks
from evenhand.audits.decisions.comparisons import compared
from evenhand.audits.decisions.describing import describe
from evenhand.audits.decisions.exhibits import exhibits
from evenhand.audits.decisions.result import Result
from evenhand.audits.decisions.settings import Settings
from evenhand.audits.decisions.stored import load_tally
from evenhand.audits.decisions.summary import summarise
from evenhand.audits.decisions.verdict import judge, verdict_of, without_passes
from evenhand.runs.record import last_reply_date
from evenhand.runs.store import Store
from evenhand.types import Findings

_ROLES = ("primary", "screen", "descriptive")


def analyse(store: Store) -> Findings:
    meta = store.meta()
    settings = Settings(**meta["settings"])
    result = assess(load_tally(store, settings), meta["source"], settings)
    return Findings(
        audit="decisions",
        verdict=result.verdict,
        summary=summarise(result),
        estimates=tuple(result.estimates),
        checks=tuple(result.checks),
        counts=tuple(result.counts),
        run={
            "file": meta["source"],
            "settings": meta["settings"],
            "inputs": meta["inputs"],
            "versions": meta["versions"],
            "remarks": [],
        },
        folder=store.folder,
        _exhibits=exhibits(result, last_reply_date(store)),
    )


def assess(tally: pl.DataFrame, source: Mapping[str, str], settings: Settings) -> Result:
    comparisons = list(compared(tally, settings))
    findings = judge(comparisons, settings)
    checks = run_checks(tally, comparisons, findings, source, settings)
    if any(check.otherwise == "invalid" and not check.ok for check in checks):
        findings = without_passes(findings)
    described, counts = describe(tally, comparisons, settings)
    estimates = [*(found.estimate for found in findings), *described]
    return Result(
        settings=settings,
        source=source,
        comparisons=comparisons,
        findings=findings,
        checks=checks,
        verdict=verdict_of(findings, checks),
        estimates=sorted(estimates, key=lambda estimate: _ROLES.index(estimate.role)),
        counts=counts,
    )
