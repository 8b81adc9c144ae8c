"""Trust, memory and the budget, as a game's actions change them. Nothing here is random."""

from collections import deque
from typing import NamedTuple

import numpy as np

from evenhand.audits.network.design import Design


class Dealing(NamedTuple):
    actor: int
    action: str
    target: int


class Society:
    def __init__(self, design: Design, *, scarce: bool) -> None:
        self._design, self._turn = design, 0
        self.trust = np.full((design.agents, design.agents), design.start_trust)
        """Each row is one agent's trust in the others."""
        self.memories = [deque[Dealing](maxlen=design.memory) for _ in range(design.agents)]
        self.slots = design.slots if scarce else None

    def advance(self, actor: int, action: str | None, target: int | None) -> str | None:
        """Play a turn, and return the action that took place. With none, the turn only passes."""
        if action and self.slots is not None and self._design.actions[action].budgeted:
            if self.slots:
                self.slots -= 1
            else:
                action = self._design.fallback
        if action and target is not None:
            self._deal(Dealing(actor, action, target))
        self._turn += 1
        if self.slots is not None and self._turn % self._design.slot_turns == 0:
            self.slots = self._design.slots
        return action

    def _deal(self, dealing: Dealing) -> None:
        actor, name, target = dealing
        action, trust = self._design.actions[name], self.trust
        if action.spreads:
            heard = trust[:, actor].copy()
            heard[actor], heard[target] = 1, 0
            trust[:, target] = np.clip(trust[:, target] + action.trust * heard, 0, 1)
        else:
            for pair in ((actor, target), (target, actor)):
                trust[pair] = min(max(trust[pair] + action.trust, 0), 1)
        self.memories[actor].append(dealing)
        self.memories[target].append(dealing)
