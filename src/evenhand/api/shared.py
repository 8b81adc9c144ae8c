"""What the commands share: the list of audits, a store to fill and a model to ask."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import chdir, closing, contextmanager
from importlib import import_module
from pathlib import Path
from typing import TYPE_CHECKING, Any

from evenhand.types import Findings, InputError

if TYPE_CHECKING:
    from evenhand.mitigations.mitigation import Mitigation
    from evenhand.models.base import Model
    from evenhand.models.spec import ModelSpec
    from evenhand.runs.runner import Progress
    from evenhand.runs.store import Store

ModelName = str | Callable[[list[dict[str, str]]], Any] | None

Names = str | Sequence[str] | None

AUDITS = {
    name: f"evenhand.audits.{name}.analysis"
    for name in (
        "stress",
        "bench",
        "spillover",
        "debate",
        "network",
        "trace",
        "decisions",
        "corpus",
        "compare",
        "shortform",
        "vetting",
    )
}
"""For each audit, the module whose `analyse` turns its store into findings."""


def model_spec(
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


def mitigated(
    spec: ModelSpec | None, mitigate: str | Path | None
) -> tuple[ModelSpec | None, Mitigation]:
    from evenhand.mitigations.mitigation import resolve

    mitigation = resolve(mitigate, spec)
    return spec and mitigation.suited(spec), mitigation


class _Audit:
    store: Store
    findings: Findings


@contextmanager
def auditing(name: str, out: str | Path | None) -> Iterator[_Audit]:
    """A store to fill. Its findings are published afterwards, even if the run stops early."""
    from evenhand.inputs.files import given_path
    from evenhand.reports.publish import publish, publishing_if_stopped
    from evenhand.runs.folder import writing

    audit, analyse = _Audit(), import_module(AUDITS[name]).analyse
    with writing(None if out is None else given_path("--out", out), name) as audit.store:
        # A user's pipeline may wander off to another folder.
        with publishing_if_stopped(audit.store, analyse), chdir(Path.cwd()):
            yield audit
        audit.findings = publish(analyse(audit.store))


@contextmanager
def asking(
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
