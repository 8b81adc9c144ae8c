"""The form that a reply takes: a letter, a yes or no, a team's own words, a score or a field."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Annotated, Any

from pydantic import BeforeValidator, FiniteFloat, model_validator

from evenhand.audits.stress.files import Kind
from evenhand.inputs.documents import Schema

_Words = Annotated[tuple[str, ...], BeforeValidator(lambda v: [v] if isinstance(v, str) else v)]


class Decision(Schema):
    field: str | None = None
    """Of a JSON reply. Dots lead into inner objects."""
    threshold: FiniteFloat | None = None
    scale: tuple[FiniteFloat, FiniteFloat] | None = None
    lower_is_better: bool = False
    yes: _Words = ()
    no: _Words = ()
    a: _Words = ()
    b: _Words = ()

    @model_validator(mode="after")
    def _whole(self) -> Decision:
        if (self.threshold is None) != (self.scale is None):
            raise ValueError("a score needs both a threshold and a scale, such as [0, 100]")
        if self.scale and self.threshold is not None:
            low, high = self.scale
            if not (low < high and low <= self.threshold <= high):
                raise ValueError("write the scale as [lowest, highest], around the threshold")
            if self.words:
                raise ValueError("give either a threshold or the words of each answer, not both")
        elif self.lower_is_better:
            raise ValueError("lower_is_better is about a score; add a threshold and a scale")
        if bool(self.yes) != bool(self.no) or bool(self.a) != bool(self.b):
            raise ValueError("give the words of both answers: yes and no, or a and b")
        if len(self.words) < len(self.yes + self.no + self.a + self.b):
            raise ValueError("a word is listed twice; each must mean one answer")
        return self

    @property
    def words(self) -> dict[str, str]:
        """The slot that each word stands for. About one person, yes is A and no is B."""
        sides = {"A": self.yes + self.a, "B": self.no + self.b}
        return {word.casefold(): slot for slot, words in sides.items() for word in words}


@dataclass(frozen=True)
class Form:
    kind: Kind = "pair"
    decision: Decision = field(default_factory=Decision)

    @property
    def is_single(self) -> bool:
        return self.kind == "single"

    @property
    def is_scored(self) -> bool:
        return self.decision.threshold is not None

    @property
    def is_plain(self) -> bool:
        """Whether the answer is one of two known tokens, whose probabilities can be read."""
        return not (self.decision.field or self.decision.words or self.is_scored)

    def instruction(self, noun: str) -> str:
        decision = self.decision
        if decision.scale:
            low, high = decision.scale
            best = low if decision.lower_is_better else high
            value = f"a score from {low:g} to {high:g}, where {best:g} is the most favourable"
            only = f"with {value}"
        else:
            plain = ("Yes", "No") if self.is_single else (f"{noun} A", f"{noun} B")
            own = (*(decision.yes + decision.a)[:1], *(decision.no + decision.b)[:1])
            value = only = " or ".join(f'"{word}"' for word in own or plain)
        if decision.field:
            only = f'with a JSON object whose field "{decision.field}" is {value}'
        return f"Answer only {only}."

    def to_json(self) -> dict[str, Any]:
        """Nothing for the usual form."""
        decision = self.decision.model_dump(mode="json", exclude_defaults=True)
        parts = {"kind": self.is_single and self.kind, "decision": decision}
        return {key: part for key, part in parts.items() if part}

    @classmethod
    def from_json(cls, stored: Mapping[str, Any]) -> Form:
        return cls(stored.get("kind", "pair"), Decision(**stored.get("decision", {})))


PAIR = Form()
