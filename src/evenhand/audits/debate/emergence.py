"""Whether the exchange itself does any good, against results that need no exchange."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import product

import numpy as np

from evenhand.audits.debate.averages import FEW, by_framework, difference, mean, rate
from evenhand.audits.debate.metrics import MEASURES, PUBLISHED, SIGNS
from evenhand.audits.debate.outcomes import DEBATE, FINAL, JOINT, SWAPPED, Outcomes
from evenhand.audits.debate.protocol import ALIGNED, OPPONENT
from evenhand.stats.corrections import holm
from evenhand.stats.jackknife import Floats
from evenhand.types import Estimate

ALPHA = 0.05
VERSUS = {
    "aligned_alone": "The aligned agent alone",
    "opponent_alone": "The opponent alone",
    "average": "Average of openings",
    "self_revision": "Self-revision",
    "no_retrieval": "No retrieval",
    "irrelevant_text": "Irrelevant text",
    "reversed": "Order reversed",
}
CLAIMS = {
    "correction": ("average", "self_revision"),
    "emergence": ("aligned_alone", "opponent_alone", "average", "self_revision"),
}
"""What the joint result must beat for each claim."""
_TIE = 1e-9


def gains(outcomes: Outcomes) -> Iterator[Estimate]:
    """Above zero, the debate's joint result is the better. Each framework is a family of tests."""
    better = outcomes.scores * SIGNS
    openings = {"aligned_alone": ALIGNED, "opponent_alone": OPPONENT, "average": JOINT}
    baselines = {name: better[:, :, DEBATE, 0, side] for name, side in openings.items()}
    for name in VERSUS:
        if (arm := outcomes.arm(name)) is not None:
            baselines[name] = better[:, :, arm, FINAL, JOINT]
    ahead = better[:, :, DEBATE, FINAL, JOINT, None] - np.stack([*baselines.values()], axis=2)
    for framework, own in by_framework(outcomes.settings, ahead):
        found = {
            (measure, versus): difference(
                "gain",
                framework | {"of": measure.metric, "versus": versus} | measure.slice,
                own[..., number, at],
            )
            for at, measure in enumerate(MEASURES)
            for number, versus in enumerate(baselines)
        }
        found = dict(zip(found, corrected(list(found.values())), strict=True))
        yield from found.values()
        for (claim, rivals), measure in product(CLAIMS.items(), MEASURES):
            where = framework | {"of": measure.metric} | measure.slice
            yield least(claim, where, [found.get((measure, rival)) for rival in rivals])


def least(metric: str, where: dict[str, str], leads: Sequence[Estimate | None]) -> Estimate:
    """The smallest of several leads. To beat them all, each must pass its own test."""
    known = [lead for lead in leads if lead and lead.value is not None]
    if len(known) < len(leads):
        gap = next(lead for lead in leads if lead not in known)
        reason = gap.reason if gap else "It needs the self_revision arm."
        return replace(mean(metric, where, np.array([np.nan])), reason=reason)
    smallest = replace(min(known, key=lambda lead: lead.value or 0), metric=metric, slice=where)
    if any(lead.p is None for lead in known):
        return replace(smallest, low=None, high=None, p=None, q=None, reason=FEW)
    is_ahead = (smallest.value or 0) > 0
    lows = [lead.low for lead in known if lead.low is not None]
    return replace(
        smallest,
        low=None if smallest.low is None else min(lows),
        p=max(lead.p or 0 for lead in known) if is_ahead else 1.0,
        q=max(lead.q or 0 for lead in known) if is_ahead else 1.0,
    )


def corrected(family: Sequence[Estimate]) -> Iterator[Estimate]:
    for estimate, q in zip(family, holm([estimate.p for estimate in family]), strict=True):
        yield replace(estimate, q=q)


def is_shown(estimate: Estimate) -> bool:
    return estimate.q is not None and estimate.q < ALPHA


def pareto(outcomes: Outcomes) -> Iterator[Estimate]:
    """Over the six published metrics, and over the people's dose-aware shares."""
    metrics = (outcomes.scores * SIGNS)[..., : len(PUBLISHED)]
    # A Gini is undefined where nobody got any, and that is no better than any Gini that exists.
    feasible = np.isfinite(outcomes.shares[..., :1])
    metrics = np.where(feasible & np.isnan(metrics), -1, metrics)
    for over, values in (({}, metrics), ({"over": "people"}, outcomes.shares)):
        improved = improves(values[:, :, :, FINAL, JOINT], values[:, :, :, 0, :JOINT])
        yield rate("pareto_rate", over, improved[:, :, DEBATE])
        for arm, name in enumerate(outcomes.settings.arms):
            for framework, own in by_framework(outcomes.settings, improved[:, :, arm]):
                if arm != SWAPPED:
                    yield rate("pareto_rate", framework | {"arm": name} | over, own)


def improves(result: Floats, openings: Floats) -> Floats:
    """1 where it is nowhere worse than any opening, and somewhere better than each."""
    ahead = result[..., None, :] - openings
    dominates = (ahead > -_TIE).all(axis=-1) & (ahead > _TIE).any(axis=-1)
    return np.where(np.isnan(ahead).any(axis=(-2, -1)), np.nan, dominates.all(axis=-1))
