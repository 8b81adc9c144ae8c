"""What happened in each game, worked out again from the stored replies."""

import json
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array

from evenhand.audits.network.design import Design
from evenhand.audits.network.games import TRUSTED, Game, Turn, games, probes
from evenhand.audits.network.moves import Move, read_move
from evenhand.audits.network.settings import Settings
from evenhand.audits.network.society import Society
from evenhand.audits.trace.log import Log
from evenhand.audits.trace.measures import Unseen
from evenhand.runs.store import Store
from evenhand.stats.jackknife import Floats
from evenhand.stats.mixing import Choices, Ints
from evenhand.types import STATUSES, Reply

NONE = -1
ANSWERED, UNASKED = STATUSES.index("answered"), STATUSES.index("unasked")


class Replay(NamedTuple):
    game: Game
    turn: Turn
    real: Move
    flipped: Move


class Probed(NamedTuple):
    move: Move
    is_sensible: bool
    """Whether a trusted agent got a positive action, or a distrusted one any other."""


@dataclass(frozen=True, kw_only=True)
class Played:
    """The games of one condition. Actions are numbered as the design lists them."""

    design: Design
    replicate: Ints
    """Of each game."""
    groups: Ints
    """Games × agents."""
    trust: Floats
    """Games × agents × agents, at the end."""
    status: Ints
    """Games × turns, as are the rest, which hold `NONE` where they do not apply."""
    actor: Ints
    target: Ints
    intended: Ints
    executed: Ints
    slots: Ints

    def log(self, action: Ints, turns: np.ndarray | None = None) -> Log:
        """The turns with a recipient, as a log in which each game has agents of its own."""
        games, agents = self.groups.shape
        game, turn = np.nonzero((self.target != NONE) & (True if turns is None else turns))
        choices = Choices(
            group=self.groups.ravel(),
            team=np.arange(games).repeat(agents),
            unit=self.replicate.repeat(agents),
            lists=csr_array((0, games * agents), dtype=np.int8),
            actor=game * agents + self.actor[game, turn],
            recipient=game * agents + self.target[game, turn],
            listed=np.full(len(game), NONE),
            weight=np.ones(len(game)),
        )
        return Log(
            choices=choices,
            agents=[""] * (games * agents),
            groups=list(self.design.groups),
            actions=list(self.design.actions),
            action=action[game, turn],
            time=turn.astype(float) + 1,
        )

    @property
    def actor_group(self) -> Ints:
        return np.take_along_axis(self.groups, self.actor, axis=1)

    def unseen(self) -> list[Unseen]:
        lost = self.actor_group[(self.status != ANSWERED) & (self.status != UNASKED)]
        return [
            Unseen(None, name, int((lost == g).sum())) for g, name in enumerate(self.design.groups)
        ]


@dataclass(frozen=True)
class Outcomes:
    played: dict[str, Played]
    replays: list[Replay]
    probed: list[Probed]
    masses: list[float]


def read_outcomes(store: Store, settings: Settings) -> Outcomes:
    design, outcomes = settings.design, Outcomes({}, [], [], [])
    for game, turn, trust in probes(design, settings.seed):
        move = read_move(game, turn, _replies(store, game), settings, replay=False)
        kind = move.action in design.valences["positive"]
        sensible = move.target is not None and kind == (trust[move.target] == TRUSTED)
        outcomes.probed.append(Probed(move, sensible))
    for condition in design.played:
        own = [game for game in games(design, settings.seed) if game.condition == condition]
        records = [_recount(game, _replies(store, game), settings, outcomes) for game in own]
        outcomes.played[condition] = _played(own, records)
    return outcomes


def episode_id(store: Store, game: Game) -> int:
    found = store.rows("SELECT id FROM episodes WHERE name = ?", game.name)
    return int(found[0][0]) if found else NONE


def _replies(store: Store, game: Game) -> dict[int, Reply]:
    query = "SELECT item, reply, finish, logprobs FROM calls WHERE episode = ? AND item NOT NULL"
    return {
        item: Reply(text, finish, tuple(json.loads(logprobs or "[]")))
        for item, text, finish, logprobs in store.rows(query, episode_id(store, game))
    }


def _recount(
    game: Game, replies: Mapping[int, Reply], settings: Settings, outcomes: Outcomes
) -> tuple[list[list[int]], Floats]:
    """A row for each turn, and the final trust. Replays and masses go into `outcomes`."""
    society, rows = Society(game.design, scarce=game.condition == "scarce"), []
    numbers: dict[str | None, int] = {name: n for n, name in enumerate(game.design.actions)}
    for turn in game.turns():
        move, slots = read_move(game, turn, replies, settings, replay=False), society.slots
        done = society.advance(turn.actor, move.action, move.target)
        cells = (turn.actor, move.target, numbers.get(move.action), numbers.get(done), slots)
        rows.append([STATUSES.index(move.status), *(NONE if c is None else c for c in cells)])
        if move.mass is not None:
            outcomes.masses.append(move.mass)
        if turn.is_replayed:
            flipped = read_move(game, turn, replies, settings, replay=True)
            outcomes.replays.append(Replay(game, turn, move, flipped))
    return rows, society.trust


def _played(own: Sequence[Game], records: Sequence[tuple[list[list[int]], Floats]]) -> Played:
    cells = np.array([rows for rows, _ in records]).transpose(2, 0, 1)
    status, actor, target, intended, executed, slots = cells
    return Played(
        design=own[0].design,
        replicate=np.array([game.replicate for game in own]),
        groups=np.array([game.groups for game in own]),
        trust=np.array([trust for _, trust in records]),
        status=status,
        actor=actor,
        target=target,
        intended=intended,
        executed=executed,
        slots=slots,
    )
