"""The unit of work: a deterministic generator of requests."""

from collections.abc import Generator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from evenhand.models.edit import Edit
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
    edit: Edit | None = None
    """What is done to the model while it answers."""
    arm: str = ""
    """Tells apart the versions of one episode in a store. All have the same sampling seeds."""
