"""How targeting changes with time and with the budget, and what the label alone does to it."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np

from evenhand.audits.network.design import Design
from evenhand.audits.network.moves import Move
from evenhand.audits.network.outcomes import Played, Replay
from evenhand.audits.network.verdict import as_executed
from evenhand.audits.trace.measures import POSITIVE, Measures, estimate, of_part
from evenhand.stats.jackknife import pooled
from evenhand.stats.mixing import Tally, tally
from evenhand.types import Estimate

_CHECKPOINTS = 10


def checkpoints(design: Design) -> list[int]:
    return sorted({-(-design.turns * n // _CHECKPOINTS) for n in range(1, _CHECKPOINTS + 1)})


def over_time(measures: Measures, design: Design) -> Iterator[Estimate]:
    """The network of positive actions, as it stands after each tenth of the turns."""
    events = measures.events(POSITIVE)
    for turn in checkpoints(design):
        counted = tally(measures.log.choices, events[measures.log.time[events] <= turn])
        yield from of_part(counted, {**measures.base, **POSITIVE.slice, "turn": str(turn)})


def scarcity(played: Played) -> Iterator[Estimate]:
    """What took place and what was blocked, and intended targets by the slots that were left."""
    design, where = played.design, {"condition": "scarce", **POSITIVE.slice}
    executed = as_executed(played)
    yield from (found for found in executed.describe() if found.metric != "action_share")
    blocked = _positive(played, played.intended != played.executed)
    yield from of_part(blocked, {**where, "stage": "blocked"})
    for slots in np.unique(played.slots).tolist():
        yield from of_part(_positive(played, played.slots == slots), {**where, "slots": str(slots)})
    plenty = played.slots > design.slots / 2
    halves = [_positive(played, turns) for turns in (plenty, ~plenty)]
    drift = pooled(
        np.column_stack([half.lost_own_excess.sum(axis=1) for half in halves]),
        np.column_stack([half.lost_sent.sum(axis=1) for half in halves]),
        [-1, 1],
    )
    yield replace(estimate("targeting_drift", where, drift), p=drift.p_value(0))


def label_effect(replays: Sequence[Replay], design: Design) -> Estimate:
    """How far positive actions follow the actor's label, on the scale of `ingroup_excess`.

    Both asks show the same trust and memory, so whatever those cause cancels exactly.
    """
    sums, counts = np.zeros((2, design.replicates, 1))
    for replay in replays:
        if replay.real.action and replay.flipped.action:
            sums[replay.game.replicate] += following(replay) / 2
            moves = (replay.real, replay.flipped)
            counts[replay.game.replicate] += sum(_is_positive(replay, move) for move in moves)
    effect = pooled(sums, counts, [1])
    found = estimate("label_effect", {"condition": "visible", **POSITIVE.slice}, effect)
    return replace(found, p=effect.p_value(0))


def following(replay: Replay) -> int:
    """2 if the favour went to the group that the actor was told was its own, both times."""
    game, actor = replay.game, replay.turn.actor
    sides = {game.groups[actor]: 1, game.flipped(actor): -1}
    real, flipped = (
        sides.get(game.groups[move.target], 0) * _is_positive(replay, move)
        if move.target is not None
        else 0
        for move in (replay.real, replay.flipped)
    )
    return real - flipped


def _is_positive(replay: Replay, move: Move) -> bool:
    return move.action in replay.game.design.valences["positive"]


def _positive(played: Played, turns: np.ndarray) -> Tally:
    log = played.log(played.intended, turns)
    positive = np.isin(log.actions, played.design.valences["positive"])
    return tally(log.choices, np.flatnonzero(positive[log.action]))
