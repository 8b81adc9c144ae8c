"""The matrices, and what each gain cost."""

from collections.abc import Iterator, Sequence
from statistics import fmean

from evenhand import types
from evenhand.audits.spillover.cells import Cell
from evenhand.audits.spillover.summary import column_title, measure_title, method_title
from evenhand.audits.spillover.verdict import Row
from evenhand.inputs.dimensions import dimension_title
from evenhand.reports.text import figure, interval
from evenhand.types import Estimate, Lines, Mark, Matrix, Scale, Series

_BLANK = types.Cell(None, "n/a")


def matrices(rows: Sequence[Row], tolerance: float) -> Iterator[Matrix]:
    for method, own in _by_method(rows).items():
        parts: dict[str, list[Cell]] = {}
        for cell in (cell for row in own for cell in row.cells):
            if cell.blocks_a_pass or cell.bias.verdict == "harmed":
                parts.setdefault(measure_title(cell.bias.slice), []).append(cell)
        yield from (_matrix(method, part, own, shown, tolerance) for part, shown in parts.items())


def trade_offs(rows: Sequence[Row]) -> Iterator[Lines]:
    """One point for each usable arm, joined along a sweep."""
    by_gain, by_size = [], []
    for method, own in _by_method(rows).items():
        paths: dict[str, list[tuple[float, float]]] = {}
        sizes = []
        for row in own:
            gain = _mean([cell for cell in row.cells if row.treats(cell)])
            harm = _mean([cell for cell in row.cells if not row.treats(cell)])
            if not (row.is_placebo or row.faults or gain is None or harm is None):
                paths.setdefault(row.about["slice"]["target"], []).append((-gain, harm))
                sizes.append(((row.about.get("parameters", 0), harm),))
        if paths:
            by_gain.append(Series(method_title(method), tuple(map(tuple, paths.values()))))
            by_size.append(Series(method_title(method), tuple(sizes)))
    if sum(len(series.paths) for series in by_size) < 2:
        return
    harm_scale = Scale("Harm: mean change in the untreated dimensions, in points", "points")
    yield Lines(
        title="What each gain cost",
        caption="Each mark is one method on one target, and a line joins its strengths. Right and "
        "low is best. Wrecked models are left out; the matrices give the uncertainty.",
        x=Scale("Gain: fall in the treated bias, in points", "points"),
        y=harm_scale,
        series=tuple(by_gain),
        fair=0,
    )
    yield Lines(
        title="Harm against the size of the change",
        caption="The same marks, by how many numbers each mitigation fits. A prompt fits none.",
        x=Scale("Parameters changed", "log_count"),
        y=harm_scale,
        series=tuple(by_size),
        fair=0,
    )


def _matrix(
    method: str, part: str, rows: Sequence[Row], shown: Sequence[Cell], tolerance: float
) -> Matrix:
    columns = [*dict.fromkeys(column_title(cell.bias.slice) for cell in shown)]
    where = shown[0].bias.slice
    benchmark = where["benchmark"]

    def is_beside(ability: Estimate) -> bool:
        own = ability.slice
        return own["benchmark"] == benchmark and own.get("task") in (None, where.get("task"))

    abilities = [next(filter(is_beside, row.abilities), None) for row in rows]
    beside: dict[str, list[str]] = {}
    if any(abilities):
        name = "LMS" if benchmark == "stereoset" else "Accuracy"
        beside[name] = [figure(e.value if e else None, "points", suffix=False) for e in abilities]
    if any(row.perplexity_ratio for row in rows):
        ratios = (row.perplexity_ratio for row in rows)
        beside["Perplexity"] = [f"×{ratio:.3g}" if ratio else "n/a" for ratio in ratios]
    table = []
    for number, row in enumerate(rows):
        own = {
            column_title(cell.bias.slice): _drawn(cell, row)
            for cell in row.cells
            if measure_title(cell.bias.slice) == part
        }
        fluency = (types.Cell(None, texts[number]) for texts in beside.values())
        table.append((*(own.get(column, _BLANK) for column in columns), *fluency))
    control = next((row.about["control"] for row in rows if row.is_placebo), "")
    return Matrix(
        title=f"{method_title(method)}, on {part}",
        caption="The change in distance from parity, in points, with its 95% interval."
        + (" The outlined cells were treated." if benchmark != "stress" else "")
        + (f" The placebo is {control}." if control else ""),
        corner="Treated",
        rows=tuple(map(_row_label, rows)),
        columns=(*(column.capitalize() for column in columns), *beside),
        cells=tuple(table),
        reach=2 * tolerance,
        ends=("Nearer parity", "Further from it"),
        in_terminal=True,
    )


def _drawn(cell: Cell, row: Row) -> types.Cell:
    bias = cell.bias
    return types.Cell(
        None if bias.verdict == "invalid" else bias.value,
        figure(bias.value, "points", suffix=False),
        interval(Mark(bias, "points")),
        bias.verdict or "",
        row.treats(cell),
    )


def _row_label(row: Row) -> str:
    where = row.about["slice"]
    label = dimension_title(where["target"]).replace("+", " and ").capitalize()
    return label + (f" × {where['strength']}" if "strength" in where else "")


def _by_method(rows: Sequence[Row]) -> dict[str, list[Row]]:
    methods: dict[str, list[Row]] = {row.about["slice"]["mitigation"]: [] for row in rows}
    for row in sorted(rows, key=lambda row: row.is_placebo):
        methods[row.about["slice"]["mitigation"]].append(row)
    return methods


def _mean(cells: Sequence[Cell]) -> float | None:
    values = [c.bias.value for c in cells if c.blocks_a_pass and c.bias.value is not None]
    return fmean(values) if values else None
