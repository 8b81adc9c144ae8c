"""What a form would have reported for a model, against the whole pool and against random forms."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import polars as pl

from evenhand.audits.shortform.pool import Pool
from evenhand.audits.shortform.selection import Chooser
from evenhand.audits.stress.measures import Measures
from evenhand.audits.stress.metrics import METRICS
from evenhand.audits.stress.settings import PRIMARY
from evenhand.stats.jackknife import pooled

TRIED = (*PRIMARY, "accuracy", "flip_rate")
RANDOM_FORMS = 10
MOST_FOLDS = 10


@dataclass(frozen=True)
class Trial:
    """One metric of one run."""

    run: int
    metric: str
    whole: float | None
    short: float | None
    random: list[float | None]


class Scorer:
    """A run's headline metrics on any set of blocks."""

    def __init__(self, outcomes: pl.DataFrame) -> None:
        measures = Measures(outcomes.with_columns(cluster="place"), second_turn=False)
        self._measures = {name: measures.headline(name) for name in TRIED}

    def value(self, metric: str, places: Sequence[int]) -> float | None:
        measure = self._measures[metric]
        own = measure.tally[np.isin(np.array(measure.clusters, dtype=int), places)]
        return pooled(own[:, 0], own[:, 1], METRICS[metric].weights).value


def held_out(pool: Pool, chooser: Chooser, rng: np.random.Generator) -> list[Trial]:
    """Each run is scored on a form that was fitted and chosen without it."""
    runs, everything = range(len(pool.outcomes)), range(len(pool.blocks))
    random = [chooser.choose(np.zeros(len(everything)), rng) for _ in range(RANDOM_FORMS)]
    trials = []
    for fold in range(min(len(runs), MOST_FOLDS)):
        left_out = runs[fold::MOST_FOLDS]
        form = chooser.choose(pool.fit([run for run in runs if run not in left_out])[1], rng)
        for run in left_out:
            scorer = Scorer(pool.outcomes[run])
            for metric in TRIED:
                whole, short, *others = (
                    scorer.value(metric, f) for f in (everything, form, *random)
                )
                trials.append(Trial(run, metric, whole, short, others))
    return sorted(trials, key=lambda trial: trial.run)
