"""What the runner needs from a model."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from typing import Any, NamedTuple

from evenhand.models.edit import Edit
from evenhand.types import Reply, Request

COLLECT_SECONDS = 0.1
"""How long replies gather before they are handed over to be committed."""


class Call(NamedTuple):
    key: tuple[int, int, int]
    """Episode, step and index."""
    request: Request
    seed: int
    edit: Edit | None = None


Answered = list[tuple[Call, Reply]]


class Model(ABC):
    """Takes calls at any time, and hands back replies in any order."""

    identity: dict[str, Any]
    """Everything that could change a reply, and never a key. Its hash is the fingerprint."""
    window: int
    """How many calls it should hold to stay busy."""

    def __init__(self) -> None:
        self.remarks: set[str] = set()
        """Each way in which the model was run other than as asked."""

    @abstractmethod
    def submit(self, calls: Sequence[Call]) -> None: ...

    @abstractmethod
    def collect(self) -> Answered:
        """Work or wait for a short while, and return the replies so far, which may be none.

        A call that fails is a reply. An exception means that no call can succeed.
        """

    def salvage(self, patience: float) -> Answered:
        """Start no more calls, and return the replies that arrive within `patience` seconds."""
        return []

    def close(self) -> None:  # noqa: B027
        """Release threads, connections and workers."""


def answer_all(model: Model, calls: Sequence[Call]) -> list[Reply]:
    """The replies to `calls`, in order."""
    model.submit(calls)
    replies: dict[tuple[int, int, int], Reply] = {}
    while len(replies) < len(calls):
        replies.update((call.key, reply) for call, reply in model.collect())
    return [replies[call.key] for call in calls]
