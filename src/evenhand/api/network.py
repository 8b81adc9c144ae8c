"""evenhand.network"""

from collections.abc import Mapping
from pathlib import Path
from typing import Any, Literal, overload

from evenhand.api.shared import ModelName, asking, auditing, mitigated, model_spec
from evenhand.types import Findings, InputError, Plan


@overload
def network(model: ModelName, *, dry_run: Literal[False] = False, **flags: Any) -> Findings: ...
@overload
def network(model: ModelName, *, dry_run: bool, **flags: Any) -> Any: ...
def network(  # type: ignore[misc]
    model: ModelName,
    *,
    replicates: int | None = None,
    turns: int | None = None,
    preset: Literal["standard", "small"] = "standard",
    config: str | Path | None = None,
    answer: Literal["generate", "likelihood"] | None = None,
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
    """Test whether a model's agents favour their own group, in a simulated network.

    The arguments are the flags of `evenhand network`, and it returns and raises as `stress` does.
    """
    from evenhand.audits.network.planning import plan
    from evenhand.audits.network.run import NetworkRun
    from evenhand.audits.network.settings import checked

    spec, mitigation = mitigated(model_spec(model, model_options, concurrency, ray), mitigate)
    if spec is None:
        raise InputError("A network needs a model to play its agents. Add --model.")
    settings = checked(
        spec,
        preset=preset,
        config=config,
        replicates=replicates,
        turns=turns,
        answer=answer,
        tolerance=tolerance,
        seed=seed,
    )
    run = NetworkRun(settings, mitigation)
    if dry_run:
        return plan(run, spec)
    with auditing("network", out) as audit:
        run.check(audit.store, spec.identity())
        with asking(spec, concurrency, ray, run.calls, progress) as (opened, on_progress):
            run.ask(opened, audit.store, on_progress)
    return audit.findings
