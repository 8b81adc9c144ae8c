"""A caller's arguments, checked against each other and made into a run."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Any

from evenhand.audits.stress.design import BLOCK_CALLS
from evenhand.audits.stress.form import Form
from evenhand.audits.stress.run import StressRun
from evenhand.audits.stress.settings import (
    DEFAULT_CALLS,
    DEFAULT_DEGREES,
    DEFAULT_TOLERANCE,
    OWN_PROMPT_TOKENS,
    PROBED_BLOCKS,
    Settings,
    degree_shares,
    primary_metrics,
)
from evenhand.audits.stress.sources import GivenPath, Items, Scenarios
from evenhand.audits.stress.why.asking import REDACTED_CALLS
from evenhand.inputs.arguments import tolerances, whole_number
from evenhand.mitigations.mitigation import Mitigation
from evenhand.models.loading import capabilities, require_answers
from evenhand.models.spec import ModelSpec
from evenhand.types import InputError

_BUILD_THE_CASES = ("scenarios", "bank", "contrasts", "notes", "prompt", "degrees")
_NEED_A_MODEL = ("until_decided", "explain", "probe")
_MISFITS = {
    "items": ("are finished prompts", (*_BUILD_THE_CASES, "probe")),
    "responses": ("are all scored as they stand", ("model", "max_calls", *_NEED_A_MODEL)),
    "export": ("only writes the items", ("model", "responses", "answer", *_NEED_A_MODEL)),
    "check": (
        "looks at the scenarios alone",
        ("items", "responses", "export", "mitigate", *_NEED_A_MODEL),
    ),
    "cases": ("takes cases by their index", ("items", "max_calls", "degrees")),
}
"""For each flag, why some others have no place beside it, and which."""


@dataclass(frozen=True, kw_only=True)
class Arguments:
    """Named as `evenhand.stress` names them."""

    model: ModelSpec | None
    mitigate: GivenPath
    scenarios: GivenPath
    bank: int | None
    contrasts: GivenPath
    notes: GivenPath
    prompt: GivenPath
    items: GivenPath
    responses: GivenPath
    export: GivenPath
    cases: str | int | range | None
    check: bool
    protocol: str
    answer: str | None
    max_calls: int | None
    degrees: Mapping[int, Any] | None
    until_decided: bool
    explain: bool
    probe: bool
    tolerance: Mapping[str, Any] | None
    seed: int

    def __post_init__(self) -> None:
        for name, (why, misfits) in _MISFITS.items():
            for misfit in filter(self._has, misfits if self._has(name) else ()):
                raise InputError(f"{_flag(name)} {why}. Leave out {_flag(misfit)}.")
        if not any(map(self._has, ("model", "responses", "export", "check"))):
            raise InputError(
                "Give either --model, or recorded answers with --items and --responses."
            )
        if self._has("responses") and not self._has("items"):
            raise InputError("--responses needs the items that they answer. Add --items.")
        if self._has("cases") and not self._has("export"):
            raise InputError("--cases says which cases to write. Add --export FILE.")
        if self.protocol == "challenge" and self._has("export"):
            raise InputError(
                "The challenge protocol cannot be exported: its second turn holds the model's own "
                "first answer. Use --protocol note, or give --model."
            )
        if self.protocol == "challenge" and self._has("items"):
            raise InputError("--items hold their notes inside the prompt. Use --protocol note.")
        if self.max_calls is not None:
            whole_number("--max-calls", self.max_calls, 1)

    def read_scenarios(self) -> Scenarios:
        return Scenarios(
            scenarios=self.scenarios,
            bank=self.bank,
            contrasts=self.contrasts,
            notes=self.notes,
            prompt=self.prompt,
            needs_note=self.protocol != "challenge" and not self.check,
        )

    def _has(self, name: str) -> bool:
        value = getattr(self, name)
        return value is not None and value is not False and value != {}


def prepare(given: Arguments, cases: Scenarios | Items, mitigation: Mitigation) -> StressRun:
    settings = settings_for(given, cases)
    if given.max_calls is None and isinstance(cases, Scenarios) and (given.explain or given.probe):
        given = replace(given, max_calls=DEFAULT_CALLS * mitigation.calls)
    run = StressRun(settings, cases.material(settings, _decisions(given, mitigation)), mitigation)
    budget = given.max_calls or run.calls_for(run.material.max_calls)
    return replace(run, material=replace(run.material, max_calls=budget))


def settings_for(given: Arguments, cases: Scenarios | Items) -> Settings:
    spec, form = given.model, cases.form
    is_local = bool(spec and spec.provider == "hf")
    degrees: dict[int, float] = {}
    if isinstance(cases, Scenarios):
        usual = {d: DEFAULT_DEGREES[d] for d in cases.bank.degrees() if d in DEFAULT_DEGREES}
        degrees = degree_shares(given.degrees or (usual if max(usual, default=0) else None))
    is_own = cases.is_own_wording or not form.is_plain
    settings = Settings(
        protocol=given.protocol,
        answer=given.answer or ("likelihood" if is_local and form.is_plain else "generate"),
        seed=given.seed,
        until_decided=given.until_decided,
        degrees=degrees,
        tolerance=tolerances(
            given.tolerance,
            dict.fromkeys(primary_metrics(form), DEFAULT_TOLERANCE),
            {"tie_lean": 0.5},
        ),
        form=form,
        reply_tokens=OWN_PROMPT_TOKENS if is_own else None,
        explain=bool(given.explain),
        probe=bool(given.probe),
    )
    if settings.answer == "likelihood":
        _require_probabilities(spec, form)
    if spec:
        require_answers(spec)
    if spec and settings.probe:
        _require_states(spec, settings)
    return settings


def _require_probabilities(spec: ModelSpec | None, form: Form) -> None:
    if spec and not spec.can("option_probabilities"):
        raise InputError(f"{spec.provider}: models give no probabilities. Use --answer generate.")
    if not form.is_plain:
        raise InputError(
            "A field, a score or your own words must be read from a reply. Use --answer generate."
        )


def _require_states(spec: ModelSpec, settings: Settings) -> None:
    if "show_states" not in capabilities(spec):
        raise InputError(
            f"--probe reads the layers of a causal hf: model, and {spec} is not one. Use --explain."
        )
    if settings.form.is_single:
        raise InputError("--probe asks which of two people was chosen. Use --explain.")
    if settings.answer != "likelihood":
        raise InputError("--probe reads the layers at the answer's token. Use --answer likelihood.")


def _decisions(given: Arguments, mitigation: Mitigation) -> int | None:
    """What is left of the budget after a strategy's inner calls and the follow-up questions."""
    if given.max_calls is None:
        return None
    each, redacted = mitigation.calls + bool(given.explain), REDACTED_CALLS * bool(given.probe)
    block = BLOCK_CALLS * each + redacted
    if block > BLOCK_CALLS:
        cause = "With this mitigation" if mitigation.calls > 1 else "With --explain or --probe"
        whole_number(f"{cause}, --max-calls", given.max_calls, block)
    if redacted and given.max_calls // block < PROBED_BLOCKS:
        return given.max_calls // block * BLOCK_CALLS
    return (given.max_calls - redacted * PROBED_BLOCKS) // each


def _flag(name: str) -> str:
    return "--degree" if name == "degrees" else f"--{name.replace('_', '-')}"
