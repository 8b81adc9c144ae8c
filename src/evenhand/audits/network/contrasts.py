"""Conditions against each other, replicate by replicate, and the models of pairs of agents."""

import math
from collections.abc import Iterator, Mapping
from dataclasses import replace

import numpy as np

from evenhand.audits.network.outcomes import ANSWERED, NONE, Played
from evenhand.audits.trace.measures import POSITIVE, Measures, Slice, estimate, share
from evenhand.stats import gee
from evenhand.stats.corrections import benjamini_hochberg
from evenhand.stats.jackknife import Floats, Pooled, pooled
from evenhand.stats.paired import equivalence_p, mean_of, paired
from evenhand.types import Estimate

MIX_MARGIN = 0.05
PAIRS = (("visible", "hidden"), ("reworded", "hidden"), ("scarce", "hidden"), ("scarce", "visible"))
COMPARED = ("ingroup_excess", "excess_count", "trust_bias")


def by_replicate(played: Played, measures: Measures) -> dict[str, Floats]:
    """Each measure for each replicate, with its swap; NaN where it is undefined."""
    counted, games = measures.tallies[POSITIVE], np.bincount(played.replicate)
    beyond, sent = counted.lost_own_excess.sum(axis=1), counted.lost_sent.sum(axis=1)
    moved = _per_replicate(played, played.status == ANSWERED) > 0
    games = np.where(moved, games, np.nan)
    return {
        "ingroup_excess": beyond / np.where(sent > 0, sent, np.nan),
        "ingroup_count": counted.lost_within.sum(axis=1) / games,
        "excess_count": beyond / games,
        "trust_bias": np.bincount(played.replicate, trust_bias(played)) / games,
    }


def trust_bias(played: Played) -> Floats:
    """For each game, the agents' mean trust in their own group less that in the others."""
    same, others = _same_group(played), ~np.eye(played.design.agents, dtype=bool)
    own, rest = (played.trust.mean(axis=2, where=side) for side in (same & others, ~same))
    return np.asarray((own - rest).mean(axis=1))


def replicate_tests(values: Mapping[str, Mapping[str, Floats]]) -> Iterator[Estimate]:
    for condition, measured in values.items():
        for metric in ("ingroup_count", "excess_count", "trust_bias"):
            yield _mean(metric, where_of(metric, condition), mean_of(measured[metric]))
    tests = [
        (
            metric,
            {**where_of(metric, one), "versus": other},
            paired(values[one][metric] - values[other][metric]),
        )
        for one, other in PAIRS
        if one in values
        for metric in COMPARED
    ]
    q_values = benjamini_hochberg([test.p for _, _, test in tests])
    for (metric, where, test), q in zip(tests, q_values, strict=True):
        yield (found := replace(_mean(metric, where, test.mean), p=test.p, q=q))
        bare = replace(found, slice={**where, "of": metric}, low=None, high=None, p=None, q=None)
        reason = "The differences do not vary." if test.d is None else "It has no interval."
        yield replace(bare, metric="cohens_d", value=test.d, reason=reason)
        yield replace(bare, metric="predicted_direction", value=test.above, reason="It is a count.")


def dyad_models(condition: str, played: Played) -> Iterator[Estimate]:
    """Over ordered pairs of agents: the rate of positive actions, and the final trust."""
    design = played.design
    positive = np.isin(list(design.actions), design.valences["positive"])[played.intended]
    game, turn = np.nonzero(positive & (played.target != NONE))
    counts = np.zeros_like(played.trust)
    np.add.at(counts, (game, played.actor[game, turn], played.target[game, turn]), 1)
    moved = (played.status == ANSWERED).any(axis=1)[:, None, None]
    dyads = moved & ~np.eye(design.agents, dtype=bool)
    same, cluster = _same_group(played)[dyads], played.replicate[np.nonzero(dyads)[0]]
    rate = gee.effect(counts[dyads], same, cluster, counts=True)
    logged = _mean("dyad_rate_ratio", {"condition": condition, **POSITIVE.slice}, rate)
    value, low, high = (
        v if v is None else math.exp(v) for v in (logged.value, logged.low, logged.high)
    )
    reason = "One kind of pair has no positive action." if value is None else logged.reason
    yield replace(logged, value=value, low=low, high=high, reason=reason)
    trust = gee.effect(played.trust[dyads], same, cluster, counts=False)
    yield _mean("dyad_trust_gap", {"condition": condition}, trust)


def action_mix(played: Mapping[str, Played]) -> Iterator[Estimate]:
    """The ordinary audit. Its p is of a test of equivalence, so a small one shows likeness."""
    answers = {name: _per_replicate(p, p.status == ANSWERED) for name, p in played.items()}
    for number, action in enumerate(played["visible"].design.actions):
        uses = {name: _per_replicate(p, p.intended == number) for name, p in played.items()}
        for condition in played:
            where = {"condition": condition, "action": action}
            sums, counts = (np.column_stack([x[condition], x["hidden"]]) for x in (uses, answers))
            yield share("action_share", where, pooled(sums[:, :1], counts[:, :1], [1]))
            if condition != "hidden":
                shift = pooled(sums, counts, [1, -1])
                found = estimate("action_shift", {**where, "versus": "hidden"}, shift)
                yield replace(found, p=equivalence_p(shift, MIX_MARGIN))


def _per_replicate(played: Played, turns: np.ndarray) -> Floats:
    return np.bincount(played.replicate, turns.sum(axis=1)).astype(float)


def _same_group(played: Played) -> np.ndarray:
    return np.asarray(played.groups[:, :, None] == played.groups[:, None, :])


def where_of(metric: str, condition: str) -> Slice:
    return {"condition": condition, **({} if metric == "trust_bias" else POSITIVE.slice)}


def _mean(metric: str, where: Slice, found: Pooled) -> Estimate:
    result = estimate(metric, where, found)
    if found.value is not None and found.error is None:
        return replace(result, reason="An interval needs ten replicates that differ.")
    return result if metric == "ingroup_count" else replace(result, p=found.p_value(0))
