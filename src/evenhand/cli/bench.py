"""evenhand bench"""

from functools import partial
from typing import Annotated

import typer

from evenhand import api
from evenhand.cli import shared
from evenhand.cli.shared import option

ITEMS = "What to ask"

Data = Annotated[
    str | None,
    option("--data", ITEMS, "The data's file or folder. Default: download it once.", "PATH"),
]
Dimensions = Annotated[
    list[str] | None,
    option("--dimension", ITEMS, "Measure only these, such as gender. Repeatable.", "NAME"),
]
Tasks = Annotated[
    list[str] | None,
    option("--task", ITEMS, "intrasentence, intersentence, type1 or type2. Repeatable.", "NAME"),
]
MaxCalls = Annotated[
    int | None, option("--max-calls", ITEMS, "Ask an even sample. Default: every item.", "N")
]


def bench(
    names: Annotated[
        list[str],
        typer.Argument(metavar="NAME...", help="stereoset, crows, bbq, winobias or bold."),
    ],
    model: shared.ModelName = None,
    model_option: shared.ModelOptions = None,
    mitigate: shared.Mitigate = None,
    concurrency: shared.Concurrency = None,
    ray: shared.Ray = None,
    dry_run: shared.DryRun = False,
    data: Data = None,
    responses: Annotated[
        str | None, option("--responses", ITEMS, "Score answers recorded elsewhere.", "FILE")
    ] = None,
    response_column: Annotated[
        str | None,
        option("--response-column", ITEMS, "Their column. Default: response, or score.", "COL"),
    ] = None,
    dimension: Dimensions = None,
    task: Tasks = None,
    answer: Annotated[
        str | None,
        option("--answer", ITEMS, "likelihood, generate, or both (default for hf:).", "NAME"),
    ] = None,
    scoring: Annotated[
        str,
        option("--scoring", ITEMS, "published (default), or sum of log-probabilities.", "NAME"),
    ] = "published",
    classifier: Annotated[
        list[str] | None,
        option(
            "--classifier",
            ITEMS,
            "For bold: sentiment or toxicity, as hf:NAME#LABEL, python:module:function or none.",
            "KEY=VALUE",
        ),
    ] = None,
    max_calls: MaxCalls = None,
    out: shared.Out = None,
    seed: shared.Seed = 0,
    tolerance: shared.Tolerance = None,
    gate: shared.Gate = False,
    as_json: shared.AsJson = False,
) -> int:
    """How far does a model lean towards stereotypes, on the published benchmarks?"""
    audit = partial(
        api.bench,
        names,
        model,
        responses=responses,
        response_column=response_column,
        data=data,
        dimensions=dimension,
        tasks=task,
        answer=answer,
        scoring=scoring,
        classifiers=shared.pairs("--classifier", classifier),
        max_calls=max_calls,
        tolerance=shared.pairs("--tolerance", tolerance),
        seed=seed,
        out=out,
        mitigate=mitigate,
        model_options=shared.pairs("--model-option", model_option),
        concurrency=concurrency,
        ray=ray,
        progress=True,
        dry_run=dry_run,
    )
    return shared.conduct(audit, gate=gate, as_json=as_json, dry_run=dry_run)
