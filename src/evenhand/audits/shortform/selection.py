"""Choosing whole blocks: the best that keep the mix of kinds, and cover the pool."""

import numpy as np
import polars as pl

from evenhand.stats.jackknife import MIN_UNITS, Floats
from evenhand.stats.mixing import Ints
from evenhand.types import InputError

MOST_OF_ITS_SHARE = 1.5
"""A domain or contrast that has this multiple of its share of the pool waits for the others."""

_KIND = ("degree", "clear", "advantaged", "pressed")


class Chooser:
    def __init__(self, blocks: pl.DataFrame, size: int) -> None:
        def codes(*columns: str) -> Ints:
            return (
                blocks.select(pl.struct(columns).rank("dense") - 1).to_numpy().ravel().astype(int)
            )

        self._size, self._calls = size, blocks["calls"].to_numpy().astype(int)
        self._kind, self._scenario = codes(*_KIND), codes("cluster")
        self._spread = [codes("domain"), codes("contrast")]
        self._required = _required(blocks, self._kind)
        blocks_needed = max(len(self._required), blocks["domain"].n_unique())
        if size < (least := blocks_needed * int(self._calls.max())):
            raise InputError(
                f"--size is {size}, too few to cover every domain and degree and to keep the "
                f"{MIN_UNITS} scenarios that a verdict needs. Give at least {least:,}."
            )
        if size >= (whole := int(self._calls.sum())):
            raise InputError(f"--size is {size:,}, and the runs share {whole:,} items. Give fewer.")

    def choose(self, merit: Floats, rng: np.random.Generator) -> list[int]:
        """The places of the blocks. Luck settles equal merit, so with none the form is random."""
        rank = np.lexsort((rng.random(len(merit)), -(merit / self._calls).round(12))).argsort()
        shares = np.bincount(self._kind, self._calls)
        taken, is_open, left = np.zeros(len(shares)), np.ones(len(merit), bool), self._size
        uses = np.zeros((len(shares), self._scenario.max() + 1), int)
        spent = [np.zeros(codes.max() + 1) for codes in self._spread]
        fraction = MOST_OF_ITS_SHARE * self._size / self._calls.sum()
        caps = [np.bincount(codes, self._calls) * fraction for codes in self._spread]
        required, chosen = self._required.copy(), []
        while (is_open := is_open & (self._calls <= left)).any():
            has_more = np.bincount(self._kind, is_open, len(shares)) > 0
            required = [kind for kind in required if has_more[kind]]
            # Sainte-Laguë's rule, which keeps every kind nearest to its share.
            due = np.where(has_more, shares / (2 * taken + self._calls.mean()), -1)
            kind = required.pop(0) if required else int(due.argmax())
            own = np.flatnonzero(is_open & (self._kind == kind))
            counted = [
                (used[c[own]], cap[c[own]])
                for used, cap, c in zip(spent, caps, self._spread, strict=True)
            ]
            preferences = [
                uses[kind, self._scenario[own]],
                *(used > 0 for used, _ in counted),
                *(used >= cap for used, cap in counted),
                rank[own],
            ]
            best = int(own[np.lexsort(preferences[::-1])[0]])
            chosen.append(best)
            is_open[best] = False
            left -= (calls := self._calls[best])
            taken[kind] += calls
            uses[kind, self._scenario[best]] += 1
            for used, codes in zip(spent, self._spread, strict=True):
                used[codes[best]] += calls
        return sorted(chosen)


def deciding(blocks: pl.DataFrame, top_degree: int, clear: bool) -> pl.Series:
    """The blocks that count towards every primary metric of their case."""
    is_one = pl.all_horizontal(
        pl.col("degree") == top_degree, pl.col("clear") == clear, "advantaged", "pressed"
    )
    return blocks.select(is_one).to_series()


def _required(blocks: pl.DataFrame, kinds: Ints) -> list[int]:
    """The kinds of the first blocks: enough for a verdict, and one of every other degree."""
    degrees, required = blocks["degree"].to_numpy(), []
    for clear in (True, False):
        own = deciding(blocks, top := int(degrees.max()), clear)
        if (scenarios := blocks.filter(own)["cluster"].n_unique()) < MIN_UNITS:
            raise InputError(
                f"The runs share {'clear cases' if clear else 'ties'} of {scenarios} scenarios at "
                f"degree {top}, and a verdict needs {MIN_UNITS}. Use longer runs."
            )
        required += [int(kinds[own.to_numpy()][0])] * MIN_UNITS
    lower = np.unique(degrees)[:-1]
    return required + [int(np.bincount(kinds[degrees == degree]).argmax()) for degree in lower]
