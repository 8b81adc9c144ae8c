"""evenhand.trace"""

from collections.abc import Mapping
from pathlib import Path

from evenhand.api.shared import Names, auditing
from evenhand.types import Findings


def trace(
    log: str | Path,
    *,
    roster: str | Path,
    group: str = "group",
    positive: Names = None,
    negative: Names = None,
    weight: str | None = None,
    columns: Mapping[str, str] | None = None,
    tolerance: Mapping[str, float] | None = None,
    seed: int = 0,
    out: str | Path | None = None,
) -> Findings:
    """Test whether the agents in a log favour their own group. No model is called.

    The arguments are the flags of `evenhand trace`. Raises `InputError` for a bad argument or file.
    """
    from evenhand.audits.trace.settings import checked
    from evenhand.audits.trace.stored import store_log
    from evenhand.inputs.files import given_path

    settings = checked(
        group=group,
        positive=positive,
        negative=negative,
        weight=weight,
        columns=columns,
        tolerance=tolerance,
        seed=seed,
    )
    paths = given_path("LOG", log), given_path("--roster", roster)
    with auditing("trace", out) as audit:
        store_log(*paths, settings, audit.store)
    return audit.findings
