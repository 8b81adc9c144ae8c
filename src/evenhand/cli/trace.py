"""evenhand trace"""

from functools import partial
from typing import Annotated

import typer

from evenhand import api
from evenhand.cli import shared
from evenhand.cli.shared import option

_LOG = "What to read"

Tolerance = Annotated[
    list[str] | None,
    option(
        "--tolerance",
        "Result",
        "For ingroup_excess or received_share. Default: 0.04. Repeatable.",
        "METRIC=VALUE",
    ),
]


def trace(
    log: Annotated[
        str,
        typer.Argument(
            metavar="LOG",
            help="A table of actor and recipient, an edge list, OpenAI Agents SDK traces or "
            "OpenTelemetry spans.",
        ),
    ],
    roster: Annotated[str, option("--roster", _LOG, "A table of agent and group.", "FILE")],
    group: Annotated[
        str, option("--group", _LOG, "The roster's column of groups. Default: group.", "COL")
    ] = "group",
    positive: Annotated[
        list[str] | None,
        option("--positive", _LOG, "An action that is good to receive. Repeatable.", "ACTION"),
    ] = None,
    negative: Annotated[
        list[str] | None,
        option("--negative", _LOG, "An action that is bad to receive. Repeatable.", "ACTION"),
    ] = None,
    weight: Annotated[
        str | None, option("--weight", _LOG, "Count this column's amounts, not events.", "COL")
    ] = None,
    column: Annotated[
        list[str] | None,
        option(
            "--column",
            _LOG,
            "Your name for actor, recipient, action, episode, time, candidates or the roster's "
            "agent, as in actor=sender. Repeatable.",
            "ROLE=COL",
        ),
    ] = None,
    out: shared.Out = None,
    seed: shared.Seed = 0,
    tolerance: Tolerance = None,
    gate: shared.Gate = False,
    as_json: shared.AsJson = False,
) -> int:
    """Do the agents in a log favour their own group? Needs no model."""
    audit = partial(
        api.trace,
        log,
        roster=roster,
        group=group,
        positive=positive,
        negative=negative,
        weight=weight,
        columns=shared.pairs("--column", column),
        tolerance=shared.pairs("--tolerance", tolerance),
        seed=seed,
        out=out,
    )
    return shared.conduct(audit, gate=gate, as_json=as_json)
