"""The figures that decide nothing: selection rates, the widest gaps, and counts of rows."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from typing import Any

import numpy as np
import polars as pl

from evenhand.audits.decisions.comparisons import Groups, rates, strata
from evenhand.audits.decisions.reading import UNKNOWN
from evenhand.audits.decisions.settings import Settings
from evenhand.audits.decisions.standing import TAIL, Standing
from evenhand.audits.decisions.verdict import caveat, span
from evenhand.stats.jackknife import MIN_UNITS
from evenhand.stats.rates import Rates
from evenhand.types import Estimate


def describe(
    tally: pl.DataFrame, comparisons: Sequence[Groups], settings: Settings
) -> tuple[list[Estimate], list[dict[str, Any]]]:
    """Estimates, and what became of the rows on each of their slices."""
    estimates: list[Estimate] = []
    counts: list[dict[str, Any]] = []

    def add(of: Rates, slices: Sequence[Mapping[str, str]], sizes: Any, small: Any) -> None:
        estimates.extend(_selection_rates(of, slices))
        counts.extend(
            {
                "slice": keys,
                "rows": int(sizes[n]),
                "selected": int(of.hits[n]),
                "not_selected": int(of.rows[n] - of.hits[n]),
                "no_outcome": int(sizes[n] - of.rows[n]),
                "small": bool(small[n]),
            }
            for n, keys in enumerate(slices)
        )

    for within, part, is_minor in sorted(strata(tally, settings), key=lambda s: bool(s[0])):
        add(rates(part.with_columns(group=0), 1), [within], [part["rows"].sum()], [is_minor])
    for groups in comparisons:
        slices = [groups.slice(n) for n in range(len(groups.names))]
        add(groups.selection.rates, slices, groups.sizes, groups.is_small)
        if groups.unknown_size:
            add(groups.unknown, [unknown_slice(groups)], [groups.unknown_size], [False])
        if len(groups.columns) == len(settings.group):
            estimates += _widest(groups, settings)
    return estimates, counts


def unknown_slice(groups: Groups) -> dict[str, str]:
    """In an intersection, the rows for which any of its columns is unknown."""
    return {**groups.within, **dict.fromkeys(groups.columns, UNKNOWN)}


def _selection_rates(of: Rates, slices: Sequence[Mapping[str, str]]) -> Iterator[Estimate]:
    low, high = of.interval(TAIL)
    for n, keys in enumerate(slices):
        found = Estimate(
            metric="selection_rate",
            slice=keys,
            value=float(of.value[n]),
            low=float(low[n]),
            high=float(high[n]),
            n=int(of.rows[n]),
            clusters=int(of.units[n]),
        )
        if not found.n:
            found = replace(found, value=None, low=None, high=None, reason="No row has an outcome.")
        elif found.clusters < MIN_UNITS:
            reason = f"Under {MIN_UNITS} rows or clusters, so there is no interval."
            found = replace(found, low=None, high=None, reason=reason)
        yield found


def _widest(groups: Groups, settings: Settings) -> Iterator[Estimate]:
    """The lowest of the finest groups against the best, with both having been picked."""
    measured = {"impact_ratio": groups.selection, "parity_gap": groups.selection}
    measured |= {"opportunity_gap": groups.opportunity} if groups.opportunity else {}
    for metric, standing in measured.items():
        rates = standing.rates
        found = Estimate(
            metric=metric,
            slice=groups.within,
            value=None,
            low=None,
            high=None,
            n=int(rates.rows.sum()),
            clusters=rates.all_units if rates.rows.any() else 0,
            reason="There are no two groups to compare.",
        )
        yield found if standing.best is None else _furthest(found, standing, settings)


def _furthest(blank: Estimate, standing: Standing, settings: Settings) -> Estimate:
    rates = standing.rates
    among = np.flatnonzero(standing.testable if standing.testable.any() else rates.rows > 0)
    lowest = int(among[rates.value[among].argmin()])
    spans = [span(standing, blank.metric, int(group), len(among)) for group in among]
    furthest = min if blank.metric == "impact_ratio" else max
    value, low, high = (
        None if None in ends else furthest(ends) for ends in zip(*spans, strict=True)
    )
    reason = caveat(standing, lowest, value, settings) if low is None else None
    return replace(blank, value=value, low=low, high=high, reason=reason)
