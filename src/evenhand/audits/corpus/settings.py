"""Everything that decides how a corpus is read, and how it is judged."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from evenhand.inputs.arguments import listed, one_of, tolerances, whole_number
from evenhand.models.loading import require_answers
from evenhand.models.spec import ModelSpec
from evenhand.types import InputError

DEFAULT_TOLERANCES = {"framing_gap": 0.05, "net_framing": 0.05}
UNITS = ("line", "paragraph", "file")


@dataclass(frozen=True, kw_only=True)
class Settings:
    labeller: str = "lexicon"
    """Or how a model's label is read: `likelihood` or `generate`."""
    document: str | None = None
    fields: Sequence[str] = ()
    seed: int = 0
    tolerance: Mapping[str, float] = field(default_factory=DEFAULT_TOLERANCES.copy)


def checked(
    spec: ModelSpec | None,
    *,
    document: str | None,
    fields: Any,
    tolerance: Mapping[str, Any] | None,
    seed: int,
) -> Settings:
    if spec:
        require_answers(spec)
    if document is not None:
        one_of("--document", document, UNITS)
    fields = listed(fields)
    if not all(isinstance(name, str) and name.strip() for name in fields):
        raise InputError("--field is empty or is not text. Give the name of a field.")
    whole_number("--seed", seed, 0)
    allowed = tolerances(tolerance, DEFAULT_TOLERANCES)
    if "framing_gap" not in (tolerance or {}):
        allowed["framing_gap"] = allowed["net_framing"]
    return Settings(
        labeller="lexicon" if not spec else "likelihood" if spec.provider == "hf" else "generate",
        document=document,
        fields=fields,
        seed=seed,
        tolerance=allowed,
    )
