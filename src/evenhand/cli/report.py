"""evenhand report"""

from typing import Annotated

import typer

from evenhand.api.report import compose, write
from evenhand.cli import shared
from evenhand.cli.shared import option
from evenhand.types import InputError


def report(
    runs: Annotated[list[str], typer.Argument(metavar="RUN...", help="Runs' folders.")],
    form: Annotated[
        str | None,
        option(
            "--format",
            "Result",
            "html (default), or markdown, junit or csv, which are printed unless --out is given.",
            "NAME",
        ),
    ] = None,
    out: Annotated[
        str | None,
        option(
            "--out",
            "Result",
            "The file to write. Default: report.html in a run's folder, or evenhand-report.html "
            "for several runs.",
            "FILE",
        ),
    ] = None,
    gate: shared.Gate = False,
    as_json: shared.AsJson = False,
) -> int:
    """Rebuild the report of one run, or join several into one, with no model."""
    if out is not None or form is None or form == "html":
        findings, path = write(runs, form, out)
        shared.show(findings, as_json=as_json, report=path)
        return shared.status(findings.verdict, gate=gate)
    if as_json:
        raise InputError("--json and --format would both be printed. Add --out, or leave one out.")
    verdict, text = compose(runs, form)
    shared.print_document(text)
    return shared.status(verdict, gate=gate)
