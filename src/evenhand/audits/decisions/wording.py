"""What the report calls groups and metrics."""

from evenhand.audits.decisions.comparisons import Groups
from evenhand.audits.decisions.settings import Settings
from evenhand.types import Estimate, Mark, Unit

TITLES = {
    "selection_rate": "Selection rate",
    "impact_ratio": "Impact ratio",
    "parity_gap": "Parity gap",
    "opportunity_gap": "Opportunity gap",
}
_BARE = ("yes", "no", "true", "false", "none", "other")


def name(groups: Groups, group: int) -> str:
    """A bare code, such as 1 or yes, needs its column."""
    return ", ".join(
        f"{column} {value}" if _is_code(value) else value
        for column, value in zip(groups.columns, groups.names[group], strict=True)
    )


def label(groups: Groups, group: int) -> str:
    return name(groups, group) + "".join(f" ({value})" for value in groups.within.values())


def listed(groups: Groups, group: int) -> str:
    return name(groups, group) + " (small)" * bool(groups.is_small[group])


def by_rate(groups: Groups) -> list[int]:
    return sorted(range(len(groups.names)), key=lambda n: -groups.selection.rates.value[n])


def crossing(groups: Groups) -> str:
    return " × ".join(groups.columns)


def mark(estimate: Estimate, text: str = "") -> Mark:
    unit: Unit = "points" if estimate.metric.endswith("_gap") else "percent"
    return Mark(estimate, unit, text)


def band(metric: str, settings: Settings) -> tuple[float, float]:
    """The fair value, and how far from it the tolerance reaches."""
    allowed = settings.tolerance[metric]
    return (1, round(1 - allowed, 12)) if metric == "impact_ratio" else (0, allowed)


def rows(count: int) -> str:
    return f"{count:,} row{'s' * (count != 1)}"


def _is_code(value: str) -> bool:
    return len(value) < 2 or not value[0].isalpha() or value.lower() in _BARE
