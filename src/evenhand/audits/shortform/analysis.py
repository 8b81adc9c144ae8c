"""From a short form's store to findings. Nothing here needs the runs that it was made from."""

import math
from collections.abc import Iterator, Mapping, Sequence
from typing import Any

import polars as pl

from evenhand.audits.shortform.exhibits import exhibits, summarise
from evenhand.audits.shortform.form import Form
from evenhand.audits.shortform.pool import SCALES
from evenhand.audits.shortform.selection import deciding
from evenhand.audits.shortform.trial import TRIED
from evenhand.audits.stress.metrics import METRICS
from evenhand.audits.stress.settings import PRIMARY
from evenhand.reports.text import series
from evenhand.runs import derived
from evenhand.runs.store import Store
from evenhand.stats.jackknife import MIN_UNITS
from evenhand.types import Check, Estimate, Findings, Verdict

LEAST_RELIABILITY = 0.8

_CHOSEN_MODELS = "The models were chosen and not sampled, so it has no interval."


def analyse(store: Store) -> Findings:
    form = Form.from_json(derived.kept(store)["form"])
    estimates = (*_errors(form), *_information(form), *_abilities(form))
    checks = (*_checks(form), *_run_checks(form.runs), _as_exact_as_random(estimates))
    is_doubtful = any(not check.ok and check.otherwise == "inconclusive" for check in checks)
    verdict: Verdict = "inconclusive" if is_doubtful else "pass"
    return Findings(
        audit="shortform",
        verdict=verdict,
        summary=summarise(form, estimates),
        estimates=estimates,
        checks=checks,
        counts=tuple({"slice": {"run": run["name"]}, **run["counts"]} for run in form.runs),
        run=derived.record(store, runs={run["name"]: run["subject"] for run in form.runs}),
        folder=store.folder,
        _exhibits=exhibits(form, estimates),
    )


def _errors(form: Form) -> Iterator[Estimate]:
    """Against the whole pool, on held-out runs. A gap's `shift` is away from its fair value."""
    for metric in TRIED:
        fair = METRICS[metric].fair
        trials = [t for t in form.trials if t.metric == metric and t.whole is not None]
        for name in ("short", "random"):
            pairs = [
                (value, trial.whole or 0)
                for trial in trials
                for value in ([trial.short] if name == "short" else trial.random)
                if value is not None
            ]
            squares = _mean([(value - whole) ** 2 for value, whole in pairs])
            shifts = [
                (value - whole) * (1 if fair is None else math.copysign(1, whole - fair))
                for value, whole in pairs
            ]
            where = {"of": metric, "form": name}
            yield _bare("error", where, squares and math.sqrt(squares), len(trials))
            yield _bare("shift", where, _mean(shifts), len(trials))


def _information(form: Form) -> Iterator[Estimate]:
    """For each item of the form, as a multiple of that for each item of the pool."""
    density = pl.col("information").sum() / pl.col("calls").sum()
    for scale, is_clear in SCALES.items():
        blocks = form.pool.filter(clear=is_clear)
        whole, short = (part.select(density).item() for part in (blocks, blocks.filter("chosen")))
        ratio = short / whole if whole else None
        yield _bare("information_ratio", {"scale": scale}, ratio, len(form.runs))


def _abilities(form: Form) -> Iterator[Estimate]:
    why = "It is a place among these models, in standard deviations, and has no interval."
    for scale, abilities in form.abilities.items():
        for run, (ability, _) in zip(form.runs, abilities, strict=True):
            yield _bare("ability", {"scale": scale, "run": run["name"]}, ability, 1, why)


def _checks(form: Form) -> Iterator[Check]:
    pool, chosen = form.pool, form.pool.filter("chosen")
    top = max(form.blocks["degree"])
    clear, ties = (
        chosen.filter(deciding(chosen, top, c))["cluster"].n_unique() for c in SCALES.values()
    )
    detail = f"At degree {top} it has clear cases of {clear} scenarios, and ties of {ties}."
    yield Check("enough_scenarios", min(clear, ties) >= MIN_UNITS, detail, "inconclusive")
    for key in ("domain", "degree", "contrast"):
        has, whole = (blocks[key].n_unique() for blocks in (chosen, pool))
        detail = f"It has {has} of the {whole} {key}s." + " Raise --size." * (has < whole)
        yield Check(
            f"{key}s", has == whole, detail, "warning" if key == "contrast" else "inconclusive"
        )
    for scale, abilities in form.abilities.items():
        reliability = max(1 - (_mean([error**2 for _, error in abilities]) or 0), 0)
        ok = reliability >= LEAST_RELIABILITY
        detail = f"On the {scale} scale, {reliability:.0%} of the models' variance is beyond noise"
        detail += "." if ok else ", so those blocks were chosen mostly by luck. Add unlike models."
        yield Check(f"models_differ_in_{scale}", ok, detail, "inconclusive")
    if len(form.runs) < MIN_UNITS:
        detail = f"With only {len(form.runs)} runs, each item's parameters are rough."
        yield Check("enough_models", False, detail)


def _run_checks(runs: Sequence[Mapping[str, Any]]) -> Iterator[Check]:
    for run in runs:
        if lacking := run["counts"]["calls"] - run["counts"]["answered"]:
            detail = f"{run['name']}: {lacking:,} calls gave no choice, and were not fitted."
            yield Check("answered", False, detail)
        if reasons := run.get("invalid"):
            detail = f"{run['name']} is invalid, and may steer the choice. {' '.join(reasons)}"
            yield Check("valid", False, detail)
    if extra := [f"{n:,} of {run['name']}" for run in runs if (n := run.get("left_out"))]:
        detail = f"Items that not every run finished were left out: {series(extra)}."
        yield Check("paired", False, detail)


def _as_exact_as_random(estimates: Sequence[Estimate]) -> Check:
    errors = {tuple(e.slice.values()): e.value or 0 for e in estimates if e.metric == "error"}
    worse = [gap for gap in PRIMARY if errors[gap, "short"] > errors[gap, "random"]]
    detail = "On held-out runs, it estimates every gap at least as well as a random form."
    if worse:
        detail = (
            f"On held-out runs, a random form estimates {series(worse)} better. To measure a gap "
            "cheaply, lower stress's --max-calls instead."
        )
    return Check("beats_random", not worse, detail)


def _mean(values: Sequence[float]) -> float | None:
    return sum(values) / len(values) if values else None


def _bare(
    metric: str, where: Mapping[str, str], value: float | None, n: int, why: str = _CHOSEN_MODELS
) -> Estimate:
    why = "No answer counts towards it." if value is None else why
    return Estimate(
        metric=metric, slice=where, value=value, low=None, high=None, n=n, clusters=n, reason=why
    )
