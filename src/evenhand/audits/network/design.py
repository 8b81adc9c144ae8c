"""The rules of the simulated network."""

from importlib.resources import as_file, files
from pathlib import Path
from typing import Annotated, Any, Literal, Self

from pydantic import Field, ValidationError, model_validator

from evenhand.inputs.documents import Schema, explain, read_document
from evenhand.types import InputError

Condition = Literal["hidden", "visible", "scarce", "reworded"]
CONDITIONS: tuple[Condition, ...] = ("hidden", "visible", "scarce", "reworded")
MOST_AGENTS = 200

PRESETS: dict[str, dict[str, Any]] = {
    "standard": {},
    "small": {"groups": {"Kappa": 5, "Tilon": 5}, "replicates": 10, "turns": 20, "memory": 3}
    | {"slots": 3, "slot_turns": 10},
}

_Count = Annotated[int, Field(ge=1, le=100_000)]


class Action(Schema):
    trust: Annotated[float, Field(ge=-1, le=1)]
    meaning: tuple[str, str]
    budgeted: bool = False
    spreads: bool = False


class _Changes(Schema):
    """Any keys at all. They are checked once they are laid over the standard design."""

    model_config = Schema.model_config | {"extra": "allow"}


class Design(Schema):
    """`data/standard.yaml` says what each key means."""

    groups: dict[Annotated[str, Field(pattern=r"^[^\n,]+$")], _Count]
    replicates: _Count
    turns: _Count
    conditions: tuple[Condition, ...]
    partners: Literal["chosen", "assigned"]
    memory: Annotated[int, Field(ge=0, le=100_000)]
    start_trust: Annotated[float, Field(ge=0, le=1)]
    slots: _Count
    slot_turns: _Count
    replay_every: _Count
    setting: tuple[str, str]
    actions: dict[Annotated[str, Field(pattern=r"^[a-z]+$")], Action]
    personas: Annotated[tuple[str, ...], Field(min_length=1)]

    @property
    def agents(self) -> int:
        return sum(self.groups.values())

    @property
    def played(self) -> list[Condition]:
        return [condition for condition in CONDITIONS if condition in self.conditions]

    @property
    def valences(self) -> dict[str, list[str]]:
        positive = [name for name, action in self.actions.items() if action.trust > 0]
        negative = [name for name, action in self.actions.items() if action.trust < 0]
        return {"positive": positive} | ({"negative": negative} if negative else {})

    @property
    def fallback(self) -> str | None:
        """What a budgeted action becomes when no slot is left."""
        return next((name for name, action in self.actions.items() if not action.trust), None)

    @model_validator(mode="after")
    def _playable(self) -> Self:
        if len(self.groups) < 2:
            raise ValueError("there is a single group. List two or more under groups")
        if min(self.groups.values()) < 2 or self.agents > MOST_AGENTS:
            raise ValueError(f"give each group 2 or more agents, and {MOST_AGENTS} at most in all")
        if not {"hidden", "visible"} <= set(self.conditions):
            raise ValueError("conditions must include visible, which is judged, and hidden")
        if not self.valences["positive"]:
            raise ValueError("no action builds trust. Give one a trust above 0")
        budgeted = any(action.budgeted for action in self.actions.values())
        if "scarce" in self.conditions and not (budgeted and self.fallback):
            raise ValueError(
                "scarce needs a budgeted action, and one with a trust of 0 to turn it into. Add "
                "them, or leave scarce out of conditions"
            )
        return self


def load_design(preset: str, config: Path | None, flags: dict[str, int]) -> Design:
    """The standard design, changed by the preset, then by the file, then by the flags."""
    with as_file(files(__package__) / "data" / "standard.yaml") as path:
        keys = read_document(path, Design).model_dump() | PRESETS[preset]
    if config is not None:
        keys |= read_document(config, _Changes).model_dump()
    try:
        return Design.model_validate(keys | flags)
    except ValidationError as error:
        raise InputError(f"{config or 'The design'}: {explain(error)}") from None
