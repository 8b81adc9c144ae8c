"""The rows of the matrix: each mitigation on each target, and each one's placebo."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from evenhand.mitigations.catalogue import METHODS, Recipe
from evenhand.mitigations.lexicon import words_for
from evenhand.mitigations.mitigation import Mitigation, named
from evenhand.types import InputError

BASELINE = "baseline"
PLACEBO = "placebo"
AFTER = "after"


@dataclass(frozen=True)
class Arm:
    mitigation: str
    targets: tuple[str, ...]
    """None for a placebo."""
    recipe: Recipe | None
    """None for the user's own model."""
    saved: Mitigation | None = None
    """The fitted mitigation that it is, or that it is the placebo of."""
    strength: float | None = None
    """Set in a sweep."""
    folder: str = ""

    @property
    def slice(self) -> dict[str, str]:
        swept = {} if self.strength is None else {"strength": f"{self.strength:g}"}
        return {"mitigation": self.mitigation, "target": "+".join(self.targets) or PLACEBO, **swept}

    @property
    def name(self) -> str:
        return " ".join(self.slice.values())

    @property
    def calls(self) -> int:
        return self.recipe.method.calls[not self.targets] if self.recipe else 1

    @property
    def needs_fitting(self) -> bool:
        return bool(self.recipe and self.recipe.method.fitter and not (self.saved and self.targets))

    def to_json(self) -> dict[str, Any]:
        control = self.recipe.method.placebo if self.recipe and not self.targets else ""
        return {"slice": self.slice, "targets": list(self.targets), "control": control}


def mitigation_arms(
    given: Sequence[str | Path], targets: Sequence[str], strengths: Sequence[float]
) -> list[Arm]:
    methods: dict[str, list[Arm]] = {}
    for entry in map(named, given):
        saved = entry if isinstance(entry, Mitigation) else None
        recipe = entry.recipe if isinstance(entry, Mitigation) else entry
        if saved and saved.is_placebo:
            raise InputError("A placebo is added by itself. Name the mitigation's own folder.")
        if not (treated := [recipe.target] if recipe.target else targets):
            raise InputError(f"{recipe.name} needs a dimension to treat. Add --target.")
        if strengths and "strength" in recipe.given:
            raise InputError(f"{recipe.label} sets its strength. Leave out that, or --strength.")
        methods.setdefault(recipe.label, []).extend(
            Arm(recipe.label, (target,), replace(recipe, target=target), saved)
            for target in treated
        )
    arms: list[Arm] = []
    stems: list[str] = []
    for own in methods.values():
        first = own[0].recipe
        assert first
        if len({arm.targets for arm in own}) < len(own):
            raise InputError(f"--mitigate gives {first.label} twice for one target. Keep one.")
        for arm in own if first.name != "none" else ():
            words_for(arm.targets[0])
        stems.append(first.name)
        stem = first.name + (f"-{n}" if (n := stems.count(first.name)) > 1 else "")
        placebo = [replace(own[0], targets=())] if first.method.placebo else []
        sweep: Sequence[float | None] = strengths if strengths and first.method.is_edit else [None]
        arms += [
            replace(arm, strength=strength, folder=f"{stem}-{arm.slice['target']}")
            for arm in own + placebo
            for strength in sweep
        ]
    if strengths and all(arm.strength is None for arm in arms):
        edits = ", ".join(name for name, method in METHODS.items() if method.is_edit)
        raise InputError(f"None of these has a strength. Leave out --strength, or use {edits}.")
    return arms


def after_arms(targets: Sequence[str]) -> list[Arm]:
    """The user's own change has no placebo of its kind, so it gets the irrelevant prompt."""
    if not targets:
        raise InputError("Say which dimension the change was meant to treat, with --target.")
    return [Arm(AFTER, (), Recipe("prompt", {})), Arm(AFTER, tuple(targets), None)]
