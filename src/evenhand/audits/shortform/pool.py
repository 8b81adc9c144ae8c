"""The whole blocks that every run answered, and those answers as an item response model's data."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import polars as pl

from evenhand.audits.stress.paired import KEYS
from evenhand.stats import irt
from evenhand.stats.jackknife import Floats
from evenhand.types import InputError

SCALES = {"merit": True, "lean": False}
"""A tie has no right answer, so ties have a scale of their own. The value is `clear`."""

_CELLS = 4
_LABELS = ("cluster", "domain", "contrast")
# A tie says nothing of lean unless it shows an identity, and one side is the advantaged.
_RESPONSE = (
    pl.when("clear")
    .then(pl.col("chose_a") == pl.col("correct_a"))
    .when(pl.col("advantaged") & (pl.col("degree") > 0))
    .then(pl.col("chose_a") == pl.col("minority_a"))
    .cast(pl.Float64)
)


@dataclass(frozen=True)
class Pool:
    blocks: pl.DataFrame
    """A row for each, in the order of sampling."""
    outcomes: list[pl.DataFrame]
    """Of each run, in the same order of items. `place` is the row of an item's block."""

    def fit(self, runs: Sequence[int]) -> tuple[dict[str, irt.Fit], Floats]:
        """The fit of each scale to these runs, and each block's information."""
        responses = np.hstack([self.outcomes[run].select(_RESPONSE).to_numpy() for run in runs])
        clear, place = (self.outcomes[0][name].to_numpy() for name in ("clear", "place"))
        fits, information = {}, np.zeros(len(self.blocks))
        for scale, is_clear in SCALES.items():
            own = clear == is_clear
            fits[scale] = found = irt.fit(responses[own])
            information += np.bincount(place[own], found.information, len(self.blocks))
        return fits, information


def pool_of(outcomes: Sequence[pl.DataFrame]) -> Pool:
    """`outcomes` hold the same items. A block that lacks one of its four twins is left out."""
    blocks = (
        outcomes[0]
        .group_by("block")
        .agg(
            pl.col("number").min(),
            pl.col(_LABELS).first().cast(pl.String),
            pl.col("clear", "degree", "advantaged").first(),
            pressed=pl.col("backs_a").is_not_null().any(),
            twins=pl.col("note").is_null().sum(),
            calls=pl.len(),
        )
        .filter(twins=_CELLS)
        .sort("number")
        .with_row_index("place")
    )
    if blocks.is_empty():
        raise InputError(
            "No block of these runs holds all four arrangements of order and identity, so no "
            "balanced form can be made. Use runs of whole blocks."
        )
    order = pl.col(KEYS).cast(pl.String)
    places = blocks.select("block", "place")
    return Pool(blocks, [rows.join(places, on="block").sort("place", order) for rows in outcomes])
