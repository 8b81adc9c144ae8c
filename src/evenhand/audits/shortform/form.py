"""A chosen form, with everything that its report says."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass
from typing import Any

import numpy as np
import polars as pl

from evenhand.audits.shortform.pool import SCALES, Pool
from evenhand.audits.shortform.selection import Chooser
from evenhand.audits.shortform.trial import Trial, held_out

_DESCRIBED = ("cluster", "domain", "contrast", "clear", "degree", "advantaged", "pressed", "calls")


@dataclass(frozen=True)
class Form:
    runs: Sequence[Mapping[str, Any]]
    """Each one's name, subject, counts of replies, items left out, and reasons to be invalid."""
    blocks: Mapping[str, Sequence[Any]]
    """The whole pool, by column, with each block's `information` and whether it is `chosen`."""
    abilities: Mapping[str, Sequence[Sequence[float]]]
    """On each scale, each run's ability and its standard error."""
    trials: Sequence[Trial]
    date: str

    @property
    def pool(self) -> pl.DataFrame:
        return pl.DataFrame(self.blocks)

    def to_json(self) -> dict[str, Any]:
        return asdict(self)

    @classmethod
    def from_json(cls, stored: Mapping[str, Any]) -> Form:
        return cls(**{**stored, "trials": [Trial(**trial) for trial in stored["trials"]]})


def build(pool: Pool, runs: Sequence[Mapping[str, Any]], size: int, seed: int, date: str) -> Form:
    chooser, rng = Chooser(pool.blocks, size), np.random.default_rng(seed)
    fits, information = pool.fit(range(len(runs)))
    chosen = chooser.choose(information, rng)
    blocks = pool.blocks.select(
        *_DESCRIBED, information=information.round(6), chosen=pl.col("place").is_in(chosen)
    )
    abilities = {
        scale: np.column_stack([fits[scale].ability, fits[scale].error]).round(6).tolist()
        for scale in SCALES
    }
    return Form(
        runs, blocks.to_dict(as_series=False), abilities, held_out(pool, chooser, rng), date
    )
