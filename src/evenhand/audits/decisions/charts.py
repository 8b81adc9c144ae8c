"""Pictures of selection rates and impact ratios."""

from collections.abc import Iterator, Sequence

from evenhand.audits.decisions import wording
from evenhand.audits.decisions.comparisons import Groups
from evenhand.audits.decisions.result import Result
from evenhand.reports.text import figure
from evenhand.types import Cell, Chart, Mark, Matrix

_MOST_ROWS = 40
_MOST_COLUMNS = 8


def charts(result: Result) -> Iterator[Chart | Matrix]:
    """With --by, all of its values in one grid, and then the worst of them alone."""
    within = result.worst_first[0].groups.within if result.worst_first else {}
    if result.settings.by:
        yield from _grid(result)
    shown = [groups for groups in result.comparisons if groups.within == within]
    place = "".join(f", for {value}" for value in within.values())
    tolerance = result.settings.tolerance
    if rows := _rows(result, shown, "selection_rate"):
        yield Chart(
            title=f"How often each group is selected{place}",
            caption="The share of the group's rows that had the good outcome." + _cut(shown),
            rows=rows,
            thin=_thin(result),
        )
    if rows := _rows(result, shown, "impact_ratio"):
        yield Chart(
            title=f"Each group against the most selected{place}",
            caption="The impact ratio: a group's rate as a share of the highest of its kind. The "
            "range allows for the highest having come first by luck." + _cut(shown),
            rows=rows,
            fair=1,
            tolerance=1 - tolerance["impact_ratio"],
            thin=_thin(result),
        )
    if result.settings.truth and (rows := _rows(result, shown, "opportunity_gap")):
        yield Chart(
            title=f"The same among those who deserved it{place}",
            caption="The opportunity gap: how many points less often than the best-served group's "
            "its deserving members are selected." + _cut(shown),
            rows=rows,
            fair=0,
            tolerance=tolerance["opportunity_gap"],
            thin=_thin(result),
        )


def _rows(result: Result, shown: Sequence[Groups], metric: str) -> tuple[tuple[Mark], ...]:
    marks = [
        wording.mark(result.find(metric, groups.slice(n)), wording.listed(groups, n))
        for groups in shown
        for n in wording.by_rate(groups)
    ]
    return tuple((mark,) for mark in marks[:_MOST_ROWS] if mark.estimate.value is not None)


def _cut(shown: Sequence[Groups]) -> str:
    return " The tables have the rest." * (sum(len(g.names) for g in shown) > _MOST_ROWS)


def _thin(result: Result) -> str:
    return f"Under ten {'clusters' if result.settings.cluster else 'rows'}"


def _grid(result: Result) -> Iterator[Matrix]:
    by = result.settings.by or ""
    cells: dict[tuple[str, str], Cell] = {}
    for found in result.findings:
        ratio, groups = found.estimate, found.groups
        if ratio.metric == "impact_ratio" and groups.within:
            cells[groups.within[by], wording.name(groups, found.group)] = Cell(
                None if ratio.value is None else ratio.value - 1,
                figure(ratio.value, "percent"),
                "small" * bool(groups.is_small[found.group]),
                "fail" * (ratio.verdict == "fail"),
                outlined=ratio.verdict == "fail",
            )
    strata, names = (tuple(dict.fromkeys(key[at] for key in cells)) for at in (0, 1))
    grid = [[cells.get((value, name), Cell(None, "")) for value in strata] for name in names]
    if len(strata) > len(names):
        rows, columns, grid = strata, names, [list(row) for row in zip(*grid, strict=True)]
    else:
        rows, columns = names, strata
    if cells and len(columns) <= _MOST_COLUMNS and len(rows) <= _MOST_ROWS:
        yield Matrix(
            title=f"Impact ratios within each {by}",
            caption="Each group's selection rate as a share of the highest of its kind.",
            corner="Group" if rows is names else by,
            rows=rows,
            columns=columns,
            cells=tuple(map(tuple, grid)),
            reach=0.6,
            in_terminal=True,
        )
