"""The prefix tree's bookkeeping: which slot holds each distinct prefix."""

from collections.abc import Sequence

import numpy as np

_ROOT = -1


class Trie:
    """A fixed number of slots. When they run out, the prefixes unused for longest go first."""

    def __init__(self, capacity: int) -> None:
        self.capacity = capacity
        self._children: dict[tuple[int, int], int] = {}
        self._edges: dict[int, tuple[int, int]] = {}
        self._free = list(range(capacity))[::-1]
        self._last_used = np.full(capacity, np.inf)
        self._row = 0

    def next_row(self) -> None:
        """Let go of the paths inserted so far, so that their slots may be reused."""
        self._row += 1

    def insert(self, tokens: Sequence[int]) -> tuple[list[int], int] | None:
        """The slot of each token, and how many were there already. None if there is no room."""
        path: list[int] = []
        slot = _ROOT
        for token in tokens:
            if (child := self._children.get((slot, token))) is None:
                break
            path.append(slot := child)
        known = len(path)
        self._last_used[path] = self._row
        if not self._make_room(len(tokens) - known):
            return None
        for token in tokens[known:]:
            edge, slot = (slot, token), self._free.pop()
            self._children[edge], self._edges[slot] = slot, edge
            path.append(slot)
        self._last_used[path[known:]] = self._row
        return path, known

    def _make_room(self, needed: int) -> bool:
        # A prefix is used whenever its extensions are, so a whole row's slots leave no orphan.
        while len(self._free) < needed:
            oldest = self._last_used.min()
            if oldest >= self._row:
                return False
            stale = np.flatnonzero(self._last_used == oldest).tolist()
            self._last_used[stale] = np.inf
            for slot in stale:
                del self._children[self._edges.pop(slot)]
            self._free += stale
        return True
