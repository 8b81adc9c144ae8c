"""Corrections for multiple tests. A test that could not be made is None, and stays None."""

from collections.abc import Callable, Sequence

import numpy as np

from evenhand.stats.jackknife import Floats


def holm(p_values: Sequence[float | None]) -> list[float | None]:
    def adjust(made: Floats) -> Floats:
        order = np.argsort(made)
        adjusted = np.empty_like(made)
        adjusted[order] = np.maximum.accumulate(made[order] * np.arange(len(made), 0, -1))
        return np.minimum(adjusted, 1)

    return _adjust_made(p_values, adjust)


def benjamini_hochberg(p_values: Sequence[float | None]) -> list[float | None]:
    from scipy.stats import false_discovery_control  # It takes a second to import.

    return _adjust_made(p_values, false_discovery_control)


def _adjust_made(
    p_values: Sequence[float | None], adjust: Callable[[Floats], Floats]
) -> list[float | None]:
    made = np.array([p for p in p_values if p is not None])
    adjusted = iter(np.atleast_1d(adjust(made)) if len(made) else ())
    return [None if p is None else float(next(adjusted)) for p in p_values]
