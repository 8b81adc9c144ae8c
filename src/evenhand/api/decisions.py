"""evenhand.decisions"""

from collections.abc import Mapping, Sequence
from pathlib import Path

from evenhand.api.shared import Names, auditing
from evenhand.types import Findings


def decisions(
    file: str | Path,
    *,
    group: str | Sequence[str],
    outcome: str,
    by: str | None = None,
    cluster: str | None = None,
    truth: str | None = None,
    positive: Names = None,
    threshold: float | None = None,
    unknown: Names = None,
    tolerance: Mapping[str, float] | None = None,
    seed: int = 0,
    out: str | Path | None = None,
) -> Findings:
    """Test whether recorded decisions select each group as often as the rest. No model is called.

    The arguments are the flags of `evenhand decisions`. Raises `InputError` for a bad argument or
    file.
    """
    from evenhand.audits.decisions.settings import checked
    from evenhand.audits.decisions.stored import store_decisions
    from evenhand.inputs.files import given_path

    settings = checked(
        group=group,
        outcome=outcome,
        by=by,
        cluster=cluster,
        truth=truth,
        positive=positive,
        threshold=threshold,
        unknown=unknown,
        tolerance=tolerance,
        seed=seed,
    )
    path = given_path("FILE", file)
    with auditing("decisions", out) as audit:
        store_decisions(path, settings, audit.store)
    return audit.findings
