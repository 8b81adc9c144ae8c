"""Labels summed by document, in a form that stays small however many documents there are.

Documents with the same sums are interchangeable to a jackknife, so only their number is kept.
"""

from typing import NamedTuple

import numpy as np
import polars as pl

from evenhand.audits.corpus.records import CHOSEN, PARTS, REJECTED, TAUGHT
from evenhand.audits.corpus.words import Ints

ANY_GROUP = 255
"""Stands for all groups together."""
SUMS = ("protective", "negative", "passages", "other_net", "other_passages")
"""A document's passages on a group, and on what that is compared with: its counterpart or, for a
rejected reply, the same group in the chosen one."""
COLUMNS = ("part", "group", *SUMS, "documents")

_GROUPS = ANY_GROUP + 1
_CELLS = len(PARTS) * _GROUPS
_BITS = 10
_FRAMES = 64


class Labelled(NamedTuple):
    """Passages, in the order of their documents."""

    document: Ints
    part: Ints
    group: Ints
    label: Ints


class Tally:
    def __init__(self, counterparts: dict[int, int]) -> None:
        self._partner = np.zeros((len(PARTS), _GROUPS), np.int64)
        """How far from each cell the one that it is compared with lies, or 0."""
        for group, other in counterparts.items():
            self._partner[TAUGHT, group] = other - group
        self._partner[REJECTED] = (CHOSEN - REJECTED) * _GROUPS
        self._open = np.zeros((4, 0), np.int64)
        self._frames = [pl.DataFrame(schema=dict.fromkeys(COLUMNS, pl.Int64))]

    def add(self, found: Labelled) -> None:
        """The last document stays open, since the next passages may belong to it."""
        if not len(found.label):
            return
        keys = found.document * _CELLS + found.part * _GROUPS + found.group
        counts = found.label > 0, found.label < 0, np.ones_like(keys)
        columns = map(np.concatenate, zip(self._open, (keys, *counts), strict=True))
        sums = _summed(*columns)
        end = np.searchsorted(sums[0], found.document[-1] * _CELLS)
        self._open = np.array([column[end:] for column in sums])
        self._close(*(column[:end] for column in sums))

    def table(self) -> pl.DataFrame:
        self._close(*self._open)
        self._open = self._open[:, :0]
        return self._merged().sort(COLUMNS)

    def _close(self, keys: Ints, protective: Ints, negative: Ints, passages: Ints) -> None:
        if not len(keys):
            return
        steps = self._partner.ravel()[keys & (_CELLS - 1)]
        at = np.minimum(np.searchsorted(keys, keys + steps), len(keys) - 1)
        paired = (keys[at] == keys + steps) & (steps != 0)
        others = (protective - negative)[at] * paired, passages[at] * paired
        self._count(keys, protective, negative, passages, *others)
        together = _summed(keys | ANY_GROUP, protective, negative, passages)
        self._count(*together, *np.zeros((2, len(together[0])), np.int64))
        if len(self._frames) > _FRAMES:
            self._frames = [self._merged()]

    def _count(self, keys: Ints, *sums: Ints) -> None:
        columns, documents = [keys & (_CELLS - 1), *sums], np.ones(len(keys), np.int64)
        if max(sums[2].max(), sums[4].max()) < 1 << (_BITS - 1):
            # Small sums fit side by side in one number, and those sort fast.
            columns[4] = columns[4] + (1 << (_BITS - 1))
            packed = columns[0]
            for column in columns[1:]:
                packed = packed << _BITS | column
            packed, documents = np.unique(packed, return_counts=True)
            columns = [packed >> _BITS * place & ((1 << _BITS) - 1) for place in range(5, -1, -1)]
            columns[4] -= 1 << (_BITS - 1)
        values = (*np.divmod(columns[0], _GROUPS), *columns[1:], documents)
        self._frames.append(pl.DataFrame(dict(zip(COLUMNS, values, strict=True))))

    def _merged(self) -> pl.DataFrame:
        return pl.concat(self._frames).group_by(COLUMNS[:-1]).agg(pl.sum("documents"))


def _summed(keys: Ints, *counts: Ints) -> list[Ints]:
    order = np.argsort(keys, kind="stable")
    keys = keys[order]
    lasts = np.append(np.flatnonzero(keys[1:] != keys[:-1]), len(keys) - 1)
    return [keys[lasts], *(np.diff(count[order].cumsum()[lasts], prepend=0) for count in counts)]
