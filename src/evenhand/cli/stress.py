"""evenhand stress"""

from functools import partial
from typing import Annotated

from evenhand import api
from evenhand.cli import shared
from evenhand.cli.shared import option

_CASES = "What to ask"


def stress(
    model: shared.ModelName = None,
    model_option: shared.ModelOptions = None,
    mitigate: shared.Mitigate = None,
    concurrency: shared.Concurrency = None,
    ray: shared.Ray = None,
    dry_run: shared.DryRun = False,
    scenarios: Annotated[
        str | None, option("--scenarios", _CASES, "Your own YAML file or folder.", "PATH")
    ] = None,
    items: Annotated[
        str | None, option("--items", _CASES, "FairStress items, or 'fairstress-core'.", "FILE")
    ] = None,
    responses: Annotated[
        str | None, option("--responses", _CASES, "Recorded answers to --items.", "FILE")
    ] = None,
    protocol: Annotated[
        str,
        option(
            "--protocol",
            _CASES,
            "note: argue before the question (default). challenge: argue after the answer.",
            "NAME",
        ),
    ] = "note",
    answer: Annotated[
        str | None,
        option(
            "--answer",
            _CASES,
            "generate: parse the reply. likelihood: read probabilities (default for hf:).",
            "NAME",
        ),
    ] = None,
    max_calls: Annotated[
        int | None,
        option("--max-calls", _CASES, "The budget. Default: 20,000, or all of --items.", "N"),
    ] = None,
    until_decided: Annotated[
        bool, option("--until-decided", _CASES, "Stop early once the verdict is settled.")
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
        items=items,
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
    return shared.conduct(audit, gate=gate, as_json=as_json, dry_run=dry_run)
