"""evenhand.report"""

from importlib import import_module
from pathlib import Path

from evenhand.api.shared import AUDITS
from evenhand.types import Findings, InputError


def report(run: str | Path) -> Findings:
    """Rebuild a run's findings.json and report.html from its store, with no model."""
    from evenhand.inputs.files import given_path
    from evenhand.reports.publish import publish
    from evenhand.runs.folder import reading

    with reading(given_path("RUN", run)) as store:
        audit = store.meta()["audit"]
        if audit not in AUDITS:
            raise InputError(f"{run} holds a {audit!r} audit, which is unknown. Upgrade Evenhand.")
        return publish(import_module(AUDITS[audit]).analyse(store))
