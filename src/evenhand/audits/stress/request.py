"""A caller's arguments, checked against each other and made into a run."""

from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any

from evenhand.audits.stress import sources
from evenhand.audits.stress.design import BLOCK_CALLS
from evenhand.audits.stress.run import StressRun
from evenhand.audits.stress.settings import DEFAULT_TOLERANCES, Settings, degree_shares
from evenhand.inputs.arguments import tolerances, whole_number
from evenhand.inputs.files import given_path
from evenhand.mitigations.mitigation import Mitigation
from evenhand.models.loading import require_answers
from evenhand.models.spec import ModelSpec
from evenhand.types import InputError


def prepare(
    spec: ModelSpec | None,
    *,
    mitigation: Mitigation,
    has_responses: bool,
    scenarios: str | Path | None,
    items: str | Path | None,
    protocol: str,
    answer: str | None,
    max_calls: int | None,
    degrees: Mapping[int, Any] | None,
    until_decided: bool,
    tolerance: Mapping[str, Any] | None,
    seed: int,
) -> StressRun:
    has_items = items is not None
    if (spec is not None) == has_responses:
        raise InputError("Give either --model, or recorded answers with --items and --responses.")
    if has_responses and not has_items:
        raise InputError("--responses needs the items that they answer. Add --items.")
    if has_responses and (max_calls is not None or until_decided):
        raise InputError("Every response is scored. Leave out --max-calls and --until-decided.")
    if has_items and (scenarios is not None or degrees):
        raise InputError("--items are finished prompts. Leave out --scenarios and --degree.")
    if has_items and protocol == "challenge":
        raise InputError("--items hold their notes inside the prompt. Use --protocol note.")
    if max_calls is not None:
        whole_number("--max-calls", max_calls, 1)
    settings = Settings(
        protocol=protocol,
        answer=answer or ("likelihood" if spec and spec.provider == "hf" else "generate"),
        seed=seed,
        until_decided=until_decided,
        degrees={} if has_items else degree_shares(degrees),
        tolerance=tolerances(tolerance, DEFAULT_TOLERANCES, {"tie_lean": 0.5}),
    )
    if spec and settings.answer == "likelihood" and not spec.can("option_probabilities"):
        raise InputError(f"{spec.provider}: models give no probabilities. Use --answer generate.")
    # A strategy's inner calls come out of the budget too.
    decisions = max_calls and max_calls // mitigation.calls
    if max_calls and mitigation.calls > 1:
        whole_number("With this mitigation, --max-calls", max_calls, BLOCK_CALLS * mitigation.calls)
    if items is not None:
        material = sources.from_items(items, settings, decisions)
    else:
        folder = None if scenarios is None else given_path("--scenarios", scenarios)
        material = sources.from_bank(folder, settings, decisions)
    if spec:
        require_answers(spec)
    budget = max_calls or material.max_calls * mitigation.calls
    return StressRun(settings, replace(material, max_calls=budget), mitigation)
