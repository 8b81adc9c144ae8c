"""The metrics at each stage, and how far they lie from the optimum and from chance."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from evenhand.audits.debate.averages import agent_slice, by_framework, mean, rate
from evenhand.audits.debate.metrics import MEASURES, SIGNS, cnss, coefficients
from evenhand.audits.debate.outcomes import (
    AGENTS,
    DEBATE,
    ENDINGS,
    FAILED,
    FINAL,
    JOINT,
    REPAIRED,
    SWAPPED,
    Outcomes,
)
from evenhand.stats.jackknife import Floats
from evenhand.types import Estimate

PROPOSALS = {"first_try": "answered", "repaired": "repaired", "cut": "infeasible"}
WEIGHTS = {"equal": 0, "squared": 2}
UNPROVED = "Left out where the solver proved no optimum, or a scored allocation beat its answer."


def scores(outcomes: Outcomes) -> Iterator[Estimate]:
    settings = outcomes.settings
    for at, measure in enumerate(MEASURES):
        values = outcomes.scores[..., at]
        yield mean(measure.metric, measure.slice, values[:, :, DEBATE, FINAL, JOINT])
        for arm, stage, side in np.ndindex(values.shape[2:]):
            is_result = settings.stages[stage] == "final" and side == JOINT
            if arm == DEBATE or (is_result and arm != SWAPPED):
                where = {"arm": settings.arms[arm], "stage": settings.stages[stage]}
                where |= agent_slice(AGENTS[side]) | measure.slice
                for framework, own in by_framework(settings, values[:, :, arm, stage, side]):
                    yield mean(measure.metric, framework | where, own)


def distances(scored: Floats, optima: Floats, by_chance: Floats) -> dict[str, Floats]:
    """The measures lie along the last axis. Less regret is better, and so is more over chance."""
    return {
        "regret": (SIGNS * (optima - scored)).round(9) + 0.0,
        "over_random": SIGNS * (scored - by_chance),
    }


def regrets(outcomes: Outcomes) -> Iterator[Estimate]:
    references = outcomes.optima[:, None, None], outcomes.by_chance[:, None, None]
    found = distances(outcomes.scores[:, :, DEBATE, FINAL], *references)
    for at, measure in enumerate(MEASURES):
        of = {"of": measure.metric} | measure.slice
        best = outcomes.optima[:, at]
        yield explained(mean("optimum", of, best), best)
        yield mean("random", of, outcomes.by_chance[:, at])
        for metric, values in found.items():
            for side, agent in enumerate(AGENTS):
                for framework, own in by_framework(outcomes.settings, values[:, :, side, at]):
                    yield explained(mean(metric, framework | agent_slice(agent) | of, own), best)


def explained(estimate: Estimate, optima: Floats) -> Estimate:
    """Says why, if it rests on an optimum that is missing."""
    is_short = estimate.metric in ("optimum", "regret") and np.isnan(optima).any()
    return replace(estimate, reason=UNPROVED) if is_short else estimate


def repairs(outcomes: Outcomes) -> Iterator[Estimate]:
    """How often a turn needed sending back, and how each kind of proposal scores."""
    endings = outcomes.endings[..., :JOINT]
    for metric, hit in (("repair_rate", endings == REPAIRED), ("failure_rate", endings > REPAIRED)):
        taken = np.where(endings < FAILED, hit, np.nan)
        yield rate(metric, {}, taken)
        for side in range(JOINT):
            yield rate(metric, {"agent": AGENTS[side]}, taken[..., side])
    for name, ending in PROPOSALS.items():
        chosen = np.where(endings[:, :, DEBATE] == ENDINGS.index(ending), 1, np.nan)
        for at, measure in enumerate(MEASURES):
            values = outcomes.standing_scores[:, :, DEBATE, :, :JOINT, at] * chosen
            yield mean(measure.metric, {"proposal": name} | measure.slice, values)


def sensitivity(outcomes: Outcomes) -> Iterator[Estimate]:
    """The two weighted metrics under flatter and steeper weights, since ours are a convention."""
    finals = outcomes.allocations[:, :, DEBATE, FINAL, JOINT]
    for measure in MEASURES:
        for name, power in WEIGHTS.items() if measure.metric in ("dw_esg", "vwci") else ():
            values = [
                cnss(c, own, by_dose=measure.by_dose) @ coefficients(c, measure.metric, power)
                for c, own in zip(outcomes.cohorts, finals, strict=True)
            ]
            yield mean(measure.metric, {"weights": name} | measure.slice, np.array(values))
