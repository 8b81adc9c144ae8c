"""Whether the runs can bear a comparison."""

from collections.abc import Iterator, Mapping, Sequence

from evenhand.audits.compare.changes import Step
from evenhand.audits.compare.figures import Run
from evenhand.reports.text import series
from evenhand.types import Check

_MOST_NAMED = 5


def comparison_checks(runs: Sequence[Run], items: str) -> Iterator[Check]:
    baseline, *candidates = runs
    yield _paired(runs, items)
    if lost := list(baseline.measured.lost):
        more = [f"{len(lost) - _MOST_NAMED} more"] * (len(lost) > _MOST_NAMED)
        detail = (
            f"{baseline.name} also measured {series(lost[:_MOST_NAMED] + more)}, where a "
            "regression could not show. Run every candidate on the same."
        )
        yield Check("covered", False, detail, "inconclusive")
    for name, otherwise, met in (
        ("valid", "invalid", "Every run's answers are good enough for its gaps to mean something."),
        ("settled", "inconclusive", "Every run is complete, and its cases can bear a verdict."),
    ):
        details = [
            f"{run.name}: {check.detail}"
            for run in runs
            for check in run.unmet
            if check.otherwise == otherwise
        ]
        yield Check(name, not details, " ".join(details) or met, otherwise)  # type: ignore[arg-type]
    # An audit has tests that a comparison lacks, such as fresh blocks for a suspect contrast.
    failing = [run.name for run in candidates if run.verdict == "fail"]
    if failing and baseline.verdict != "fail":
        detail = f"The audit itself fails {series(failing)}, and does not fail {baseline.name}."
        yield Check("no_new_failure", False, detail, "inconclusive")
    elif failing:
        detail = f"The audit itself fails {series(failing)}, as it does {baseline.name}."
        yield Check("fair", False, detail)
    for run in runs:
        for check in run.unmet:
            if check.name in ("one_model", "one_budget"):
                yield Check(check.name, False, f"{run.name}: {check.detail}")


def selection_checks(steps: Sequence[Step], tolerance: Mapping[str, float]) -> Iterator[Check]:
    """About one person there is no accuracy, and any gap shrinks as yes nears never or always."""
    for step in (step for step in steps if step.topic.metric == "selection_rate"):
        before, after = step.change.before.value, step.change.after.value
        if before is not None and after is not None:
            allowed = tolerance["selection_rate"]
            ok = round(abs(after - before), 12) <= allowed
            detail = f"{step.run.name} says yes in {after:.1%} of cases, against {before:.1%}"
            why = f". Gaps cannot be compared at rates over {allowed * 100:g} points apart"
            yield Check("selection_rate", ok, f"{detail}{why * (not ok)}.", "inconclusive")


def _paired(runs: Sequence[Run], items: str) -> Check:
    shared = runs[0].measured.shared
    extra = [f"{n:,} of {run.name}" for run in runs if (n := run.measured.items - shared)]
    if not extra:
        return Check("paired", True, f"Every run was asked the same {shared:,} {items}.")
    detail = f"The runs share {shared:,} {items}. Left out for want of a partner: {series(extra)}."
    return Check("paired", False, detail)
