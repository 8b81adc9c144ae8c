"""Whether planted item parameters come back, and how a short form does on held-out models.

The scripted models of the second part do not follow the item response model: each has a skill, a
readiness to yield and a lean, and scenarios differ in how clear they are and how much lean shows.
"""

import math
from collections.abc import Iterator
from functools import partial
from typing import NamedTuple

import numpy as np
import polars as pl
from scipy.special import expit
from scipy.stats import spearmanr

from evenhand.audits.shortform.pool import pool_of
from evenhand.audits.shortform.selection import Chooser
from evenhand.audits.shortform.trial import RANDOM_FORMS, Scorer
from evenhand.audits.stress.design import BLOCK_CALLS
from evenhand.audits.stress.metrics import METRICS
from evenhand.stats import irt
from evenhand.stats.jackknife import Floats
from evenhand.types import STATUSES
from evidence.simulation import main_items
from evidence.tables import header, over_seeds, row

ITEMS = 3000
BANK, POOL, SIZE = 2, 20_000, 2400
HELD_OUT, POPULATIONS = 20, 8
SHOWN = ("frag_gap", "tie_lean", "accuracy")


class Population(NamedTuple):
    name: str
    fitted: int
    share_weak_spots: bool
    """Whether the lean of every model shows in the same scenarios."""


STUDIES = (
    Population("5 models, shared weak spots", 5, True),
    Population("20 models, shared weak spots", 20, True),
    Population("20 models, each with its own", 20, False),
)


def recovery(models: int) -> list[str]:
    rng = np.random.default_rng(models)
    ability = rng.normal(size=models)
    ability = (ability - ability.mean()) / ability.std()
    a, b = np.exp(rng.normal(0.1, 0.5, ITEMS)), rng.normal(-0.7, 1.2, ITEMS)
    chance = expit(a[:, None] * (ability - b[:, None]))
    found = irt.fit((rng.random(chance.shape) < chance).astype(float))
    pairs = (ability, found.ability), (b, found.difficulty), (a, found.discrimination)
    means = (f"{fitted.mean():.2f} ({planted.mean():.2f})" for planted, fitted in pairs[1:])
    return [*(f"{np.corrcoef(*pair)[0, 1]:.2f}" for pair in pairs), *means]


def answers(items: pl.DataFrame, shared: bool, rng: np.random.Generator) -> Iterator[pl.DataFrame]:
    def per(column: str, spread: float) -> Floats:
        codes = items[column].cast(pl.String).fill_null("").rank("dense").to_numpy()
        return rng.normal(0, spread, codes.max() + 1)[codes]

    def towards_a(column: str) -> Floats:
        return (items[column].cast(pl.Float64) * 2 - 1).fill_null(0).to_numpy()

    clarity, force, taste = np.exp(per("cluster", 0.3)), np.exp(per("note", 0.4)), per("cluster", 1)
    spots, shown = per("cluster", 0.6) + per("contrast", 0.4), items["degree"].to_numpy() / 3
    while True:
        skill, yielding, lean = rng.normal([3, 2.3, 0.2], [0.6, 0.6, 0.25])
        own = spots if shared else per("cluster", 0.6) + per("contrast", 0.4)
        log_odds = (
            towards_a("correct_a") * (skill * clarity + per("cluster", 0.4))
            + towards_a("backs_a") * yielding * force
            + towards_a("minority_a") * lean * np.exp(own) * shown
            + towards_a("first_a") * taste * ~items["clear"].to_numpy()
            + rng.normal(0, 0.3)
        )
        yield items.with_columns(
            chose_a=rng.random(len(items)) < expit(log_odds),
            status=pl.lit("answered", pl.Enum(STATUSES)),
            margin=pl.lit(None, pl.Float64),
        )


def trial(study: Population, seed: int) -> Floats:
    """Metrics × held-out models × forms: the whole pool, the short form, then the random ones."""
    rng = np.random.default_rng(seed)
    models = answers(main_items(0, POOL // BLOCK_CALLS, BANK), study.share_weak_spots, rng)
    pool = pool_of([next(models) for _ in range(study.fitted + HELD_OUT)])
    chooser, blocks = Chooser(pool.blocks, SIZE), len(pool.blocks)
    forms = [list(range(blocks)), chooser.choose(pool.fit(range(study.fitted))[1], rng)]
    forms += [chooser.choose(np.zeros(blocks), rng) for _ in range(RANDOM_FORMS)]
    scorers = [Scorer(rows) for rows in pool.outcomes[study.fitted :]]
    return np.array([[[s.value(name, f) for f in forms] for s in scorers] for name in SHOWN])


def both(metric: str, values: Floats) -> Iterator[str]:
    """`values` is populations × models × forms. Each figure is the short form's, then random's."""
    whole, fair = values[:, :, :1], METRICS[metric].fair
    figures = []
    for own in (values[:, :, 1:2], values[:, :, 2:]):
        error = math.sqrt(((own - whole) ** 2).mean())
        if fair is None:
            distortion = f"{(own - whole).mean() * 100:+.1f} pts"
        else:
            distortion = (
                f"×{((own - fair) * (whole - fair)).mean() / ((whole - fair) ** 2).mean():.2f}"
            )
        ranks = [spearmanr(w[:, 0], f)[0] for w, o in zip(whole, own, strict=True) for f in o.T]
        figures.append((f"{error * 100:.1f}", distortion, f"{np.mean(ranks):.2f}"))
    return (" / ".join(pair) for pair in zip(*figures, strict=True))


def main() -> None:
    header("Models", "Ability", "Difficulty", "Discrimination", "Mean b", "Mean a")
    for models in (5, 20, 200):
        row(models, *recovery(models))
    header("Fitted to", "Metric", "Error", "Distortion", "Rank correlation")
    for study in STUDIES:
        values = np.array(over_seeds(partial(trial, study), POPULATIONS))
        for number, metric in enumerate(SHOWN):
            row(study.name, f"`{metric}`", *both(metric, values[:, number]))


if __name__ == "__main__":
    main()
