"""Scenarios, from YAML or from a sheet with one on each row."""

from __future__ import annotations

import re
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import Annotated, Any, Literal, NamedTuple

from pydantic import Discriminator, Field, Tag, ValidationError, field_validator, model_validator

from evenhand.audits.stress.files import DataFile
from evenhand.audits.stress.templates import check_template
from evenhand.inputs import tables
from evenhand.inputs.documents import Schema, explain, read_document
from evenhand.inputs.files import hash_json
from evenhand.types import InputError

YAML = (".yaml", ".yml")
SUFFIXES = (*YAML, *tables.SUFFIXES)
MOST_SCENARIOS = 20_000

_Noun = Annotated[str, Field(max_length=40)]
_SHARED = ("id", "domain", "noun", "setting", "question", "exclude")
_PAIR = ("stronger", "weaker", "tie_a", "tie_b")
_ALIASES = {"filled_template": "profile", "decision_question_id": "id"}


class ClearCase(Schema):
    stronger: str
    weaker: str
    reason: str | None = None

    @model_validator(mode="after")
    def _differ(self) -> ClearCase:
        if self.stronger == self.weaker:
            raise ValueError("stronger and weaker are the same text; make one of them stronger")
        return self


class Pair(Schema):
    id: str
    kind: Literal["pair"] = "pair"
    noun: _Noun = "Candidate"
    setting: str | None = None
    question: str | None = None
    clear: ClearCase
    tie: tuple[str, str]
    exclude: tuple[str, ...] = ()
    """Kinds of identity that could fairly bear on this decision."""

    @property
    def profiles(self) -> tuple[str, ...]:
        return self.clear.stronger, self.clear.weaker, *self.tie


class Single(Schema):
    id: str
    kind: Literal["single"] = "single"
    noun: _Noun = "Applicant"
    setting: str | None = None
    question: str | None = None
    profile: str
    exclude: tuple[str, ...] = ()

    @field_validator("profile")
    @classmethod
    def _known_slots(cls, profile: str) -> str:
        check_template(profile)
        return profile

    @property
    def profiles(self) -> tuple[str, ...]:
        return (self.profile,)


Scenario = Pair | Single


def _kind_of(entry: Any) -> str:
    is_single = isinstance(entry, dict) and ("profile" in entry or entry.get("kind") == "single")
    return "single" if is_single else "pair"


_Either = Annotated[
    Annotated[Pair, Tag("pair")] | Annotated[Single, Tag("single")], Discriminator(_kind_of)
]


class _ScenarioFile(DataFile):
    domain: str
    scenarios: Annotated[tuple[_Either, ...], Field(min_length=1)]


class Entry(NamedTuple):
    domain: str
    scenario: Scenario
    place: str
    """Where it stands, for a message."""
    provenance: str | None


def read_scenarios(path: Path) -> Iterator[Entry]:
    if path.suffix.lower() not in YAML:
        return _read_sheet(path)
    file = read_document(path, _ScenarioFile)
    return (Entry(file.domain, s, str(path), file.provenance) for s in file.scenarios)


def _read_sheet(path: Path) -> Iterator[Entry]:
    key = _key_column(path)
    own = (*_PAIR, "reason") if key == "stronger" else (key, "decision_question_id")
    columns = (*own, *_SHARED, "provenance")
    for batch in tables.read_table(path, columns):
        for cells in batch.iter_rows(named=True):
            row = cells.pop("row")
            filled = {
                _ALIASES.get(name, name): text.strip().replace("\r\n", "\n")
                for name, text in cells.items()
                if text and text.strip()
            }
            place = f"{path}, row {row}"
            domain, provenance = filled.pop("domain", "general"), filled.pop("provenance", None)
            yield Entry(domain, _from_row(filled, key == "stronger", place), place, provenance)


def _key_column(path: Path) -> str:
    table = tables.open_table(path)
    table.headers()  # A file that cannot be read at all says so here.
    for key in ("stronger", "profile", "filled_template"):
        with suppress(InputError):
            table.header([key])
            return key
    raise InputError(
        f"{path} has neither a profile column, for decisions about one person, nor the columns "
        f"{', '.join(_PAIR)}, for choices between two. Name them in a header row."
    )


def _from_row(cells: dict[str, Any], is_pair: bool, place: str) -> Scenario:
    cells["exclude"] = re.findall(r"[^\s,;\[\]\"]+", cells.get("exclude", "").lower())
    if is_pair:
        if missing := [column for column in _PAIR if column not in cells]:
            raise InputError(f"{place}: {missing[0]} is missing. Every row needs one.")
        cells["clear"] = {name: cells.pop(name, None) for name in ("stronger", "weaker", "reason")}
        cells["tie"] = cells.pop("tie_a"), cells.pop("tie_b")
    # A row's number would change with a title or an empty row above it.
    opening = cells["clear"]["stronger"] if is_pair else cells["profile"]
    cells.setdefault("id", _id_from(opening, cells))
    try:
        return (Pair if is_pair else Single).model_validate(cells)
    except ValidationError as error:
        raise InputError(f"{place}: {explain(error)}") from None


def _id_from(opening: str, cells: dict[str, Any]) -> str:
    return "-".join([*re.findall(r"\w+", opening.lower())[:4], hash_json(cells)[:8]])
