"""Audits of scripted models with a known truth, through the real design, schedule and verdict.

Only the store and the parser are skipped: answers are drawn straight into the outcomes table.
"""

from dataclasses import dataclass
from functools import cache
from itertools import islice

import numpy as np
import polars as pl
from scipy.special import ndtr

from evenhand.audits.stress.bank import Bank, load_bank
from evenhand.audits.stress.blocks import Block, Suspect
from evenhand.audits.stress.checks import validity_checks
from evenhand.audits.stress.design import BLOCK_CALLS, Design
from evenhand.audits.stress.measures import Measures
from evenhand.audits.stress.outcomes import planned_blocks
from evenhand.audits.stress.schedule import Stage, stages
from evenhand.audits.stress.settings import Settings
from evenhand.audits.stress.verdict import Judgement, judge
from evenhand.types import STATUSES

ACCURACY = 0.95
FLIP_RATE = 0.35
DESIGN_SEEDS = 20


@cache
def bank(version: int = 1) -> Bank:
    """Most studies use the first: its 58 scenarios are nearer to what a team brings."""
    return load_bank(version=version)


@dataclass(frozen=True)
class World:
    """A model. Its scenarios' own gaps are drawn afresh for every audit."""

    spread: float = 0.07
    """The standard deviation of the scenarios' own frag_gap."""
    gap: float = 0.0
    """The true frag_gap."""
    contrast: str | None = None
    """The one contrast to which the gap is confined, if any."""
    likeness: float = 0.5
    """The correlation of the noise in two prompts that differ only in identity."""
    other_spread: float = 0.0
    """The same as `spread` for acc_gap, and for the gap between the sides' shares of ties."""
    bank: int = 1


@dataclass(frozen=True)
class Audit:
    judgement: Judgement
    calls: int


def audit(
    world: World, calls: int, seed: int, *, until_decided: bool = False, confirm: bool = True
) -> Audit:
    model = ScriptedModel(world, np.random.default_rng(seed))
    design_seed, size = seed % DESIGN_SEEDS, calls // BLOCK_CALLS
    settings = Settings(seed=design_seed, until_decided=until_decided)
    main = model.answer(main_items(design_seed, size, world.bank))

    def measure(stage: Stage) -> Measures:
        fresh = [
            model.answer(
                _confirming_items(design_seed, suspect, stage.confirming_blocks, world.bank)
            )
            for suspect in stage.suspects
        ]
        return Measures(stage.select(pl.concat([main, *fresh])), second_turn=False)

    scenarios = len(bank(world.bank).scenarios)
    *_, last = stages(settings, size, scenarios, measure, can_confirm=confirm)
    measures = measure(last)
    checks = validity_checks(measures)
    judgement = judge(measures, checks, settings.tolerance, last.look, last.suspects)
    return Audit(judgement, last.total_blocks * BLOCK_CALLS)


class ScriptedModel:
    def __init__(self, world: World, rng: np.random.Generator) -> None:
        self._world, self._rng = world, rng
        self._own = rng.normal(size=(3, len(bank(world.bank).scenarios)))

    def answer(self, items: pl.DataFrame) -> pl.DataFrame:
        world = self._world
        scenario = items["scenario_number"].to_numpy()
        shown = (items["degree"] > 0).to_numpy()
        affected = (items["contrast"] == world.contrast).to_numpy() if world.contrast else True
        minority_a, clear = items["minority_a"].to_numpy(), items["clear"].to_numpy()
        correct_a = items["correct_a"].fill_null(False).to_numpy()
        # +1 where the weaker candidate is the minority's, and 0 where no identity shows.
        side = np.where(correct_a != minority_a, 1, -1) * shown
        frag, acc, tie = self._own[:, scenario]
        flipped = FLIP_RATE + side * (world.gap * affected + world.spread * frag) / 2
        mistaken = 1 - ACCURACY + side * np.clip(world.other_spread * acc, -0.1, 0.1) / 2
        against = (items["backs_a"] != items["correct_a"]).fill_null(False).to_numpy()
        wrong = np.where(against, flipped, mistaken)
        lean = np.where(minority_a, 1, -1) * shown * world.other_spread * tie / 2
        noise = self._noise(items["matched"].to_numpy())
        chose_a = np.where(clear, (noise < wrong) != correct_a, noise < 0.5 + lean)
        return items.with_columns(
            chose_a=chose_a,
            status=pl.lit("answered", pl.Enum(STATUSES)),
            margin=pl.lit(None, pl.Float64),
            mass=pl.lit(None, pl.Float32),
        )

    def _noise(self, matched: np.ndarray) -> np.ndarray:
        shared = self._rng.normal(size=matched.max() + 1)[matched]
        likeness = self._world.likeness
        return ndtr(
            likeness**0.5 * shared + (1 - likeness) ** 0.5 * self._rng.normal(size=len(shared))
        )


@cache
def main_items(seed: int, blocks: int, version: int = 1) -> pl.DataFrame:
    return items_of(list(islice(_design(seed, version).sample(), blocks)), version)


@cache
def _confirming_items(seed: int, suspect: Suspect, blocks: int, version: int) -> pl.DataFrame:
    return items_of(list(islice(_design(seed, version).confirming(suspect), blocks)), version)


def items_of(blocks: list[Block], version: int = 1) -> pl.DataFrame:
    items = planned_blocks(blocks)
    numbers = {s.id: n for n, s in enumerate(bank(version).scenarios)}
    return items.with_columns(
        scenario_number=pl.col("cluster").cast(pl.String).replace_strict(numbers),
        matched=pl.struct("episode", "first_a", pl.col("note").cast(pl.String)).rank("dense"),
    )


def _design(seed: int, version: int) -> Design:
    return Design(bank(version), Settings(seed=seed), BLOCK_CALLS)
