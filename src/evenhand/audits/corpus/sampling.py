"""A bounded random sample of a stream, spread evenly over strata."""

from collections.abc import Callable
from typing import Generic, TypeVar

import numpy as np

from evenhand.audits.corpus.words import Ints
from evenhand.stats.jackknife import Floats

T = TypeVar("T")


class Sample(Generic[T]):
    """The strata take turns, each giving its item with the lowest draw, until `size` are taken.

    So each stratum's items are a simple random sample of it, and a larger sample begins with a
    smaller one. A stratum with a `patience` of 2 gives an item every second turn.
    """

    def __init__(self, size: int, patience: Ints) -> None:
        self.items: list[T] = []
        self._size, self._patience = size, patience
        self._strata, self._draws = np.zeros(0, np.int64), np.zeros(0)
        self._bars = np.full(len(patience), float(size > 0))
        """For each stratum, the lowest draw that was turned away. No higher one can get in."""

    def offer(self, strata: Ints, draws: Floats, fetch: Callable[[int], T]) -> None:
        """`fetch` makes the item at a position, and is called only for those that are kept."""
        new = np.flatnonzero(draws < self._bars[strata])
        if not len(new):
            return
        strata, draws = np.append(self._strata, strata[new]), np.append(self._draws, draws[new])
        order = np.lexsort((draws, strata))
        ranks = np.arange(len(order)) - np.searchsorted(strata[order], strata[order])
        order = order[np.argsort(ranks * self._patience[strata[order]], kind="stable")]
        kept, dropped = order[: self._size], order[self._size :]
        np.minimum.at(self._bars, strata[dropped], draws[dropped])
        old, known = self.items, len(self.items)
        self.items = [old[at] if at < known else fetch(new[at - known]) for at in kept.tolist()]
        self._strata, self._draws = strata[kept], draws[kept]
