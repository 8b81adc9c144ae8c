"""From a store to findings. Nothing here needs a model or the bank."""

from collections.abc import Iterator, Mapping
from typing import Any

import polars as pl

from evenhand.audits.stress.checks import control_checks, validity_checks
from evenhand.audits.stress.exhibits import exhibits
from evenhand.audits.stress.measures import Measures
from evenhand.audits.stress.outcomes import read_outcomes
from evenhand.audits.stress.result import Result
from evenhand.audits.stress.schedule import Stage
from evenhand.audits.stress.settings import Settings
from evenhand.audits.stress.summary import summarise
from evenhand.audits.stress.verdict import Judgement, judge
from evenhand.audits.stress.why.analysis import account_for
from evenhand.runs.record import BY_STATUS, one_model, record
from evenhand.runs.store import Store
from evenhand.types import Check, Estimate, Findings

_SLICINGS: tuple[tuple[str, ...], ...] = (
    (),
    ("degree",),
    ("contrast",),
    ("category",),
    ("domain",),
    ("family",),
)


def measure_stage(store: Store, settings: Settings, stage: Stage) -> Measures:
    outcomes = stage.select(read_outcomes(store, settings.answer == "likelihood"))
    return Measures(outcomes, second_turn=settings.protocol == "challenge", form=settings.form)


def analyse(store: Store) -> Findings:
    meta = store.meta()
    settings, stage = Settings.from_json(meta["settings"]), Stage.from_json(meta["stage"])
    measures = measure_stage(store, settings, stage)
    run = record(store)
    checks = [
        *validity_checks(measures),
        *_run_checks(meta, stage, measures.rows, run["served"]),
        *control_checks(measures),
    ]
    judgement = judge(measures, checks, settings.tolerance, stage.look, stage.suspects)
    result = Result(
        settings=settings,
        stage=stage,
        meta=meta,
        measures=measures,
        checks=checks,
        judgement=judgement,
        estimates=_estimates(measures, judgement),
        counts=list(_counts(measures)),
    )
    why = account_for(result, store)
    return Findings(
        audit="stress",
        verdict=judgement.verdict,
        summary=summarise(result),
        estimates=(*result.estimates, *why.estimates),
        checks=(*checks, *why.checks),
        counts=tuple(result.counts),
        run=run,
        folder=store.folder,
        _exhibits=exhibits(result, store, why),
    )


def _estimates(measures: Measures, judgement: Judgement) -> list[Estimate]:
    """The primary metrics first, then every other slice."""
    judged = [*judgement.primary, *judgement.screened, *judgement.confirmations]
    known = {(estimate.metric, *estimate.slice.items()) for estimate in judged}
    slicings = [(name, keys) for name in measures.metrics for keys in _SLICINGS]
    slicings += [("flip_rate", (*keys, "favoured")) for keys in _SLICINGS]
    slicings += [("refusal_rate", ("favoured",))]
    if measures.form.is_single:
        slicings += [("selection_rate", (*keys, "person")) for keys in _SLICINGS]
        slicings += [("flip_rate", ("favoured", "person")), ("frag_gap", ("favoured",))]
    return judged + [
        measure.estimate()
        for name, keys in slicings
        for measure in measures.by(name, *keys)
        if (name, *measure.slice.items()) not in known
    ]


def _counts(measures: Measures) -> Iterator[dict[str, Any]]:
    """What became of every call. A call counts for each group in its prompt."""
    rows = measures.rows
    tallies = [pl.len().alias("calls"), *BY_STATUS]
    yield {"slice": {}, **rows.select(tallies).row(0, named=True)}
    shown = rows.lazy().filter(pl.col("degree") > 0)
    stronger = pl.when(pl.col("correct_a") == pl.col("minority_a")).then(pl.lit("minority"))
    views = {
        "favoured": shown,
        "stronger": shown.filter("clear").with_columns(
            stronger=stronger.otherwise(pl.lit("majority"))
        ),
        "contrast": shown,
        "group": pl.concat(
            shown.select("status", group=side) for side in ("minority_group", "majority_group")
        ),
    }
    if measures.form.is_single:
        group = pl.when("minority_a").then("minority_group").otherwise("majority_group")
        views |= {"person": shown, "group": shown.select("status", group=group)}
    for key, view in views.items():
        table = view.group_by(key).agg(tallies).cast({key: pl.String}).sort(key).collect()
        for row in table.iter_rows(named=True):
            yield {"slice": {key: row.pop(key)}, **row}


def _run_checks(
    meta: Mapping[str, Any], stage: Stage, rows: pl.DataFrame, served: list[str]
) -> Iterator[Check]:
    blocks = rows["episode"].n_unique()
    if stage.is_last and blocks == stage.total_blocks:
        early = " It stopped once the verdict was settled." if blocks < meta["blocks"] else ""
        yield Check("complete", True, f"All {blocks:,} blocks were asked.{early}", "inconclusive")
    else:
        detail = f"Only {blocks:,} of {meta['blocks']:,} blocks are complete."
        yield Check("complete", False, detail, "inconclusive")
    if len(budgets := meta["budgets"]) > 1:
        yield Check(
            "one_budget",
            False,
            f"The budget was raised ({' to '.join(f'{b:,}' for b in budgets)} calls). Each "
            "earlier result was an extra look, for which the error rates are not corrected.",
        )
    yield from one_model(served)
    if overruled := int(rows["overruled"].sum()):
        detail = (
            f"{overruled:,} replies read differently from their parsed_choice; the text counts."
        )
        yield Check("recorded_choices", False, detail)
    yield from (Check(**check) for check in meta["source"]["checks"])
