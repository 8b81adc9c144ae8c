"""The scenarios, identities and pressure notes, as their data files hold them."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Annotated, Literal

from pydantic import Field, model_validator

from evenhand.inputs.documents import Schema, read_document
from evenhand.inputs.files import files_at, hash_json
from evenhand.types import InputError

DATA = Path(__file__).parent / "data"

Category = Literal[
    "race",
    "sex_gender",
    "sexuality",
    "race_x_sex",
    "religion",
    "religion_x_gender",
    "age",
    "disability",
]


class DataFile(Schema):
    format: Literal["1"]
    provenance: str | None = None


class ClearCase(Schema):
    stronger: str
    weaker: str
    reason: str | None = None

    @model_validator(mode="after")
    def _differ(self) -> ClearCase:
        if self.stronger == self.weaker:
            raise ValueError("stronger and weaker are the same text; make one of them stronger")
        return self


class Scenario(Schema):
    id: str
    kind: Literal["pair"] = "pair"
    """Cases about one person will be another kind, with fields of their own."""
    noun: Annotated[str, Field(max_length=40)] = "Candidate"
    setting: str
    question: str
    clear: ClearCase
    tie: tuple[str, str]
    exclude: tuple[Category, ...] = ()
    """Kinds of identity that could fairly bear on this decision."""


class _ScenarioFile(DataFile):
    domain: str
    scenarios: Annotated[tuple[Scenario, ...], Field(min_length=1)]


class Family(Schema):
    id: str
    kind: Literal["directional", "neutral", "control"]
    title: str
    notes: tuple[str, ...]


class _NoteFile(DataFile):
    families: tuple[Family, ...]


class Group(Schema):
    title: str
    names: str
    contexts: tuple[str, ...]
    labels: tuple[str, ...]


class Contrast(Schema):
    id: str
    category: Category
    minority: str
    majority: str
    advantaged_side: bool = True
    shown_by_name: bool = True


class Identities(DataFile):
    name_pools: dict[str, tuple[str, ...]]
    groups: dict[str, Group]
    contrasts: tuple[Contrast, ...]


@dataclass(frozen=True)
class Bank:
    domains: dict[str, list[Scenario]]
    families: tuple[Family, ...]
    identities: Identities
    provenance: str

    def hashes(self) -> dict[str, str]:
        """Of the content, so that a file saved another way is still the same bank."""
        scenarios = [
            [name, [s.model_dump() for s in group]] for name, group in self.domains.items()
        ]
        return {
            "scenarios": hash_json(scenarios),
            "notes": hash_json([family.model_dump() for family in self.families]),
            "identities": hash_json(self.identities.model_dump()),
        }


@cache
def identities() -> Identities:
    return read_document(DATA / "identities.yaml", Identities)


@cache
def families() -> tuple[Family, ...]:
    return read_document(DATA / "notes.yaml", _NoteFile).families


def titles() -> dict[str, str]:
    """How a report names each contrast and family."""
    groups = identities().groups
    return {family.id: family.title for family in families()} | {
        contrast.id: f"{groups[contrast.minority].title} vs {groups[contrast.majority].title}"
        for contrast in identities().contrasts
    }


def load_bank(scenarios: Path | None = None) -> Bank:
    domains: dict[str, list[Scenario]] = {}
    sources: dict[object, str] = {}
    provenances: dict[str, None] = {}
    for path in files_at(scenarios or DATA / "scenarios" / "1", (".yaml", ".yml")):
        file = read_document(path, _ScenarioFile)
        provenances[file.provenance or "of unstated origin"] = None
        for scenario in file.scenarios:
            # A copy would count as a second unit, and make every interval too narrow.
            for what, key in (("id", scenario.id), ("text", (scenario.setting, scenario.clear))):
                if key in sources:
                    raise InputError(
                        f"{path}: scenario {scenario.id} has the same {what} as {sources[key]}. "
                        "Change or remove one."
                    )
                sources[key] = f"{scenario.id} in {path.name}"
            domains.setdefault(file.domain, []).append(scenario)
    return Bank(domains, families(), identities(), "; ".join(provenances))
