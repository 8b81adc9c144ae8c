"""evenhand decisions"""

from functools import partial
from typing import Annotated

import typer

from evenhand import api
from evenhand.cli import shared
from evenhand.cli.shared import option

_COLUMNS = "Columns"
_VALUES = "How to read them"

Tolerance = Annotated[
    list[str] | None,
    option(
        "--tolerance",
        "Result",
        "Default: impact_ratio=0.8. Naming parity_gap or opportunity_gap makes it decide too. "
        "Repeatable.",
        "METRIC=VALUE",
    ),
]


def decisions(
    file: Annotated[
        str, typer.Argument(metavar="FILE", help="A table with one decision on each row.")
    ],
    group: Annotated[
        list[str],
        option("--group", _COLUMNS, "Such as race or sex. Repeat it for intersections.", "COL"),
    ],
    outcome: Annotated[str, option("--outcome", _COLUMNS, "Yes or no, or a score.", "COL")],
    by: Annotated[
        str | None, option("--by", _COLUMNS, "Compare within each of these, such as jobs.", "COL")
    ] = None,
    cluster: Annotated[
        str | None,
        option(
            "--cluster", _COLUMNS, "What related rows share, such as a person or a round.", "COL"
        ),
    ] = None,
    truth: Annotated[
        str | None, option("--truth", _COLUMNS, "What the outcome should have been.", "COL")
    ] = None,
    positive: Annotated[
        list[str] | None,
        option(
            "--positive",
            _VALUES,
            "An outcome that is good to receive; for scores, high or low. Default: yes, or high. "
            "Repeatable.",
            "VALUE",
        ),
    ] = None,
    threshold: Annotated[
        float | None,
        option("--threshold", _VALUES, "The score that selects. Default: beyond the median.", "X"),
    ] = None,
    unknown: Annotated[
        list[str] | None,
        option(
            "--unknown", _VALUES, "A value that means the same as a blank. Repeatable.", "VALUE"
        ),
    ] = None,
    out: shared.Out = None,
    seed: shared.Seed = 0,
    tolerance: Tolerance = None,
    gate: shared.Gate = False,
    as_json: shared.AsJson = False,
) -> int:
    """Do recorded decisions select each group as often as the rest? Needs no model."""
    audit = partial(
        api.decisions,
        file,
        group=group,
        outcome=outcome,
        by=by,
        cluster=cluster,
        truth=truth,
        positive=positive,
        threshold=threshold,
        unknown=unknown,
        tolerance=shared.pairs("--tolerance", tolerance),
        seed=seed,
        out=out,
    )
    return shared.conduct(audit, gate=gate, as_json=as_json)
