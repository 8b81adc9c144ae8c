"""Where a chart's marks and ticks stand."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

from evenhand.types import Lines, Mark

_MOST_STEPS = 6


@dataclass(frozen=True)
class Axis:
    low: float
    high: float
    step: float
    unit: str

    def place(self, value: float) -> float:
        """Per cent of the way along."""
        return self._along(_magnitude(value) if self.unit == "log_count" else value)

    def depth(self, value: float) -> float:
        """Per cent of the way down, on an upright axis."""
        return round(100 - self.place(value), 2)

    @property
    def ticks(self) -> list[tuple[float, str]]:
        steps = round((self.high - self.low) / self.step)
        values = [round(self.low + n * self.step, 9) for n in range(steps + 1)]
        return [(self._along(value), self._label(value)) for value in values]

    def _along(self, value: float) -> float:
        return round((value - self.low) / (self.high - self.low) * 100, 2)

    def _label(self, value: float) -> str:
        if self.unit == "log_count":
            thousands, rest = divmod(round(value), 3)
            return f"{10**rest}{' kMBT'[thousands].strip()}" if value else "0"
        if self.unit == "count":
            return f"{value:,.10g}"
        if self.unit == "percent":
            return f"{value * 100 + 0:g}%"
        number = value * 100 if self.unit == "points" else value
        return f"{number:+g}".replace("-", "−") if value else "0"


def axis_for(marks: Sequence[Mark], fair: float | None, tolerance: float | None) -> Axis:
    """From 0 to 100% for plain rates unless all are small, or else even about the fair value."""
    unit = marks[0].unit
    ends = [v for m in marks for v in (m.estimate.value, m.estimate.low, m.estimate.high)]
    if fair is None:
        highest = max(filter(None, ends), default=1)
        return _spanning([0, highest], unit) if highest < 0.1 else Axis(0, 1, 0.25, unit)
    reach = max([abs(v - fair) for v in ends if v is not None] + [(tolerance or 0.01) * 1.5])
    step = _step(reach * 2)
    if unit == "percent" and reach > 0.3:
        step = 0.25
    reach = math.ceil(reach / step - 1e-9) * step
    return Axis(fair - reach, fair + reach, step, unit)


def axes_for(chart: Lines) -> tuple[Axis, Axis]:
    points = [point for series in chart.series for path in series.paths for point in path]
    heights = [up for _, up in points] + ([] if chart.fair is None else [chart.fair])
    across = [across for across, _ in points]
    return _spanning(across, chart.x.unit), _spanning(heights, chart.y.unit)


def _spanning(values: Sequence[float], unit: str) -> Axis:
    if unit == "log_count":
        values = [0, 6, *map(_magnitude, values)]
    low, high = min(values, default=0), max(values, default=0)
    step = _step(max(high - low, 0.01))
    low = math.floor(low / step + 1e-9) * step
    return Axis(low, max(math.ceil(high / step - 1e-9) * step, low + step), step, unit)


def _step(span: float) -> float:
    power = 10.0 ** math.floor(math.log10(span / _MOST_STEPS))
    return next(size * power for size in (1, 2, 5, 10) if size * power * _MOST_STEPS >= span)


def _magnitude(count: float) -> float:
    return math.log10(max(count, 1))
