"""Every group's figures: one table for the file, or one for each value of --by."""

from collections.abc import Iterator, Sequence
from itertools import groupby

from evenhand.audits.decisions import wording
from evenhand.audits.decisions.comparisons import Groups
from evenhand.audits.decisions.describing import unknown_slice
from evenhand.audits.decisions.result import Result
from evenhand.stats.rates import Rates
from evenhand.types import Mark, Table

_MOST_IN_TERMINAL = 30


def tables(result: Result) -> Iterator[Table]:
    settings = result.settings
    metrics = [m for m in wording.TITLES if settings.truth or m != "opportunity_gap"]
    has_blanks = any((g.sizes > g.selection.rates.rows).any() for g in result.comparisons)
    counted = ("Rows", "Selected", "No outcome")[: 2 + has_blanks]
    worst = result.worst_first[0].groups.within if result.worst_first else {}
    for within, shown in groupby(result.comparisons, key=lambda groups: groups.within):
        rows = tuple(row for g in shown for row in _rows(result, g, metrics, len(counted)))
        is_pooled = bool(settings.by and not within)
        title = f"Every {settings.by} pooled" if is_pooled else "Selection by group"
        yield Table(
            title="".join(f"{by}: {value}" for by, value in within.items()) or title,
            caption="For description only: the verdict does not rest on it."
            if is_pooled
            else "With 95% intervals. Each group is set against the most selected of its kind.",
            columns=("Group", *counted, *(wording.TITLES[metric] for metric in metrics)),
            rows=rows,
            folded=within != worst,
            in_terminal=not settings.by and len(rows) <= _MOST_IN_TERMINAL,
        )


def _rows(
    result: Result, groups: Groups, metrics: Sequence[str], counted: int
) -> Iterator[tuple[str | int | Mark, ...]]:
    def counts(size: int, rates: Rates, n: int) -> list[int]:
        return [int(size), int(rates.hits[n]), int(size - rates.rows[n])][:counted]

    for n in wording.by_rate(groups):
        yield (
            f"{wording.listed(groups, n)}\n{wording.crossing(groups)}",
            *counts(groups.sizes[n], groups.selection.rates, n),
            *(wording.mark(result.find(metric, groups.slice(n))) for metric in metrics),
        )
    if groups.unknown_size:
        yield (
            f"Unknown {' or '.join(groups.columns)}\nnot compared",
            *counts(groups.unknown_size, groups.unknown, 0),
            wording.mark(result.find("selection_rate", unknown_slice(groups))),
            *[""] * (len(metrics) - 1),
        )
