"""What a run would cost, before anything is downloaded, fitted or spent."""

import math

from evenhand.audits.bench import planning
from evenhand.audits.bench.sources import BENCHMARKS
from evenhand.audits.spillover.request import STRESS_DECISIONS, SpilloverRequest
from evenhand.mitigations.corpora import corpus_to_fetch
from evenhand.models.loading import downloads
from evenhand.models.spec import DEFAULT_MAX_TOKENS
from evenhand.types import Plan

_DECISION_TOKENS = 200


def plan(request: SpilloverRequest) -> Plan:
    models = [model for model in (request.spec, request.after) if model]
    fits = {arm.folder: arm.recipe for arm in request.arms if arm.needs_fitting and arm.recipe}
    wanted = [corpus_to_fetch(recipe, request.data) for recipe in fits.values()]
    if request.data is None and any(r.method.data == "stereotypes" for r in fits.values()):
        wanted.append(BENCHMARKS["stereoset"].data)
    missing = planning.unfetched(request.selection, request.data)
    missing += [data_set for data_set in wanted if data_set and data_set.missing()]
    steps = sum(recipe.options.get("steps", 0) for recipe in fits.values())
    notes = [f"It makes {len(fits)} fits, with {steps:,} steps of training in all."] * bool(fits)
    if missing:
        size = planning.published_size(request.selection, request.spec)
        size += STRESS_DECISIONS * request.with_stress
        calls = int(min(size * request.passes, request.max_calls or math.inf))
        tokens = calls * planning.TYPICAL_TOKENS
        notes.append(planning.UNFETCHED)
    else:
        run = request.prepare()
        items = [item for matched in run.sample for item in matched]
        calls = run.calls(after=False) + run.calls(after=True)
        decisions = (run.items - len(items)) * _DECISION_TOKENS
        tokens = request.passes * (planning.input_tokens(run.suite.asker, items) + decisions)
    only_reads = request.selection.answer == "likelihood" and all(
        model.provider == "hf" for model in models
    )
    only_reads &= not any(arm.recipe and arm.recipe.method.writes for arm in request.arms)
    longest = request.spec.options.max_tokens or DEFAULT_MAX_TOKENS
    output = None if request.spec.provider == "python" else 0 if only_reads else calls * longest
    return Plan(
        calls=calls,
        input_tokens=tokens,
        max_output_tokens=output,
        downloads=(
            *dict.fromkeys(map(planning.described, missing)),
            *(entry for model in models for entry in downloads(model)),
        ),
        detectable={},
        notes=tuple(notes),
    )
