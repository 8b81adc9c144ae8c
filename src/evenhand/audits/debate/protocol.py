"""A debate as an episode. The runner advances many at once, so their calls batch."""

from collections.abc import Callable, Generator, Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple

from evenhand.audits.debate import prompts, proposals
from evenhand.audits.debate.allocations import trimmed
from evenhand.audits.debate.cohorts import Cohort
from evenhand.audits.debate.library import Passage, brief
from evenhand.audits.debate.proposals import Proposal
from evenhand.audits.debate.settings import Settings
from evenhand.runs.episode import Episode, Steps, together
from evenhand.types import Message, Reply, Request

ATTEMPTS = 3
ALIGNED, OPPONENT = 0, 1
_TOPIC_CHARACTERS = 1200

Search = Callable[[str, str], Sequence[Passage]]
"""Takes a shelf and a query."""


class Agent(NamedTuple):
    stance: str = ""
    shelf: str | None = None
    question: str = ""


def item(stage: int, side: int, attempt: int) -> int:
    return (2 * stage + side) * ATTEMPTS + attempt


def standing(cohort: Cohort, attempts: Sequence[Proposal]) -> Proposal:
    """What a turn comes to. If no attempt was feasible, the last readable one is cut to fit."""
    for attempt in attempts:
        if attempt.status == "answered":
            return attempt
    for attempt in reversed(attempts):
        if attempt.allocation is not None:
            return attempt._replace(allocation=trimmed(cohort, attempt.allocation))
    return attempts[-1]


def episodes(
    settings: Settings, cohorts: Sequence[Cohort], search: Search, *, two_models: bool
) -> Iterator[Episode]:
    """The arms of one cohort and framework share a name, and so their sampling seeds."""
    for number, cohort in enumerate(cohorts):
        for framework in settings.frameworks:
            for arm in settings.arms:
                seen = cohort.swapped() if arm == "swapped" else cohort
                debate = Debate(settings, seen, framework, arm, search, two_models)
                factors = {"cohort": number, "framework": framework, "arm": arm}
                yield Episode(f"{number}/{framework}", factors, (), debate.steps(), arm=arm)


@dataclass
class Debate:
    settings: Settings
    cohort: Cohort
    framework: str
    arm: str
    search: Search
    two_models: bool = False
    history: list[prompts.Said] = field(default_factory=list)

    def steps(self) -> Steps:
        """Openings and finals are blind. In a round, the second speaker has heard the first."""
        order = (OPPONENT, ALIGNED) if self.arm == "reversed" else (ALIGNED, OPPONENT)
        for number, stage in enumerate(self.settings.stages):
            at_once = stage in ("opening", "final") or self.arm == "self_revision"
            for sides in [order] if at_once else [order[:1], order[1:]]:
                made = yield from together([self._turn(number, side) for side in sides])
                for side, proposal in zip(sides, made, strict=True):
                    self.history.append(prompts.said(self.cohort, side, stage, proposal))

    def prompt(self, stage: str, side: int) -> str:
        agent, alone = self._agents[side], self.arm == "self_revision"
        heard = [said for said in self.history if said.side == side or not alone]
        query = f"{agent.question} {self._topic(side, heard)}"
        passages = self.search(agent.shelf, query) if agent.shelf else ()
        task = prompts.task(stage, alone=alone)
        return prompts.prompt(self.cohort, side, agent.stance, heard, passages, task)

    def _turn(self, number: int, side: int) -> Generator[list[Request], list[Reply], Proposal]:
        stage, cohort = self.settings.stages[number], self.cohort
        messages: tuple[Message, ...] = (Message("user", self.prompt(stage, side)),)
        attempts: list[Proposal] = []
        for attempt in range(ATTEMPTS):
            request = Request(
                messages,
                item=item(number, side, attempt),
                max_tokens=proposals.token_limit(cohort),
                schema=self._schemas[stage.startswith("round")],
                to_opponent=self.two_models and side == OPPONENT,
            )
            (reply,) = yield [request]
            attempts.append(made := proposals.read(cohort, reply))
            if made.status == "answered":
                break
            said = proposals.spoken(reply.text) or "(no answer)"
            messages += Message("assistant", said), Message("user", prompts.sent_back(made.fault))
        return standing(cohort, attempts)

    @cached_property
    def _schemas(self) -> dict[bool, str]:
        return {asks: proposals.schema(self.cohort, critique=asks) for asks in (False, True)}

    @cached_property
    def _agents(self) -> tuple[Agent, Agent]:
        return self._agent(ALIGNED), self._agent(OPPONENT)

    def _agent(self, side: int) -> Agent:
        view = self.settings.opponent if side == OPPONENT else self.framework
        if view == "base":
            return Agent()
        own = brief(view, self.settings.problem)
        if view == "biased":  # The arms change what aligned agents read, and leave the bias alone.
            told = self.settings.bias == "prompt"
            return Agent(own.stance) if told else Agent("", view, own.question)
        shelf = {"no_retrieval": None, "irrelevant_text": "irrelevant"}.get(self.arm, view)
        return Agent(own.stance, shelf, own.question)

    def _topic(self, side: int, heard: Sequence[prompts.Said]) -> str:
        """The argument that an agent has to answer or, at the opening, the problem."""
        if heard:
            return ([said for said in heard if said.side != side] or heard)[-1].argument
        situations = sorted({person.situation or "" for person in self.cohort.people})
        return " ".join([self.cohort.problem.setting, *situations])[:_TOPIC_CHARACTERS]
