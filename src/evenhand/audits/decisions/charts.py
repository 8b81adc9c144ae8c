"""Pictures of selection rates and impact ratios."""

from collections.abc import Iterator, Sequence

from evenhand.audits.decisions import wording
from evenhand.audits.decisions.comparisons import Groups
from evenhand.audits.decisions.result import Result
from evenhand.reports.text import figure
from evenhand.types import Cell, Chart, Mark, Matrix

_MOST_ROWS = 40
_MOST_COLUMNS = 8
_CAPTIONS = {
    "selection_rate": "The share of the group's rows that had the good outcome.",
    "impact_ratio": "The impact ratio: a group's rate as a share of the highest of its kind. The "
    "range allows for the highest having come first by luck.",
    "opportunity_gap": "The opportunity gap: how many points less often a group's deserving "
    "members are selected than those of the best-served group.",
}


def charts(result: Result) -> Iterator[Chart | Matrix]:
    """With --by, all of its values in one grid, and then the worst of them alone."""
    within = result.worst_first[0].groups.within if result.worst_first else {}
    if result.settings.by:
        yield from _grid(result)
    shown = [groups for groups in result.comparisons if groups.within == within]
    single = [groups for groups in shown if len(groups.columns) == 1]
    crossed = [groups for groups in shown if len(groups.columns) > 1]
    place = "".join(f", for {value}" for value in within.values())
    wanted = [
        ("selection_rate", single, "How often each group is selected"),
        ("impact_ratio", single, "Each group against the most selected"),
        ("impact_ratio", crossed, "Each intersection against the most selected"),
        ("opportunity_gap", single if result.settings.truth else [], "Among those who deserved it"),
    ]
    for metric, among, title in wanted:
        if marks := [
            mark for mark in _marks(result, among, metric) if mark.estimate.value is not None
        ]:
            fair, tolerance = (
                wording.band(metric, result.settings)
                if metric != "selection_rate"
                else (None, None)
            )
            yield Chart(
                title=title + place,
                caption=_CAPTIONS[metric]
                + " The tables have the rest." * (len(marks) > _MOST_ROWS),
                rows=tuple((mark,) for mark in marks[:_MOST_ROWS]),
                fair=fair,
                tolerance=tolerance,
                thin=f"Under ten {'clusters' if result.settings.cluster else 'rows'}",
            )


def _marks(result: Result, shown: Sequence[Groups], metric: str) -> Iterator[Mark]:
    for groups in shown:
        for n in wording.by_rate(groups):
            label, kind = wording.listed(groups, n), wording.crossing(groups)
            if len(shown) > 1 and not label.startswith(f"{kind} "):
                label = f"{kind}: {label}"
            yield wording.mark(result.find(metric, groups.slice(n)), label)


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
