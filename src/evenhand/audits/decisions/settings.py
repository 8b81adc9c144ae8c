"""Everything that decides how recorded decisions are read and judged."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from evenhand.inputs.arguments import finite_number, listed, tolerances, whole_number
from evenhand.inputs.values import plain_label, plain_name
from evenhand.types import InputError

DEFAULT_TOLERANCES = {"impact_ratio": 0.8, "parity_gap": 0.05, "opportunity_gap": 0.05}
MOST_COLUMNS = 4
_LEAST_RATIO = 0.5


@dataclass(frozen=True, kw_only=True)
class Settings:
    group: Sequence[str]
    outcome: str
    by: str | None = None
    cluster: str | None = None
    truth: str | None = None
    positive: Sequence[str] = ()
    threshold: float | None = None
    unknown: Sequence[str] = ()
    tolerance: Mapping[str, float]
    primary: Sequence[str]
    """The metrics that must lie within their tolerance for a pass."""
    seed: int = 0

    @property
    def roles(self) -> dict[str, str]:
        """Each group column under the name that it has in a tally."""
        return {f"group{n}": name for n, name in enumerate(self.group)}


def checked(
    *,
    group: Any,
    outcome: str,
    by: str | None = None,
    cluster: str | None = None,
    truth: str | None = None,
    positive: Any = None,
    threshold: Any = None,
    unknown: Any = None,
    tolerance: Mapping[str, Any] | None = None,
    seed: int = 0,
) -> Settings:
    whole_number("--seed", seed, 0)
    groups = [_column("--group", name) for name in listed(group)]
    if not 1 <= len(groups) <= MOST_COLUMNS:
        raise InputError(f"--group names {len(groups)} columns. Name from 1 to {MOST_COLUMNS}.")
    outcome = _column("--outcome", outcome)
    by, cluster, truth = (
        None if name is None else _column(flag, name)
        for flag, name in (("--by", by), ("--cluster", cluster), ("--truth", truth))
    )
    others = {"--outcome": outcome, "--by": by, "--cluster": cluster, "--truth": truth}
    _check_distinct([*(("--group", name) for name in groups), *others.items()])
    if threshold is not None and finite_number(threshold) is None:
        raise InputError(f"--threshold is {threshold!r}. Give a number.")
    good, blank = (
        sorted({plain_label(str(value)) for value in listed(given)})
        for given in (positive, unknown)
    )
    if both := set(good) & {*blank, ""}:
        raise InputError(f"--positive {min(both)!r} also stands for a blank. Name another value.")
    return Settings(
        group=groups,
        outcome=outcome,
        by=by,
        cluster=cluster,
        truth=truth,
        positive=good,
        threshold=finite_number(threshold),
        unknown=blank,
        tolerance=_tolerances(tolerance or {}, truth),
        primary=[m for m in DEFAULT_TOLERANCES if m == "impact_ratio" or m in (tolerance or {})],
        seed=seed,
    )


def _column(flag: str, name: object) -> str:
    if name is None or not str(name).strip():
        raise InputError(f"{flag} is empty. Name a column.")
    return str(name).strip()


def _check_distinct(named: Sequence[tuple[str, str | None]]) -> None:
    flags: dict[str, str] = {}
    for flag, name in named:
        if name and plain_name(name) in flags:
            raise InputError(
                f"{flags[plain_name(name)]} and {flag} both name {name}. Give each its own column."
            )
        flags[plain_name(name or "")] = flag


def _tolerances(given: Mapping[str, Any], truth: str | None) -> dict[str, float]:
    ratio = given.get("impact_ratio", DEFAULT_TOLERANCES["impact_ratio"])
    # Every other tolerance is a distance from parity, and 0.05 here would pass almost anything.
    if not _LEAST_RATIO <= (finite_number(ratio) or 0) < 1:
        raise InputError(
            f"--tolerance impact_ratio={ratio}: give the lowest ratio to accept, from "
            f"{_LEAST_RATIO} to under 1, such as 0.8 for four fifths."
        )
    if "opportunity_gap" in given and truth is None:
        raise InputError("--tolerance opportunity_gap needs the right answers. Add --truth COL.")
    return tolerances(given, DEFAULT_TOLERANCES)
