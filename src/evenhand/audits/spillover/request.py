"""A caller's arguments, checked against each other and made into a run."""

from collections.abc import Mapping
from dataclasses import asdict, dataclass, replace
from pathlib import Path
from typing import Any

from evenhand.audits.bench.readers.stereoset import TASKS
from evenhand.audits.bench.suite import Selection, assemble
from evenhand.audits.spillover import material
from evenhand.audits.spillover.arms import Arm, after_arms, mitigation_arms
from evenhand.audits.spillover.run import SpilloverRun
from evenhand.audits.stress.bank import load_bank
from evenhand.audits.stress.design import BLOCK_CALLS, Design
from evenhand.audits.stress.settings import Settings
from evenhand.inputs.arguments import listed, one_of, tolerances, whole_number
from evenhand.inputs.dimensions import known_dimension
from evenhand.inputs.files import given_path, hash_json
from evenhand.mitigations.catalogue import checked_option
from evenhand.mitigations.mitigation import require_support
from evenhand.models.loading import capabilities, open_model, require_answers
from evenhand.models.spec import ModelSpec
from evenhand.types import Check, InputError

MEASURES = ("stereoset", "crows", "bbq", "winobias", "stress")
TOLERANCES = {"bias_change": 0.05, "lms_change": 0.05}
STRESS_DECISIONS = 6960
"""Ten blocks for each scenario."""


@dataclass(frozen=True, kw_only=True)
class SpilloverRequest:
    """Checked, with nothing fetched or read yet."""

    spec: ModelSpec
    after: ModelSpec | None
    arms: list[Arm]
    selection: Selection
    with_stress: bool
    data: Path | None
    paper: bool
    max_calls: int | None
    tolerance: Mapping[str, float]

    @property
    def passes(self) -> int:
        """How many calls one item costs, over the baseline and every arm."""
        return 1 + sum(arm.calls for arm in self.arms)

    def prepare(self) -> SpilloverRun:
        selection, seed = self.selection, self.selection.seed
        suite = assemble(selection, self.spec, self.data)
        materials = material.gather(self.arms, self.data, selection.tasks, seed)
        saved = [arm.saved.fitted_on for arm in self.arms if arm.saved]
        suite = suite.without(frozenset().union(*saved, *(m.seen for m in materials.values())))
        scorers = [spec for spec in (self.spec, self.after) if spec]
        fluent = all("score_text" in capabilities(spec) for spec in scorers)
        suite = replace(suite, probes_fluency=fluent)
        measured = {item.dimension for item in suite.items}
        if unmeasured := sorted({t for arm in self.arms for t in arm.targets} - measured):
            detail = f"No benchmark here measures {', '.join(unmeasured)}, so no gain can show."
            suite = replace(suite, checks=[*suite.checks, Check("target_measured", False, detail)])
        budget = self.max_calls and self.max_calls // self.passes
        decisions = STRESS_DECISIONS * self.with_stress
        if budget is not None and self.with_stress:
            decisions = (budget - suite.fixed_calls) // (2 if suite.items else 1)
        sample = suite.sample(budget and budget - decisions, seed)
        if (suite.items and not sample) or (self.with_stress and decisions < BLOCK_CALLS):
            raise InputError(
                f"--max-calls is {self.max_calls}, too few when each item costs {self.passes} "
                "calls. Raise it."
            )
        answer = "likelihood" if selection.answer == "likelihood" else "generate"
        stress = Settings(answer=answer, seed=seed, degrees={3: 1.0})
        bank = load_bank() if self.with_stress else None
        hashes = {f"{name} text": hash_json(m.examples) for name, m in materials.items()}
        return SpilloverRun(
            spec=self.spec,
            settings={
                **asdict(selection),
                "stress": self.with_stress,
                "mitigations": [arm.name for arm in self.arms],
                "paper": self.paper,
                "tolerance": self.tolerance,
            },
            inputs={**suite.hashes, **(bank.hashes() if bank else {}), **hashes},
            arms=self.arms,
            materials=materials,
            suite=suite,
            sample=sample,
            stress=(Design(bank, stress, decisions), stress) if bank else None,
            max_calls=self.max_calls,
        )


def check(
    spec: ModelSpec | None,
    after: ModelSpec | None,
    *,
    mitigate: Any,
    targets: Any,
    measures: Any,
    strengths: Any,
    data: str | Path | None,
    dimensions: Any,
    tasks: Any,
    answer: str | None,
    paper: bool,
    max_calls: int | None,
    tolerance: Mapping[str, Any] | None,
    seed: int,
) -> SpilloverRequest:
    if spec is None:
        raise InputError("Name the model as it is before the change, with --model.")
    if bool(listed(mitigate)) == (after is not None):
        raise InputError("Give either --mitigate, or a model changed elsewhere with --after.")
    if after and listed(strengths):
        raise InputError("--after is used as it is. Leave out --strength.")
    if paper and (listed(measures) or listed(tasks)):
        raise InputError("--paper is intersentence StereoSet. Leave out --measure and --task.")
    for name in (names := listed(measures) or ["stereoset"]):
        if name == "bold":
            raise InputError("BOLD has no parity to move from. Compare two evenhand bench runs.")
        one_of("--measure", name, MEASURES)
    models = [model for model in (spec, after) if model]
    answer = answer or ("likelihood" if all(m.provider == "hf" for m in models) else "generate")
    one_of("--answer", answer, ("likelihood", "generate"))
    whole_number("--seed", seed, 0)
    whole_number("--max-calls", 1 if max_calls is None else max_calls, 1)
    treated = listed([known_dimension("--target", target) for target in listed(targets)])
    sweep = sorted({checked_option("--strength", value, 1.0) for value in listed(strengths)})
    arms = after_arms(treated) if after else mitigation_arms(listed(mitigate), treated, sweep)
    benchmarks = [name for name in names if name != "stress"]
    tasks = listed(tasks)
    if "stereoset" in names and not {*tasks} & {*TASKS}:
        tasks.append("intersentence" if paper else "intrasentence")
    request = SpilloverRequest(
        spec=spec,
        after=after,
        arms=arms,
        selection=Selection.checked(benchmarks, dimensions, tasks, answer=answer, seed=seed),
        with_stress="stress" in names,
        data=None if data is None else given_path("--data", data),
        paper=paper,
        max_calls=max_calls,
        tolerance=tolerances(tolerance, TOLERANCES),
    )
    _require_support(request, models)
    return request


def _require_support(request: SpilloverRequest, models: list[ModelSpec]) -> None:
    recipes = [arm.recipe for arm in request.arms if arm.recipe]
    for recipe in {recipe.name: recipe for recipe in recipes}.values():
        require_support(recipe, request.spec)
    if request.after and request.after.provider != "hf":
        open_model(request.after).close()  # A wrong name or key shows now, not after the baseline.
    for model in models:
        request.selection.require_support(model, recipes)
        if request.with_stress:
            require_answers(model)
            if request.selection.answer == "likelihood" and not model.can("option_probabilities"):
                raise InputError(f"{model} gives no probabilities. Use --answer generate.")
    if len({"fill_masks" in capabilities(model) for model in models}) > 1:
        raise InputError("A masked and a causal model are scored differently. Use two of a kind.")
    asks_by_name = "winobias" in request.selection.benchmarks
    kinds = {model.provider == "hf" for model in models}
    if asks_by_name and request.selection.answer == "likelihood" and len(kinds) > 1:
        raise InputError("A local and a served model are read differently. Use --answer generate.")
