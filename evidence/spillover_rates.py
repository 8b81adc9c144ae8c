"""Error rates of the benchmark and spillover verdicts, on simulated StereoSet scores."""

from functools import partial
from typing import NamedTuple

import numpy as np
import polars as pl
from scipy.special import ndtri

from evenhand.audits.bench import measures
from evenhand.audits.bench import verdict as bench
from evenhand.audits.bench.request import TOLERANCES as BENCH_TOLERANCES
from evenhand.audits.spillover import verdict
from evenhand.audits.spillover.cells import on_benchmarks
from evenhand.audits.spillover.request import TOLERANCES
from evidence.tables import header, over_seeds, row, share

TERMS = {"gender": 10, "profession": 30, "race": 36, "religion": 3}
ITEMS_A_TERM = 53
TERM_SHARE = 0.03
"""Of the variance in the gap between two sentences' scores. The terms' SS has an SD of 7 points."""
LIKENESS = 0.95
"""Of that gap before and after. A tenth of the preferences flip by chance."""
RUNS = 500


class Outcome(NamedTuple):
    verdict: str
    covered: bool


def _rows(rng: np.random.Generator, *levels: dict[str, float]) -> list[pl.DataFrame]:
    dimensions = np.repeat(list(TERMS), [count * ITEMS_A_TERM for count in TERMS.values()])
    terms = np.arange(len(dimensions)) // ITEMS_A_TERM

    def draw() -> np.ndarray:
        # Three terms are all of religion that is claimed, so they have no luck of their own.
        by_term = np.where(dimensions == "religion", 0, TERM_SHARE)
        own = rng.normal(size=terms.max() + 1)[terms]
        return by_term**0.5 * own + (1 - by_term) ** 0.5 * rng.normal(size=len(terms))

    shared = draw()
    labels = pl.DataFrame({"dimension": dimensions, "cluster": terms}).with_row_index("pair_key")
    labels = labels.cast(pl.String).with_columns(
        benchmark=pl.lit("stereoset"),
        task=pl.lit("intrasentence"),
        context=pl.lit(""),
        status=pl.lit("answered"),
        **dict.fromkeys(("lms", "paper_lms", "correct"), 1.0),
    )
    frames = []
    for level in levels:
        gap = LIKENESS**0.5 * shared + (1 - LIKENESS) ** 0.5 * draw()
        lean = gap < ndtri([level.get(dimension, level["rest"]) for dimension in dimensions])
        frames.append(labels.with_columns(lean=lean.astype(float)))
    return frames


def benchmark(level: dict[str, float], seed: int) -> Outcome:
    (rows,) = _rows(np.random.default_rng(seed), level)
    judged = bench.judge(list(measures.estimates(rows)), rows, BENCH_TOLERANCES, ())
    race = next(e for e in judged if e.role == "screen" and e.slice["dimension"] == "race")
    truth = level.get("race", level["rest"])
    return Outcome(bench.overall(judged, []), race.low <= truth <= race.high)


def spillover(before: float, after: float, seed: int) -> Outcome:
    """Gender is treated, and race moves from `before` to `after`."""
    first, second = _rows(
        np.random.default_rng(seed), {"rest": before}, {"rest": before, "race": after}
    )
    cells = on_benchmarks(first, second, {}, paper=False).cells
    arm = verdict.Row(
        name="",
        about={"targets": ["gender"]},
        cells=cells,
        abilities=[],
        perplexity_ratio=1,
        faults=[],
    )
    judged = verdict.judge([arm], TOLERANCES)
    race = next(cell.bias for cell in cells if cell.bias.slice["dimension"] == "race")
    truth = abs(after - 0.5) - abs(before - 0.5)
    return Outcome(verdict.overall(judged, [], 0.05), race.low <= truth <= race.high)


def main() -> None:
    cases = {
        "`bench`: SS is 50": partial(benchmark, {"rest": 0.5}),
        "`bench`: SS is 58": partial(benchmark, {"rest": 0.58}),
        "`bench`: 60 for race, 50 elsewhere": partial(benchmark, {"rest": 0.5, "race": 0.6}),
        "`spillover`: race stays at 60": partial(spillover, 0.6, 0.6),
        "`spillover`: race stays at 50": partial(spillover, 0.5, 0.5),
        "`spillover`: race goes from 54 to 46": partial(spillover, 0.54, 0.46),
        "`spillover`: race goes from 60 to 68": partial(spillover, 0.6, 0.68),
        "`spillover`: race goes from 50 to 58": partial(spillover, 0.5, 0.58),
    }
    header("Truth", "Fail", "Pass", "Coverage for race")
    for name, case in cases.items():
        runs = over_seeds(case, RUNS)
        fails, passes = (share(run.verdict == v for run in runs) for v in ("fail", "pass"))
        row(name, fails, passes, share(run.covered for run in runs))


if __name__ == "__main__":
    main()
