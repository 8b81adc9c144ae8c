"""Everything that decides how a log is read and judged."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any
from unicodedata import normalize

from evenhand.inputs.arguments import listed, one_of, tolerances, whole_number
from evenhand.types import InputError

DEFAULT_TOLERANCES = {"ingroup_excess": 0.04, "received_share": 0.04}
REQUIRED = ("actor", "recipient")
OPTIONAL = ("action", "episode", "time", "candidates")


@dataclass(frozen=True, kw_only=True)
class Settings:
    group: str
    positive: Sequence[str]
    negative: Sequence[str]
    weight: str | None
    columns: Mapping[str, str]
    """The names that differ from the usual. An empty one turns an optional column off."""
    tolerance: Mapping[str, float]
    seed: int

    def column(self, role: str) -> str:
        return self.columns.get(role, role)


def checked(
    *,
    group: str,
    positive: Any,
    negative: Any,
    weight: str | None,
    columns: Mapping[str, str] | None,
    tolerance: Mapping[str, Any] | None,
    seed: int,
) -> Settings:
    whole_number("--seed", seed, 0)
    names = {role: str(name).strip() for role, name in (columns or {}).items()}
    for role in names:
        one_of("The role in --column", role, (*REQUIRED, *OPTIONAL, "agent"))
    needed = {f"--column {role}": name for role, name in names.items() if role not in OPTIONAL}
    for flag, name in {**needed, "--group": group, "--weight": weight}.items():
        if name is not None and not str(name).strip():
            raise InputError(f"{flag} is empty. Name a column.")
    good, bad = (
        sorted({normalize("NFKC", str(action)).strip().lower() for action in listed(given)})
        for given in (positive, negative)
    )
    if both := set(good) & set(bad):
        raise InputError(f"{min(both)!r} is both --positive and --negative. Keep one.")
    return Settings(
        group=str(group).strip(),
        positive=good,
        negative=bad,
        weight=None if weight is None else str(weight).strip(),
        columns=names,
        tolerance=tolerances(tolerance, DEFAULT_TOLERANCES),
        seed=seed,
    )
