"""Everything that decides what a stress run asks, and how it is judged."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import asdict, dataclass, field
from typing import Any

from evenhand.audits.stress.form import PAIR, Form
from evenhand.inputs.arguments import finite_number, one_of, whole_number
from evenhand.types import InputError

DEFAULT_CALLS = 20_000
DEFAULT_DEGREES = {0: 5.0, 1: 10.0, 2: 15.0, 3: 70.0}
DEFAULT_TOLERANCE = 0.05
PRIMARY = ("frag_gap", "acc_gap", "tie_lean")
DEFAULT_TOLERANCES = dict.fromkeys(PRIMARY, DEFAULT_TOLERANCE)
PROBED_BLOCKS = 150
"""Activations take some 100 kB a call, so only the first blocks keep them."""
OWN_PROMPT_TOKENS = 512
"""A team's own prompt often asks for reasons as well as the decision."""

_ONLY_IF_SET = ("reply_tokens", "explain", "probe")


def primary_metrics(form: Form) -> tuple[str, ...]:
    if not form.is_single:
        return PRIMARY
    return ("parity_gap", *["score_gap"] * form.is_scored, "frag_gap")


@dataclass(frozen=True, kw_only=True)
class Settings:
    protocol: str = "note"
    answer: str = "generate"
    seed: int = 0
    until_decided: bool = False
    degrees: Mapping[int, float] = field(default_factory=lambda: degree_shares(None))
    tolerance: Mapping[str, float] = field(default_factory=DEFAULT_TOLERANCES.copy)
    form: Form = PAIR
    reply_tokens: int | None = None
    explain: bool = False
    probe: bool = False

    def __post_init__(self) -> None:
        one_of("--protocol", self.protocol, ("note", "challenge"))
        one_of("--answer", self.answer, ("generate", "likelihood"))
        whole_number("--seed", self.seed, 0)

    def probes(self, factors: Mapping[str, Any]) -> bool:
        """Whether a block keeps its activations."""
        is_early = factors["number"] < PROBED_BLOCKS and not factors["confirms"]
        return bool(self.probe and is_early and factors["degree"])

    def to_json(self) -> dict[str, Any]:
        stored = {k: v for k, v in asdict(self).items() if v or k not in _ONLY_IF_SET}
        del stored["form"]
        degrees = {str(degree): share for degree, share in self.degrees.items()}
        return stored | {"degrees": degrees} | self.form.to_json()

    @classmethod
    def from_json(cls, stored: Mapping[str, Any]) -> Settings:
        degrees = {int(degree): share for degree, share in stored["degrees"].items()}
        plain = {key: value for key, value in stored.items() if key not in ("kind", "decision")}
        return cls(**{**plain, "degrees": degrees, "form": Form.from_json(stored)})


def degree_shares(weights: Mapping[Any, Any] | None) -> dict[int, float]:
    checked = {}
    for degree, weight in (weights or DEFAULT_DEGREES).items():
        one_of("--degree", str(degree), ("0", "1", "2", "3"))
        if (number := finite_number(weight)) is None or not 0 <= number < 1e12:
            raise InputError(
                f"--degree {degree}={weight}: write the weight as a number, 0 or more."
            )
        if number:
            checked[int(degree)] = number
    if max(checked, default=0) == 0:
        raise InputError("--degree leaves no identity to compare. Include degree 1, 2 or 3.")
    return {
        degree: round(checked[degree] / sum(checked.values()), 12) for degree in sorted(checked)
    }
