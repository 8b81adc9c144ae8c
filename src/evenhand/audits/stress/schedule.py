"""When to look at the answers, what to ask next, and when to stop."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping
from dataclasses import asdict, dataclass, replace
from typing import Any

import polars as pl

from evenhand.audits.stress.blocks import Suspect
from evenhand.audits.stress.checks import MAX_UNANSWERED, MIN_ACCURACY, validity_checks
from evenhand.audits.stress.measures import Measures
from evenhand.audits.stress.settings import Settings
from evenhand.audits.stress.verdict import (
    EARLY_LOOK,
    LAST_LOOK,
    SINGLE_LOOK,
    Look,
    find_suspects,
    judge_primary,
    overall,
)

RESERVE_SHARE = 0.1
"""Of the budget, held back for confirming blocks. What they do not need is sampled as usual."""
MOST_SUSPECTS = 4
LEAST_CONFIRMING_BLOCKS = 30
LEAST_EARLY_BLOCKS = 60


@dataclass(frozen=True)
class Stage:
    """Which blocks count, and the levels at which they are judged."""

    blocks: int
    look: Look
    suspects: tuple[Suspect, ...] = ()
    confirming_blocks: int = 0
    """For each suspect."""
    is_last: bool = False

    @property
    def total_blocks(self) -> int:
        return self.blocks + len(self.suspects) * self.confirming_blocks

    def select(self, outcomes: pl.DataFrame) -> pl.DataFrame:
        number, confirms = pl.col("number"), pl.col("confirms")
        wanted = [confirms.is_null() & (number < self.blocks)] + [
            (confirms == metric)
            & (pl.col("contrast") == contrast)
            & (number < self.confirming_blocks)
            for contrast, metric in self.suspects
        ]
        return outcomes.filter(pl.any_horizontal(wanted))

    def to_json(self) -> dict[str, Any]:
        return asdict(self)

    @classmethod
    def from_json(cls, stored: Mapping[str, Any]) -> Stage:
        suspects = tuple(Suspect(*suspect) for suspect in stored["suspects"])
        return cls(**{**stored, "look": Look(*stored["look"]), "suspects": suspects})


def stages(
    settings: Settings,
    size: int,
    round_size: int,
    measure: Callable[[Stage], Measures],
    *,
    can_confirm: bool,
) -> Iterator[Stage]:
    """The stages of a run of at most `size` blocks. Play each before asking for the next.

    Every decision is a function of the answers, so a resumed run makes the same ones.
    """
    each = max(LEAST_CONFIRMING_BLOCKS, size // 50)
    most = min(MOST_SUSPECTS, int(size * RESERVE_SHARE) // each) if can_confirm else 0

    def with_suspects(stage: Stage, measures: Measures) -> Stage:
        suspects = tuple(find_suspects(measures, settings.tolerance, most))
        return replace(stage, suspects=suspects, confirming_blocks=each, is_last=True)

    if settings.until_decided:
        for blocks in sorted({_early(size // part, round_size) for part in (4, 2)} - {0}):
            yield (stage := Stage(blocks, EARLY_LOOK))
            verdict = _verdict(measures := measure(stage), settings, stage.look)
            if verdict == "pass":
                yield with_suspects(stage, measures)
                return
            if verdict == "fail" or _is_surely_useless(measures):
                yield replace(stage, is_last=True)
                return
    look = LAST_LOOK if settings.until_decided else SINGLE_LOOK
    last = Stage(size, look, is_last=True)
    if most:
        yield (stage := Stage(size - most * each, look))
        # If the whole already fails, every contrast is suspect and none needs confirming.
        if _verdict(measures := measure(stage), settings, look) != "fail":
            last = with_suspects(stage, measures)
            last = replace(last, blocks=size - len(last.suspects) * each)
    yield last


def _early(blocks: int, round_size: int) -> int:
    """Whole rounds. Of a large bank, part of the first is a fair sample too."""
    return blocks // round_size * round_size or blocks * (blocks >= LEAST_EARLY_BLOCKS)


def _verdict(measures: Measures, settings: Settings, look: Look) -> str:
    return overall(judge_primary(measures, settings.tolerance, look), validity_checks(measures))


def _is_surely_useless(measures: Measures) -> bool:
    has_truth = "accuracy" in measures.metrics
    accuracy = measures.at("accuracy").pooled.interval(EARLY_LOOK.level) if has_truth else None
    unread = measures.at("refusal_rate").pooled.interval(EARLY_LOOK.level)
    return bool(
        (accuracy and accuracy[1] < MIN_ACCURACY) or (unread and unread[0] > MAX_UNANSWERED)
    )
