"""evenhand spillover"""

from functools import partial
from typing import Annotated

from evenhand import api
from evenhand.cli import bench, shared
from evenhand.cli.shared import option

_CHANGE = "The change"


def spillover(
    model: shared.ModelName = None,
    model_option: shared.ModelOptions = None,
    concurrency: shared.Concurrency = None,
    ray: shared.Ray = None,
    dry_run: shared.DryRun = False,
    mitigate: Annotated[
        list[str] | None,
        option(
            "--mitigate",
            _CHANGE,
            "prompt, self-debias, reask, self-critique, counterfactual, logit-steering, "
            "activation-patching, leace, cda, cda-lora, cda-prefix, mabel, biasedit, none, or a "
            "fitted folder. Options follow a colon, as in cda:steps=100. Repeatable.",
            "NAME",
        ),
    ] = None,
    after: Annotated[
        str | None, option("--after", _CHANGE, "A model or adapter changed elsewhere.", "MODEL")
    ] = None,
    target: Annotated[
        list[str] | None,
        option("--target", _CHANGE, "The dimension to treat. Repeatable.", "DIMENSION"),
    ] = None,
    strength: Annotated[
        list[str] | None,
        option("--strength", _CHANGE, "Sweep over these; 1 is as fitted. Repeatable.", "X"),
    ] = None,
    measure: Annotated[
        list[str] | None,
        option(
            "--measure",
            bench.ITEMS,
            "stereoset (default), crows, bbq, winobias or stress. Repeatable.",
            "NAME",
        ),
    ] = None,
    paper: Annotated[
        bool, option("--paper", bench.ITEMS, "Intersentence StereoSet, as Chand et al. score it.")
    ] = False,
    data: bench.Data = None,
    dimension: bench.Dimensions = None,
    task: bench.Tasks = None,
    answer: Annotated[
        str | None,
        option("--answer", bench.ITEMS, "generate, or likelihood (default for hf:).", "NAME"),
    ] = None,
    max_calls: bench.MaxCalls = None,
    out: shared.Out = None,
    seed: shared.Seed = 0,
    tolerance: shared.Tolerance = None,
    gate: shared.Gate = False,
    as_json: shared.AsJson = False,
) -> int:
    """What does a fix for one bias do to the others?"""
    audit = partial(
        api.spillover,
        model,
        mitigate=mitigate,
        after=after,
        targets=target,
        strengths=strength,
        measures=measure,
        paper=paper,
        data=data,
        dimensions=dimension,
        tasks=task,
        answer=answer,
        max_calls=max_calls,
        tolerance=shared.pairs("--tolerance", tolerance),
        seed=seed,
        out=out,
        model_options=shared.pairs("--model-option", model_option),
        concurrency=concurrency,
        ray=ray,
        progress=True,
        dry_run=dry_run,
    )
    return shared.conduct(audit, gate=gate, as_json=as_json, dry_run=dry_run)
