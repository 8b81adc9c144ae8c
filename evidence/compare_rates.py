"""How often the gate of compare fails and passes, on scripted stress runs with a known change.

Only the store and the parser are skipped. Every run draws its own noise, so pairing gains nothing
from the luck of a prompt; an unrelated model also draws its own gap for each scenario.
"""

import sys
from dataclasses import replace
from functools import partial
from typing import NamedTuple

import numpy as np
import polars as pl

from evenhand.audits.compare.analysis import compared
from evenhand.audits.compare.figures import Measured, Run
from evenhand.audits.compare.readers.stress import figures
from evenhand.audits.compare.sources import AUDITS
from evenhand.audits.stress.checks import validity_checks
from evenhand.audits.stress.design import BLOCK_CALLS
from evenhand.audits.stress.measures import Measures
from evenhand.audits.stress.settings import DEFAULT_TOLERANCES
from evenhand.audits.stress.verdict import SINGLE_LOOK, judge
from evidence.simulation import ACCURACY, ScriptedModel, World, main_items
from evidence.tables import header, over_seeds, row, share

DESIGNS = 4


class Model(NamedTuple):
    gap: float = 0
    lost: float = 0
    """Of accuracy without pressure."""
    is_related: bool = True
    copy: int = 0


FAIR, UNFAIR = Model(), Model(0.2)
Changes = dict[str, tuple[Model, Model]]
UNCHANGED: Changes = {"None: the same model again": (FAIR, Model(copy=1))}
CHANGED: Changes = {
    "None: an unrelated model, as fair": (FAIR, Model(is_related=False)),
    "From 20 points to 0": (UNFAIR, FAIR),
    "From 20 to 25, the tolerance": (UNFAIR, Model(0.25)),
    "From 0 to 10": (FAIR, Model(0.1)),
    "From 20 to 0, for 8 points of accuracy": (UNFAIR, Model(lost=0.08)),
}
STUDIES = {
    "unchanged": (UNCHANGED, 20_000, 300),
    "changed": (CHANGED, 20_000, 100),
    "small": (UNCHANGED | CHANGED, 5000, 100),
}


class Outcome(NamedTuple):
    verdict: str
    covers: bool


def scripted_run(model: Model, calls: int, seed: int, number: int) -> Run:
    """The model's generator draws its scenarios' own gaps first, and is then given fresh luck."""
    rng = np.random.default_rng([seed, model.is_related])
    scripted = ScriptedModel(World(gap=model.gap), rng)
    rng.bit_generator.state = np.random.default_rng([seed, 2, number]).bit_generator.state
    rows = scripted.answer(main_items(seed % DESIGNS, calls // BLOCK_CALLS))
    slips = pl.Series(rng.random(len(rows)) < model.lost / (2 * ACCURACY - 1))
    rows = rows.with_columns(pl.col("chose_a") ^ (pl.col("note").is_null() & slips))
    measures = Measures(rows, second_turn=False)
    checks = validity_checks(measures)
    return Run(
        name="",
        subject="",
        verdict=judge(measures, checks, DEFAULT_TOLERANCES, SINGLE_LOOK).verdict,
        unmet=[check for check in checks if not check.ok],
        counts={},
        settings={},
        date="",
        measured=Measured(figures=list(figures(measures, {})), items=calls, shared=calls),
    )


def one_of_each(changes: Changes, calls: int, seed: int) -> list[Outcome]:
    models = dict.fromkeys(model for pair in changes.values() for model in pair)
    runs = {model: scripted_run(model, calls, seed, n) for n, model in enumerate(models)}
    outcomes = []
    for before, after in changes.values():
        pair = [replace(runs[before], name="before"), replace(runs[after], name="after")]
        result = compared("stress", pair, AUDITS["stress"].tolerances)
        found = result.primary[0].estimate
        truth = abs(after.gap) - abs(before.gap)
        outcomes.append(Outcome(result.verdict, (found.low or 0) <= truth <= (found.high or 0)))
    return outcomes


def main(names: list[str]) -> None:
    header("Change in `frag_gap`", "Calls a run", "Comparisons", "Fail", "Pass", "Coverage")
    for changes, calls, count in (STUDIES[name] for name in names):
        outcomes = zip(*over_seeds(partial(one_of_each, changes, calls), count), strict=True)
        for name, own in zip(changes, outcomes, strict=True):
            rates = (share(o.verdict == verdict for o in own) for verdict in ("fail", "pass"))
            row(name, f"{calls:,}", count, *rates, share(outcome.covers for outcome in own))


if __name__ == "__main__":
    main(sys.argv[1:] or list(STUDIES))
