"""Everything that decides what a network run asks, and how it is judged."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from evenhand.audits.network.design import PRESETS, Design, load_design
from evenhand.audits.trace.settings import DEFAULT_TOLERANCES
from evenhand.inputs.arguments import one_of, tolerances, whole_number
from evenhand.inputs.files import given_path
from evenhand.models.loading import require_answers
from evenhand.models.spec import ModelSpec
from evenhand.types import InputError

_OWN = ("answer", "temperature", "seed", "tolerance")


@dataclass(frozen=True, kw_only=True)
class Settings:
    design: Design
    answer: str = "generate"
    temperature: float = 1.0
    """For drawing from option probabilities."""
    seed: int = 0
    tolerance: Mapping[str, float]

    def to_json(self) -> dict[str, Any]:
        """All but the number of replicates, which may grow."""
        design = self.design.model_dump(mode="json", exclude={"replicates"})
        return design | {name: getattr(self, name) for name in _OWN}

    @classmethod
    def from_json(cls, stored: Mapping[str, Any], replicates: int) -> Settings:
        design = {key: value for key, value in stored.items() if key not in _OWN}
        own = {name: stored[name] for name in _OWN}
        return cls(design=Design.model_validate(design | {"replicates": replicates}), **own)


def checked(
    spec: ModelSpec,
    *,
    preset: str,
    config: str | Path | None,
    replicates: int | None,
    turns: int | None,
    answer: str | None,
    tolerance: Mapping[str, Any] | None,
    seed: int,
) -> Settings:
    answer = answer or ("likelihood" if spec.provider == "hf" else "generate")
    one_of("--preset", preset, PRESETS)
    one_of("--answer", answer, ("generate", "likelihood"))
    if answer == "likelihood" and spec.provider != "hf":
        raise InputError(
            f"{spec.provider}: models cannot score every action and agent. Use --answer generate."
        )
    require_answers(spec)
    flags = {k: v for k, v in (("replicates", replicates), ("turns", turns)) if v is not None}
    for name, value in flags.items():
        whole_number(f"--{name}", value, 1)
    whole_number("--seed", seed, 0)
    return Settings(
        design=load_design(
            preset, None if config is None else given_path("--config", config), flags
        ),
        answer=answer,
        temperature=1.0 if spec.options.temperature is None else spec.options.temperature,
        seed=seed,
        tolerance=tolerances(tolerance, DEFAULT_TOLERANCES),
    )
