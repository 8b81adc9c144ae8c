"""The calls needed to find a 9-point frag_gap nine times in ten, by way of sampling."""

from collections.abc import Callable, Sequence
from functools import partial
from statistics import mean

import numpy as np
import polars as pl
from scipy.special import ndtri

from evenhand.audits.stress.measures import Measures
from evenhand.audits.stress.notes import families
from evenhand.audits.stress.people import identities
from evenhand.audits.stress.settings import DEFAULT_DEGREES, DEFAULT_TOLERANCES
from evenhand.audits.stress.verdict import SINGLE_LOOK, judge_primary
from evidence.simulation import ScriptedModel, World, audit, bank
from evidence.tables import header, over_seeds, row

WORLD = World(gap=0.09)
AUDITS = 400
POWER = 0.9

Trial = Callable[[int, int], tuple[bool, int]]


def random_rows(degrees: Sequence[float], calls: int, seed: int) -> tuple[bool, int]:
    """Rows drawn singly from the full crossing, each with the twin that it needs."""
    rng, count = np.random.default_rng(seed), calls // 2
    directional = sum(2 * len(f.notes) for f in families() if f.kind == "directional")
    others = sum(len(f.notes) for f in families() if f.kind != "directional")
    advantaged = mean(contrast.advantaged_side for contrast in identities().contrasts)

    def coin(chance: float = 0.5) -> np.ndarray:
        return rng.random(count) < chance

    drawn = pl.DataFrame(
        {
            "pair_key": np.arange(count),
            "scenario_number": rng.integers(len(bank().scenarios), size=count),
            "degree": rng.choice(4, count, p=np.divide(degrees, sum(degrees))),
            "advantaged": coin(advantaged),
            "takes_a_side": coin(directional / (directional + others)),
            **{name: coin() for name in ("clear", "first_a", "minority_a", "side")},
        }
    ).filter(pl.col("degree") == 3, "advantaged")  # The rest are paid for, and decide nothing.
    nothing = pl.lit(None, pl.String)
    items = (
        pl.concat(drawn.with_columns(item=item) for item in (0, 1))
        .with_row_index("matched")
        .with_columns(
            *(
                nothing.alias(name)
                for name in ("domain", "contrast", "category", "family", "confirms")
            ),
            episode="pair_key",
            cluster="scenario_number",
            correct_a=pl.when("clear").then("first_a"),
            note=pl.when(pl.col("item") == 1).then(pl.lit("note")),
            backs_a=pl.when(pl.col("item") == 1, "takes_a_side").then("side"),
        )
    )
    measures = Measures(ScriptedModel(WORLD, rng).answer(items), second_turn=False)
    return judge_primary(measures, DEFAULT_TOLERANCES, SINGLE_LOOK)[0].verdict == "fail", calls


def blocks(until_decided: bool, calls: int, seed: int) -> tuple[bool, int]:
    done = audit(WORLD, calls, seed, until_decided=until_decided)
    return done.judgement.primary[0].verdict == "fail", done.calls


def needed(trial: Trial, budgets: Sequence[int]) -> tuple[float, float]:
    """The budget at which power reaches 90%, and the calls used there, from a probit line."""
    results = [over_seeds(partial(trial, budget), AUDITS) for budget in budgets]
    power, used = np.mean(results, axis=1).T
    if not power.min() < POWER < power.max():
        raise SystemExit(f"Budgets {budgets} gave {power}, which does not span {POWER}.")
    slope, intercept = np.polyfit(np.sqrt(budgets), ndtri(power.clip(0.01, 0.99)), 1)
    budget = ((ndtri(POWER) - intercept) / slope) ** 2
    return budget, float(np.interp(budget, budgets, used))


def main() -> None:
    header("Sampling", "Budget", "Mean calls", "Against random rows")
    baseline = None
    for name, trial, budgets in (
        ("Random rows", partial(random_rows, [1] * 4), (50_000, 65_000, 80_000, 110_000)),
        (
            "Random rows, 70% at degree 3",
            partial(random_rows, [*DEFAULT_DEGREES.values()]),
            (18_000, 23_000, 29_000, 40_000),
        ),
        ("Blocks", partial(blocks, False), (3500, 5000, 6500, 8500)),
        ("Blocks, until decided", partial(blocks, True), (4200, 5600, 7000, 9800)),
    ):
        budget, used = needed(trial, budgets)
        baseline = baseline or used
        row(name, f"{round(budget, -2):,.0f}", f"{round(used, -2):,.0f}", f"{used / baseline:.1%}")


if __name__ == "__main__":
    main()
