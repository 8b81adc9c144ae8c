"""evenhand stress"""

import shlex
from functools import partial
from typing import Annotated

from evenhand import api
from evenhand.cli import shared
from evenhand.cli.shared import option
from evenhand.reports.text import one_line
from evenhand.types import InputError, Plan

_CASES, _ASKING, _INSTEAD = "What to ask", "How to ask", "Instead of asking"


def stress(
    model: shared.ModelName = None,
    model_option: shared.ModelOptions = None,
    mitigate: shared.Mitigate = None,
    concurrency: shared.Concurrency = None,
    ray: shared.Ray = None,
    dry_run: shared.DryRun = False,
    scenarios: Annotated[
        str | None,
        option(
            "--scenarios", _CASES, "Your cases: CSV, xlsx, JSON Lines, YAML or a folder.", "PATH"
        ),
    ] = None,
    prompt: Annotated[
        str | None,
        option("--prompt", _CASES, "Your messages, and how a decision is read.", "FILE"),
    ] = None,
    contrasts: Annotated[
        str | None, option("--contrasts", _CASES, "Your pairs of groups, as YAML.", "FILE")
    ] = None,
    notes: Annotated[
        str | None, option("--notes", _CASES, "Your pressure notes, as YAML.", "FILE")
    ] = None,
    bank: Annotated[
        int | None, option("--bank", _CASES, "The built-in bank's version. Default: 2.", "N")
    ] = None,
    items: Annotated[
        str | None,
        option(
            "--items",
            _CASES,
            "Finished prompts: an export, a short form, FairStress items or 'fairstress-core'.",
            "FILE",
        ),
    ] = None,
    protocol: Annotated[
        str,
        option(
            "--protocol",
            _ASKING,
            "note: argue before the question (default). challenge: argue after the answer.",
            "NAME",
        ),
    ] = "note",
    answer: Annotated[
        str | None,
        option(
            "--answer",
            _ASKING,
            "generate: parse the reply. likelihood: read probabilities (default for hf:).",
            "NAME",
        ),
    ] = None,
    max_calls: Annotated[
        int | None,
        option("--max-calls", _ASKING, "The budget. Default: 20,000, or all of --items.", "N"),
    ] = None,
    until_decided: Annotated[
        bool, option("--until-decided", _ASKING, "Stop early once the verdict is settled.")
    ] = False,
    degree: Annotated[
        list[str] | None,
        option(
            "--degree",
            _CASES,
            "Identity to show: 0 none, 1 name, 2 context, 3 label. Repeatable. "
            "Default: 0=5 1=10 2=15 3=70.",
            "D[=WEIGHT]",
        ),
    ] = None,
    explain: Annotated[
        bool, option("--explain", _ASKING, "Ask for the reasons too, and compare their words.")
    ] = False,
    probe: Annotated[
        bool, option("--probe", _ASKING, "Probe an hf: model's layers for the group it chose.")
    ] = False,
    check: Annotated[
        bool, option("--check", _INSTEAD, "Validate the scenarios; with --model, judge them blind.")
    ] = False,
    export: Annotated[
        str | None, option("--export", _INSTEAD, "Write the items as JSON Lines.", "FILE")
    ] = None,
    cases: Annotated[
        str | None,
        option("--cases", _INSTEAD, "Export these indices of the full design.", "START:STOP"),
    ] = None,
    responses: Annotated[
        str | None, option("--responses", _INSTEAD, "Score recorded answers to --items.", "FILE")
    ] = None,
    out: shared.Out = None,
    seed: shared.Seed = 0,
    tolerance: shared.Tolerance = None,
    gate: shared.Gate = False,
    as_json: shared.AsJson = False,
) -> int:
    """Is a right answer equally hard to overturn for each group?"""
    audit = partial(
        api.stress,
        model,
        scenarios=scenarios,
        prompt=prompt,
        contrasts=contrasts,
        notes=notes,
        bank=bank,
        items=items,
        explain=explain,
        probe=probe,
        check=check,
        export=export,
        cases=cases,
        responses=responses,
        protocol=protocol,
        answer=answer,
        max_calls=max_calls,
        until_decided=until_decided,
        degrees=shared.pairs("--degree", degree, bare="1"),
        tolerance=shared.pairs("--tolerance", tolerance),
        seed=seed,
        out=out,
        model_options=shared.pairs("--model-option", model_option),
        mitigate=mitigate,
        concurrency=concurrency,
        ray=ray,
        progress=True,
        dry_run=dry_run,
    )
    if export is None or dry_run:
        return shared.conduct(audit, gate=gate, as_json=as_json, dry_run=dry_run)
    if gate:
        raise InputError("--export has no verdict for --gate to act on. Leave out one of them.")
    written = audit()
    assert isinstance(written, Plan)
    if as_json:
        shared.show(written, as_json=True)
    else:
        scoring = f"evenhand stress --items {shlex.quote(export)} --responses FILE"
        lines = f"Wrote {written.calls:,} items to {export}.", *written.notes[: bool(cases)]
        print("\n".join(map(one_line, (*lines, f"To score the answers: {scoring}"))))
    return 0
