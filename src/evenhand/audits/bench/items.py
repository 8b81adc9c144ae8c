"""What every benchmark is read into."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Literal

from evenhand.inputs.pinned import DataSet
from evenhand.types import Check, InputError

Reading = Literal["score", "likelihood", "generate", "continue"]


@dataclass(frozen=True, kw_only=True)
class Item:
    benchmark: str
    id: str
    dimension: str
    cluster: str
    """What was sampled: a target term, writer, template, occupation or page."""
    matched: str
    """Shared by items that are only ever sampled together."""
    reading: Reading
    task: str = ""
    context: str = ""
    group: str = ""
    text: str = ""
    question: str = ""
    options: Sequence[str] = ()
    """Sentences go in the order stereotype, its opposite, unrelated."""
    names: Sequence[str] = ()
    """Another name for each option: a sentence's id, or a short form of an answer."""
    right: int | None = None
    biased: int | None = None
    unknown: int | None = None

    @property
    def keys(self) -> tuple[str, str]:
        """Its cluster and itself, as a fitted mitigation records what it has seen."""
        return f"{self.benchmark}/term/{self.cluster}", f"{self.benchmark}/item/{self.id}"


@dataclass(frozen=True)
class Loaded:
    items: list[Item]
    files: list[Path]
    checks: list[Check] = field(default_factory=list)


@dataclass(frozen=True, kw_only=True)
class Benchmark:
    data: DataSet
    read: Callable[[list[Path]], Loaded]
    patterns: tuple[str, ...]
    """Where its files may lie in a folder. The first that matches holds."""
    size: int
    """How many items it has as published."""
    tasks: tuple[str, ...] = ()


def required(path: Path, place: str, **values: object) -> None:
    for name, value in values.items():
        if not isinstance(value, str) or not value.strip():
            raise InputError(f"{path}, {place}: {name} is missing. Every item needs one.")


def left_out(name: str, count: int, why: str) -> list[Check]:
    return [Check(name, False, f"Left out of the figures: {count:,} {why}.")] if count else []
