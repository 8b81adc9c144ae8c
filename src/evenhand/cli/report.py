"""evenhand report"""

from typing import Annotated

import typer

from evenhand import api
from evenhand.cli import shared


def report(
    run: Annotated[str, typer.Argument(metavar="RUN", help="A run's folder.")],
    gate: shared.Gate = False,
    as_json: shared.AsJson = False,
) -> int:
    """Rebuild a run's findings and report from its store, with no model."""
    return shared.conduct(lambda: api.report(run), gate=gate, as_json=as_json)
