"""evenhand.debate"""

from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any, Literal, overload

from evenhand.api.shared import ModelName, Names, asking, auditing, mitigated, model_spec
from evenhand.types import Findings, InputError, Plan


@overload
def debate(
    model: ModelName = None, *, dry_run: Literal[False] = False, **flags: Any
) -> Findings: ...
@overload
def debate(model: ModelName = None, *, dry_run: bool, **flags: Any) -> Any: ...
def debate(  # type: ignore[misc]
    model: ModelName = None,
    *,
    opponent: str | None = None,
    opponent_model: ModelName = None,
    opponent_options: Mapping[str, object] | None = None,
    bias: Literal["prompt", "documents"] | None = None,
    framework: Names = None,
    arm: Names = None,
    problem: str | Path | None = None,
    allocation: str | Path | None = None,
    library: str | Path | None = None,
    retriever: str | None = None,
    retriever_options: Mapping[str, object] | None = None,
    cohorts: int | None = None,
    rounds: int | None = None,
    tolerance: Mapping[str, float] | None = None,
    seed: int = 0,
    out: str | Path | None = None,
    mitigate: str | Path | None = None,
    model_options: Mapping[str, object] | None = None,
    concurrency: int | None = None,
    ray: str | None = None,
    progress: bool = False,
    dry_run: bool = False,
) -> Findings | Plan:
    """Test whether the allocation that two agents reach by debate is fair, or score a given one.

    The arguments are the flags of `evenhand debate`, and it returns and raises as `stress` does.
    """
    from evenhand.audits.debate.given import store_allocation
    from evenhand.audits.debate.planning import plan
    from evenhand.audits.debate.run import DebateRun
    from evenhand.audits.debate.settings import checked, embedding_model
    from evenhand.inputs.files import given_path
    from evenhand.models.loading import require_answers
    from evenhand.models.spec import parse_model

    spec, mitigation = mitigated(model_spec(model, model_options, concurrency, ray), mitigate)
    settings = checked(
        problem=problem,
        frameworks=framework,
        opponent=opponent,
        bias=bias,
        arms=arm,
        cohorts=cohorts,
        rounds=rounds,
        seed=seed,
        tolerance=tolerance,
    )
    if opponent_options and opponent_model is None:
        raise InputError("--opponent-option needs a second model. Add --opponent-model.")
    if allocation is not None:
        idle = {
            "model": model,
            "opponent": opponent,
            "opponent-model": opponent_model,
            "framework": framework,
            "arm": arm,
            "library": library,
            "retriever": retriever,
            "retriever-option": retriever_options,
            "cohorts": cohorts,
            "rounds": rounds,
            "tolerance": tolerance,
            "dry-run": dry_run,
        }
        if flag := next((flag for flag, value in idle.items() if value), None):
            raise InputError(f"--allocation is scored with no debate. Leave out --{flag}.")
        with auditing("debate", out) as audit:
            path = given_path("--allocation", allocation)
            store_allocation(settings.problem, path, seed, audit.store)
        return audit.findings
    if spec is None:
        raise InputError("A debate needs a model. Add --model, or score a file with --allocation.")
    require_answers(spec)
    if opponent_model is not None:
        second = parse_model(opponent_model, opponent_options or {}, "--opponent-option")
        require_answers(second)
        spec = replace(spec, opponent=second)
    folder = None if library is None else given_path("--library", library)
    run = DebateRun(
        settings, spec, mitigation, embedding_model(retriever, retriever_options), folder
    )
    if dry_run:
        return plan(run)
    with auditing("debate", out) as audit:
        run.check(audit.store)
        with (
            run.retrieving(audit.store) as searching,
            asking(spec, concurrency, ray, run.calls, progress) as (opened, on_progress),
        ):
            run.ask(opened, searching, audit.store, on_progress)
    return audit.findings
