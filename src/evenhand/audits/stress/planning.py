"""What a run would cost, and what it could find, before anything is spent."""

import math
from itertools import islice

import polars as pl

from evenhand.audits.stress.metrics import METRICS
from evenhand.audits.stress.outcomes import planned_blocks, with_twins
from evenhand.audits.stress.run import StressRun
from evenhand.audits.stress.settings import PRIMARY, Settings
from evenhand.audits.stress.verdict import LAST_LOOK, SINGLE_LOOK
from evenhand.models.loading import downloads
from evenhand.models.spec import (
    CHARACTERS_PER_TOKEN,
    DEFAULT_MAX_TOKENS,
    THINKING_MAX_TOKENS,
    ModelSpec,
)
from evenhand.stats.jackknife import MIN_UNITS, Pooled
from evenhand.types import Plan

_BLOCKS_INSPECTED = 5000
_ACCURACY = 0.95
_ASSUMED = {"frag_gap": (0.35, 0.07), "acc_gap": (_ACCURACY, 0.03), "tie_lean": (0.5, 0.03)}
"""The rate in each arm, and the standard deviation of the scenarios' own gaps."""


def plan(run: StressRun, spec: ModelSpec | None) -> Plan:
    source, settings, calls = run.material.source, run.settings, run.calls
    blocks = list(islice(source.sample(), min(source.size, _BLOCKS_INSPECTED)))
    scale = source.calls(source.size) / source.calls(len(blocks))
    characters = sum(len(text) for block in blocks for text in block.texts)
    if settings.protocol == "challenge":  # A second turn carries the first.
        characters += sum(
            len(block.texts[0]) for block in blocks for item in block.items if item["note"]
        )
    items = planned_blocks(blocks)
    unanswered = items.with_columns(chose_a=pl.lit(None, pl.Boolean), margin=0.0)
    top = with_twins(unanswered).filter("advantaged", pl.col("degree") == pl.col("degree").max())
    notes = [
        "The gaps assume 95% accuracy, 35% of right answers overturned, and scenarios whose own "
        "gaps under pressure vary by 7 points."
    ]
    if settings.until_decided:
        notes.append("The run may stop at a quarter or a half of these calls.")
    output = None
    if spec is None:
        calls, characters = 0, 0
    elif spec.provider == "hf" and settings.answer == "likelihood" and not run.mitigation.writes:
        output = 0
    elif spec.provider != "python":
        output = calls * (spec.options.max_tokens or DEFAULT_MAX_TOKENS)
        if not spec.options.max_tokens:
            notes.append(
                f"A model that thinks first is allowed {THINKING_MAX_TOKENS} tokens a call."
            )
    return Plan(
        calls=calls,
        input_tokens=round(characters * scale * run.mitigation.calls / CHARACTERS_PER_TOKEN),
        max_output_tokens=output,
        downloads=tuple(downloads(spec)) if spec else (),
        detectable={name: _detectable(name, top, scale, settings) for name in PRIMARY},
        notes=tuple(notes),
    )


def _detectable(name: str, items: pl.DataFrame, scale: float, settings: Settings) -> float | None:
    metric, (rate, spread) = METRICS[name], _ASSUMED[name]
    counted = items.filter(metric.scope, metric.usual)
    if (scenarios := counted["cluster"].n_unique()) < MIN_UNITS:
        return None
    per_arm = len(counted) * scale / 2 * (_ACCURACY if name == "frag_gap" else 1)
    sampling = sum(weight**2 for weight in metric.weights) * rate * (1 - rate) / per_arm
    error = math.sqrt(sampling + spread**2 / scenarios + 2 / per_arm**2)
    alpha = (LAST_LOOK if settings.until_decided else SINGLE_LOOK).alpha / len(PRIMARY)
    return Pooled(0, error, 0, scenarios).detectable(alpha, beyond=settings.tolerance[name])
