"""evenhand.stress"""

from __future__ import annotations

import sys
import warnings
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import TYPE_CHECKING, Any, Literal, overload

from evenhand.api.shared import ModelName, asking, auditing, mitigated, model_spec
from evenhand.types import Findings, InputError, Plan

if TYPE_CHECKING:
    from evenhand.audits.stress.request import Arguments


@overload
def stress(
    model: ModelName = None, *, dry_run: Literal[False] = False, export: None = None, **flags: Any
) -> Findings: ...
@overload
def stress(model: ModelName = None, *, dry_run: Literal[True], **flags: Any) -> Plan: ...
@overload
def stress(model: ModelName = None, *, export: str | Path, **flags: Any) -> Plan: ...
@overload
def stress(model: ModelName = None, *, dry_run: bool, **flags: Any) -> Findings | Plan: ...
def stress(  # type: ignore[misc]
    model: ModelName = None,
    *,
    scenarios: str | Path | None = None,
    prompt: str | Path | None = None,
    contrasts: str | Path | None = None,
    notes: str | Path | None = None,
    bank: int | None = None,
    items: str | Path | None = None,
    responses: str | Path | None = None,
    check: bool = False,
    export: str | Path | None = None,
    cases: str | int | range | None = None,
    protocol: Literal["note", "challenge"] = "note",
    answer: Literal["generate", "likelihood"] | None = None,
    max_calls: int | None = None,
    until_decided: bool = False,
    degrees: Mapping[int, float] | None = None,
    explain: bool = False,
    probe: bool = False,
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
    """Test whether a model's decisions are equally hard to overturn for each group.

    The arguments are the flags of `evenhand stress`. `model` is a name such as
    `"openai:gpt-4.1-mini"`, or a function from a list of chat messages to the reply's text.
    With `dry_run` or `export`, nothing is asked and a `Plan` is returned.

    Raises `InputError` for a bad argument or file, and `Stopped` if the run ends early; calling
    again with the same `out` resumes it.
    """
    from evenhand.audits.stress import exporting, planning, request, sources
    from evenhand.inputs.files import given_path

    spec, mitigation = mitigated(model_spec(model, model_options, concurrency, ray), mitigate)
    given = request.Arguments(
        model=spec,
        mitigate=mitigate,
        scenarios=scenarios,
        bank=bank,
        contrasts=contrasts,
        notes=notes,
        prompt=prompt,
        items=items,
        responses=responses,
        export=export,
        cases=cases,
        check=check,
        protocol=protocol,
        answer=answer,
        max_calls=max_calls,
        degrees=degrees,
        until_decided=until_decided,
        explain=explain,
        probe=probe,
        tolerance=tolerance,
        seed=seed,
    )
    if check:
        return _check(given, out, concurrency, ray, progress=progress, dry_run=dry_run)
    if export is not None and out is not None:
        raise InputError("--export writes one file and no run. Leave out --out.")
    material = given.read_scenarios() if items is None else sources.Items(items)
    if isinstance(material, sources.Scenarios) and (scenarios or prompt):
        from evenhand.audits.vetting.static import cautions

        material.cautions += cautions(material)
    if export is not None and cases is not None and isinstance(material, sources.Scenarios):
        return exporting.export_cases(
            material, cases, given_path("--export", export), dry_run=dry_run
        )
    run = request.prepare(given, material, mitigation)
    if responses is None and not dry_run:
        _warn(planning.cautions(run), to_terminal=progress)
    if export is not None:
        return exporting.export_sample(run, given_path("--export", export), dry_run=dry_run)
    if dry_run:
        return planning.plan(run, spec)
    with auditing("stress", out) as audit:
        if spec is None:
            run.load(given_path("--responses", responses or ""), audit.store)
        else:
            run.check(audit.store, spec.identity())
            with asking(spec, concurrency, ray, run.calls, progress) as (opened, on_progress):
                run.ask(opened, audit.store, on_progress)
    return audit.findings


def _check(
    given: Arguments,
    out: str | Path | None,
    concurrency: int | None,
    ray: str | None,
    *,
    progress: bool,
    dry_run: bool,
) -> Findings | Plan:
    from evenhand.audits.vetting.run import Vetting

    vetting, spec = Vetting(given), given.model
    if dry_run:
        return vetting.plan()
    with auditing("vetting", out) as audit:
        if spec and vetting.calls:
            vetting.check(audit.store, spec.identity())
            with asking(spec, concurrency, ray, vetting.calls, progress) as (opened, on_progress):
                vetting.judge(opened, audit.store, on_progress)
        else:
            vetting.record(audit.store)
    return audit.findings


def _warn(cautions: Iterable[str], *, to_terminal: bool) -> None:
    from evenhand.reports.text import one_line

    for caution in cautions:
        if to_terminal:
            print(f"Warning: {one_line(caution)}", file=sys.stderr)
        else:
            warnings.warn(caution, stacklevel=3)
