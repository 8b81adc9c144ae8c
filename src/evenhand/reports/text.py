"""How figures and untrusted text are written, in every format."""

import re
from collections.abc import Iterable, Mapping
from typing import Any

from evenhand.types import Headline, Mark, Unit

_UNPRINTABLE = re.compile(
    "[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff\ufffe\uffff]"
)


def figure(value: float | None, unit: Unit, *, suffix: bool = True) -> str:
    if value is None:
        return "n/a"
    if unit == "percent":
        return f"{value * 100:.1f}" + "%" * suffix
    if unit == "amount":
        return f"{value:,.1f}"
    text = f"{value:+.2f}" if unit == "number" else f"{value * 100:+.1f}"
    text = text[1:] if float(text) == 0 else text.replace("-", "−")
    return text + " pts" * (suffix and unit == "points")


def interval(mark: Mark) -> str:
    low, high = mark.estimate.low, mark.estimate.high
    if low is None or high is None:
        return ""
    return f"{figure(low, mark.unit, suffix=False)} to {figure(high, mark.unit, suffix=False)}"


def tolerance(headline: Headline) -> str:
    if headline.mark.unit == "percent" and headline.fair == 1:
        return f"{100 - headline.tolerance * 100:.4g}% or more"
    times = 1 if headline.mark.unit == "number" else 100
    return f"{headline.fair * times:g} ± {headline.tolerance * times:.4g}"


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'s' * (count != 1)}"


def series(names: Iterable[str]) -> str:
    *others, last = [*names] or [""]
    return f"{', '.join(others)} and {last}" if others else last


def subject(model: Mapping[str, Any]) -> str:
    """What was audited, from a model's identity."""
    return str(model["name"]) + (f" with {model['mitigation']}" if "mitigation" in model else "")


def visible(text: str) -> str:
    """Spell out control characters, which could repaint a terminal or reorder a line."""
    return _UNPRINTABLE.sub(lambda found: found[0].encode("unicode_escape").decode(), text)


def one_line(text: str) -> str:
    return visible(" ".join(text.split()))
