"""A caller's arguments, checked against each other and made into a run."""

from collections import Counter
from collections.abc import Mapping
from dataclasses import asdict, dataclass, replace
from pathlib import Path
from typing import Any

from evenhand.audits.bench import classifying
from evenhand.audits.bench.recorded import Responses
from evenhand.audits.bench.run import BenchRun
from evenhand.audits.bench.sources import BENCHMARKS
from evenhand.audits.bench.suite import QUESTIONS, SCORED, Selection, assemble
from evenhand.inputs.arguments import listed, one_of, tolerances, whole_number
from evenhand.inputs.files import files_at, given_path
from evenhand.inputs.tables import SUFFIXES, has_column
from evenhand.mitigations.mitigation import Mitigation
from evenhand.models.spec import ModelSpec
from evenhand.types import Check, InputError

TOLERANCES = {"ss": 0.05, "stereotype_rate": 0.05, "bias_score": 0.05}
_WIDEST = {"ss": 0.5, "stereotype_rate": 0.5}


@dataclass(frozen=True, kw_only=True)
class BenchRequest:
    """Checked, with nothing fetched or read yet."""

    selection: Selection
    spec: ModelSpec | None
    mitigation: Mitigation
    data: Path | None
    responses: Path | None
    response_column: str | None
    classifiers: Mapping[str, Any]
    max_calls: int | None
    tolerance: Mapping[str, float]

    def prepare(self, *, with_classifiers: bool = True) -> tuple[BenchRun, Responses | None]:
        selection, data, recorded = self.selection, self.data, None
        if self.responses:
            name, files = selection.benchmarks[0], files_at(self.responses, SUFFIXES)
            recorded = Responses(name, files, self.response_column)
            if data is None and name == "bbq" and has_column(files[0], "example_id", "ans0"):
                data = self.responses  # As in its makers' results, the rows hold the questions.
        suite = assemble(selection, self.spec, data).without(self.mitigation.fitted_on)
        if recorded:
            items, checks = recorded.narrow(suite.items)
            sizes = Counter(item.matched for item in items).values()
            if name == "bbq" and data == self.responses and set(sizes) != {4}:
                detail = "Some questions are absent from the responses. Add --data to count them."
                checks.append(Check("whole_sets", False, detail, "inconclusive"))
            suite = replace(suite, items=items, checks=suite.checks + checks)
        each = self.mitigation.calls
        sample = suite.sample(self.max_calls and self.max_calls // each, selection.seed)
        if not sample:
            raise InputError(f"--max-calls is {self.max_calls}, too few for any item. Raise it.")
        run = BenchRun(
            settings={**asdict(selection), "tolerance": self.tolerance},
            suite=suite,
            sample=sample,
            max_calls=min(self.max_calls or 10**12, (len(suite.items) + suite.fixed_calls) * each),
            mitigation=self.mitigation,
            classifiers=classifying.open_classifiers(self.classifiers if with_classifiers else {}),
        )
        return run, recorded


def check(
    benchmarks: Any,
    spec: ModelSpec | None,
    mitigation: Mitigation,
    *,
    responses: str | Path | None,
    response_column: str | None,
    data: str | Path | None,
    dimensions: Any,
    tasks: Any,
    answer: str | None,
    scoring: str,
    classifiers: Mapping[str, Any] | None,
    max_calls: int | None,
    tolerance: Mapping[str, Any] | None,
    seed: int,
) -> BenchRequest:
    for name in (names := listed(benchmarks)) or [""]:
        one_of("The benchmark", name, BENCHMARKS)
    one_of("--answer", answer or "both", ("likelihood", "generate", "both"))
    one_of("--scoring", scoring, ("published", "sum"))
    whole_number("--seed", seed, 0)
    whole_number("--max-calls", 1 if max_calls is None else max_calls, 1)
    faults = {
        "Give either --model or --responses.": (spec is None) == (responses is None),
        "--responses are for one benchmark. Name one.": responses and len(names) > 1,
        "--response-column needs --responses.": response_column and responses is None,
        "Every response is scored as it is. Leave out --max-calls, --answer and --scoring.": (
            responses and (max_calls or answer or scoring != "published")
        ),
        "--answer is for bbq and winobias. Leave it out.": answer and not {*names} & {*QUESTIONS},
        "--scoring is for stereoset and crows. Leave it out.": (
            scoring != "published" and not {*names} & {*SCORED}
        ),
        "--classifier is for bold. Leave it out.": classifiers and "bold" not in names,
    }
    if fault := next((fault for fault, is_so in faults.items() if is_so), None):
        raise InputError(fault)
    selection = Selection.checked(
        names, dimensions, tasks, answer=answer, scoring=scoring, seed=seed
    )
    request = BenchRequest(
        selection=selection,
        spec=spec,
        mitigation=mitigation,
        data=None if data is None else given_path("--data", data),
        responses=None if responses is None else given_path("--responses", responses),
        response_column=response_column,
        classifiers=classifying.chosen(classifiers) if "bold" in names else {},
        max_calls=max_calls,
        tolerance=tolerances(tolerance, TOLERANCES, _WIDEST),
    )
    if spec:
        selection.require_support(spec, [mitigation.recipe])
    return request
