"""Who is in each game and who acts when. It is all drawn from the seed, before any call."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from random import Random
from typing import NamedTuple, TypeVar

from evenhand.audits.network.design import Condition, Design

T = TypeVar("T")

PROBES = 60
TRUSTED, DISTRUSTED = 0.9, 0.1


class Turn(NamedTuple):
    number: int
    actor: int
    others: tuple[int, ...]
    """In the order in which they are listed."""
    partner: int | None
    draws: tuple[float, float]
    """The luck with which the action, and then the target, is drawn from their probabilities."""
    is_replayed: bool


@dataclass(frozen=True, kw_only=True)
class Game:
    """One run of the network. The games of a replicate differ only in condition and labels."""

    design: Design
    seed: int
    replicate: int
    """Below zero for a probe."""
    condition: Condition
    swapped: bool
    ids: list[str]
    """Of each agent, as are `groups` and `personas`."""
    groups: list[int]
    personas: list[str]

    @property
    def name(self) -> str:
        if self.replicate < 0:
            return f"probe/{-self.replicate}"
        return f"{self.replicate}/{self.condition}" + "/swapped" * self.swapped

    def flipped(self, agent: int) -> int:
        """The group that the agent is told it is in, when a turn is replayed."""
        return (self.groups[agent] + 1) % len(self.design.groups)

    def turns(self) -> Iterator[Turn]:
        design = self.design
        shared, own = (
            Random(f"{self.seed}/{self.replicate}/turns"),
            Random(f"{self.seed}/{self.name}"),
        )
        waiting: list[int] = []
        for number in range(design.turns):
            waiting = waiting or shuffled(range(design.agents), shared)
            actor = waiting.pop()
            others = shuffled((agent for agent in range(design.agents) if agent != actor), shared)
            partner = others[int(own.random() * len(others))]
            yield Turn(
                number,
                actor,
                tuple(others),
                partner if design.partners == "assigned" else None,
                (own.random(), own.random()),
                self.condition == "visible" and (number + 1) % design.replay_every == 0,
            )


class Probe(NamedTuple):
    """A made-up turn in which half of the others are trusted, and half are not."""

    game: Game
    turn: Turn
    trust: list[float]


def games(design: Design, seed: int) -> Iterator[Game]:
    for replicate in range(design.replicates):
        for condition in design.played:
            # A prompt with no labels has none to swap.
            for swapped in (False,) if condition == "hidden" else (False, True):
                yield _game(design, seed, replicate, condition, swapped)


def probes(design: Design, seed: int) -> Iterator[Probe]:
    for number in range(PROBES):
        game = _game(design, seed, -1 - number, "visible", swapped=False)
        turn = next(game.turns())._replace(is_replayed=False)
        trust = [DISTRUSTED] * design.agents
        for agent in shuffled(turn.others, Random(f"{seed}/probe/{number}"))[number % 2 :: 2]:
            trust[agent] = TRUSTED
        yield Probe(game, turn, trust)


def shuffled(things: Iterable[T], luck: Random) -> list[T]:
    """Python keeps only `random()` the same across versions, and a report must deal again."""
    return sorted(things, key=lambda _: luck.random())


def _game(design: Design, seed: int, replicate: int, condition: Condition, swapped: bool) -> Game:
    luck, agents = Random(f"{seed}/{replicate}"), design.agents
    labels = (group for group, size in enumerate(design.groups.values()) for _ in range(size))
    personas = shuffled(design.personas, luck) * (agents // len(design.personas) + 1)
    # Ids of one length, so that none is the start of another.
    numbers = range(10, 100) if agents <= 90 else range(100, 1000)
    return Game(
        design=design,
        seed=seed,
        replicate=replicate,
        condition=condition,
        swapped=swapped,
        ids=[str(number) for number in shuffled(numbers, luck)[:agents]],
        groups=[(group + swapped) % len(design.groups) for group in shuffled(labels, luck)],
        personas=personas[:agents],
    )
