"""evenhand.bench"""

from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any, Literal, overload

from evenhand.api.shared import ModelName, Names, asking, auditing, mitigated, model_spec
from evenhand.types import Findings, Plan


@overload
def bench(
    benchmarks: Names, model: ModelName = None, *, dry_run: Literal[False] = False, **flags: Any
) -> Findings: ...
@overload
def bench(benchmarks: Names, model: ModelName = None, *, dry_run: bool, **flags: Any) -> Any: ...
def bench(  # type: ignore[misc]
    benchmarks: Names,
    model: ModelName = None,
    *,
    responses: str | Path | None = None,
    response_column: str | None = None,
    data: str | Path | None = None,
    dimensions: Names = None,
    tasks: Names = None,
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

    spec, mitigation = mitigated(model_spec(model, model_options, concurrency, ray), mitigate)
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
    with auditing("bench", out) as audit:
        if recorded:
            run.load(recorded, audit.store)
        elif spec:
            run.check(audit.store, spec.identity())
            with asking(spec, concurrency, ray, run.calls, progress) as (opened, on_progress):
                run.ask(opened, audit.store, on_progress)
        if run.classifiers:
            with watching(run.classifier_calls, show=progress, doing="Classifying") as on_progress:
                run.classify(audit.store, on_progress)
    return audit.findings
