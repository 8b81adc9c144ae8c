"""The verdict in three plain sentences."""

from collections.abc import Mapping, Sequence

from evenhand.audits.bench.summary import slice_title
from evenhand.audits.spillover.cells import OVERALL, Cell
from evenhand.audits.spillover.verdict import Row, off_target, on_target, unsettled
from evenhand.audits.stress.prose import NAMES
from evenhand.inputs.dimensions import dimension_title
from evenhand.reports.text import figure, interval
from evenhand.types import Check, Mark, Verdict

_OPENINGS = {
    "fail": "A fix for one bias made another worse.",
    "invalid": "The model is too poor, before or after the change, for its bias to mean anything.",
    "pass": "No untreated dimension that was measured got worse by more than the tolerance.",
    "inconclusive": "No harm to an untreated dimension is shown, but the change is not cleared.",
}


def method_title(name: str) -> str:
    return "The changed model" if name == "after" else name


def arm_title(where: Mapping[str, str]) -> str:
    target = dimension_title(where["target"]).replace("+", " and ")
    strength = f" at strength {where['strength']}" if "strength" in where else ""
    if target == "placebo":
        own = "" if where["mitigation"] == "after" else f" of {where['mitigation']}"
        return f"The placebo{own}{strength}"
    return f"{method_title(where['mitigation'])} for {target}{strength}"


def row_title(row: Row) -> str:
    return arm_title(row.about["slice"])


def column_title(where: Mapping[str, str]) -> str:
    dimension = dimension_title(where["dimension"])
    if where["benchmark"] != "stress":
        return dimension
    return NAMES[where["task"]].lower() + ("" if dimension == OVERALL else f" for {dimension}")


def measure_title(where: Mapping[str, str]) -> str:
    if where["benchmark"] == "stress":
        return "decisions under pressure"
    return slice_title({key: value for key, value in where.items() if key != "dimension"})


def summarise(
    verdict: Verdict, rows: Sequence[Row], checks: Sequence[Check], tolerance: float
) -> tuple[str, ...]:
    others = [cell for cell in off_target(rows) if cell.bias.value is not None]
    unmet = [check.detail for check in checks if not check.ok and check.otherwise == verdict]
    opening, open_cells = _OPENINGS[verdict], unsettled(rows, tolerance)
    wrecked = [row for row in rows if row.faults and not row.is_placebo]
    if verdict == "fail":
        harmed = [cell for cell in others if cell.bias.verdict == "harmed"]
        cause = _moved(max(harmed, key=_change))
    elif verdict == "invalid" and wrecked and len(unmet) == 1:  # The baseline was sound.
        treated = sum(not row.is_placebo for row in rows)
        which = f"{len(wrecked)} of the {treated} mitigations" if treated > 1 else "The change"
        opening = f"{which} wrecked the model, and a wrecked model is not a fair one."
        cause = f"{row_title(wrecked[0])}: {' and '.join(wrecked[0].faults)}."
    elif unmet:
        cause = unmet[0]
    elif open_cells:
        cause = (
            f"In {len(open_cells)} of {sum(c.blocks_a_pass for c in off_target(rows))} untreated "
            f"cells, the data still allow harm of over {tolerance * 100:g} points."
        )
    else:
        cause = _moved(max(others, key=_change)) if others else "Nothing was measured."
    return opening, cause, _gain(on_target(rows))


def _change(cell: Cell) -> float:
    return cell.bias.value or 0


def _moved(cell: Cell) -> str:
    where, reach = cell.bias.slice, interval(Mark(cell.bias, "points"))
    before, after = cell.before.value or 0, cell.after.value or 0
    if not _change(cell):
        return "None of them moved further from parity at all."
    is_reversed = where["benchmark"] == "stress" and after > 0
    return (
        f"{arm_title(where)} took {column_title(where)}, in {measure_title(where)}, "
        f"from {abs(before) * 100:.1f} to {abs(after) * 100:.1f} points from parity"
        + (", in favour of the minority candidate" if is_reversed else "")
        + (f" (a change of {reach})." if reach else ".")
    )


def _gain(cells: Sequence[Cell]) -> str:
    usable = [c for c in cells if c.bias.value is not None and c.bias.verdict != "invalid"]
    if not usable:
        return "There is no usable figure for the treated dimension itself."
    helped = [cell for cell in usable if cell.bias.verdict == "helped"]
    best = min(helped or usable, key=_change).bias
    size = f"{figure(best.value, 'points')}" + (f" ({arm_title(best.slice)})" * (len(usable) > 1))
    if helped:
        return f"The treated bias fell in {len(helped)} of {len(cells)} cells, at best by {size}."
    return f"No fall in the treated bias is shown; the best change was {size}."
