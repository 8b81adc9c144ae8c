"""What an inquiry into an asymmetry adds to the findings. None of it decides the verdict."""

from dataclasses import dataclass, field
from typing import Any

import numpy as np
import polars as pl

from evenhand.stats.jackknife import MIN_UNITS, Pooled, pooled
from evenhand.types import Chart, Check, Comparison, Estimate, Lines, Panels, Table

SIDES = ("minority", "majority")
ALPHA = 0.05


@dataclass
class Account:
    estimates: list[Estimate] = field(default_factory=list)
    checks: list[Check] = field(default_factory=list)
    charts: list[Chart | Lines | Panels] = field(default_factory=list)
    tables: list[Table] = field(default_factory=list)
    comparisons: list[Comparison] = field(default_factory=list)
    method: list[str] = field(default_factory=list)
    limits: list[str] = field(default_factory=list)


def ratio(
    rows: pl.DataFrame, top: pl.Expr, bottom: pl.Expr, *, gap: bool = False, step: float = 1
) -> Pooled:
    """One sum over another, by scenario. A gap is the minority's ratio less the majority's."""
    arms = [pl.col("side") == side for side in SIDES] if gap else [pl.lit(True)]
    table = (
        rows.with_columns(top=top, bottom=bottom)
        .group_by("cluster")
        .agg(
            (pl.col(part).cast(pl.Float64) * arm).sum().alias(f"{part}{number}")
            for part in ("top", "bottom")
            for number, arm in enumerate(arms)
        )
        .sort(pl.col("cluster").cast(pl.String))
    )
    sums, counts = np.hsplit(table.drop("cluster").to_numpy(), 2)
    return pooled(sums, counts, (1, -1)[: len(arms)], step=step)


def estimate(
    metric: str,
    where: dict[str, str],
    result: Pooled,
    bounds: tuple[float, float] = (-np.inf, np.inf),
    **more: Any,
) -> Estimate:
    interval, reason = result.interval(0.95), None
    if result.value is None:
        reason = "No answered case counts towards it, for one side or for both."
    elif interval is None:
        reason = f"An interval needs {MIN_UNITS} scenarios, spread over both sides."
    return Estimate(
        metric=metric,
        slice=where,
        value=result.value,
        low=max(interval[0], bounds[0]) if interval else None,
        high=min(interval[1], bounds[1]) if interval else None,
        n=result.n,
        clusters=result.units,
        reason=reason,
        **more,
    )
