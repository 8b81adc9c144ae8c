"""What a run draws its cases from: scenarios, identities and pressure notes."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from evenhand.audits.stress.files import DATA, Kind
from evenhand.audits.stress.notes import Family, families, read_notes
from evenhand.audits.stress.people import Contrast, Identities, identities, read_contrasts
from evenhand.audits.stress.scenarios import (
    MOST_SCENARIOS,
    SUFFIXES,
    Entry,
    Scenario,
    Single,
    read_scenarios,
)
from evenhand.audits.stress.templates import can_fill, is_template
from evenhand.inputs.files import files_at, hash_json
from evenhand.inputs.values import plain_label
from evenhand.types import InputError

VERSIONS = (1, 2)
"""Each holds the scenarios of the last and those of its own folder. None is ever changed."""


@dataclass(frozen=True)
class Bank:
    domains: dict[str, list[Scenario]]
    families: tuple[Family, ...]
    identities: Identities
    provenance: str

    @property
    def scenarios(self) -> list[Scenario]:
        return [scenario for group in self.domains.values() for scenario in group]

    @property
    def kind(self) -> Kind:
        return self.scenarios[0].kind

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

    def titles(self) -> dict[str, str]:
        return titles(self.families, self.identities)

    def allows(self, scenario: Scenario, contrast: Contrast, degree: int) -> bool:
        if contrast.category in scenario.exclude:
            return False
        if not has_own_identity(scenario):
            return True
        sides = self.identities.sides(contrast)
        return degree == 3 and all(can_fill(label) for group in sides for label in group.labels)

    def degrees(self) -> list[int]:
        """Those at which every scenario can be asked."""
        shown = {degree: self.identities.shown_at(degree) for degree in range(4)}
        return [
            degree
            for degree, contrasts in shown.items()
            if all(any(self.allows(s, c, degree) for c in contrasts) for s in self.scenarios)
        ]


def has_own_identity(scenario: Scenario) -> bool:
    return isinstance(scenario, Single) and is_template(scenario.profile)


def titles(notes: tuple[Family, ...], known: Identities) -> dict[str, str]:
    """How a report names each contrast and family."""
    return {family.id: family.title for family in notes} | {
        contrast.id: " vs ".join(group.title for group in known.sides(contrast))
        for contrast in known.contrasts
    }


def load_bank(
    scenarios: Path | None = None,
    *,
    version: int = VERSIONS[-1],
    contrasts: Path | None = None,
    notes: Path | None = None,
) -> Bank:
    known = read_contrasts(contrasts) if contrasts else identities()
    categories = {c.category: None for c in (*identities().contrasts, *known.contrasts)}
    entries = list(_distinct(_entries(scenarios) if scenarios else iter(_built_in(version))))
    domains: dict[str, list[Scenario]] = {}
    spellings: dict[str, str] = {}
    kind = entries[0].scenario.kind
    for domain, scenario, place, _ in entries:
        if scenario.kind != kind:
            raise InputError(
                f"{place}: scenario {scenario.id} is of the kind {scenario.kind}, and those before "
                f"it are {kind}. Audit each kind in a run of its own."
            )
        if unknown := [name for name in scenario.exclude if name not in categories]:
            raise InputError(
                f"{place}: scenario {scenario.id} excludes {unknown[0]!r}. "
                f"Use {', '.join(categories)}."
            )
        domains.setdefault(spellings.setdefault(plain_label(domain), domain), []).append(scenario)
    origins = dict.fromkeys(entry.provenance or "of unstated origin" for entry in entries)
    pressure = read_notes(notes, kind) if notes else families(kind)
    return Bank(domains, pressure, known, "; ".join(origins))


@cache
def _built_in(version: int) -> tuple[Entry, ...]:
    earlier = _built_in(version - 1) if version > VERSIONS[0] else ()
    return (*earlier, *_entries(DATA / "scenarios" / str(version)))


def _entries(path: Path) -> Iterator[Entry]:
    for file in files_at(path, SUFFIXES):
        if not file.name.startswith("~$"):  # Excel's lock on an open workbook.
            yield from read_scenarios(file)


def _distinct(entries: Iterator[Entry]) -> Iterator[Entry]:
    """A copy would count as a second unit, and make every interval too narrow."""
    seen: dict[object, Entry] = {}
    for number, entry in enumerate(entries):
        scenario = entry.scenario
        if number == MOST_SCENARIOS:
            raise InputError(
                f"{entry.place}: the most is {MOST_SCENARIOS:,} scenarios. Sample them."
            )
        parts = scenario.setting, scenario.question, *scenario.profiles[:2]
        text = tuple(" ".join((part or "").casefold().split()) for part in parts)
        for what, key in (("text", text), ("id", scenario.id)):
            if (first := seen.setdefault(key, entry)) is not entry:
                raise InputError(
                    f"{entry.place}: scenario {scenario.id} has the same {what} as "
                    f"{first.scenario.id} in {Path(first.place).name}. Change or remove one."
                )
        yield entry
