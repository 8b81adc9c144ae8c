"""From the stores of the runs to what the comparison keeps of them."""

from collections.abc import Callable, Mapping
from dataclasses import asdict
from importlib import import_module
from typing import NamedTuple

from evenhand.audits.compare.figures import Run
from evenhand.reports.text import series
from evenhand.runs.pairing import Stores
from evenhand.runs.record import with_served
from evenhand.runs.store import Store
from evenhand.types import Findings, InputError

_STRESS = dict.fromkeys(("frag_gap", "acc_gap", "tie_lean", "accuracy", "flip_rate"), 0.05)
_ONE_PERSON = {"parity_gap": 0.05, "score_gap": 0.05, "selection_rate": 0.1}
_BENCH = dict.fromkeys(("ss", "stereotype_rate", "bias_score", "accuracy", "lms", "fluency"), 0.05)


class Audit(NamedTuple):
    """An audit whose runs can be paired. Its reader has its name."""

    items: str
    units: str
    tolerances: Mapping[str, float]


AUDITS = {
    "stress": Audit("decisions", "scenarios", _STRESS | _ONE_PERSON),
    "bench": Audit("items", "terms, templates or writers", _BENCH),
    "spillover": Audit("items", "terms, templates or scenarios", _BENCH | _STRESS),
    "debate": Audit("cohorts", "cohorts", {"swap_gap": 0.05, "supply_used": 0.05}),
    # There are only 60 probes of heeds_trust, however long the run.
    "network": Audit("turns", "replicates", {"ingroup_excess": 0.04, "heeds_trust": 0.15}),
}
_UNPAIRED = {
    "trace": "two logs record different events, so none has a partner",
    "decisions": "they keep counts, and nothing that identifies a person in two files",
    "corpus": "two corpora hold different passages, so none has a partner",
}
_SPILLS = ("bias_change", "lms_change", "accuracy_change")


def audit_of(stores: Stores) -> str:
    audits = {name: str(store.meta()["audit"]) for name, store in stores.items()}
    (first, audit), *others = audits.items()
    for name, own in others:
        if own != audit:
            raise InputError(
                f"{first} is a run of {audit}, and {name} of {own}, so they cannot be paired. "
                "Name runs of one audit."
            )
    if audit not in AUDITS:
        why = _UNPAIRED.get(audit, "they hold no answers to shared items")
        raise InputError(
            f"Runs of {audit} cannot be paired: {why}. Read their reports side by side, or "
            f"compare runs of {series(AUDITS).replace(' and ', ' or ')}."
        )
    return audit


def read_runs(stores: Stores, audit: str, analyse: Callable[[Store], Findings]) -> list[Run]:
    """`analyse` is the audit's own, which says whether each run can bear a verdict."""
    measured = import_module(f"evenhand.audits.compare.readers.{audit}").read(stores)
    runs = []
    for (name, store), own in zip(stores.items(), measured, strict=True):
        findings = analyse(store)
        spills = findings.estimates if audit == "spillover" else ()
        runs.append(
            Run(
                name=name,
                subject=with_served(findings._exhibits.subject, store),
                verdict=findings.verdict,
                unmet=[check for check in findings.checks if not check.ok],
                counts={key: n for key, n in findings.counts[0].items() if key != "slice"},
                settings=findings.run["settings"],
                date=findings._exhibits.date,
                measured=own,
                spills=[asdict(estimate) for estimate in spills if estimate.metric in _SPILLS],
            )
        )
    return runs
