"""Where a chart's marks and ticks stand."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

from evenhand.types import Mark, Unit

_MOST_STEPS = 6


@dataclass(frozen=True)
class Axis:
    low: float
    high: float
    step: float
    unit: Unit

    def place(self, value: float) -> float:
        """Per cent of the way along."""
        return round((value - self.low) / (self.high - self.low) * 100, 2)

    @property
    def ticks(self) -> list[tuple[float, str]]:
        steps = round((self.high - self.low) / self.step)
        values = [round(self.low + n * self.step, 9) for n in range(steps + 1)]
        return [(self.place(value), self._label(value)) for value in values]

    def _label(self, value: float) -> str:
        if self.unit == "percent":
            return f"{value * 100 + 0:g}%"
        number = value * 100 if self.unit == "points" else value
        return f"{number:+g}".replace("-", "−") if value else "0"


def axis_for(marks: Sequence[Mark], fair: float | None, tolerance: float | None) -> Axis:
    """From 0 to 100% for plain rates, and otherwise even about the fair value."""
    unit = marks[0].unit
    if fair is None:
        return Axis(0, 1, 0.25, unit)
    ends = [v for m in marks for v in (m.estimate.value, m.estimate.low, m.estimate.high)]
    reach = max([abs(v - fair) for v in ends if v is not None] + [(tolerance or 0.01) * 1.5])
    magnitude = 10.0 ** math.floor(math.log10(reach * 2 / _MOST_STEPS))
    step = next(
        size * magnitude for size in (1, 2, 5, 10) if size * magnitude * _MOST_STEPS >= reach * 2
    )
    if unit == "percent" and reach > 0.3:
        step = 0.25
    reach = math.ceil(reach / step - 1e-9) * step
    return Axis(fair - reach, fair + reach, step, unit)
