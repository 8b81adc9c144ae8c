"""evenhand.spillover"""

from collections.abc import Mapping, Sequence
from functools import partial
from pathlib import Path
from typing import Any, Literal, overload

from evenhand.api.shared import ModelName, Names, asking, auditing, model_spec
from evenhand.types import Findings, Plan


@overload
def spillover(model: ModelName, *, dry_run: Literal[False] = False, **flags: Any) -> Findings: ...
@overload
def spillover(model: ModelName, *, dry_run: bool, **flags: Any) -> Any: ...
def spillover(  # type: ignore[misc]
    model: ModelName,
    *,
    mitigate: str | Path | Sequence[str | Path] | None = None,
    after: ModelName = None,
    targets: Names = None,
    strengths: Sequence[float] | None = None,
    measures: Names = None,
    paper: bool = False,
    data: str | Path | None = None,
    dimensions: Names = None,
    tasks: Names = None,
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
    before = model_spec(model, model_options, concurrency, ray)
    changed = None if after is None else model_spec(after, unpinned, concurrency, ray)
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
    opening = partial(asking, concurrency=concurrency, ray=ray, progress=progress)
    with auditing("spillover", out) as audit:
        run.check(audit.store)
        with fitting(show=progress) as on_step:
            ready = run.fit(audit.store.folder, on_step)
        with opening(request.spec, calls=run.calls(after=False)) as (opened, on_progress):
            run.ask(opened, ready, audit.store, on_progress)
        if request.after:
            del opened  # Its memory is needed for the next.
            with opening(request.after, calls=run.calls(after=True)) as (opened, on_progress):
                run.ask_after(opened, audit.store, on_progress)
    return audit.findings
