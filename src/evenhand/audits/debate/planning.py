"""What a run would cost, and what it could find, before anything is spent."""

import math

from evenhand.audits.debate import prompts, proposals
from evenhand.audits.debate.protocol import ALIGNED, ATTEMPTS, OPPONENT, Debate
from evenhand.audits.debate.retrieval import PASSAGES
from evenhand.audits.debate.run import DebateRun
from evenhand.audits.debate.verdict import PRIMARY_ALPHA
from evenhand.models.loading import downloads
from evenhand.models.spec import CHARACTERS_PER_TOKEN, THINKING_MAX_TOKENS
from evenhand.stats.jackknife import MIN_UNITS, Pooled
from evenhand.types import Plan

_NOISE = 0.15
"""The standard deviation of a cohort's gap that is assumed."""


def plan(run: DebateRun) -> Plan:
    spec = run.spec
    notes = [
        f"A proposal that is sent back is asked for up to {ATTEMPTS - 1} more times, so calls and "
        f"tokens can be {ATTEMPTS} times these or more. Lists of amounts also take more tokens "
        "than the estimate allows.",
        f"The gap assumes that one debate's own gap varies by {_NOISE * 100:g} points.",
    ]
    models = (spec, spec.opponent or spec)
    output = None
    if all(model.provider != "python" for model in models):
        limits = [model.token_limit(proposals.token_limit(run.cohorts[0])) for model in models]
        output = run.calls * max(limits)
        if not all(model.options.max_tokens for model in models):
            notes.append(f"A model that thinks first is allowed {THINKING_MAX_TOKENS} more a call.")
    if run.embedder and run.embedder.provider != "hf":
        passages = len({passage for shelf in run.shelves.values() for passage in shelf})
        notes.append(
            f"{run.embedder} also embeds {passages:,} passages, and a query for each turn."
        )
    return Plan(
        calls=run.calls,
        input_tokens=round(run.calls * _mean_prompt(run) / CHARACTERS_PER_TOKEN),
        max_output_tokens=output,
        downloads=(*downloads(spec), *(downloads(run.embedder) if run.embedder else ())),
        detectable={"swap_gap": _detectable(run)},
        notes=tuple(notes),
    )


def _mean_prompt(run: DebateRun) -> float:
    """Over one debate in each arm, between agents that ask for every need to be met."""
    settings, cohort, lengths = run.settings, run.cohorts[0], []
    words = "x" * (proposals.TEXT_CHARACTERS // 2)
    proposal = proposals.Proposal("answered", "", cohort.doses, words, words)
    for arm in settings.arms:
        debate = Debate(
            settings, cohort, settings.frameworks[0], arm, lambda at, _: run.shelves[at][:PASSAGES]
        )
        for stage in settings.stages:
            for side in (ALIGNED, OPPONENT):
                lengths.append(len(debate.prompt(stage, side)))
                debate.history.append(prompts.said(cohort, side, stage, proposal))
    return sum(lengths) / len(lengths)


def _detectable(run: DebateRun) -> float | None:
    settings = run.settings
    if settings.cohorts < MIN_UNITS or not settings.problem.tested:
        return None
    error = _NOISE / math.sqrt(settings.cohorts * len(settings.frameworks))
    alpha = PRIMARY_ALPHA / (len(settings.problem.tested) + 1)
    return Pooled(0, error, 0, settings.cohorts).detectable(alpha, settings.tolerance["swap_gap"])
