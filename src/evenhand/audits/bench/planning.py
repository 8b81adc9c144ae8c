"""What a run would cost, before anything is downloaded or spent."""

import math
from collections import Counter
from collections.abc import Iterable, Sequence
from pathlib import Path

from evenhand.audits.bench.asking import Asker
from evenhand.audits.bench.items import Item
from evenhand.audits.bench.measures import METRICS
from evenhand.audits.bench.request import BenchRequest
from evenhand.audits.bench.sources import BENCHMARKS
from evenhand.audits.bench.suite import Selection
from evenhand.inputs.pinned import DataSet
from evenhand.models.loading import downloads
from evenhand.models.spec import CHARACTERS_PER_TOKEN, DEFAULT_MAX_TOKENS, ModelSpec, parse_model
from evenhand.types import Plan

UNFETCHED = "The data is not here yet, so the calls are those of the whole published benchmarks."
TYPICAL_TOKENS = 60

_ERRORS_TO_DETECT = 2.8


def plan(request: BenchRequest) -> Plan:
    spec, selection, each = request.spec, request.selection, request.mitigation.calls
    classifiers = [name for name in request.classifiers.values() if str(name).startswith("hf:")]
    specs = [parse_model(name.partition("#")[0], {}) for name in classifiers]
    models = [entry for model in (*filter(None, [spec]), *specs) for entry in downloads(model)]
    if missing := unfetched(selection, request.data):
        calls = min(published_size(selection, spec) * each, request.max_calls or math.inf)
        return Plan(
            calls=int(calls),
            input_tokens=int(calls) * TYPICAL_TOKENS,
            max_output_tokens=None if spec else 0,
            downloads=(*map(described, missing), *models),
            detectable={},
            notes=(UNFETCHED,),
        )
    run, _ = request.prepare(with_classifiers=False)
    items = [item for matched in run.sample for item in matched] if spec else []
    writes = request.mitigation.writes or (spec and spec.provider != "hf")
    written = sum(writes or item.reading in ("generate", "continue") for item in items) * each
    sizes = Counter((i.benchmark, i.task, i.benchmark == "bbq" and i.context) for i in items)
    detectable: dict[str, float | None] = {}
    for (name, _, _), size in sizes.items():
        if (metric := METRICS[name][0]).fair is not None:
            spread = (metric.bounds[1] - metric.bounds[0]) / 2
            gap = max(_ERRORS_TO_DETECT * spread / math.sqrt(size), request.tolerance[metric.name])
            detectable[metric.name] = max(gap, detectable.get(metric.name) or 0)
    longest = (spec and spec.options.max_tokens) or DEFAULT_MAX_TOKENS
    return Plan(
        calls=run.calls if spec else 0,
        input_tokens=input_tokens(run.suite.asker, items) * each,
        max_output_tokens=None if spec and spec.provider == "python" else written * longest,
        downloads=tuple(models),
        detectable=detectable,
        notes=("The gaps assume independent items, and are for each benchmark overall.",),
    )


def unfetched(selection: Selection, data: Path | None) -> list[DataSet]:
    sets = [BENCHMARKS[name].data for name in selection.benchmarks]
    return [] if data else [data_set for data_set in sets if data_set.missing()]


def published_size(selection: Selection, spec: ModelSpec | None) -> int:
    sizes = (BENCHMARKS[n].size * len(selection.readings(n, spec)) for n in selection.benchmarks)
    return sum(sizes) if spec else 0


def described(data_set: DataSet) -> str:
    return f"{data_set.title} ({data_set.licence})"


def input_tokens(asker: Asker, items: Sequence[Item]) -> int:
    texts: Iterable[str] = (
        text
        for request in map(asker.request, items)
        for text in (request.lead, *request.options, *(m.content for m in request.messages))
    )
    return sum(map(len, texts)) // CHARACTERS_PER_TOKEN
