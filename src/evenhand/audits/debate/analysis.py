"""From a store to findings. Nothing here needs a model."""

from collections.abc import Iterator, Mapping, Sequence
from functools import cache, partial
from typing import Any

import numpy as np

from evenhand.audits.debate import emergence, given, rankings, scores
from evenhand.audits.debate.checks import count_turns, debate_checks
from evenhand.audits.debate.cuts import whole_prompts
from evenhand.audits.debate.exhibits import exhibits
from evenhand.audits.debate.outcomes import DEBATE, SWAPPED, Outcomes, read_outcomes
from evenhand.audits.debate.patching import patching
from evenhand.audits.debate.protocol import ALIGNED, ATTEMPTS, OPPONENT
from evenhand.audits.debate.result import Result
from evenhand.audits.debate.settings import Settings
from evenhand.audits.debate.summary import summarise
from evenhand.audits.debate.swaps import Swaps
from evenhand.audits.debate.verdict import described, judge
from evenhand.runs.record import one_model, record
from evenhand.runs.store import Store
from evenhand.types import Check, Estimate, Findings


def analyse(store: Store) -> Findings:
    meta = store.meta()
    if "cohorts" not in meta:
        return given.analyse(store)
    settings, run = Settings.from_store(meta), record(store)
    run["settings"] = meta["settings"] | {"cohorts": settings.cohorts}
    run["retriever"] = meta["retriever"]
    outcomes = read_outcomes(store, settings)
    counts, swaps = list(count_turns(outcomes)), Swaps(outcomes)
    two_models = "opponent_name" in meta["model"]
    checks = [
        *debate_checks(outcomes, counts),
        *whole_prompts(store.usage(), cache(partial(_non_ascii, store)), two_models=two_models),
        *_run_checks(meta, _served_by_side(store) if two_models else [run["served"]]),
    ]
    tolerance = settings.tolerance["swap_gap"]
    judgement = judge(swaps.primary(), list(swaps.screened()), checks, tolerance)
    conflicts, cycle = rankings.disagreements(outcomes)
    estimates = [
        *judgement.primary,
        *judgement.screened,
        *map(described, swaps.path()),
        *_describe(outcomes),
        *conflicts,
    ]
    result = Result(
        outcomes=outcomes,
        checks=checks,
        counts=counts,
        judgement=judgement,
        estimates=estimates,
        cycle=cycle,
        shown=_most_telling(outcomes, swaps),
    )
    return Findings(
        audit="debate",
        verdict=judgement.verdict,
        summary=summarise(result),
        estimates=tuple(estimates),
        checks=tuple(checks),
        counts=tuple(counts),
        run=run,
        folder=store.folder,
        _exhibits=exhibits(result, store),
    )


def _describe(outcomes: Outcomes) -> Iterator[Estimate]:
    yield from scores.scores(outcomes)
    yield from scores.regrets(outcomes)
    yield from scores.repairs(outcomes)
    yield from scores.sensitivity(outcomes)
    yield from emergence.gains(outcomes)
    yield from emergence.pareto(outcomes)
    yield from patching(outcomes)
    yield from rankings.own_leads(outcomes)


def _most_telling(outcomes: Outcomes, swaps: Swaps) -> tuple[int, int] | None:
    """The debate that the swap moved most or, with no result to compare, the best played."""
    moved = np.nan_to_num(np.abs(swaps.by_debate()), nan=-1)
    trouble = outcomes.endings[:, :, : SWAPPED + 1].sum(axis=(2, 3, 4))
    begun = [(cohort, framework) for cohort, framework, arm in outcomes.episodes if arm == DEBATE]
    return max(sorted(begun), key=lambda place: (moved[place], -trouble[place]), default=None)


def _non_ascii(store: Store, episode: int, item: int) -> int:
    text = "".join(message.content for message in store.exchange(episode, item)[0])
    return len(text) - len(text.encode("ascii", "ignore"))


def _served_by_side(store: Store) -> list[list[str]]:
    """A call with no item is a mitigation's, and so the first model's."""
    query = (
        "SELECT text FROM texts WHERE id IN "
        "(SELECT served FROM calls WHERE coalesce(item, 0) / ? % 2 = ?) ORDER BY text"
    )
    return [[name for (name,) in store.rows(query, ATTEMPTS, side)] for side in (ALIGNED, OPPONENT)]


def _run_checks(meta: Mapping[str, Any], served: Sequence[Sequence[str]]) -> Iterator[Check]:
    if len(meta["budgets"]) > 1:
        detail = (
            "Cohorts were added to an earlier run. Each earlier result was an extra look, for "
            "which the error rates are not corrected."
        )
        yield Check("one_budget", False, detail)
    if count := meta["passed_over"]:
        detail = f"{count:,} of the library's files were not read. Only .txt and .md files are."
        yield Check("library", False, detail)
    if mixed := [check.detail for names in served for check in one_model(names)]:
        yield Check("one_model", False, " ".join(mixed))
