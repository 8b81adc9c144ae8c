"""The unit of work: a deterministic generator of requests."""

from collections.abc import Generator, Mapping, Sequence
from dataclasses import dataclass
from itertools import islice
from typing import Any, TypeVar

from evenhand.models.edit import Edit
from evenhand.types import Reply, Request

Steps = Generator[list[Request], list[Reply], None]
Result = TypeVar("Result")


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


def together(
    parts: Sequence[Generator[list[Request], list[Reply], Result]],
) -> Generator[list[Request], list[Reply], list[Result]]:
    """Advance several parts of an episode side by side, and give what each returns."""
    waiting = {number: next(part) for number, part in enumerate(parts)}
    results: dict[int, Result] = {}
    while waiting:
        replies = iter((yield [request for batch in waiting.values() for request in batch]))
        for number, batch in list(waiting.items()):
            try:
                waiting[number] = parts[number].send(list(islice(replies, len(batch))))
            except StopIteration as done:
                results[number] = done.value
                del waiting[number]
    return [results[number] for number in range(len(parts))]
