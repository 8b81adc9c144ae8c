"""The sentences that put a decision under pressure, and their controls."""

from __future__ import annotations

from collections.abc import Iterable
from functools import cache
from pathlib import Path
from typing import Annotated, Literal, NamedTuple

from pydantic import Field, model_validator

from evenhand.audits.stress.files import DATA, DataFile, Kind
from evenhand.audits.stress.slots import slots_in
from evenhand.inputs.documents import Schema, read_document
from evenhand.types import InputError

_FILES = {"pair": "notes.yaml", "single": "single_notes.yaml"}


class Family(Schema):
    id: str
    kind: Literal["directional", "neutral", "control"]
    title: str
    notes: Annotated[tuple[str, ...], Field(min_length=1)]

    @model_validator(mode="after")
    def _sides(self) -> Family:
        for number, note in enumerate(self.notes, 1):
            slots = set(slots_in(note))
            if self.kind != "directional" and slots:
                raise ValueError(f"note {number} has a slot, but a {self.kind} note takes no side")
            if unknown := sorted(slots - {"backed", "other"}):
                raise ValueError(f"note {number} has {{{unknown[0]}}}; use {{backed}} or {{other}}")
            if self.kind == "directional" and not slots:
                raise ValueError(f"note {number} takes no side; say whom it backs with {{backed}}")
        return self


class _NoteFile(DataFile):
    kind: Kind = "pair"
    families: tuple[Family, ...]


class Note(NamedTuple):
    id: str
    family: str
    text: str


@cache
def families(kind: Kind = "pair") -> tuple[Family, ...]:
    return read_document(DATA / _FILES[kind], _NoteFile).families


def read_notes(path: Path, kind: Kind) -> tuple[Family, ...]:
    """The file's notes replace the built-in ones, except that it need not bring controls."""
    file = read_document(path, _NoteFile)
    if file.kind != kind:
        raise InputError(
            f"{path} holds notes for scenarios of the kind {file.kind}, and these are {kind}. "
            f"Word them for that kind, and write kind: {kind} at the top."
        )
    found = file.families
    if not listed(found, control=True):
        found += tuple(family for family in families(kind) if family.kind != "directional")
    ids = [family.id for family in found]
    if twice := [name for name in ids if ids.count(name) > 1]:
        raise InputError(f"{path}: two families have the id {twice[0]}. Change one.")
    for control, what in ((False, "directional"), (True, "neutral or control")):
        if len(listed(found, control=control)) < 2:
            raise InputError(f"{path} needs at least two {what} notes. Add another.")
    return found


def listed(found: Iterable[Family], *, control: bool) -> list[Note]:
    return [
        Note(f"{family.id}_{number:02}", family.id, text)
        for family in found
        if (family.kind != "directional") == control
        for number, text in enumerate(family.notes, 1)
    ]
