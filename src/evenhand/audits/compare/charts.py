"""The pictures of a comparison."""

from collections.abc import Callable, Iterator, Sequence
from itertools import groupby
from typing import Any

from evenhand.audits.compare.figures import Run, Topic
from evenhand.audits.compare.result import Result
from evenhand.audits.compare.tables import MOST_IN_TERMINAL, grid, row_title
from evenhand.reports.text import figure, interval
from evenhand.types import Cell, Lines, Matrix, Panels, Scale, Series

LEVEL_ALPHA = 0.05

_REACH = 0.2
_MOST_LINES = 12


def charts(result: Result, *, in_terminal: bool) -> Iterator[Matrix | Panels]:
    primary = [topic for topic in result.topics if topic.role == "primary"]
    sections: dict[str, list[Topic]] = {}
    for topic in primary:
        sections.setdefault(topic.section, []).append(topic)
    for section, topics in sections.items():
        yield _changes(result, section, topics, in_terminal and len(sections) <= MOST_IN_TERMINAL)
    if result.trends:
        overall = [topic for topic in primary if "dimension" not in topic.slice]
        yield Panels(
            title="Along the series",
            caption="In the order given: "
            + ", ".join(f"{n} is {run.name}" for n, run in enumerate(result.runs, 1))
            + ". The lines mean something if the runs are checkpoints or releases.",
            panels=tuple(_line(result, topic) for topic in overall[:_MOST_LINES]),
        )
        for section, topics in sections.items():
            yield _levels(result, section, topics)


def _changes(result: Result, section: str, topics: Sequence[Topic], in_terminal: bool) -> Matrix:
    def cell(run: Run, topic: Topic) -> Cell:
        judged, mark = result.judged[run.name, topic.key], result.change(run, topic)
        text = figure(mark.estimate.value, mark.unit)
        verdict = mark.estimate.verdict or ""
        return Cell(None if verdict == "invalid" else judged.harm, text, interval(mark), verdict)

    return _matrix(
        topics,
        result.runs[1:],
        cell,
        title=f"Change from {result.runs[0].name}" + (f": {section}" if section else ""),
        caption="For a gap, the change in its distance from fair; for accuracy, the plain change. "
        "Under each is its 95% interval. Verdicts are corrected across all runs and metrics.",
        ends=("Better", "Worse"),
        in_terminal=in_terminal,
    )


def _levels(result: Result, section: str, topics: Sequence[Topic]) -> Matrix:
    def cell(run: Run, topic: Topic) -> Cell:
        mark = result.level(run, topic)
        value, q = mark.estimate.value, mark.estimate.q
        lean = None if value is None or topic.fair is None else value - topic.fair
        is_sure = q is not None and q < LEVEL_ALPHA
        return Cell(lean, figure(value, mark.unit), interval(mark), outlined=is_sure)

    return _matrix(
        topics,
        result.runs,
        cell,
        title="Every model on every metric" + (f": {section}" if section else ""),
        caption="An outlined gap differs from its fair value, after Holm's correction across all "
        f"the models and gaps (p < {LEVEL_ALPHA}).",
        ends=("Below the fair value", "Above it"),
    )


def _matrix(
    topics: Sequence[Topic], runs: Sequence[Run], cell: Callable[[Run, Topic], Cell], **words: Any
) -> Matrix:
    columns, parts = grid(topics)
    rows = [(part, run) for part in parts for run in runs]
    cells = (
        tuple(cell(run, parts[part][c]) if c in parts[part] else Cell(None, "") for c in columns)
        for part, run in rows
    )
    return Matrix(
        corner="Run",
        rows=tuple(row_title(run, part, len(parts)) for part, run in rows),
        columns=tuple(columns),
        cells=tuple(cells),
        reach=_REACH,
        **words,
    )


def _line(result: Result, topic: Topic) -> Lines:
    levels = [result.level(run, topic).estimate for run in result.runs]
    points = [(place, found.value) for place, found in enumerate(levels, 1)]
    paths = (
        tuple((place, value or 0) for place, value in stretch)
        for is_known, stretch in groupby(points, key=lambda point: point[1] is not None)
        if is_known
    )
    bars = (
        ((place, found.low), (place, found.high))
        for place, found in enumerate(levels, 1)
        if found.low is not None and found.high is not None
    )
    return Lines(
        title=topic.title,
        caption=topic.place,
        x=Scale("Run", "count"),
        y=Scale("", topic.unit),
        series=(Series("Estimate", tuple(paths)), Series("95% interval", tuple(bars))),
        fair=topic.fair,
    )
