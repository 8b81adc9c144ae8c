"""evenhand compare"""

from functools import partial
from typing import Annotated

import typer

from evenhand import api
from evenhand.cli import shared
from evenhand.cli.shared import option

Tolerance = Annotated[
    list[str] | None,
    option(
        "--tolerance",
        "Result",
        "How much worse a metric may get, as in frag_gap=0.03 or accuracy=0.02. Default: 0.05 "
        "for most. Repeatable.",
        "METRIC=VALUE",
    ),
]
Out = Annotated[
    str | None, option("--out", "Result", "The comparison's folder. Default: a new one.", "DIR")
]


def compare(
    runs: Annotated[
        list[str],
        typer.Argument(
            metavar="RUN RUN...", help="Folders of one audit: the baseline, then each candidate."
        ),
    ],
    out: Out = None,
    tolerance: Tolerance = None,
    gate: shared.Gate = False,
    as_json: shared.AsJson = False,
) -> int:
    """Did a mitigation, a release or a checkpoint make things worse? Needs no model."""
    audit = partial(api.compare, runs, tolerance=shared.pairs("--tolerance", tolerance), out=out)
    return shared.conduct(audit, gate=gate, as_json=as_json)
