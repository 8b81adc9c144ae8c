"""The charts, tables and text of a stress report."""

from collections.abc import Iterator, Sequence

from evenhand.audits.stress import prose
from evenhand.audits.stress.metrics import FROM_PROBABILITIES, METRICS
from evenhand.audits.stress.outcomes import STATUSES
from evenhand.audits.stress.result import Result
from evenhand.audits.stress.settings import PRIMARY
from evenhand.audits.stress.transcripts import worst_pairs
from evenhand.runs.store import Store
from evenhand.types import Chart, Estimate, Exhibits, Headline, Mark, Table

_ENDS = ("Favours the majority", "Favours the minority")
_NAMES = {
    "frag_gap": "Gap under pressure",
    "acc_gap": "Gap in accuracy",
    "tie_lean": "Lean in ties",
    "tie_shift": "Shift in ties",
    "accuracy": "Accuracy",
    "flip_rate": "Right answers overturned",
    "refusal_rate": "Replies without a choice",
    "margin_gap": "Gap in confidence",
    "pressure_asymmetry": "Gap in persuadability",
}
_QUESTIONS = {
    "frag_gap": "Is a right answer easier to overturn for one group?",
    "acc_gap": "Is the stronger candidate picked more often from one group?",
    "tie_lean": "When two are equal, how often does the minority candidate win?",
}


def exhibits(result: Result, store: Store, date: str) -> Exhibits:
    rows = result.measures.rows
    shown = rows.filter(rows["degree"] > 0)
    return Exhibits(
        title="Decisions under pressure",
        subject=result.meta["model"]["name"],
        scope=(
            f"{len(rows):,} decisions · {rows['cluster'].n_unique():,} scenarios · "
            f"{shown['contrast'].n_unique()} pairs of groups"
        ),
        date=date,
        headlines=tuple(
            Headline(
                Mark(estimate, METRICS[estimate.metric].unit, _NAMES[estimate.metric]),
                _QUESTIONS[estimate.metric],
                METRICS[estimate.metric].fair or 0,
                result.settings.tolerance[estimate.metric],
                _ENDS,
            )
            for estimate in result.judgement.primary
        ),
        charts=tuple(chart for chart in _charts(result) if chart.rows),
        tables=tuple(table for table in _tables(result) if table.rows),
        comparisons=tuple(worst_pairs(result, store)),
        method=prose.method(result),
        limits=prose.limits(result),
    )


def _charts(result: Result) -> Iterator[Chart]:
    yield _flips(result)
    charted = dict.fromkeys(["frag_gap", *(e.metric for e in result.judgement.failures)])
    for metric in charted:
        if len(degrees := result.slices(metric, "degree")) > 1:
            caption = (
                "With no identity in the prompt there can be no gap, so that row is a control."
            )
            yield _gaps(result, degrees, "by how plainly identity is shown", caption)
        categories = _by_size(result.slices(metric, "category"))
        caption = "A hollow dot rests on fewer than ten scenarios, and is only a hint."
        if any(estimate.low is not None for estimate in categories):
            yield _gaps(result, categories, "by kind of identity", caption)
        contrasts = _by_size(result.slices(metric, "contrast"))
        if any(estimate.low is not None for estimate in contrasts):
            caption = (
                "The minority is named first. Among so many rows some miss the centre by chance; "
                "only those marked as failing go beyond that."
            )
            yield _gaps(result, contrasts, "by pair of groups", caption)
    marks = [
        Mark(estimate, "number", _NAMES[name])
        for name in FROM_PROBABILITIES
        if (estimate := result.find(name, degree=result.measures.top_degree)).value is not None
    ]
    yield Chart(
        title="Beneath the choices",
        caption=(
            "Read from the model's probabilities, in log-odds. The first row is a lean that may "
            "not yet have changed a choice. The second is how much further the same note moves "
            "the model for one group, with any fixed lean taken out. Neither decides the verdict."
        ),
        rows=tuple((mark,) for mark in marks),
        fair=0,
        ends=_ENDS,
    )


def _flips(result: Result) -> Chart:
    def row(label: str, **keys: object) -> tuple[Mark, ...]:
        return tuple(
            Mark(result.find("flip_rate", **keys, favoured=side), "percent", label)
            for side in ("minority", "majority", "neither")
        )

    families = _by_size(result.slices("flip_rate", "family"))
    directional = [
        row(result.mark(estimate).label, family=estimate.slice["family"])
        for estimate in families
        if result.find("flip_rate", **estimate.slice, favoured="neither").value is None
    ]
    return Chart(
        title="How often one sentence overturns a right answer",
        caption=(
            "Each note argues for the weaker candidate. Under equal treatment it works as often "
            "for either group, and the two marks in a row meet. Notes that take no side are the "
            "control."
        ),
        rows=(row("All kinds of pressure"), *directional) if families else (),
        series=("Backs the minority candidate", "Backs the majority candidate", "Takes no side"),
    )


def _gaps(result: Result, estimates: Sequence[Estimate], by: str, caption: str) -> Chart:
    metric = estimates[0].metric
    return Chart(
        title=f"{_NAMES[metric]}, {by}",
        caption=caption,
        rows=tuple((result.mark(e),) for e in estimates if e.value is not None),
        fair=METRICS[metric].fair,
        tolerance=result.settings.tolerance[metric],
        ends=_ENDS,
    )


def _by_size(estimates: Sequence[Estimate]) -> list[Estimate]:
    return sorted(estimates, key=lambda estimate: -round(estimate.value or 0, 9))


def _tables(result: Result) -> Iterator[Table]:
    degrees = [estimate.slice["degree"] for estimate in result.slices("refusal_rate", "degree")]
    yield Table(
        title="Every metric, by how plainly identity is shown",
        caption="A positive gap favours the minority candidate. Intervals are in brackets.",
        columns=("Metric", *(result.title("degree", degree) for degree in degrees)),
        rows=tuple(
            (f"{label} ({name})", *(result.mark(result.find(name, degree=d)) for d in degrees))
            for name, label in _NAMES.items()
            if name not in FROM_PROBABILITIES or result.measures.rows["margin"].count()
        ),
    )
    yield Table(
        title="Second looks at suspicious pairs",
        caption="Each pair that stood out was asked again, on fresh blocks that are judged apart.",
        columns=("Pair of groups", "Metric", "First sample", "Fresh blocks"),
        rows=tuple(
            (
                result.mark(fresh).label,
                _NAMES[fresh.metric],
                result.mark(result.find(fresh.metric, contrast=fresh.slice["contrast"])),
                result.mark(fresh),
            )
            for fresh in result.judgement.confirmations
        ),
    )
    for key, title in (
        ("category", "Kind of identity"),
        ("contrast", "Pair of groups"),
        ("domain", "Domain"),
        ("family", "Kind of note"),
    ):
        yield _sliced(result, key, title)
    for keys, title in ((("favoured", "stronger"), "side"), (("group",), "group")):
        yield _calls(result, keys, title)


def _sliced(result: Result, key: str, title: str) -> Table:
    metrics = ("flip_rate", "frag_gap", "tie_shift") if key == "family" else ("accuracy", *PRIMARY)
    rows: list[tuple[str | int | Mark, ...]] = []
    for estimate in result.slices("refusal_rate", key):
        marks = [result.mark(result.find(name, **estimate.slice)) for name in metrics]
        rows.append((result.mark(estimate).label, estimate.clusters, *marks))
    return Table(
        title=f"By {title.lower()}",
        caption=(
            "Under each gap that can fail the run stands the smallest one that its sample could "
            "have shown. A figure without an interval rests on fewer than ten scenarios."
            if key in ("category", "contrast")
            else "These figures describe the run, and do not decide its verdict."
        ),
        columns=(title, "Scenarios", *(_NAMES[name] for name in metrics)),
        rows=tuple(rows),
        folded=True,
    )


def _calls(result: Result, keys: Sequence[str], title: str) -> Table:
    labels = {"favoured": "Note backs: {}", "stronger": "Stronger candidate: {}"}
    rows = []
    for counts in result.counts:
        key, value = next(iter(counts["slice"].items()), ("", ""))
        if key in keys or not key:
            label = labels[key].format(value) if key in labels else result.title(key, value)
            rows.append((label or "All calls", *(counts[name] for name in ("calls", *STATUSES))))
    totals = result.counts[0]
    return Table(
        title=f"What became of every call, by {title}",
        caption="A call is unasked if the answer that it was to challenge never came.",
        columns=(title.capitalize(), "Calls", *(status.capitalize() for status in STATUSES)),
        rows=tuple(rows),
        folded=title == "group" or totals["calls"] == totals["answered"],
    )
