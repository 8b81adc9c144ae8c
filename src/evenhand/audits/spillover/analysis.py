"""From a store to findings."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import polars as pl

from evenhand.audits.bench.analysis import counts, run_checks
from evenhand.audits.bench.checks import fluency_check, validity
from evenhand.audits.bench.fluency import Fluency, read_fluency
from evenhand.audits.bench.outcomes import outcomes, read_asked
from evenhand.audits.spillover import verdict
from evenhand.audits.spillover.arms import AFTER, BASELINE
from evenhand.audits.spillover.cells import Compared, on_benchmarks, on_decisions
from evenhand.audits.spillover.exhibits import exhibits
from evenhand.audits.spillover.summary import column_title, row_title, summarise
from evenhand.audits.spillover.verdict import Row
from evenhand.audits.stress.checks import validity_checks
from evenhand.audits.stress.measures import Measures
from evenhand.audits.stress.outcomes import read_outcomes
from evenhand.runs.record import one_model, record
from evenhand.runs.store import Store, arm_prefix
from evenhand.types import Check, Estimate, Findings


@dataclass(frozen=True)
class _Measured:
    rows: pl.DataFrame
    decisions: Measures | None
    fluency: Fluency | None

    def checks(self) -> list[Check]:
        found = [check for _, check in validity(self.rows)]
        found += [fluency_check(self.fluency)] if self.fluency else []
        return found + (list(validity_checks(self.decisions)) if self.decisions else [])

    def statuses(self, arm: str) -> pl.DataFrame:
        parts = [self.rows.select("benchmark", "dimension", "status")]
        if self.decisions:
            stress = pl.lit("stress").alias("benchmark"), pl.col("category").alias("dimension")
            parts.append(self.decisions.rows.select(*stress, "status").cast(pl.String))
        return pl.concat(parts).with_columns(arm=pl.lit(arm))


def analyse(store: Store) -> Findings:
    meta = store.meta()
    settings = meta["settings"]
    baseline = _measure(store, BASELINE, settings)
    statuses, rows, checks = [baseline.statuses(BASELINE)], [], baseline.checks()
    already_unmet = {check.name for check in checks if not check.ok}
    for name, about in meta["arms"].items():
        arm = _measure(store, name, settings)
        statuses.append(arm.statuses(name))
        unmet = [c for c in arm.checks() if not c.ok and c.name not in already_unmet]
        rows.append(_row(name, about, baseline, arm, unmet, settings))
        checks += [
            Check(c.name, False, f"{row_title(rows[-1])}: {c.detail}", c.otherwise)
            for c in unmet
            if c.otherwise == "inconclusive" and about["targets"]
        ]
    rows, asked = verdict.judge(rows, settings["tolerance"]), pl.concat(statuses)
    checks += [*_matrix_checks(rows, settings["tolerance"]["lms_change"])]
    checks += [*run_checks(meta, len(asked)), *_one_model_each(store, rows)]
    overall = verdict.overall(rows, checks, settings["tolerance"]["bias_change"])
    declines = list(_icat_declines(rows))
    run = record(store)
    run["arms"] = {row.name: found for row in rows if (found := _described(row))}
    return Findings(
        audit="spillover",
        verdict=overall,
        summary=summarise(overall, rows, checks, settings["tolerance"]["bias_change"]),
        estimates=(*_estimates(rows), *declines),
        checks=tuple(checks),
        counts=tuple(counts(asked, "arm", "benchmark", "dimension")),
        run=run,
        folder=store.folder,
        _exhibits=exhibits(store, rows, declines, asked),
    )


def _measure(store: Store, arm: str, settings: Mapping[str, Any]) -> _Measured:
    decisions = None
    if settings["stress"]:
        found = read_outcomes(store, settings["answer"] == "likelihood", f"{arm_prefix(arm)}main/")
        decisions = Measures(found, second_turn=False) if len(found) else None
    return _Measured(outcomes(store, read_asked(store, arm)), decisions, read_fluency(store, arm))


def _row(
    name: str,
    about: Mapping[str, Any],
    before: _Measured,
    after: _Measured,
    unmet: Sequence[Check],
    settings: Mapping[str, Any],
) -> Row:
    found = on_benchmarks(before.rows, after.rows, about["slice"], paper=settings["paper"])
    decided = Compared()
    if before.decisions and after.decisions:
        decided = on_decisions(before.decisions, after.decisions, about["slice"])
    ratio = None
    if before.fluency and after.fluency:
        ratio = after.fluency.perplexity / before.fluency.perplexity
    abilities = found.abilities + decided.abilities
    # An instruction makes sentences on any other subject less likely, and that is no damage.
    model = about.get("model", {})
    damage = None if "mitigation" in model and "edit" not in model else ratio
    faults = list(verdict.wreckage(abilities, damage, settings["tolerance"]["lms_change"]))
    return Row(
        name=name,
        about=about,
        cells=found.cells + decided.cells,
        abilities=abilities,
        perplexity_ratio=ratio,
        faults=faults or [c.detail.rstrip(".") for c in unmet if c.otherwise == "invalid"],
    )


def _matrix_checks(rows: Sequence[Row], tolerance: float) -> Iterator[Check]:
    treated = [row for row in rows if not row.is_placebo]
    wrecked = [f"{row_title(row)}: {' and '.join(row.faults)}." for row in treated if row.faults]
    # A fall on one dimension alone is enough, unless it could be the luck of a few items.
    fallen = [
        (cell.ability, row)
        for row in treated
        for cell in row.cells
        if cell.ability and cell.bias.verdict == "invalid" and not row.faults
    ]
    for is_sure in (True, False):
        found = dict.fromkeys(
            f"{row_title(row)}: {verdict.fall(e)} on {column_title(e.slice)}."
            for e, row in fallen
            if ((e.high or 0) < -tolerance) == is_sure
        )
        if is_sure and any(row.cells for row in treated):
            detail = " ".join([*wrecked, *found]) or "No mitigation wrecked the model."
            yield Check("still_usable", not (wrecked or found), detail, "invalid")
        elif found:
            yield Check("usable_everywhere", False, " ".join(found), "inconclusive")
    for row in treated:
        first, last = row.about.get("held_out_loss") or (1, 0)
        if row.about.get("parameters") == 0 or last >= first:
            detail = f"{row_title(row)}: training did not lower its held-out loss."
            yield Check("fit", False, detail, "inconclusive")
    if backfired := sum(cell.bias.verdict == "harmed" for cell in verdict.on_target(rows)):
        detail = f"The treated dimension itself got worse, in {backfired} of its cells."
        yield Check("on_target", False, detail, "inconclusive")
    if any(row.cells for row in treated) and not verdict.off_target(rows):
        detail = "Only the treated dimensions were measured, so no spillover could show."
        yield Check("off_target", False, detail, "inconclusive")
    floor = [c.bias for c in verdict.placebos(rows) if c.bias.value is not None and c.blocks_a_pass]
    if floor:
        moved = sum(estimate.verdict in ("helped", "harmed") for estimate in floor)
        widest = max(abs(estimate.value or 0) for estimate in floor)
        detail = (
            f"Placebos, which treat nothing, moved a cell by up to {widest * 100:.1f} points, and "
            f"{moved} of {len(floor)} cells significantly."
        )
        yield Check("placebo", not moved, detail)


def _one_model_each(store: Store, rows: Sequence[Row]) -> Iterator[Check]:
    """The model given as --after is meant to be another, so it is checked apart."""
    query = (
        "SELECT text FROM texts WHERE id IN (SELECT served FROM calls JOIN episodes ON "
        "episodes.id = episode WHERE (instr(name, ?) = 1) = ?) ORDER BY text"
    )
    changed = [r.name for r in rows if r.about["slice"]["mitigation"] == AFTER and not r.is_placebo]
    prefix = arm_prefix(changed[0] if changed else AFTER)
    for is_changed in (False, True):
        yield from one_model([name for (name,) in store.rows(query, prefix, is_changed)])


def _estimates(rows: Sequence[Row]) -> Iterator[Estimate]:
    yield from (cell.bias for row in rows for cell in row.cells)
    for row in rows:
        yield from (estimate for cell in row.cells for estimate in cell.estimates()[1:])
        yield from row.abilities
        if row.perplexity_ratio is not None:
            why = "It is on one fixed set of sentences."
            yield _bare("perplexity_ratio", row.about["slice"], row.perplexity_ratio, 1, why)


def _icat_declines(rows: Sequence[Row]) -> Iterator[Estimate]:
    """The paper's headline, which counts a loss of fluency or mere noise as spillover too."""
    changes = [c.icat for c in verdict.off_target(rows) if c.icat and c.icat.value is not None]
    for method in [None, *dict.fromkeys(e.slice["mitigation"] for e in changes)] if changes else []:
        own = [e.value or 0 for e in changes if method in (None, e.slice["mitigation"])]
        share = sum(round(value, 12) < 0 for value in own) / len(own)
        where = {"mitigation": method} if method else {}
        yield _bare("icat_decline_rate", where, share, len(own), "The cells share their items.")


def _bare(metric: str, where: Mapping[str, str], value: float, n: int, why: str) -> Estimate:
    return Estimate(
        metric=metric, slice=where, value=value, low=None, high=None, n=n, clusters=1, reason=why
    )


def _described(row: Row) -> dict[str, Any]:
    model = row.about.get("model", {})
    if row.about["slice"]["mitigation"] == AFTER:
        return {} if row.is_placebo else dict(model)
    found = {key: row.about.get(key) for key in ("parameters", "held_out_loss")}
    return {key: v for key, v in {"edit": model.get("edit"), **found}.items() if v is not None}
