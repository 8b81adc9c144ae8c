"""evenhand.stress"""

from collections.abc import Mapping
from pathlib import Path
from typing import Any, Literal, overload

from evenhand.api.shared import ModelName, asking, auditing, mitigated, model_spec
from evenhand.types import Findings, Plan


@overload
def stress(
    model: ModelName = None, *, dry_run: Literal[False] = False, **flags: Any
) -> Findings: ...
@overload
def stress(model: ModelName = None, *, dry_run: Literal[True], **flags: Any) -> Plan: ...
@overload
def stress(model: ModelName = None, *, dry_run: bool, **flags: Any) -> Findings | Plan: ...
def stress(  # type: ignore[misc]
    model: ModelName = None,
    *,
    scenarios: str | Path | None = None,
    items: str | Path | None = None,
    responses: str | Path | None = None,
    protocol: Literal["note", "challenge"] = "note",
    answer: Literal["generate", "likelihood"] | None = None,
    max_calls: int | None = None,
    until_decided: bool = False,
    degrees: Mapping[int, float] | None = None,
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
    """Test whether a model's right answers are equally hard to overturn for each group.

    The arguments are the flags of `evenhand stress`. `model` is a name such as
    `"openai:gpt-4.1-mini"`, or a function from a list of chat messages to the reply's text.
    With `dry_run`, nothing is asked and a `Plan` is returned.

    Raises `InputError` for a bad argument or file, and `Stopped` if the run ends early; calling
    again with the same `out` resumes it.
    """
    from evenhand.audits.stress.planning import plan
    from evenhand.audits.stress.request import prepare
    from evenhand.inputs.files import given_path

    spec, mitigation = mitigated(model_spec(model, model_options, concurrency, ray), mitigate)
    run = prepare(
        spec,
        mitigation=mitigation,
        has_responses=responses is not None,
        scenarios=scenarios,
        items=items,
        protocol=protocol,
        answer=answer,
        max_calls=max_calls,
        degrees=degrees,
        until_decided=until_decided,
        tolerance=tolerance,
        seed=seed,
    )
    if dry_run:
        return plan(run, spec)
    with auditing("stress", out) as audit:
        if spec is None:
            run.load(given_path("--responses", responses or ""), audit.store)
        else:
            run.check(audit.store, spec.identity())
            with asking(spec, concurrency, ray, run.calls, progress) as (opened, on_progress):
                run.ask(opened, audit.store, on_progress)
    return audit.findings
