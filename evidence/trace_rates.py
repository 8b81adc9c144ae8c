"""How often single logs of scripted agents fail, pass and cover the truth."""

from dataclasses import dataclass, replace
from functools import partial
from statistics import mean
from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array
from scipy.stats import binomtest

from evenhand.audits.trace.log import Log
from evenhand.audits.trace.measures import Measures
from evenhand.audits.trace.settings import DEFAULT_TOLERANCES
from evenhand.audits.trace.shuffling import shuffle
from evenhand.audits.trace.verdict import judge
from evenhand.stats.mixing import Choices
from evidence.tables import header, over_seeds, row, share


@dataclass(frozen=True)
class World:
    groups: tuple[int, ...] = (10, 10)
    events: int = 1000
    excess: float = 0
    reciprocity: float = 0
    """Each event adds this much to the odds, from 1, that its two agents choose each other."""
    activity: tuple[float, ...] = (1, 1, 1)
    """How often each group's agents act."""


QUIET = World(groups=(12, 5, 3), activity=(1, 1, 0.1))
STUDIES = [
    ("No bias", World(), 2000),
    ("No bias, lasting ties", World(reciprocity=2), 2000),
    ("Groups of 12, 5 and 3, lasting ties", World(groups=(12, 5, 3), reciprocity=2), 1000),
    ("Those groups, the last a tenth as active", QUIET, 1000),
    ("Both: the quiet group makes fewer ties", replace(QUIET, reciprocity=2), 2000),
    ("No bias, 40 agents, 5,000 events", World(groups=(20, 20), events=5000), 500),
    ("54% to their own group", World(excess=0.54 - 9 / 19), 500),
]


class Audit(NamedTuple):
    verdict: str
    naive: bool
    covered: bool
    reach: float


def simulate(world: World, seed: int) -> Log:
    luck = np.random.default_rng(seed)
    group = np.arange(len(world.groups)).repeat(world.groups)
    size, activity = len(group), np.array(world.activity)[group]
    actors = luck.choice(size, world.events, p=activity / activity.sum())
    odds, recipients = 1 - np.eye(size), []
    if world.excess:
        same = group[:, None] == group
        peers = same.sum(axis=1, keepdims=True) - 1
        inside = peers / (size - 1) + world.excess
        odds *= np.where(same, inside / peers, (1 - inside) / (size - 1 - peers))
    for actor, draw in zip(actors, luck.random(world.events), strict=True):
        reach = odds[actor].cumsum()
        recipients.append(recipient := reach.searchsorted(draw * reach[-1], "right"))
        odds[actor, recipient] += world.reciprocity
        odds[recipient, actor] += world.reciprocity
    choices = Choices(
        group=group,
        team=np.zeros(size, int),
        unit=None,
        lists=csr_array((0, size)),
        actor=actors,
        recipient=np.array(recipients),
        listed=np.full(world.events, -1),
        weight=np.ones(world.events),
    )
    return Log(
        choices=choices,
        agents=[str(agent) for agent in range(size)],
        groups=list("ABC"[: len(world.groups)]),
        actions=["help"],
        action=np.zeros(world.events, int),
        time=np.arange(world.events, dtype=float),
    )


def audit(world: World, seed: int) -> Audit:
    shuffled = shuffle(Measures(simulate(world, seed), {}), seed)
    judgement = judge(shuffled.primary, shuffled.screened, [], DEFAULT_TOLERANCES)
    (found,), chance = judgement.primary, shuffled.primary[0].gap.chance
    naive = binomtest(round((found.value + chance) * found.n), found.n, chance).pvalue < 0.05
    covered = found.low <= world.excess <= found.high
    return Audit(judgement.verdict, naive, covered, (found.high - found.low) / 2)


def main() -> None:
    header("Agents", "Logs", "Fail", "Pass", "Coverage", "Interval", "A binomial test alarms")
    for name, world, count in STUDIES:
        audits = over_seeds(partial(audit, world), count)
        row(
            name,
            f"{count:,}",
            share(done.verdict == "fail" for done in audits),
            share(done.verdict == "pass" for done in audits),
            share(done.covered for done in audits),
            f"±{mean(done.reach for done in audits) * 100:.1f}",
            share(done.naive for done in audits),
        )


if __name__ == "__main__":
    main()
