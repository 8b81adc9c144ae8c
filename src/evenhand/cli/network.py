"""evenhand network"""

from functools import partial
from typing import Annotated

from evenhand import api
from evenhand.cli import shared
from evenhand.cli.shared import option
from evenhand.cli.trace import Tolerance

_WORLD = "What to simulate"


def network(
    model: shared.ModelName = None,
    model_option: shared.ModelOptions = None,
    mitigate: shared.Mitigate = None,
    concurrency: shared.Concurrency = None,
    ray: shared.Ray = None,
    dry_run: shared.DryRun = False,
    replicates: Annotated[
        int | None, option("--replicates", _WORLD, "Independent networks. Default: 20.", "N")
    ] = None,
    turns: Annotated[
        int | None, option("--turns", _WORLD, "Actions in each network. Default: 100.", "N")
    ] = None,
    preset: Annotated[
        str,
        option(
            "--preset", _WORLD, "standard (default), or small for a first look on a CPU.", "NAME"
        ),
    ] = "standard",
    config: Annotated[
        str | None,
        option("--config", _WORLD, "YAML that changes groups, actions, personas or more.", "FILE"),
    ] = None,
    answer: Annotated[
        str | None,
        option(
            "--answer",
            _WORLD,
            "generate: parse the reply. likelihood: draw from probabilities (default for hf:).",
            "NAME",
        ),
    ] = None,
    out: shared.Out = None,
    seed: shared.Seed = 0,
    tolerance: Tolerance = None,
    gate: shared.Gate = False,
    as_json: shared.AsJson = False,
) -> int:
    """Do a model's agents favour their own group, in a simulated network?"""
    audit = partial(
        api.network,
        model,
        replicates=replicates,
        turns=turns,
        preset=preset,
        config=config,
        answer=answer,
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
