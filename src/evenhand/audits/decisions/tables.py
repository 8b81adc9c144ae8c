"""Every group's figures, for the file or for each value of --by, and its count of rows."""

from collections.abc import Iterator, Sequence
from itertools import groupby

from evenhand.audits.decisions import wording
from evenhand.audits.decisions.comparisons import Groups
from evenhand.audits.decisions.describing import unknown_slice
from evenhand.audits.decisions.result import Result
from evenhand.types import Mark, Table

_MOST_IN_TERMINAL = 30


def tables(result: Result) -> Iterator[Table]:
    by = result.settings.by
    metrics = [m for m in wording.TITLES if result.settings.truth or m != "opportunity_gap"]
    worst = result.worst_first[0].groups.within if result.worst_first else {}
    parts = groupby(result.comparisons, key=lambda groups: (groups.within, len(groups.columns) > 1))
    for (within, is_crossed), shown in parts:
        rows = tuple(row for groups in shown for row in _figures(result, groups, metrics))
        title = "By intersection" if is_crossed else "By group"
        caption = "With 95% intervals. Each is set against the most selected of its kind."
        if by and within:
            title += f", for {within[by]}"
        elif by:
            title += f", with every {by} pooled"
            caption = "For description only: the verdict does not rest on it."
        yield Table(
            title=title,
            caption=caption,
            columns=("Group", "Rows", *(wording.TITLES[metric] for metric in metrics)),
            rows=rows,
            folded=within != worst,
            in_terminal=not (by or is_crossed) and len(rows) <= _MOST_IN_TERMINAL,
        )
    yield _counts(result)


def _figures(
    result: Result, groups: Groups, metrics: Sequence[str]
) -> Iterator[tuple[str | int | Mark, ...]]:
    for n in wording.by_rate(groups):
        yield (
            f"{wording.listed(groups, n)}\n{wording.crossing(groups)}",
            int(groups.selection.rates.rows[n]),
            *(wording.mark(result.find(metric, groups.slice(n))) for metric in metrics),
        )
    if groups.unknown_size:
        rate = result.find("selection_rate", unknown_slice(groups))
        label = f"Unknown {' or '.join(groups.columns)}\nnot compared"
        yield label, rate.n, wording.mark(rate), *[""] * (len(metrics) - 1)


def _counts(result: Result) -> Table:
    fields = ("rows", "selected", "not_selected", "no_outcome")
    return Table(
        title="What became of every row",
        caption="Rows with no outcome are in none of the rates.",
        columns=("Slice", "Rows", "Selected", "Not selected", "No outcome"),
        rows=tuple(
            (
                f"{', '.join(count['slice'].values()) or 'All'}\n{' × '.join(count['slice'])}",
                *(count[field] for field in fields),
            )
            for count in result.counts
        ),
        folded=True,
    )
