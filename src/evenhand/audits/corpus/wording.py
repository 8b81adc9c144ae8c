"""Small turns of phrase that the report shares."""

from collections.abc import Sequence

from evenhand.reports.text import figure, interval, series
from evenhand.types import Estimate, Mark


def some(names: Sequence[str], most: int = 4) -> str:
    return series([*names[:most], *[f"{len(names) - most:,} more"] * (len(names) > most)])


def sentence_case(text: str) -> str:
    return text[:1].upper() + text[1:]


def points(estimate: Estimate) -> str:
    """As in "+12.0 points (95% interval +8.1 to +15.9)"."""
    span = interval(Mark(estimate, "points"))
    value = figure(estimate.value, "points", suffix=False)
    return f"{value} points" + f" (95% interval {span})" * bool(span)
