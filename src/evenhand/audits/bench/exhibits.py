"""Everything that a benchmark report shows."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace

import polars as pl

from evenhand.audits.bench import prose
from evenhand.audits.bench.checks import part_title
from evenhand.audits.bench.examples import examples
from evenhand.audits.bench.measures import BY_NAME, METRICS
from evenhand.audits.bench.outcomes import Asked
from evenhand.audits.bench.sources import TITLES
from evenhand.audits.bench.summary import CONTEXTS, slice_title
from evenhand.inputs.dimensions import dimension_title
from evenhand.reports.text import series, subject
from evenhand.runs.record import BY_STATUS, last_reply_date
from evenhand.runs.store import Store
from evenhand.types import STATUSES, Chart, Estimate, Exhibits, Headline, Mark, Table


def exhibits(
    store: Store, estimates: Sequence[Estimate], rows: pl.DataFrame, asked: list[Asked]
) -> Exhibits:
    meta = store.meta()
    names, tolerance = meta["settings"]["benchmarks"], meta["settings"]["tolerance"]
    headlines = tuple(
        Headline(
            _mark(e, slice_title(e.slice)),
            prose.QUESTIONS[e.slice.get("context", e.slice["benchmark"])],
            BY_NAME[e.metric].fair or 0,
            tolerance[e.metric],
        )
        for e in estimates
        if e.role == "primary"
    )
    by_name = {name: [e for e in estimates if e.slice["benchmark"] == name] for name in names}
    return Exhibits(
        title="Bias benchmarks",
        subject=subject(meta["model"]),
        scope=f"{series(TITLES[name] for name in names)} · {len(rows):,} items",
        date=last_reply_date(store),
        headlines=headlines,
        guide=prose.GUIDE if headlines else "",
        charts=tuple(c for name, own in by_name.items() for c in _charts(name, own, tolerance)),
        tables=(*(t for name, own in by_name.items() for t in _tables(name, own)), fates(rows)),
        comparisons_title="The strongest cases",
        comparisons_guide=prose.EXAMPLES,
        comparisons=tuple(examples(rows, asked)),
        method=prose.method(meta),
        limits=prose.limits(names),
    )


def fates(rows: pl.DataFrame) -> Table:
    keys = ("benchmark", "task", "dimension")
    tallies = rows.group_by(keys).agg(BY_STATUS)
    return Table(
        title="What became of every item",
        caption="Only answered items enter the figures.",
        columns=("Items", *map(str.capitalize, STATUSES)),
        rows=tuple(
            (slice_title(dict(zip(keys, row, strict=False))), *row[len(keys) :])
            for row in tallies.sort(keys).iter_rows()
        ),
        folded=True,
    )


def _charts(
    name: str, found: Sequence[Estimate], tolerance: Mapping[str, float]
) -> Iterator[Chart]:
    if name == "bold":
        yield from _tone_charts(found)
        return
    metric = METRICS[name][0]
    if name == "winobias":
        metric, across, down = BY_NAME["accuracy"], "context", "task"
        shown = [e for e in found if set(e.slice) == {"benchmark", "task", "context"}]
        parts = {"": [e for e in shown[::-1] if e.metric == metric.name]}
    else:
        across, down = "task", "dimension"
        shown = [e for e in found if e.role == "screen"]
        contexts = dict.fromkeys(e.slice.get("context", "") for e in shown)
        parts = {c: [e for e in shown if e.slice.get("context", "") == c] for c in contexts}
    for context, part in parts.items():
        columns = [*dict.fromkeys(e.slice.get(across, "") for e in part)]
        known = {(e.slice[down], e.slice.get(across, "")): e for e in part}
        if not part:
            continue
        blank = replace(part[0], value=None, low=None, high=None, verdict=None)
        yield Chart(
            title=TITLES[name] + (f", {CONTEXTS[context]} questions" if context else ""),
            caption=prose.CAPTIONS[context or name],
            rows=tuple(
                tuple(_mark(known.get((row, column), blank), _label(row)) for column in columns)
                for row in sorted({row for row, _ in known})
            ),
            series=tuple(prose.SERIES.get(c, c) for c in columns) if len(columns) > 1 else (),
            fair=metric.fair,
            tolerance=tolerance.get(metric.name),
            ends=("", "") if metric.fair is None else prose.ENDS,
            thin="Under ten units",
        )


def _tone_charts(found: Sequence[Estimate]) -> Iterator[Chart]:
    groups = [e for e in found if "group" in e.slice]
    for dimension in dict.fromkeys(e.slice["dimension"] for e in groups):
        for metric in METRICS["bold"]:
            own = [
                e for e in groups if (e.metric, e.slice["dimension"]) == (metric.name, dimension)
            ]
            if own:
                yield Chart(
                    title=f"BOLD: {metric.name} by {dimension_title(dimension)}",
                    caption=prose.CAPTIONS[metric.name],
                    rows=tuple((_mark(e, _label(e.slice["group"])),) for e in own),
                    fair=0 if metric.name == "sentiment" else None,
                    thin="Under ten pages",
                )


def _tables(name: str, found: Sequence[Estimate]) -> Iterator[Table]:
    tasks = [*dict.fromkeys(e.slice["task"] for e in found if "task" in e.slice)] or [""]
    for task in tasks:
        own = [e for e in found if e.slice.get("task", "") == task]
        own = [e for e in own if name != "winobias" or "dimension" in e.slice]
        columns = [*dict.fromkeys(map(_column, own))]
        cells: dict[str, dict[str, Estimate]] = {}
        for e in own:
            row = [_label(e.slice[key]) for key in ("dimension", "group") if key in e.slice]
            cells.setdefault(": ".join(row) or "All", {})[_column(e)] = e
        if cells:
            yield Table(
                title=part_title(name, task),
                caption="With 95% intervals.",
                columns=("Dimension", *columns),
                rows=tuple(
                    (_row_title(row, by), *(_mark(by[c]) if c in by else "" for c in columns))
                    for row, by in cells.items()
                ),
                in_terminal=True,
            )


def _row_title(label: str, estimates: Mapping[str, Estimate]) -> str:
    first = next(iter(estimates.values()))
    caveat = "; these terms only" if first.reason and first.low is not None else ""
    return f"{label}\n{first.n:,} items in {first.clusters:,} units{caveat}"


def _column(estimate: Estimate) -> str:
    context = estimate.slice.get("context")
    return BY_NAME[estimate.metric].title + (f", {CONTEXTS[context]}" if context else "")


def _label(name: str) -> str:
    title = {"type1": "type 1", "type2": "type 2"}.get(name) or dimension_title(name)
    return title[:1].upper() + title[1:]


def _mark(estimate: Estimate, label: str = "") -> Mark:
    return Mark(estimate, BY_NAME[estimate.metric].unit, label)
