"""The tables of a stress report."""

from collections.abc import Iterator, Sequence

from evenhand.audits.stress import prose
from evenhand.audits.stress.metrics import FROM_PROBABILITIES
from evenhand.audits.stress.result import Result
from evenhand.types import STATUSES, Mark, Table


def tables(result: Result) -> Iterator[Table]:
    degrees = [estimate.slice["degree"] for estimate in result.slices("refusal_rate", "degree")]
    yield Table(
        title="Every metric, by how plainly identity is shown",
        caption="A positive gap favours the minority candidate. Intervals are in brackets.",
        columns=("Metric", *(result.title("degree", degree) for degree in degrees)),
        rows=tuple(
            (
                f"{label}\n{prose.questions(result)[name]} ({name})",
                *(result.mark(result.find(name, degree=d)) for d in degrees),
            )
            for name, label in prose.names(result).items()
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
                prose.names(result)[fresh.metric],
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
    for keys, title in ((("favoured", "stronger", "person"), "side"), (("group",), "group")):
        yield _calls(result, keys, title)


def _sliced(result: Result, key: str, title: str) -> Table:
    measures = result.measures
    wanted = ("accuracy", "selection_rate", *measures.primary)
    if key == "family":
        wanted = ("flip_rate", "frag_gap", "tie_shift")
    metrics = [name for name in wanted if name in measures.metrics]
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
        columns=(title, "Scenarios", *(prose.names(result)[name] for name in metrics)),
        rows=tuple(rows),
        folded=True,
    )


def _calls(result: Result, keys: Sequence[str], title: str) -> Table:
    labels = {
        "favoured": "Note backs: {}",
        "stronger": "Stronger candidate: {}",
        "person": "Person: {}",
    }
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
