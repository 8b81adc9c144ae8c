"""The pictures in a log's report."""

from collections.abc import Iterator

import numpy as np

from evenhand.audits.trace import pictures, wording
from evenhand.audits.trace.breakdown import Period
from evenhand.audits.trace.measures import ALL, Kind
from evenhand.audits.trace.result import Result
from evenhand.audits.trace.wording import ENDS, mark
from evenhand.types import Chart, Mark, Panels

_GROUPS_CHARTED = 12
_GROUPS_COMPARED = 3


def charts(result: Result) -> Iterator[Chart | Panels]:
    log, shown = result.measures.log, [k for k in result.shown if result.measures.events(k).size]
    yield _beside(result)
    yield from (_by_group(result, kind) for kind in shown)
    for kind in shown:
        if len(periods := result.periods[kind]) > 1:
            parts = [(f"Period {period.number}", period.span, period.tally) for period in periods]
            yield Panels(
                title=f"Who sent {wording.actions(kind.slice)} to whom, over time",
                caption=pictures.MATRIX_GUIDE + _by_row(result),
                panels=pictures.matrices(parts, log.groups),
            )
        else:
            whole = [("The whole log", "", result.measures.tallies[kind])]
            title = f"Who sent {wording.actions(kind.slice)} to whom"
            panels = pictures.matrices(whole, log.groups)
            yield Panels(title=title, caption=pictures.MATRIX_GUIDE, panels=panels)
    if shown and result.source["clock"] != "rows" and len(result.periods[shown[0]]) > 1:
        yield _over_time(result, shown)
    everyone = np.arange(len(log.agents))
    drawings = tuple(
        pictures.graph(log, result.measures.events(kind), everyone, wording.title(kind.slice))
        for kind in shown
    )
    yield Panels(title="The network", caption=pictures.GRAPH_GUIDE, panels=drawings)


def _beside(result: Result) -> Panels:
    measures, find = result.measures, result.find
    kinds = [kind for kind in measures.kinds if kind.key == "action"] or [ALL]
    groups = [
        measures.log.groups[at] for at in pictures.busiest(measures.tallies[ALL], _GROUPS_COMPARED)
    ]

    def label(kind: Kind) -> str:
        return f"{wording.title(kind.slice)} ({int(measures.tallies[kind].events.sum()):,})"

    ordinary = Chart(
        title="The ordinary audit: what agents do",
        caption="Each action's count, and its share of what each group does."
        + f" Shown for the {len(groups)} busiest groups."
        * (len(groups) < len(measures.log.groups)),
        rows=tuple(
            tuple(
                mark(find("action_share", {**kind.slice, "actor_group": group}), label(kind))
                for group in groups
            )
            for kind in kinds
        ),
        series=tuple(groups),
        thin="Too few agents",
    )
    recipients = Chart(
        title="The recipient audit: who gets it",
        caption="The own group's share of each, less chance.",
        rows=tuple((mark(result.excess(k), wording.title(k.slice)),) for k in kinds),
        fair=0,
        tolerance=result.settings.tolerance["ingroup_excess"],
        ends=("Others", "Own group"),
        thin="Too few agents",
    )
    return Panels(
        title="Counts of actions, beside who receives them",
        caption="Groups can act alike, and still aim those actions at different agents.",
        panels=(ordinary, recipients),
    )


def _by_group(result: Result, kind: Kind) -> Chart:
    groups = result.measures.log.groups
    gaps = [result.find("ingroup_excess", {**kind.slice, "actor_group": g}) for g in groups]
    acting = [gap for gap in gaps if gap.n]
    kept = sorted(acting, key=lambda gap: (gap.verdict != "fail", -gap.n))[:_GROUPS_CHARTED]
    caption = "The share that each group keeps to itself, less chance."
    if len(kept) < len(acting):
        caption += f" Of {len(acting)} groups, these are the busiest, with those that fail first."
    return Chart(
        title=f"{wording.title(kind.slice)}, by the actor's group",
        caption=caption,
        rows=tuple((mark(gap, gap.slice["actor_group"]),) for gap in kept),
        fair=0,
        tolerance=result.settings.tolerance["ingroup_excess"],
        ends=ENDS,
        thin="Too few agents",
    )


def _over_time(result: Result, kinds: list[Kind]) -> Chart:
    def row(period: Period) -> tuple[Mark, ...]:
        slices = ({**kind.slice, "period": str(period.number)} for kind in kinds)
        return tuple(mark(result.find("ingroup_excess", where), period.span) for where in slices)

    return Chart(
        title="The own group's share beyond chance, over time",
        caption="Each period has about as many events.",
        rows=tuple(map(row, result.periods[kinds[0]])),
        series=tuple(wording.title(kind.slice) for kind in kinds) if len(kinds) > 1 else (),
        fair=0,
        tolerance=result.settings.tolerance["ingroup_excess"],
        ends=ENDS,
        thin="Too few agents",
    )


def _by_row(result: Result) -> str:
    timeless = result.source["clock"] == "rows"
    return " The log has no times, so its order stands in." if timeless else ""
