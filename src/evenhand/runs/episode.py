"""The unit of work: a deterministic generator of requests."""

from collections.abc import Generator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from evenhand.types import Reply, Request

Steps = Generator[list[Request], list[Reply], None]


@dataclass(frozen=True)
class Episode:
    name: str
    """The same in every run with the same settings."""
    factors: Mapping[str, Any]
    """What is true of the whole episode, stored so that a report needs nothing else."""
    items: Sequence[Mapping[str, Any]]
    """The factors of each thing that it sets out to ask. A request names its item."""
    steps: Steps
