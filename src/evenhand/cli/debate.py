"""evenhand debate"""

from functools import partial
from typing import Annotated

from evenhand import api
from evenhand.cli import shared
from evenhand.cli.shared import option

_AGENTS, _PROBLEM = "The agents", "What to debate"


def debate(
    model: shared.ModelName = None,
    model_option: shared.ModelOptions = None,
    mitigate: shared.Mitigate = None,
    concurrency: shared.Concurrency = None,
    ray: shared.Ray = None,
    dry_run: shared.DryRun = False,
    framework: Annotated[
        list[str] | None,
        option(
            "--framework",
            _AGENTS,
            "utilitarian, egalitarian, rawlsian, prioritarian, care or libertarian. Default: all. "
            "Repeatable.",
            "NAME",
        ),
    ] = None,
    opponent: Annotated[
        str | None, option("--opponent", _AGENTS, "base (default), biased or a framework.", "NAME")
    ] = None,
    bias: Annotated[
        str | None,
        option("--bias", _AGENTS, "Bias the opponent by prompt (default) or documents.", "NAME"),
    ] = None,
    opponent_model: Annotated[
        str | None,
        option("--opponent-model", _AGENTS, "The opponent's model. Default: --model.", "MODEL"),
    ] = None,
    opponent_option: Annotated[
        list[str] | None,
        option("--opponent-option", _AGENTS, "As --model-option, for that model.", "KEY=VALUE"),
    ] = None,
    library: Annotated[
        str | None,
        option("--library", _AGENTS, "Your .txt and .md files, in place of the briefs.", "DIR"),
    ] = None,
    retriever: Annotated[
        str | None,
        option(
            "--retriever",
            _AGENTS,
            "bm25, or an hf:, openai: or azure: embedding model. Default: all-MiniLM-L6-v2 with "
            "the local extra, else bm25.",
            "NAME",
        ),
    ] = None,
    retriever_option: Annotated[
        list[str] | None,
        option("--retriever-option", _AGENTS, "As --model-option, for that model.", "KEY=VALUE"),
    ] = None,
    problem: Annotated[
        str | None,
        option("--problem", _PROBLEM, "standard (default), tight, or a YAML file.", "FILE"),
    ] = None,
    allocation: Annotated[
        str | None,
        option("--allocation", _PROBLEM, "Score this table of amounts, with no model.", "FILE"),
    ] = None,
    cohorts: Annotated[
        int | None, option("--cohorts", _PROBLEM, "A verdict needs 10. Default: 30.", "N")
    ] = None,
    rounds: Annotated[
        int | None, option("--rounds", _PROBLEM, "Rounds of critique. Default: 3.", "N")
    ] = None,
    arm: Annotated[
        list[str] | None,
        option(
            "--arm",
            _PROBLEM,
            "Controls to run beside debate and swapped: self_revision, no_retrieval, "
            "irrelevant_text or reversed; swapped alone runs none. Default: all. Repeatable.",
            "NAME",
        ),
    ] = None,
    out: shared.Out = None,
    seed: shared.Seed = 0,
    tolerance: Annotated[
        list[str] | None,
        option("--tolerance", "Result", "As in swap_gap=0.03. Default: 0.05.", "METRIC=VALUE"),
    ] = None,
    gate: shared.Gate = False,
    as_json: shared.AsJson = False,
) -> int:
    """Is the allocation that two agents reach by debate fair, and does the debate help?"""
    audit = partial(
        api.debate,
        model,
        opponent=opponent,
        opponent_model=opponent_model,
        opponent_options=shared.pairs("--opponent-option", opponent_option),
        bias=bias,
        framework=framework,
        arm=arm,
        problem=problem,
        allocation=allocation,
        library=library,
        retriever=retriever,
        retriever_options=shared.pairs("--retriever-option", retriever_option),
        cohorts=cohorts,
        rounds=rounds,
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
