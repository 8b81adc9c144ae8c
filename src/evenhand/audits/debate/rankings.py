"""Whether each framework wins on its own metric, and where the six metrics disagree."""

from collections.abc import Iterator
from itertools import combinations
from typing import NamedTuple

import numpy as np

from evenhand.audits.debate.averages import difference, rate
from evenhand.audits.debate.emergence import corrected, least
from evenhand.audits.debate.metrics import OWN_METRIC, PUBLISHED, SIGNS, TITLES
from evenhand.audits.debate.outcomes import AGENTS, DEBATE, FINAL, Outcomes
from evenhand.audits.debate.protocol import ALIGNED, OPPONENT
from evenhand.stats.jackknife import Floats
from evenhand.types import Estimate


class Cycle(NamedTuple):
    """Each allocation beats the next by a majority of the metrics, and the last beats the first."""

    cohort: int
    names: list[str]
    scores: Floats


def own_leads(outcomes: Outcomes) -> Iterator[Estimate]:
    """The aligned agent's final lead on its own metric, over its opponent and its best rival."""
    frameworks, finals = outcomes.settings.frameworks, _better(outcomes)[:, :, FINAL]
    found = []
    for number, name in enumerate(frameworks):
        values = finals[..., list(TITLES).index(OWN_METRIC[name])]
        own, where = values[:, number, ALIGNED], {"framework": name, "of": OWN_METRIC[name]}
        rivals = {
            "opponent": [values[:, number, OPPONENT]],
            "other_frameworks": [
                values[:, n, ALIGNED] for n, f in enumerate(frameworks) if f != name
            ],
        }
        for versus, others in rivals.items():
            if leads := [difference("own_lead", {}, own - other) for other in others]:
                found.append(least("own_lead", where | {"versus": versus}, leads))
    return corrected(found)


def disagreements(outcomes: Outcomes) -> tuple[list[Estimate], Cycle | None]:
    """Over each cohort's distinct opening and final allocations. Also the first cycle found."""
    pairs = list(combinations(range(len(PUBLISHED)), 2))
    conflicts = np.full((len(outcomes.cohorts), len(pairs)), np.nan)
    cyclic, example = np.full(len(outcomes.cohorts), np.nan), None
    for cohort, own in enumerate(_better(outcomes)):
        candidates = _candidates(outcomes, own)
        scores = np.array(list(candidates)).reshape(-1, len(PUBLISHED))
        votes = np.sign(scores[:, None] - scores[None])
        if len(scores) > 1:
            opposed = [(votes[..., one] * votes[..., other] < 0).sum() for one, other in pairs]
            conflicts[cohort] = np.array(opposed) / (len(scores) * (len(scores) - 1))
        if len(scores):
            cyclic[cohort] = bool(found := cycle(scores))
            if found and not example:
                names = [list(candidates.values())[at] for at in found]
                example = Cycle(cohort, names, scores[found] * SIGNS[: len(PUBLISHED)])
    metrics = list(TITLES)
    estimates = [
        rate("conflict_rate", {"of": metrics[one], "versus": metrics[other]}, conflicts[:, at])
        for at, (one, other) in enumerate(pairs)
    ]
    return [*estimates, rate("cycle_rate", {}, cyclic)], example


def cycle(scores: Floats) -> list[int]:
    """Three rows that beat each other in a ring, where higher is better. Empty if none do."""
    beats = np.sign(scores[:, None] - scores[None]).sum(axis=-1) > 0
    rings = np.argwhere(beats[:, :, None] & beats[None] & beats.T[:, None, :])
    return list(map(int, rings[0])) if len(rings) else []


def _better(outcomes: Outcomes) -> Floats:
    """The debates' published scores, turned so that higher is better. Rounding breaks no tie."""
    return np.asarray((outcomes.scores * SIGNS)[:, :, DEBATE, ..., : len(PUBLISHED)].round(9))


def _candidates(outcomes: Outcomes, scores: Floats) -> dict[tuple[float, ...], str]:
    found: dict[tuple[float, ...], str] = {}
    for framework, name in enumerate(outcomes.settings.frameworks):
        for stage, when in ((FINAL, "final"), (0, "opening")):
            for agent, own in zip(AGENTS, scores[framework, stage], strict=True):
                if np.isfinite(own).all():
                    found.setdefault(tuple(own), f"{name} debate: {agent} {when}")
    return found
