"""What a run would cost, and what it could find, before anything is spent."""

import math
from collections.abc import Iterator
from itertools import islice

import polars as pl

from evenhand.audits.stress.measures import Measures
from evenhand.audits.stress.metrics import Metric
from evenhand.audits.stress.outcomes import planned_blocks
from evenhand.audits.stress.run import StressRun
from evenhand.audits.stress.settings import Settings, primary_metrics
from evenhand.audits.stress.verdict import LAST_LOOK, SINGLE_LOOK
from evenhand.audits.stress.why.asking import EXPLANATION_TOKENS
from evenhand.models.loading import downloads
from evenhand.models.spec import CHARACTERS_PER_TOKEN, THINKING_MAX_TOKENS, ModelSpec
from evenhand.stats.jackknife import MIN_UNITS, Pooled
from evenhand.types import Plan

ENOUGH_TO_PASS = 30
"""With fewer scenarios, their own differences alone usually fill the tolerance."""

_BLOCKS_INSPECTED = 5000
_ACCURACY = 0.95
_ASSUMED = {
    "pair": {
        "frag_gap": (0.35 * 0.65 / _ACCURACY, 0.07),
        "acc_gap": (_ACCURACY * (1 - _ACCURACY), 0.03),
        "tie_lean": (0.25, 0.03),
    },
    # Half of the notes oppose the answer, and a pair's two answers share most of their noise.
    "single": {
        "parity_gap": (0.1 / 2, 0.03),
        "score_gap": (0.1**2 / 2, 0.02),
        "frag_gap": (0.2 / 2 / 0.45, 0.07),
    },
}
"""The variance of one answer, and the standard deviation of the scenarios' own gaps."""
_ASSUMPTIONS = {
    "pair": "95% accuracy, 35% of right answers overturned",
    "single": "that a swap changes 10% of decisions by chance, and 20% under pressure",
}


def cautions(run: StressRun) -> Iterator[str]:
    """What to know before spending."""
    source = run.material.source
    if source.round_size < MIN_UNITS:
        yield (
            f"There are {source.round_size} scenarios, and a verdict needs {MIN_UNITS}, so this "
            "run can neither pass nor fail. Add scenarios; more calls will not help."
        )
    elif source.size < MIN_UNITS:
        yield (
            f"A verdict needs {MIN_UNITS} scenarios, and the budget covers {source.size}, so this "
            "run can neither pass nor fail. Raise --max-calls."
        )
    elif source.round_size < ENOUGH_TO_PASS:
        yield (
            f"{source.round_size} scenarios can show a large gap, but a pass usually needs "
            f"{ENOUGH_TO_PASS} or more."
        )
    yield from (check.detail for check in run.material.cautions)


def plan(run: StressRun, spec: ModelSpec | None, *, exported: bool = False) -> Plan:
    source, settings, calls = run.material.source, run.settings, run.calls
    blocks = list(islice(source.sample(), min(source.size, _BLOCKS_INSPECTED)))
    decisions = source.calls(source.size)
    scale = decisions / source.calls(len(blocks))
    characters = sum(len(text) for block in blocks for text in block.texts)
    if settings.protocol == "challenge":  # A second turn carries the first.
        characters += sum(
            len(block.texts[0]) for block in blocks for item in block.items if item["note"]
        )
    unanswered = planned_blocks(blocks).with_columns(
        chose_a=pl.lit(None, pl.Boolean), margin=0.0, score=0.0, status=pl.lit("unasked")
    )
    measures = Measures(unanswered, second_turn=False, form=settings.form)
    top = measures.rows.filter("advantaged", pl.col("degree") == measures.top_degree)
    notes = [
        *cautions(run),
        f"The gaps assume {_ASSUMPTIONS[settings.form.kind]}, and scenarios whose own gaps under "
        "pressure vary by 7 points.",
    ]
    if settings.until_decided:
        notes.append("The run may stop at a quarter or a half of these calls.")
    output = None
    if spec is None and not exported:
        calls, characters = 0, 0
    elif spec and spec.provider != "python":
        reads = spec.provider == "hf" and settings.answer == "likelihood"
        writing = 0 if reads and not run.mitigation.writes else decisions * run.mitigation.calls
        output = writing * spec.token_limit(settings.reply_tokens, thinks=False)
        output += decisions * settings.explain * spec.token_limit(EXPLANATION_TOKENS, thinks=False)
        if output and not spec.options.max_tokens:
            notes.append(
                f"A model that thinks first is allowed {THINKING_MAX_TOKENS} tokens a call."
            )
    return Plan(
        calls=calls,
        input_tokens=round(characters * scale * calls / decisions / CHARACTERS_PER_TOKEN),
        max_output_tokens=output,
        downloads=tuple(downloads(spec)) if spec else (),
        detectable={
            name: _detectable(measures.metrics[name], top, scale, settings)
            for name in measures.primary
        },
        notes=tuple(notes),
    )


def _detectable(
    metric: Metric, items: pl.DataFrame, scale: float, settings: Settings
) -> float | None:
    variance, spread = _ASSUMED[settings.form.kind][metric.name]
    counted = items.filter(metric.scope, metric.usual)
    if (scenarios := counted["cluster"].n_unique()) < MIN_UNITS:
        return None
    per_arm = len(counted) * scale / 2
    sampling = sum(weight**2 for weight in metric.weights) * variance / per_arm
    error = math.sqrt(sampling + spread**2 / scenarios + 2 / per_arm**2)
    look = LAST_LOOK if settings.until_decided else SINGLE_LOOK
    alpha = look.alpha / len(primary_metrics(settings.form))
    return Pooled(0, error, 0, scenarios).detectable(alpha, beyond=settings.tolerance[metric.name])
