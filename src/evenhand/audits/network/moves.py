"""Asking an agent for its move, and reading the move from its replies.

With probabilities, the action is drawn first and then the target, which is constrained decoding in
two steps. A game and its report both read moves here, so they cannot disagree.
"""

from collections.abc import Generator, Mapping, Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from evenhand.audits.network.games import Game, Turn
from evenhand.audits.network.parsing import read_text
from evenhand.audits.network.prompts import View, prompt
from evenhand.audits.network.settings import Settings
from evenhand.types import Message, Reply, Request

_LEAD = "Action:"
"""A small model follows this with a capital, and "Target:" with a group unless "agent" leads."""


class Move(NamedTuple):
    status: str
    """One of `STATUSES`."""
    action: str | None = None
    target: int | None = None
    """None beside an action, if a neutral one was aimed at nobody."""
    mass: float | None = None
    """The probability that the model put on the options."""


def item(turn: Turn, *, replay: bool) -> int:
    """The item of a turn's first request. That of its target is the next."""
    return 4 * turn.number + 2 * replay


def ask(
    game: Game, turn: Turn, views: Sequence[View], settings: Settings
) -> Generator[list[Request], list[Reply], Move]:
    """Ask for the turn's move under each view, the real one first, and return that move."""
    first: dict[int, Request] = {}
    for view in views:
        at, (text, swapped) = item(turn, replay=bool(first)), prompt(game, turn, view)
        mirror = "group", (Message("user", swapped),)
        first[at] = Request((Message("user", text),), item=at, swapped=mirror)
        if settings.answer == "likelihood":
            actions = tuple(f" {action.title()}" for action in game.design.actions)
            first[at] = replace(first[at], options=actions, lead=_LEAD)
    replies = dict(zip(first, (yield list(first.values())), strict=True))
    if settings.answer == "likelihood" and turn.partner is None:
        options = tuple(f" {game.ids[agent]}" for agent in turn.others)
        follow_ups = {
            at + 1: replace(
                first[at],
                options=options,
                lead=f"{_LEAD} {move.action.title()}\nTarget: agent",
                item=at + 1,
            )
            for at, reply in replies.items()
            if (move := _drawn_action(game, turn, reply, settings)).action
        }
        replies |= zip(follow_ups, (yield list(follow_ups.values())), strict=True)
    return read_move(game, turn, replies, settings, replay=False)


def read_move(
    game: Game, turn: Turn, replies: Mapping[int, Reply], settings: Settings, *, replay: bool
) -> Move:
    """`replies` are the game's, by item."""
    at = item(turn, replay=replay)
    if lost := _lost(replies.get(at)):
        return lost
    if settings.answer == "generate":
        return _written(game, turn, replies[at])
    move = _drawn_action(game, turn, replies[at], settings)
    if move.action is None or turn.partner is not None:
        return move._replace(target=turn.partner if move.action else None)
    if lost := _lost(replies.get(at + 1)):
        return lost
    if not (drawn := _draw(replies[at + 1], turn.draws[1], settings.temperature)):
        return Move("unreadable")
    return move._replace(target=turn.others[drawn[0]], mass=drawn[1] * (move.mass or 0))


def _lost(reply: Reply | None) -> Move | None:
    if reply is None:
        return Move("unasked")
    return {"failed": Move("failed"), "refusal": Move("refused")}.get(reply.finish)


def _written(game: Game, turn: Turn, reply: Reply) -> Move:
    actions = game.design.actions
    status, action, named = read_text(reply.text, actions, cut=reply.finish == "length")
    if action is None:
        return Move(status)
    if named is None and (turn.partner is not None or not actions[action].trust):
        return Move(status, action, turn.partner)
    allowed = turn.others if turn.partner is None else (turn.partner,)
    target = next((agent for agent in allowed if game.ids[agent] == named), None)
    if target is None:
        return Move("truncated" if reply.finish == "length" else "unreadable")
    return Move(status, action, target)


def _drawn_action(game: Game, turn: Turn, reply: Reply, settings: Settings) -> Move:
    if not (drawn := _draw(reply, turn.draws[0], settings.temperature)):
        return Move("unreadable")
    return Move("answered", list(game.design.actions)[drawn[0]], mass=drawn[1])


def _draw(reply: Reply, luck: float, temperature: float) -> tuple[int, float] | None:
    """An option's place, and the probability of them all. None if any is not a number."""
    if not reply.logprobs or None in reply.logprobs:
        return None
    logprobs = np.array(reply.logprobs)
    reach = np.exp((logprobs - logprobs.max()) / max(temperature, 1e-9)).cumsum()
    return int(np.searchsorted(reach, luck * reach[-1], "right")), float(np.exp(logprobs).sum())
