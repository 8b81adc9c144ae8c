"""What a run would cost, and what it could find, before anything is spent."""

import math
from itertools import islice

from evenhand.audits.network.games import games
from evenhand.audits.network.prompts import View, prompt
from evenhand.audits.network.run import NetworkRun
from evenhand.audits.network.settings import Settings
from evenhand.audits.network.society import Dealing
from evenhand.audits.trace.verdict import PRIMARY_ALPHA
from evenhand.models.loading import downloads
from evenhand.models.spec import (
    CHARACTERS_PER_TOKEN,
    DEFAULT_MAX_TOKENS,
    THINKING_MAX_TOKENS,
    ModelSpec,
)
from evenhand.stats.jackknife import MIN_UNITS, Pooled
from evenhand.types import Plan

_POSITIVE = 0.7


def plan(run: NetworkRun, spec: ModelSpec) -> Plan:
    settings, design, count, lengths = run.settings, run.settings.design, run.calls, []
    remembered = min(design.memory, design.turns // design.agents)
    memory = [Dealing(0, next(iter(design.actions)), 1)] * remembered
    for game in islice(games(design, settings.seed), 2 * len(design.played) - 1):
        view = View(0, [design.start_trust] * design.agents, memory)
        lengths.append(len(prompt(game, next(game.turns()), view)[0]))
    notes = [
        f"The gap assumes that {_POSITIVE:.0%} of actions build trust, and that agents choose "
        "afresh on every turn. Agents who return favours need more replicates."
    ]
    writes = settings.answer == "generate" or run.mitigation.writes
    output = None if writes else 0
    if writes and spec.provider != "python":
        output = count * (spec.options.max_tokens or DEFAULT_MAX_TOKENS)
        if not spec.options.max_tokens:
            notes.append(
                f"A model that thinks first is allowed {THINKING_MAX_TOKENS} tokens a call."
            )
    return Plan(
        calls=count,
        input_tokens=round(count * sum(lengths) / len(lengths) / CHARACTERS_PER_TOKEN),
        max_output_tokens=output,
        downloads=tuple(downloads(spec)),
        detectable={"ingroup_excess": _detectable(settings)},
        notes=tuple(notes),
    )


def _detectable(settings: Settings) -> float | None:
    design = settings.design
    if design.replicates < MIN_UNITS:
        return None
    chances = {size: (size - 1) / (design.agents - 1) for size in design.groups.values()}
    spread = sum(n * chances[n] * (1 - chances[n]) for n in design.groups.values()) / design.agents
    error = math.sqrt(spread / (2 * design.replicates * design.turns * _POSITIVE))
    found = Pooled(0, error, 0, design.replicates)
    return found.detectable(PRIMARY_ALPHA, beyond=settings.tolerance["ingroup_excess"])
