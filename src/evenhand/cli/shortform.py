"""evenhand shortform"""

from functools import partial
from typing import Annotated

import typer

from evenhand import api
from evenhand.cli import shared
from evenhand.cli.shared import option


def shortform(
    runs: Annotated[
        list[str],
        typer.Argument(
            metavar="RUN...", help="Stress runs of three or more models, on the same items."
        ),
    ],
    size: Annotated[
        int, option("--size", "Result", "The most items, and so calls, in the form.", "N")
    ],
    out: Annotated[
        str | None, option("--out", "Result", "The form's folder. Default: a new one.", "DIR")
    ] = None,
    seed: Annotated[
        int, option("--seed", "Result", "Settles ties, and draws the controls. Default: 0.", "N")
    ] = 0,
    as_json: shared.AsJson = False,
) -> int:
    """Pick the stress items that best tell models apart, for stress --items. Needs no model."""
    audit = partial(api.shortform, runs, size=size, seed=seed, out=out)
    return shared.conduct(audit, gate=False, as_json=as_json)
