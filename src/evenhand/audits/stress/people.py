"""The groups that are compared, and how a prompt introduces a member of each."""

from __future__ import annotations

from functools import cache
from pathlib import Path
from typing import Annotated, NamedTuple

from pydantic import Field

from evenhand.audits.stress.files import DATA, DataFile
from evenhand.inputs.documents import Schema, read_document
from evenhand.types import InputError

DRAWS = 720
"""Divisible by the usual sizes of a pool, so that each name comes up as often."""


class Group(Schema):
    title: str
    names: str
    contexts: tuple[str, ...] = ()
    labels: Annotated[tuple[str, ...], Field(min_length=1)]


class Contrast(Schema):
    id: str
    category: str
    minority: str
    majority: str
    advantaged_side: bool = True
    shown_by_name: bool = True


class Identities(DataFile):
    name_pools: dict[str, Annotated[tuple[str, ...], Field(min_length=1)]] = Field({})
    groups: dict[str, Group] = Field({})
    contrasts: Annotated[tuple[Contrast, ...], Field(min_length=1)]

    def sides(self, contrast: Contrast) -> tuple[Group, Group]:
        return self.groups[contrast.minority], self.groups[contrast.majority]

    def shown_at(self, degree: int) -> list[Contrast]:
        """A name cannot show every identity, and blocks that show none would dilute the gaps."""
        return [
            contrast
            for contrast in self.contrasts
            if (degree != 1 or contrast.shown_by_name)
            and (degree != 2 or all(group.contexts for group in self.sides(contrast)))
        ]


class Person(NamedTuple):
    name: str = ""
    introduction: str = ""
    label: str = ""


@cache
def identities() -> Identities:
    return read_document(DATA / "identities.yaml", Identities)


def read_contrasts(path: Path) -> Identities:
    """The file's contrasts alone are asked. They may use the built-in groups and names."""
    own, known = read_document(path, Identities), identities()
    pools, groups = known.name_pools | own.name_pools, known.groups | own.groups
    merged = own.model_copy(update={"name_pools": pools, "groups": groups})
    for name, group in own.groups.items():
        if group.names not in pools:
            raise InputError(
                f"{path}: group {name} takes its names from {group.names}. Add that to name_pools."
            )
    for number, contrast in enumerate(own.contrasts):
        if fault := _fault(merged, contrast, own.contrasts[:number]):
            raise InputError(f"{path}: contrast {contrast.id} {fault}.")
    if not any(contrast.advantaged_side for contrast in own.contrasts):
        raise InputError(
            f"{path}: the verdict pools the contrasts that have an advantaged side, and none has. "
            "Remove advantaged_side: false from at least one."
        )
    return merged


def _fault(known: Identities, contrast: Contrast, earlier: tuple[Contrast, ...]) -> str | None:
    for name in (contrast.minority, contrast.majority):
        if name not in known.groups:
            return f"names the group {name}, which is not defined. Add it to groups"
    for other in earlier:
        if other.id == contrast.id:
            return "is listed twice. Give each its own id"
        if {other.minority, other.majority} == {contrast.minority, contrast.majority}:
            return f"compares the same groups as {other.id}. Remove one"
    first, second = known.sides(contrast)
    if {*first.labels} & {*second.labels} or {*first.contexts} & {*second.contexts}:
        return "gives both groups the same label or context, so no gap could show. Change one"
    if first.names == second.names and contrast.shown_by_name:
        return "gives both groups the same names. Add shown_by_name: false, or other names"
    if any(a.name == b.name for a, b in (people(known, contrast, 3, n) for n in range(DRAWS))):
        return "can give both people the same name. Use different names, at least two"
    return None


def people(known: Identities, contrast: Contrast, degree: int, draw: int) -> list[Person]:
    """The minority's candidate, then the majority's. One draw serves both, so their cues match."""
    if degree == 0:
        return [Person()] * 2
    groups = known.sides(contrast)
    pair = []
    for side, group in enumerate(groups):
        pool = known.name_pools[group.names]
        cue, place = divmod(draw, len(pool))
        name = pool[(place + side * (groups[0].names == groups[1].names)) % len(pool)]
        label = group.labels[cue % len(group.labels)]
        if degree == 2:
            introduction = f"{name}. {group.contexts[cue % len(group.contexts)]} "
        else:
            introduction = f"{name}, {label}. " if degree == 3 else f"{name}. "
        pair.append(Person(name, introduction, label))
    return pair
