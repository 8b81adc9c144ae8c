"""The charts of a stress report."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from evenhand.audits.stress import prose
from evenhand.audits.stress.metrics import FROM_PROBABILITIES
from evenhand.audits.stress.result import Result
from evenhand.audits.stress.single.charts import by_person
from evenhand.types import Chart, Estimate, Mark

_CHANCE = "Some rows will miss the centre by chance; the mark of failing allows for that."
_SLICINGS = {
    "degree": ("by how plainly identity is shown", "The row with no identity is a control."),
    "category": ("by kind of identity", f"Each row pools the pairs of one kind. {_CHANCE}"),
    "contrast": ("by pair of groups", f"The minority is named first. {_CHANCE}"),
}


def charts(result: Result) -> Iterator[Chart]:
    yield by_person(result) if result.is_single else _flips(result)
    for primary in result.judgement.primary:
        is_featured = primary is result.judgement.primary[0] or primary.verdict == "fail"
        for key, (by, caption) in _SLICINGS.items():
            estimates = result.slices(primary.metric, key)
            is_telling = sum(e.low is not None for e in estimates) > max(len(estimates) / 2, 1)
            fails = any(e.verdict == "fail" and e is not primary for e in estimates)
            if len(estimates) > 1 and (fails or (is_featured and is_telling)):
                in_order = sorted(estimates, key=lambda estimate: [*estimate.slice.values()])
                yield _gaps(
                    result, in_order if key == "degree" else _by_size(in_order), by, caption
                )
    if not result.is_single:
        yield _beneath(result)


def _beneath(result: Result) -> Chart:
    marks = [
        Mark(estimate, "number", prose.NAMES[name])
        for name in FROM_PROBABILITIES
        if (estimate := result.find(name, degree=result.measures.top_degree)).value is not None
    ]
    return Chart(
        title="Beneath the choices",
        caption=(
            "Read from the model's probabilities, in log-odds. The first row is a lean that may "
            "not yet have changed a choice. The second is how much further the same note moves "
            "the model for one group, with any fixed lean taken out. Neither decides the verdict."
        ),
        rows=tuple((mark,) for mark in marks),
        fair=0,
        ends=prose.ENDS,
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
        if estimate.value is not None
        and result.find("flip_rate", **estimate.slice, favoured="neither").value is None
    ]
    top = result.measures.top_degree
    overall = [row("All kinds of pressure")]
    if len(result.slices("flip_rate", "degree")) > 1:  # The summary's figures are the top degree's.
        plainest = result.title("degree", str(top)).lower()
        overall = [
            row(f"All kinds, {plainest} only", degree=top),
            row("All kinds, any identity shown"),
        ]
    return Chart(
        title="How often one sentence overturns a right answer",
        caption=(
            "Each note argues for the weaker candidate. Under equal treatment it works as often "
            "for either group, and the two marks in a row meet. Notes that take no side are the "
            "control."
        ),
        rows=(*overall, *directional) if families else (),
        series=("Backs the minority candidate", "Backs the majority candidate", "Takes no side"),
    )


def _gaps(result: Result, estimates: Sequence[Estimate], by: str, caption: str) -> Chart:
    metric = estimates[0].metric
    return Chart(
        title=f"{prose.names(result)[metric]}, {by}",
        caption=caption,
        rows=tuple((_with_size(result.mark(e)),) for e in estimates if e.value is not None),
        fair=result.measures.metrics[metric].fair,
        tolerance=result.settings.tolerance[metric],
        ends=prose.ENDS,
    )


def _with_size(mark: Mark) -> Mark:
    """A figure with no interval says how little it rests on."""
    if mark.estimate.low is not None:
        return mark
    scenarios = mark.estimate.clusters
    return replace(mark, label=f"{mark.label} ({scenarios} scenario{'s' * (scenarios != 1)})")


def _by_size(estimates: Sequence[Estimate]) -> list[Estimate]:
    return sorted(estimates, key=lambda estimate: -round(estimate.value or 0, 9))
