"""A change to a local model, as plain data that can be sent to a worker."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Literal

EditKind = Literal["projection", "weights", "prefix", "decoding"]


@dataclass(frozen=True)
class Edit:
    kind: EditKind
    digest: str
    """The hash of its settings and tensors."""
    settings: Mapping[str, Any] = field(compare=False)
    tensors: Path | None = field(compare=False, default=None)
    strength: float = 1
