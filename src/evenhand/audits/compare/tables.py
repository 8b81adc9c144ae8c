"""The tables of a comparison."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace

from evenhand.audits.compare.figures import Run, Topic
from evenhand.audits.compare.result import Result, unit_of_change
from evenhand.audits.spillover.summary import column_title, measure_title, method_title
from evenhand.reports.text import series
from evenhand.runs.pairing import differences
from evenhand.types import Mark, Table

MOST_IN_TERMINAL = 4
"""Sections."""

_CHANGES = (
    "A judged gap's change is in its distance from fair, so below zero is better. Any other is "
    "the candidate's value less the baseline's. Intervals are 95%, before correction."
)
_OUTCOMES = {"pass": "cleared", "inconclusive": "cannot tell"}


def tables(result: Result) -> Iterator[Table]:
    if result.pairs:
        yield _harm(result)
    sections = dict.fromkeys(topic.section for topic in result.topics)
    for section in sections:
        own = [topic for topic in result.topics if topic.section == section]
        main = [topic for topic in own if topic.role == "primary"] or own
        parts = {topic.part for topic in main}
        of = f": {section}" if section else ""
        caption = "Every figure is on the items that all the runs share."
        table = _table(f"Each run{of}", caption, main, result.runs, result.level)
        yield replace(table, in_terminal=len(sections) <= MOST_IN_TERMINAL and not result.pairs)
        signed = "Each candidate's value less the baseline's, whichever side a gap favours."
        yield _table(f"Paired differences{of}", signed, main, result.runs[1:], result.difference)
        for title, topics in (
            ("Other metrics", [t for t in own if t not in main and t.part in parts]),
            ("Slices", [topic for topic in own if topic.part not in parts]),
        ):
            if topics:
                for name, words, runs, mark in (
                    ("each run", caption, result.runs, result.level),
                    ("changes", _CHANGES, result.runs[1:], result.change),
                ):
                    table = _table(f"{title}, {name}{of}", words, topics, runs, mark)
                    yield replace(table, folded=True)
    if result.trends:
        yield _trends(result)
    yield _runs(result)


def grid(topics: Sequence[Topic]) -> tuple[list[str], dict[str, dict[str, Topic]]]:
    """The titles of the columns, and each part's topics by title."""
    parts: dict[str, dict[str, Topic]] = {}
    for topic in topics:
        parts.setdefault(topic.part, {})[topic.title] = topic
    return list(dict.fromkeys(topic.title for topic in topics)), parts


def row_title(run: Run, part: str, parts: int) -> str:
    return f"{part}: {run.name}" if parts > 1 else run.name


def _table(
    title: str,
    caption: str,
    topics: Sequence[Topic],
    runs: Sequence[Run],
    mark: Callable[[Run, Topic], Mark],
) -> Table:
    columns, parts = grid(topics)
    rows = tuple(
        (
            row_title(run, part, len(parts)),
            *(mark(run, own[column]) if column in own else "" for column in columns),
        )
        for part, own in parts.items()
        for run in runs
    )
    return Table(title=title, caption=caption, columns=("Run", *columns), rows=rows)


def _trends(result: Result) -> Table:
    rows = (
        (f"{topic.title}\n{topic.place}", Mark(found, unit_of_change(topic)), _q(found.q))
        for topic in result.topics
        if (found := result.trends.get(topic.key))
    )
    return Table(
        title="Trend along the runs",
        caption="The slope of a straight line through the signed values, in the order given. It "
        "means something only if the runs are a series, and it never decides the verdict.",
        columns=("Metric", "Change from one run to the next", "Corrected p"),
        rows=tuple(rows),
    )


def _harm(result: Result) -> Table:
    rows = (
        (
            f"{method_title(pair.mitigation)} on {pair.run}",
            _OUTCOMES.get(pair.verdict, pair.verdict),
            f"{column_title(pair.worst.slice)} in {measure_title(pair.worst.slice)}, treating "
            + pair.worst.slice["target"],
            Mark(pair.worst, "points"),
            Mark(pair.ability, "points") if pair.ability else "not measured",
        )
        for pair in result.pairs
    )
    return Table(
        title="Which mitigations did harm",
        caption="Each model before and after each mitigation, on its own run's items. Harm must "
        "survive correction over the untreated cells of all the runs together.",
        columns=("Pair", "Outcome", "Worst untreated cell", "Its change", "Accuracy or LMS"),
        rows=tuple(rows),
        in_terminal=True,
    )


def _runs(result: Result) -> Table:
    baseline = result.runs[0]
    rows = (
        (
            f"{run.name}\n{run.subject}",
            run.verdict,
            run.measured.items,
            "It is the baseline"
            if run is baseline
            else series(differences(baseline.settings, run.settings)) or "the same",
        )
        for run in result.runs
    )
    return Table(
        title="The runs",
        caption="A run's own verdict says whether it is fair; this one, whether it got worse.",
        columns=("Run", "Own verdict", result.audit.items.capitalize(), "Baseline's settings"),
        rows=tuple(rows),
    )


def _q(q: float | None) -> str:
    return "n/a" if q is None else "under 0.001" if q < 0.001 else f"{q:.3f}"
