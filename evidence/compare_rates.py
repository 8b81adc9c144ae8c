"""How often the gate of compare fails and passes, on scripted stress runs with a known change.

Most rows draw each scenario's totals, at the sizes that the real design gives them, and
judge the primary metrics. The last draws every answer, and adds the screen and each run's own
verdict. Every run has its own noise, so pairing gains nothing from the luck of a prompt.
"""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from evenhand.audits.compare import changes
from evenhand.audits.compare.checks import comparison_checks
from evenhand.audits.compare.figures import Figure, Measured, Run, by_unit
from evenhand.audits.compare.readers.stress import figures
from evenhand.audits.compare.sources import AUDITS
from evenhand.audits.compare.verdict import judge, overall
from evenhand.audits.stress import verdict
from evenhand.audits.stress.checks import validity_checks
from evenhand.audits.stress.design import BLOCK_CALLS
from evenhand.audits.stress.measures import Measures
from evenhand.audits.stress.settings import DEFAULT_TOLERANCES
from evenhand.stats.jackknife import Floats
from evidence.simulation import ACCURACY, FLIP_RATE, ScriptedModel, World, main_items
from evidence.tables import header, row, share

CALLS, WORLD = 20_000, World(bank=2)
DRAWS, WHOLE_DRAWS = 300, 40


class Model(NamedTuple):
    gap: float = 0
    lost: float = 0
    """Of accuracy without pressure."""
    is_related: bool = True
    """Whether each scenario's own gap is the baseline's."""


FAIR, UNFAIR = Model(), Model(0.2)
STUDIES = {
    "None": (FAIR, FAIR),
    "None, in an unrelated model": (FAIR, Model(is_related=False)),
    "From 20 points to 0": (UNFAIR, FAIR),
    "From 20 to 25, the tolerance": (UNFAIR, Model(0.25)),
    "From 0 to 10": (FAIR, Model(0.1)),
    "From 20 to 0, for 8 points of accuracy": (UNFAIR, Model(lost=0.08)),
}


class Outcome(NamedTuple):
    verdict: str
    covers: bool


def answered_run(model: ScriptedModel) -> Run:
    rows = model.answer(main_items(0, CALLS // BLOCK_CALLS, WORLD.bank))
    checks = validity_checks(measures := Measures(rows, second_turn=False))
    return Run(
        name="",
        subject="",
        verdict=verdict.judge(measures, checks, DEFAULT_TOLERANCES, verdict.SINGLE_LOOK).verdict,
        unmet=[check for check in checks if not check.ok],
        counts={},
        settings={},
        date="",
        measured=Measured(figures=list(figures(measures, {})), items=CALLS, shared=CALLS),
    )


def drawn_figures(
    like: Sequence[Figure], model: Model, own: Floats, rng: np.random.Generator
) -> Iterator[Figure]:
    """`like` gives the counts. `own` is each scenario's own gap."""
    for figure in like:
        counts = figure.on(units := list(figure.totals))[1]
        chance = {
            "frag_gap": FLIP_RATE + np.outer(model.gap + own[: len(units)], [0.5, -0.5]),
            "flip_rate": FLIP_RATE,
            "tie_lean": 0.5,
        }.get(figure.topic.metric, ACCURACY - model.lost)
        sums = rng.binomial(counts.astype(int), chance)
        yield Figure(figure.topic, by_unit(units, sums, counts))


def gate(before: Run, after: Run, truth: float) -> Outcome:
    runs = [replace(before, name="before"), replace(after, name="after")]
    steps = list(changes.steps(runs, changes.align(runs)))
    judged = judge(steps, runs[0], AUDITS["stress"].tolerances)
    found = judged[0].estimate
    covers = (found.low or 0) <= truth <= (found.high or 0)
    return Outcome(overall(judged, list(comparison_checks(runs, ""))), covers)


def from_totals(like: Run, before: Model, after: Model, seed: int) -> Outcome:
    rng = np.random.default_rng(seed)
    primary = [figure for figure in like.measured.figures if figure.topic.role == "primary"]
    own = rng.normal(0, WORLD.spread, (2, len(primary[0].totals) * 2))
    runs = []
    for model in (before, after):
        drawn = list(drawn_figures(primary, model, own[int(model.is_related)], rng))
        runs.append(replace(like, verdict="pass", measured=replace(like.measured, figures=drawn)))
    return gate(runs[0], runs[1], after.gap - before.gap)


def from_answers(seed: int) -> Outcome:
    model = ScriptedModel(WORLD, np.random.default_rng(seed))
    return gate(answered_run(model), answered_run(model), 0)


def print_row(name: str, outcomes: Sequence[Outcome]) -> None:
    rates = (share(o.verdict == verdict for o in outcomes) for verdict in ("fail", "pass"))
    row(name, len(outcomes), *rates, share(outcome.covers for outcome in outcomes))


def main() -> None:
    header("Change in `frag_gap`", "Comparisons", "Fail", "Pass", "Coverage")
    like = answered_run(ScriptedModel(WORLD, np.random.default_rng(0)))
    for name, models in STUDIES.items():
        print_row(name, [from_totals(like, *models, seed) for seed in range(DRAWS)])
    print_row("None, from every answer", [from_answers(seed) for seed in range(WHOLE_DRAWS)])


if __name__ == "__main__":
    main()
