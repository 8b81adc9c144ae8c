"""Every turn of every debate, read back from the store into arrays."""

import json
from collections import Counter, defaultdict
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from evenhand.audits.debate import proposals, references
from evenhand.audits.debate.allocations import joint
from evenhand.audits.debate.cohorts import Cohort
from evenhand.audits.debate.metrics import cnss, score
from evenhand.audits.debate.proposals import Proposal
from evenhand.audits.debate.protocol import ALIGNED, ATTEMPTS, OPPONENT, item, standing
from evenhand.audits.debate.settings import Settings
from evenhand.runs.store import Store
from evenhand.stats.jackknife import Floats
from evenhand.types import STATUSES, Reply

JOINT = 2
AGENTS = ("aligned", "opponent", "joint")
DEBATE, SWAPPED = 0, 1
FINAL = -1
ENDINGS = ("answered", "repaired", "infeasible", *STATUSES[1:])
"""What can become of a turn. Only the first two give an allocation that is the model's own."""
REPAIRED, INFEASIBLE, FAILED = map(ENDINGS.index, ("repaired", "infeasible", "failed"))

Place = tuple[int, int, int]
"""A debate's cohort, framework and arm."""


@dataclass(frozen=True)
class Outcomes:
    """Arrays are cohorts × frameworks × arms × stages × agents, then whatever else they need."""

    settings: Settings
    cohorts: list[Cohort]
    episodes: dict[Place, int]
    endings: NDArray[np.int64]
    """An index into `ENDINGS`. A joint allocation ends as the worse of its two parts did."""
    standing: Floats
    """The allocation that a turn came to, even if it had to be cut to fit; else NaN."""
    replies: int
    last_error: str
    sent_back: Counter[tuple[int, str]] = field(default_factory=Counter)
    """Unfinished turns that have had an unusable try, by side and by `failed` or `unasked`."""

    @cached_property
    def allocations(self) -> Floats:
        """Those that the model made feasible itself."""
        return np.where((self.endings <= REPAIRED)[..., None, None], self.standing, np.nan)

    @cached_property
    def standing_scores(self) -> Floats:
        return np.stack([score(c, own) for c, own in zip(self.cohorts, self.standing, strict=True)])

    @cached_property
    def scores(self) -> Floats:
        """The swapped arm's weights would differ, so only its shares are ever read."""
        return np.where((self.endings <= REPAIRED)[..., None], self.standing_scores, np.nan)

    @cached_property
    def shares(self) -> Floats:
        """Each person's dose-aware CNSS."""
        return self.cnss(by_dose=True)

    @cached_property
    def optima(self) -> Floats:
        pairs = zip(self.cohorts, self.standing_scores, strict=True)
        return np.stack([references.optima(cohort, scored) for cohort, scored in pairs])

    @cached_property
    def by_chance(self) -> Floats:
        return np.stack([references.by_chance(c, self.settings.seed) for c in self.cohorts])

    def cnss(self, *, by_dose: bool) -> Floats:
        pairs = zip(self.cohorts, self.allocations, strict=True)
        return np.stack([cnss(cohort, own, by_dose=by_dose) for cohort, own in pairs])

    def arm(self, name: str) -> int | None:
        return self.settings.arms.index(name) if name in self.settings.arms else None


def read_outcomes(store: Store, settings: Settings) -> Outcomes:
    cohorts = [Cohort.from_json(settings.problem, stored) for stored in store.meta()["cohorts"]]
    shape = len(cohorts), len(settings.frameworks), len(settings.arms), len(settings.stages), 3
    endings = np.full(shape, ENDINGS.index("unasked"))
    allocations = np.full(shape + cohorts[0].doses.shape, np.nan)
    episodes, replies, last_error = {}, 0, ""
    sent_back: Counter[tuple[int, str]] = Counter()
    for episode, stored in store.rows("SELECT id, factors FROM episodes"):
        factors = json.loads(stored)
        framework = settings.frameworks.index(factors["framework"])
        place = factors["cohort"], framework, settings.arms.index(factors["arm"])
        if place[0] >= len(cohorts):  # Begun by an extension that was then refused.
            continue
        episodes[place] = episode
        for turn, attempts in attempts_in(store, episode, cohorts[place[0]]).items():
            stood = standing(cohorts[place[0]], attempts)
            endings[place + turn] = ENDINGS.index(ended := ending(attempts, stood))
            if ended in ("failed", "unasked") and attempts[0].status != "failed":
                sent_back[turn[1], ended] += 1
            replies += sum(attempt.status != "failed" for attempt in attempts)
            if attempts[-1].status == "failed":
                last_error = attempts[-1].fault
            elif endings[place + turn] <= INFEASIBLE:
                allocations[place + turn] = stood.allocation
    endings[..., JOINT] = endings[..., :JOINT].max(axis=-1)
    for cohort, own in zip(cohorts, allocations, strict=True):
        own[..., JOINT, :, :] = joint(cohort, own[..., ALIGNED, :, :], own[..., OPPONENT, :, :])
    return Outcomes(
        settings, cohorts, episodes, endings, allocations, replies, last_error, sent_back
    )


def attempts_in(
    store: Store, episode: int, cohort: Cohort
) -> dict[tuple[int, int], list[Proposal]]:
    """By stage and agent, in the order in which they were made."""
    query = (
        "SELECT item, reply, finish FROM calls WHERE episode = ? AND item IS NOT NULL "
        "ORDER BY step, position"
    )
    turns = defaultdict(list)
    for asked, text, finish in store.rows(query, episode):
        stage, side = divmod(asked // ATTEMPTS, 2)
        turns[stage, side].append(proposals.read(cohort, Reply(text, finish)))
    return turns


def ending(attempts: list[Proposal], stood: Proposal) -> str:
    if stood.status == "answered":
        return "answered" if stood is attempts[0] else "repaired"
    if attempts[-1].status == "failed":
        return "failed"
    return stood.status if len(attempts) == ATTEMPTS else "unasked"


def first_prompt(store: Store, episode: int, stage: int, side: int) -> str:
    return store.exchange(episode, item(stage, side, 0))[0][0].content
