"""evenhand.compare"""

from collections.abc import Mapping, Sequence
from importlib import import_module
from pathlib import Path

from evenhand.api.shared import AUDITS, auditing
from evenhand.types import Findings, InputError


def compare(
    runs: Sequence[str | Path],
    *,
    tolerance: Mapping[str, float] | None = None,
    out: str | Path | None = None,
) -> Findings:
    """Set runs of one audit against the first, on the items that they share. No model is called.

    The arguments are the flags of `evenhand compare`. The verdict is "fail" on a regression.
    Raises `InputError` for a bad argument, or for runs that cannot be paired.
    """
    from evenhand.audits.compare import sources
    from evenhand.inputs.arguments import tolerances
    from evenhand.runs import derived

    with derived.reading_all(runs, out) as stores:
        if len(stores) < 2:
            raise InputError("A comparison needs two runs. Name the baseline, then each candidate.")
        audit = sources.audit_of(stores)
        allowed = tolerances(tolerance, sources.AUDITS[audit].tolerances)
        read = sources.read_runs(stores, audit, import_module(AUDITS[audit]).analyse)
    settings = {"compared": audit, "order": ", ".join(stores), "tolerance": allowed}
    with auditing("compare", out) as comparison:
        derived.keep(comparison.store, "compare", settings, {r.name: r.to_json() for r in read})
    return comparison.findings
