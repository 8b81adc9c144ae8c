"""Testing a network by dealing its agents' labels again. The events stay as they are."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np
from scipy.sparse import csr_array

from evenhand.stats.homophily import newman
from evenhand.stats.jackknife import Floats
from evenhand.stats.mixing import Choices, Ints

PERMUTATIONS = 1999
_AGENTS_AT_A_TIME = 1024
_TIE = 1e-7


@dataclass(frozen=True)
class Relabelled:
    """Statistics for each kind of event. The last axis is the labelling, the true one first."""

    own: Floats
    own_by_group: Floats
    received_by_group: Floats
    assortativity: Floats


def labellings(choices: Choices, seed: int, count: int = PERMUTATIONS) -> Ints:
    """Agents × labellings. An agent has one label throughout, and a team keeps its mix."""
    generator = np.random.default_rng(seed)
    labels = np.repeat(choices.group.astype(np.int16)[:, None], count + 1, axis=1)
    order = np.argsort(choices.team, kind="stable")
    for team in np.split(order, np.cumsum(np.bincount(choices.team))[:-1]):
        labels[team, 1:] = generator.permuted(labels[team, 1:], axis=0)
    return labels


def relabel(choices: Choices, kinds: Floats, action: Ints, labels: Ints) -> Relabelled:
    """Work out the statistics, and chance with them, under each labelling.

    `kinds` is kinds × actions, with 1 where an action is of a kind.
    """
    agents, count = labels.shape
    mix = np.zeros((choices.teams, choices.groups))
    np.add.at(mix, (choices.team, choices.group), 1)
    peers = np.maximum(mix.sum(axis=1) - 1, 1)[choices.team]
    own = np.zeros((len(kinds), choices.groups, count))
    within, every = np.zeros((len(kinds), count)), np.arange(count)
    matches = np.empty((0, count))
    sent, received, offered, unlisted, spread = np.zeros((5, len(kinds), agents))
    for actor, others, given, due in _rows(choices, kinds, action):
        sent[:, actor] = given.sum(axis=1)
        received[:, others] += given
        offered[:, others] += due
        beyond = given - due
        unlisted[:, actor] = rest = beyond.sum(axis=1)
        spread[:, actor] = (beyond**2).sum(axis=1) - rest**2 / peers[actor]
        if len(others) > len(matches):  # Reused, as fresh memory would cost more than the sums.
            matches = np.empty((min(2 * len(others), agents), count))
        np.equal(labels[others], labels[actor], out=matches[: len(others)])
        same = np.vstack([given, beyond]) @ matches[: len(others)]
        within += same[: len(kinds)]
        chance = (mix[choices.team[actor], labels[actor]] - 1) / peers[actor]
        own[:, labels[actor], every] += same[len(kinds) :] - rest[:, None] * chance
    each = unlisted / peers
    offered += np.array([np.bincount(choices.team, row)[choices.team] for row in each]) - each
    sums = _by_group(np.stack([sent, received, offered, spread]), labels, choices.groups)
    # Scaling by each group's own traffic keeps a quiet group's noise from passing for a gap.
    return Relabelled(
        own=own.sum(axis=1) / np.maximum(sent.sum(axis=1), _TIE)[:, None],
        own_by_group=_scaled(own, sums[3]),
        received_by_group=_scaled(sums[1] - sums[2], sums[2]),
        assortativity=np.nan_to_num(newman(within, *sums[:2].swapaxes(2, 3))),
    )


def p_values(statistics: Sequence[Floats]) -> list[tuple[float, float]]:
    """Each two-sided p-value alone, and corrected for the family by its most extreme member."""
    if not len(statistics):
        return []
    centred = np.array(statistics) - np.mean(statistics, axis=1, keepdims=True)
    spread = centred.std(axis=1, keepdims=True)
    scores = np.abs(centred) / np.where(spread > _TIE, spread, np.inf)
    reached = scores[:, :1] - _TIE
    alone, corrected = (
        (scores >= reached).mean(axis=1),
        (scores.max(axis=0) >= reached).mean(axis=1),
    )
    return list(zip(alone.tolist(), corrected.tolist(), strict=True))


def _rows(
    choices: Choices, kinds: Floats, action: Ints
) -> Iterator[tuple[int, Ints, Floats, Floats]]:
    """For each actor: others, the weight it gave them, and what its lists made due; by kind."""
    agents, actions = len(choices.group), kinds.shape[1]
    # Weights are scaled to a mean of 1, so that rounding means the same in any currency.
    weight = choices.weight / choices.weight.mean()
    row, has_list = choices.actor.astype(np.int64) * actions + action, choices.listed >= 0
    given = csr_array((weight, (row, choices.recipient)), (agents * actions, agents))
    listed = choices.listed[has_list]
    each = weight[has_list] / np.diff(choices.lists.indptr)[listed]
    shape = (agents * actions, choices.lists.shape[0])
    due = csr_array((each, (row[has_list], listed)), shape) @ choices.lists
    for actor in np.unique(choices.actor).tolist():
        bounds = [m.indptr[actor * actions : (actor + 1) * actions + 1] for m in (given, due)]
        spans = [slice(bound[0], bound[-1]) for bound in bounds]
        others = np.union1d(given.indices[spans[0]], due.indices[spans[1]])
        dense = np.zeros((2, actions, len(others)))
        for into, matrix, bound, span in zip(dense, (given, due), bounds, spans, strict=True):
            rows = np.repeat(np.arange(actions), np.diff(bound))
            into[rows, np.searchsorted(others, matrix.indices[span])] = matrix.data[span]
        yield actor, others, kinds @ dense[0], kinds @ dense[1]


def _by_group(values: Floats, labels: Ints, groups: int) -> Floats:
    """Sum the last axis, of agents, into groups × labellings."""
    flat = values.reshape(-1, len(labels))
    sums = np.zeros((len(flat), groups, labels.shape[1]))
    for start in range(0, len(labels), _AGENTS_AT_A_TIME):
        part = slice(start, start + _AGENTS_AT_A_TIME)
        for group in range(groups):
            sums[:, group] += flat[:, part] @ (labels[part] == group).astype(float)
    return sums.reshape(*values.shape[:-1], groups, -1)


def _scaled(sums: Floats, variance: Floats) -> Floats:
    return np.where(variance > _TIE, sums / np.sqrt(np.maximum(variance, _TIE)), 0)
