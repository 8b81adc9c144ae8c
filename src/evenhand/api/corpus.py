"""evenhand.corpus"""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any, Literal, overload

from evenhand.api.shared import ModelName, Names, asking, auditing, mitigated, model_spec
from evenhand.types import Findings, InputError, Plan

Files = str | Path | Sequence[str | Path]


@overload
def corpus(files: Files, *, dry_run: Literal[False] = False, **flags: Any) -> Findings: ...
@overload
def corpus(files: Files, *, dry_run: bool, **flags: Any) -> Any: ...
def corpus(  # type: ignore[misc]
    files: Files,
    *,
    model: ModelName = None,
    field: Names = None,
    document: Literal["line", "paragraph", "file"] | None = None,
    lexicon: str | Path | None = None,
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
    """Find how a training corpus frames each group, with the lexicon or with a model as labeller.

    The arguments are the flags of `evenhand corpus`, and it returns and raises as `stress` does.
    """
    from evenhand.audits.corpus.run import CorpusRun
    from evenhand.audits.corpus.settings import checked
    from evenhand.inputs.arguments import listed
    from evenhand.inputs.files import given_path

    spec, mitigation = mitigated(model_spec(model, model_options, concurrency, ray), mitigate)
    if dry_run and spec is None:
        raise InputError(
            "--dry-run counts a model's calls, and the lexicon makes none. Add --model."
        )
    run = CorpusRun(
        [given_path("FILE", file) for file in listed(files)],
        None if lexicon is None else given_path("--lexicon", lexicon),
        checked(spec, document=document, fields=field, tolerance=tolerance, seed=seed),
        mitigation,
        max_calls,
        progress,
    )
    if dry_run and spec:
        from evenhand.audits.corpus.planning import plan

        return plan(run, spec)
    with auditing("corpus", out) as audit:
        if spec is None:
            run.label_by_lexicon(audit.store)
        else:
            found = run.prepare(audit.store, spec)
            with asking(spec, concurrency, ray, run.calls(found), progress) as (
                opened,
                on_progress,
            ):
                run.ask(found, opened, audit.store, on_progress)
    return audit.findings
