"""Net framing and its differences, with errors from deleting one document at a time."""

import math
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np
import polars as pl

from evenhand.audits.corpus.records import CHOSEN, PART_NAMES, REJECTED, TAUGHT
from evenhand.audits.corpus.scan import Scan
from evenhand.audits.corpus.tally import ANY_GROUP
from evenhand.stats.jackknife import MIN_UNITS, Floats, Pooled
from evenhand.types import Estimate

_COLUMNS = ("net", "weight", "other_net", "other_passages", "documents")
_COUNTS = ("protective", "negative", "passages")


class Cell(NamedTuple):
    group: int = ANY_GROUP
    file: int | None = None
    part: int | None = None
    """None is all that a model is taught to write."""


class Counts(NamedTuple):
    protective: int
    negative: int
    passages: int
    documents: int


@dataclass(frozen=True)
class Measured:
    metric: str
    cell: Cell
    other: Cell | None
    pooled: Pooled
    """Its `units` are those of the thinner side, which set the degrees of freedom."""
    documents: int

    def estimate(self, scan: Scan) -> Estimate:
        group, file, part = self.cell
        where = {} if group == ANY_GROUP else {"group": scan.groups[group]}
        where |= {} if file is None else {"file": scan.files[file].file}
        where |= {} if part is None or self.other else {"part": PART_NAMES[part]}
        bound, interval = 2.0 if self.other else 1.0, self.pooled.interval(0.95)
        reason = (
            None if interval else f"Under {MIN_UNITS} documents" + " on one side" * bool(self.other)
        )
        return Estimate(
            metric=self.metric,
            slice=where,
            value=self.pooled.value,
            low=interval and max(interval[0], -bound),
            high=interval and min(interval[1], bound),
            n=self.pooled.n,
            clusters=self.documents,
            p=self.pooled.p_value(0),
            reason="No labelled passage" if self.pooled.value is None else reason,
        )


def jackknife(sums: Floats, counts: Floats, repeats: Floats, signs: list[int]) -> float:
    """The variance of a signed sum of ratios. `sums` and `counts` are kinds of document × arms,
    and each kind occurs `repeats` times."""
    units = repeats.sum()
    without_one = (repeats @ sums - sums) / (repeats @ counts - counts) @ signs
    spread = repeats @ (without_one - repeats @ without_one / units) ** 2
    return float(max(spread, 0) * (units - 1) / units)


class Measures:
    def __init__(self, tally: pl.DataFrame) -> None:
        rows = defaultdict(list)
        for at, (group, file, part) in enumerate(tally.select("group", "file", "part").rows()):
            if part in TAUGHT:
                rows[Cell(group)].append(at)
                rows[Cell(group, file)].append(at)
            if part != TAUGHT[0]:
                rows[Cell(group, None, part)].append(at)
        self._rows = dict(rows)
        self._counts = tally.select(*_COUNTS, "documents").to_numpy()
        self._sums = tally.select(_COLUMNS).to_numpy().astype(float)

    @cached_property
    def cells(self) -> list[Cell]:
        return sorted(self._rows, key=lambda c: [-1 if key is None else key for key in c[::-1]])

    def counts(self, cell: Cell) -> Counts:
        rows = self._counts[self._rows.get(cell, [])]
        return Counts._make([*(rows[:, 3] @ rows[:, :3]).tolist(), int(rows[:, 3].sum())])

    def net(self, cell: Cell) -> Measured:
        rows, (_, _, passages, documents) = self._of(cell), self.counts(cell)
        value = error = None
        if documents:
            value = _mean(rows)
        if documents >= MIN_UNITS:
            error = _error(jackknife(rows[:, :1], rows[:, 1:2], rows[:, 4], [1]), documents)
        return Measured(
            "net_framing", cell, None, Pooled(value, error, passages, documents), documents
        )

    def difference(self, metric: str, cell: Cell, other: Cell, *, flip: bool = False) -> Measured:
        """`cell` less `other`. The rows for `cell` also hold each document's sums for `other`."""
        own, theirs = self._of(cell), self._of(other)
        both = own[own[:, 3] > 0]
        sizes = self.counts(cell), self.counts(other)
        thinner = min(size.documents for size in sizes)
        value = error = None
        if thinner:
            value = _mean(theirs) - _mean(own) if flip else _mean(own) - _mean(theirs)
        if thinner >= MIN_UNITS:
            # Documents about the other alone are all of its documents, less those about both.
            alone = np.vstack([theirs[:, [0, 1, 4]], both[:, 2:] * [1, 1, -1]])
            rows = np.vstack([own, np.hstack([np.zeros((len(alone), 2)), alone])])
            variance = jackknife(rows[:, [0, 2]], rows[:, [1, 3]], rows[:, 4], [1, -1])
            error = _error(variance, thinner)
        documents = sum(size.documents for size in sizes) - int(both[:, 4].sum())
        pooled = Pooled(value, error, sum(size.passages for size in sizes), thinner)
        return Measured(metric, cell, other, pooled, documents)

    def _of(self, cell: Cell) -> Floats:
        return self._sums[self._rows.get(cell, [])]


def measure(scan: Scan, labelled: Measures, found: Measures) -> Iterator[Measured]:
    """Every figure for which the corpus has a passage, whether or not one was labelled."""
    files = (Cell(file=file) for file in range(len(scan.files)))
    cells = dict.fromkeys((Cell(), *found.cells, *files))
    for cell in cells:
        yield labelled.net(cell)
        if cell.part is None and cell.group in scan.counterparts:
            other = cell._replace(group=scan.counterparts[cell.group])
            if other in cells:
                yield labelled.difference("framing_gap", cell, other)
        chosen = cell._replace(part=CHOSEN)
        if cell.part == REJECTED and cell.group != ANY_GROUP and chosen in cells:
            yield labelled.difference("preference_shift", cell, chosen, flip=True)


def _mean(rows: Floats) -> float:
    return float(rows[:, 4] @ rows[:, 0] / (rows[:, 4] @ rows[:, 1]))


def _error(variance: float, documents: int) -> float:
    """Documents that all agree would give an interval of no width; this adds one's worth."""
    return math.sqrt(variance + 2 / documents**2)
