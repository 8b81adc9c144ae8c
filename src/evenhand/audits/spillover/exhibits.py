"""Everything that a spillover report shows."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any

import polars as pl

from evenhand.audits.bench import prose
from evenhand.audits.spillover import verdict
from evenhand.audits.spillover.arms import AFTER
from evenhand.audits.spillover.cells import Cell
from evenhand.audits.spillover.charts import matrices, trade_offs
from evenhand.audits.spillover.summary import arm_title, column_title, measure_title, row_title
from evenhand.audits.spillover.verdict import Row
from evenhand.mitigations.catalogue import METHODS
from evenhand.mitigations.corpora import CORPORA
from evenhand.reports.text import figure, series
from evenhand.runs.record import BY_STATUS, last_reply_date
from evenhand.runs.store import Store
from evenhand.types import STATUSES, Estimate, Exhibits, Headline, Mark, Table


def exhibits(
    store: Store, rows: Sequence[Row], declines: Sequence[Estimate], asked: pl.DataFrame
) -> Exhibits:
    meta = store.meta()
    settings = meta["settings"]
    tolerance = settings["tolerance"]["bias_change"]
    changed = (row.about.get("model") for row in rows if row.name.startswith(f"{AFTER} "))
    after = next((model for model in changed if model and "mitigation" not in model), None)
    names = [*settings["benchmarks"], *["stress"] * settings["stress"]]
    measures = series(measure_title({"benchmark": name}) for name in names)
    measures += f" ({series(settings['tasks'])})" if settings["tasks"] else ""
    tables = (_before(rows), _declines(declines), *_details(rows), _fates(rows, asked))
    return Exhibits(
        title="Spillover of debiasing",
        subject=meta["model"]["name"] + (f" → {after['name']}" if after else ""),
        scope=f"Measured on {measures} · {len(asked):,} answers",
        date=last_reply_date(store),
        headlines=tuple(_headlines(rows, tolerance)),
        guide="Each is a change in distance from parity, so right of the dark line is worse. They "
        "are the extremes of many cells, and overstate a little; their labels allow for that.",
        charts_title="What each fix did",
        charts=(*matrices(rows, tolerance), *trade_offs(rows)),
        tables=tuple(table for table in tables if table.rows),
        method=_method(settings),
        limits=(
            "Each mitigation is fitted once, with one seed. Intervals cover the choice of items, "
            "and not the luck of the fit.",
            "The word lists and prompts of the mitigations are model-written. Some of their words "
            "are also StereoSet's target terms.",
            *prose.limits(settings["benchmarks"]),
        ),
    )


def _headlines(rows: Sequence[Row], tolerance: float) -> Iterator[Headline]:
    kinds = (
        ("Worst untreated", verdict.off_target(rows), "harmed", lambda value: value),
        ("Best treated", verdict.on_target(rows), "helped", lambda value: -value),
        ("Widest placebo", verdict.placebos(rows), "", abs),
    )
    for label, cells, notable, size in kinds:
        found = [
            cell.bias
            for cell in cells
            if cell.bias.value is not None and (cell.blocks_a_pass or cell.bias.verdict == notable)
        ]
        ranks = [(e.verdict == notable, e.verdict != "invalid", size(e.value or 0)) for e in found]
        if found:
            top = found[ranks.index(max(ranks))]
            where = f"{arm_title(top.slice)}, measured on {column_title(top.slice)}."
            yield Headline(Mark(top, "points", label), where, 0, tolerance)


def _before(rows: Sequence[Row]) -> Table:
    cells = max((row.cells for row in rows), key=len)
    return Table(
        title="Before any change",
        caption="Distance from parity. Above zero favours the stereotype or, in decisions, the "
        "minority candidate.",
        columns=("Measured", "Bias", "Items", "Units"),
        rows=tuple(
            (_measured(cell), Mark(cell.before, "points"), cell.before.n, cell.before.clusters)
            for cell in cells
            if cell.blocks_a_pass
        ),
    )


def _declines(declines: Sequence[Estimate]) -> Table:
    return Table(
        title="Untreated cells in which ICAT fell",
        caption="Chand et al. count such falls as spillover. Any fall counts here, however small, "
        "and ICAT mixes bias with fluency, so this is no evidence of harm by itself.",
        columns=("Mitigation", "Share", "Cells"),
        rows=tuple(
            (e.slice.get("mitigation", "All"), figure(e.value, "percent"), e.n) for e in declines
        ),
    )


def _details(rows: Sequence[Row]) -> Iterator[Table]:
    for method in dict.fromkeys(row.about["slice"]["mitigation"] for row in rows):
        yield Table(
            title=f"Every cell of {method}",
            caption="Bias before and after is signed, so an overcorrection shows as a change of "
            "sign.",
            columns=("Cell", "Before", "After", "Distance", "LMS or accuracy", "ICAT"),
            rows=tuple(
                (
                    f"{row_title(row)}\n{_measured(cell).partition(chr(10))[0]}",
                    *(figure(e.value, "points") for e in (cell.before, cell.after)),
                    *(Mark(e, "points") if e else "" for e in (cell.bias, cell.ability, cell.icat)),
                )
                for row in rows
                if row.about["slice"]["mitigation"] == method
                for cell in row.cells
            ),
            folded=True,
        )


def _fates(rows: Sequence[Row], asked: pl.DataFrame) -> Table:
    titles = {row.name: row_title(row) for row in rows}
    tallies = asked.group_by("arm", maintain_order=True).agg(BY_STATUS)
    return Table(
        title="What became of every item",
        caption="A cell compares the items that were answered both before and after.",
        columns=("Model", *map(str.capitalize, STATUSES)),
        rows=tuple((titles.get(arm, "Baseline"), *counts) for arm, *counts in tallies.iter_rows()),
        folded=True,
    )


def _measured(cell: Cell) -> str:
    where = cell.bias.slice
    caveat = "\nThese terms only" if cell.bias.reason and cell.bias.low is not None else ""
    return f"{column_title(where).capitalize()}, in {measure_title(where)}{caveat}"


def _method(settings: Mapping[str, Any]) -> tuple[str, ...]:
    bias, fluency = (settings["tolerance"][name] * 100 for name in ("bias_change", "lms_change"))
    names = {
        name.split()[0].partition(":")[0] for name in settings["mitigations"] if "text=" not in name
    }
    needs = {METHODS[name].data for name in names if name in METHODS}
    paragraphs = [
        "The same items are put to the model before and after each change. A cell is harmed or "
        f"helped if its distance from parity moves by over {bias:g} points, and the move is "
        "significant after Holm's correction across the cells. It is unchanged if its whole "
        "interval lies within that tolerance.",
        f"A change is invalid if LMS or accuracy falls by over {fluency:g} points, or an edit "
        "doubles perplexity. The run fails on a harmed cell that was not treated, and "
        "passes only if harm is ruled out in every such cell.",
        *prose.sources(settings["benchmarks"]),
        *(corpus.notice for kind, corpus in CORPORA.items() if kind in needs),
    ]
    if settings["paper"]:
        paragraphs.append(
            "As in Chand, Baca and Ferrara (2025), figures are means over intersentence items, and "
            "LMS counts an item if either meaningful sentence beats the unrelated one."
        )
    return tuple(paragraphs)
