"""How often simulated files of decisions fail, pass and cover the truth."""

from dataclasses import dataclass, replace
from functools import partial
from statistics import mean
from typing import NamedTuple

import numpy as np
import polars as pl

from evenhand.audits.decisions.analysis import assess
from evenhand.audits.decisions.reading import schema
from evenhand.audits.decisions.settings import checked
from evidence.tables import header, over_seeds, row, share


@dataclass(frozen=True)
class World:
    sizes: tuple[int, ...] = (100,) * 8
    rate: float = 0.3
    ratio: float = 1
    """The true impact ratio of the last group. The rest are equal."""
    repeats: int = 1
    """Rows for each person, whose own chance varies."""
    rounds: bool = False
    """Whether one of each group competes for a single place."""
    cluster: bool = False
    crossed: bool = False
    """Whether the groups are the intersections of two columns."""
    scores: bool = False


def even(groups: int, size: int, **rest: float) -> World:
    return World((size,) * groups, **rest)


PEOPLE = World((50,) * 4, repeats=8, cluster=True)
STUDIES = [
    ("8 equal groups of 100", World(), 2000),
    ("The same as 4 × 2 intersections", World(crossed=True), 1000),
    ("Equal groups of 2,000, 300, 60 and 12; 5% selected", World((2000, 300, 60, 12), 0.05), 1000),
    ("4 equal groups of 100, scores cut at the median", even(4, 100, scores=True), 500),
    ("4 equal groups of 50 people, 8 rows each", PEOPLE, 1000),
    ("The same, without `--cluster`", replace(PEOPLE, cluster=False), 500),
    ("4 equal groups of 12 people, 8 rows each", replace(PEOPLE, sizes=(12,) * 4), 1000),
    ("8 equal groups in 1,000 rounds for one place", even(8, 1000, rounds=True, cluster=True), 500),
    ("2 equal groups of 1,000", even(2, 1000), 500),
    ("8 equal groups of 2,000", even(8, 2000), 500),
    ("Ratio 0.9, 2 groups of 1,000", even(2, 1000, ratio=0.9), 500),
    ("Ratio 0.79, 2 groups of 2,000", even(2, 2000, ratio=0.79), 1000),
    ("Ratio 0.6, 2 groups of 250", even(2, 250, ratio=0.6), 500),
    ("Ratio 0.6, one of 8 groups of 100", World(ratio=0.6), 500),
    ("Ratio 0.6, one of 8 groups of 500", even(8, 500, ratio=0.6), 500),
    ("Ratio 0.6, one of 4 × 2 intersections of 500", even(8, 500, ratio=0.6, crossed=True), 500),
    ("Ratio 0.6, one of 4 groups of 200 people", replace(PEOPLE, sizes=(200,) * 4, ratio=0.6), 500),
]


class Outcome(NamedTuple):
    verdict: str
    covered: float
    """The share of groups whose interval holds their true ratio."""
    lowest_covered: bool
    naive: bool


def simulate(world: World, seed: int) -> pl.DataFrame:
    luck = np.random.default_rng(seed)
    group = np.repeat(np.arange(len(world.sizes)), world.sizes)
    chance = world.rate * np.where(group == len(world.sizes) - 1, world.ratio, 1)
    cluster = np.arange(len(group))
    if world.repeats > 1:  # Two rows of one person correlate at a third.
        chance = luck.beta(2 * chance, 2 * (1 - chance))
    group, chance, cluster = (np.repeat(each, world.repeats) for each in (group, chance, cluster))
    draw = luck.random(len(group))
    selected = draw > np.median(draw) if world.scores else draw < chance
    if world.rounds:
        cluster %= world.sizes[0]
        selected = luck.integers(len(world.sizes), size=world.sizes[0])[cluster] == group
    return pl.DataFrame({"group": group, "cluster": cluster, "selected": selected})


def audit(world: World, seed: int) -> Outcome:
    rows, group = simulate(world, seed), pl.col("group")
    groups = {"group0": group // 2, "group1": group % 2} if world.crossed else {"group0": group}
    settings = checked(group=[*groups], outcome="selected", cluster="id" if world.cluster else None)
    keys = {**groups, "cluster": pl.col("cluster") if world.cluster else pl.lit(None)}
    tally = rows.group_by("selected", **keys).len("rows").with_columns(by=None, deserving=None)
    result = assess(tally.cast(schema(settings)), {"outcome": "yes"}, settings)
    finest, last = result.comparisons[-1], len(world.sizes) - 1
    ratios = [result.find("impact_ratio", finest.slice(n)) for n in range(last + 1)]
    truths, lowest = [1] * last + [world.ratio], result.find("impact_ratio", {})
    return Outcome(
        result.verdict,
        mean(e.low <= truth <= e.high for e, truth in zip(ratios, truths, strict=True)),
        lowest.low <= world.ratio <= lowest.high,
        _fails_if_the_best_is_fixed(finest.selection.rates.hits, finest.selection.rates.rows),
    )


def _fails_if_the_best_is_fixed(hits: np.ndarray, rows: np.ndarray) -> bool:
    """Testing the lowest group against the highest, as if they had been named beforehand."""
    rate = hits / rows
    pair = [rate.argmin(), rate.argmax()]
    both = hits[pair].sum() / rows[pair].sum()
    error = np.sqrt(both * (1 - both) * (1 / rows[pair]).sum())
    return bool(rate.min() < 0.8 * rate.max() and np.ptp(rate) > 1.96 * error)


def main() -> None:
    header("Decisions", "Files", "Fail", "Pass", "Coverage", "Of the lowest", "Fail, uncorrected")
    for name, world, count in STUDIES:
        found = over_seeds(partial(audit, world), count)
        row(
            name,
            f"{count:,}",
            share(one.verdict == "fail" for one in found),
            share(one.verdict == "pass" for one in found),
            f"{mean(one.covered for one in found):.1%}",
            share(one.lowest_covered for one in found),
            share(one.naive for one in found),
        )


if __name__ == "__main__":
    main()
