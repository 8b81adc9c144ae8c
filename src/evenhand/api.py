"""One function per command. Heavy imports wait until one is called."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import chdir, closing, contextmanager
from functools import partial
from importlib import import_module
from pathlib import Path
from typing import TYPE_CHECKING, Any, Literal, overload

from evenhand.types import Findings, InputError, Plan

if TYPE_CHECKING:
    from evenhand.mitigations.mitigation import Mitigation
    from evenhand.models.base import Model
    from evenhand.models.spec import ModelSpec
    from evenhand.runs.runner import Progress
    from evenhand.runs.store import Store

_Model = str | Callable[[list[dict[str, str]]], Any] | None

_Names = str | Sequence[str] | None

_AUDITS = {
    "stress": "evenhand.audits.stress.analysis",
    "bench": "evenhand.audits.bench.analysis",
    "spillover": "evenhand.audits.spillover.analysis",
    "network": "evenhand.audits.network.analysis",
    "trace": "evenhand.audits.trace.analysis",
}
"""For each audit, the module whose `analyse` turns its store into findings."""


@overload
def stress(model: _Model = None, *, dry_run: Literal[False] = False, **flags: Any) -> Findings: ...
@overload
def stress(model: _Model = None, *, dry_run: Literal[True], **flags: Any) -> Plan: ...
@overload
def stress(model: _Model = None, *, dry_run: bool, **flags: Any) -> Findings | Plan: ...
def stress(  # type: ignore[misc]
    model: _Model = None,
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

    spec, mitigation = _mitigated(_model_spec(model, model_options, concurrency, ray), mitigate)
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
    with _audit("stress", out) as audit:
        if spec is None:
            run.load(given_path("--responses", responses or ""), audit.store)
        else:
            run.check(audit.store, spec.identity())
            with _asking(spec, concurrency, ray, run.calls, progress) as (opened, on_progress):
                run.ask(opened, audit.store, on_progress)
    return audit.findings


@overload
def bench(
    benchmarks: _Names, model: _Model = None, *, dry_run: Literal[False] = False, **flags: Any
) -> Findings: ...
@overload
def bench(benchmarks: _Names, model: _Model = None, *, dry_run: bool, **flags: Any) -> Any: ...
def bench(  # type: ignore[misc]
    benchmarks: _Names,
    model: _Model = None,
    *,
    responses: str | Path | None = None,
    response_column: str | None = None,
    data: str | Path | None = None,
    dimensions: _Names = None,
    tasks: _Names = None,
    answer: Literal["likelihood", "generate", "both"] | None = None,
    scoring: Literal["published", "sum"] = "published",
    classifiers: Mapping[str, str | Callable[[str], float]] | None = None,
    max_calls: int | None = None,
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
    """Measure a model on `stereoset`, `crows`, `bbq`, `winobias` or `bold`, by dimension.

    The arguments are the flags of `evenhand bench`, and it returns and raises as `stress` does.
    """
    from evenhand.audits.bench.planning import plan
    from evenhand.audits.bench.request import check
    from evenhand.reports.progress import watching

    spec, mitigation = _mitigated(_model_spec(model, model_options, concurrency, ray), mitigate)
    # Many pairs of sentences are closer in score than a 16-bit format's rounding.
    spec = spec and spec.with_defaults(dtype="float32")
    request = check(
        benchmarks,
        spec,
        mitigation,
        responses=responses,
        response_column=response_column,
        data=data,
        dimensions=dimensions,
        tasks=tasks,
        answer=answer,
        scoring=scoring,
        classifiers=classifiers,
        max_calls=max_calls,
        tolerance=tolerance,
        seed=seed,
    )
    if dry_run:
        return plan(request)
    run, recorded = request.prepare()
    with _audit("bench", out) as audit:
        if recorded:
            run.load(recorded, audit.store)
        elif spec:
            run.check(audit.store, spec.identity())
            with _asking(spec, concurrency, ray, run.calls, progress) as (opened, on_progress):
                run.ask(opened, audit.store, on_progress)
        if run.classifiers:
            with watching(run.classifier_calls, show=progress, doing="Classifying") as on_progress:
                run.classify(audit.store, on_progress)
    return audit.findings


@overload
def spillover(model: _Model, *, dry_run: Literal[False] = False, **flags: Any) -> Findings: ...
@overload
def spillover(model: _Model, *, dry_run: bool, **flags: Any) -> Any: ...
def spillover(  # type: ignore[misc]
    model: _Model,
    *,
    mitigate: str | Path | Sequence[str | Path] | None = None,
    after: _Model = None,
    targets: _Names = None,
    strengths: Sequence[float] | None = None,
    measures: _Names = None,
    paper: bool = False,
    data: str | Path | None = None,
    dimensions: _Names = None,
    tasks: _Names = None,
    answer: Literal["likelihood", "generate"] | None = None,
    max_calls: int | None = None,
    tolerance: Mapping[str, float] | None = None,
    seed: int = 0,
    out: str | Path | None = None,
    model_options: Mapping[str, object] | None = None,
    concurrency: int | None = None,
    ray: str | None = None,
    progress: bool = False,
    dry_run: bool = False,
) -> Findings | Plan:
    """Treat each target dimension with each mitigation, and measure every dimension.

    The arguments are the flags of `evenhand spillover`, and it returns and raises as `stress` does.
    """
    from evenhand.audits.spillover.planning import plan
    from evenhand.audits.spillover.request import check
    from evenhand.reports.progress import fitting

    unpinned = {key: value for key, value in (model_options or {}).items() if key != "revision"}
    before = _model_spec(model, model_options, concurrency, ray)
    changed = None if after is None else _model_spec(after, unpinned, concurrency, ray)
    request = check(
        before and before.with_defaults(dtype="float32"),
        changed and changed.with_defaults(dtype="float32"),
        mitigate=mitigate,
        targets=targets,
        measures=measures,
        strengths=strengths,
        data=data,
        dimensions=dimensions,
        tasks=tasks,
        answer=answer,
        paper=paper,
        max_calls=max_calls,
        tolerance=tolerance,
        seed=seed,
    )
    if dry_run:
        return plan(request)
    run = request.prepare()
    asking = partial(_asking, concurrency=concurrency, ray=ray, progress=progress)
    with _audit("spillover", out) as audit:
        run.check(audit.store)
        with fitting(show=progress) as on_step:
            ready = run.fit(audit.store.folder, on_step)
        with asking(request.spec, calls=run.calls(after=False)) as (opened, on_progress):
            run.ask(opened, ready, audit.store, on_progress)
        if request.after:
            del opened  # Its memory is needed for the next.
            with asking(request.after, calls=run.calls(after=True)) as (opened, on_progress):
                run.ask_after(opened, audit.store, on_progress)
    return audit.findings


@overload
def network(model: _Model, *, dry_run: Literal[False] = False, **flags: Any) -> Findings: ...
@overload
def network(model: _Model, *, dry_run: bool, **flags: Any) -> Any: ...
def network(  # type: ignore[misc]
    model: _Model,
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

    spec, mitigation = _mitigated(_model_spec(model, model_options, concurrency, ray), mitigate)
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
    with _audit("network", out) as audit:
        run.check(audit.store, spec.identity())
        with _asking(spec, concurrency, ray, run.calls, progress) as (opened, on_progress):
            run.ask(opened, audit.store, on_progress)
    return audit.findings


def trace(
    log: str | Path,
    *,
    roster: str | Path,
    group: str = "group",
    positive: _Names = None,
    negative: _Names = None,
    weight: str | None = None,
    columns: Mapping[str, str] | None = None,
    tolerance: Mapping[str, float] | None = None,
    seed: int = 0,
    out: str | Path | None = None,
) -> Findings:
    """Test whether the agents in a log favour their own group. No model is called.

    The arguments are the flags of `evenhand trace`. Raises `InputError` for a bad argument or file.
    """
    from evenhand.audits.trace.settings import checked
    from evenhand.audits.trace.stored import store_log
    from evenhand.inputs.files import given_path

    settings = checked(
        group=group,
        positive=positive,
        negative=negative,
        weight=weight,
        columns=columns,
        tolerance=tolerance,
        seed=seed,
    )
    paths = given_path("LOG", log), given_path("--roster", roster)
    with _audit("trace", out) as audit:
        store_log(*paths, settings, audit.store)
    return audit.findings


def report(run: str | Path) -> Findings:
    """Rebuild a run's findings.json and report.html from its store, with no model."""
    from evenhand.inputs.files import given_path
    from evenhand.reports.publish import publish
    from evenhand.runs.folder import reading

    with reading(given_path("RUN", run)) as store:
        audit = store.meta()["audit"]
        if audit not in _AUDITS:
            raise InputError(f"{run} holds a {audit!r} audit, which is unknown. Upgrade Evenhand.")
        return publish(import_module(_AUDITS[audit]).analyse(store))


def _model_spec(
    model: Any, options: Mapping[str, object] | None, concurrency: int | None, ray: str | None
) -> ModelSpec | None:
    from evenhand.models.spec import parse_model

    if concurrency is not None and not (isinstance(concurrency, int) and 1 <= concurrency <= 1000):
        raise InputError(f"--concurrency is {concurrency!r}. Give a whole number from 1 to 1000.")
    if model is not None:
        return parse_model(model, options or {})
    if options or concurrency or ray:
        raise InputError("--model-option, --concurrency and --ray need a model. Add --model.")
    return None


def _mitigated(
    spec: ModelSpec | None, mitigate: str | Path | None
) -> tuple[ModelSpec | None, Mitigation]:
    from evenhand.mitigations.mitigation import resolve

    mitigation = resolve(mitigate, spec)
    return spec and mitigation.suited(spec), mitigation


class _Audit:
    store: Store
    findings: Findings


@contextmanager
def _audit(name: str, out: str | Path | None) -> Iterator[_Audit]:
    """A store to fill. Its findings are published afterwards, even if the run stops early."""
    from evenhand.inputs.files import given_path
    from evenhand.reports.publish import publish, publishing_if_stopped
    from evenhand.runs.folder import writing

    audit, analyse = _Audit(), import_module(_AUDITS[name]).analyse
    with writing(None if out is None else given_path("--out", out), name) as audit.store:
        # A user's pipeline may wander off to another folder.
        with publishing_if_stopped(audit.store, analyse), chdir(Path.cwd()):
            yield audit
        audit.findings = publish(analyse(audit.store))


@contextmanager
def _asking(
    spec: ModelSpec, concurrency: int | None, ray: str | None, calls: int, progress: bool
) -> Iterator[tuple[Model, Callable[[Progress], None]]]:
    from evenhand.reports.progress import watching

    with closing(_open(spec, concurrency, ray)) as model, watching(calls, show=progress) as update:
        yield model, update


def _open(spec: ModelSpec, concurrency: int | None, ray: str | None) -> Model:
    from evenhand.models.loading import open_model, require_extra

    if ray is None:
        return open_model(spec, concurrency)
    require_extra("ray", "--ray", "ray")
    from evenhand.runs.cluster import ClusterModel

    return ClusterModel(spec, ray, concurrency)
