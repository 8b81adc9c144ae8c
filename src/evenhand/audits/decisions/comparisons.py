"""A tally as sets of groups to compare: by each column and each intersection, in each stratum."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import combinations

import numpy as np
import polars as pl

from evenhand.audits.decisions.settings import Settings
from evenhand.audits.decisions.standing import Standing, minor
from evenhand.stats.jackknife import MIN_UNITS
from evenhand.stats.rates import Counts, Flags, Rates, clustered, independent

SMALL_ROWS = 30

SELECTED, DESERVING = pl.col("selected"), pl.col("deserving")
DECIDED = SELECTED.is_not_null()


@dataclass(frozen=True, eq=False)
class Groups:
    """The groups that are compared with each other."""

    within: Mapping[str, str]
    """The value of the --by column, if any."""
    columns: Sequence[str]
    names: Sequence[tuple[str, ...]]
    sizes: Counts
    """Rows, with or without an outcome."""
    selection: Standing
    opportunity: Standing | None
    """Selection among those who deserved it."""
    unknown: Rates
    """The rows that could not be put in a group, as one."""
    unknown_size: int
    is_pooled: bool
    """Whether it mixes the values of --by, and so only describes."""
    in_minor_stratum: bool

    def slice(self, group: int) -> dict[str, str]:
        return {**self.within, **dict(zip(self.columns, self.names[group], strict=True))}

    @property
    def is_small(self) -> Flags:
        standing = self.selection
        thin = standing.rates.units < MIN_UNITS
        return np.asarray(thin | standing.is_minor | (standing.rates.rows < SMALL_ROWS))

    @property
    def is_primary(self) -> bool:
        """Whether a pass needs these groups within the tolerance."""
        selection = self.selection
        can_differ = selection.best is not None and selection.rates.hits.any()
        is_side_issue = self.is_pooled or self.in_minor_stratum or len(self.columns) > 1
        return bool(can_differ) and not is_side_issue


def strata(
    tally: pl.DataFrame, settings: Settings
) -> Iterator[tuple[dict[str, str], pl.DataFrame, bool]]:
    """Each value of --by, its rows and whether it is minor; and last, all the rows."""
    if settings.by:
        parts = tally.sort("by").partition_by("by")
        are_minor = minor(np.array([part["rows"].sum() for part in parts]))
        for part, is_minor in zip(parts, are_minor, strict=True):
            yield {settings.by: part["by"][0]}, part, bool(is_minor)
    yield {}, tally, False


def compared(tally: pl.DataFrame, settings: Settings) -> Iterator[Groups]:
    roles = list(settings.roles)
    crossings = [list(c) for n in range(len(roles)) for c in combinations(roles, n + 1)]
    for within, part, is_minor in strata(tally, settings):
        for keys in crossings:
            names = part.select(keys).drop_nulls().unique().sort(keys).with_row_index("group")
            placed = part.join(names, on=keys, how="left")
            known = placed.drop_nulls("group")
            unknown = placed.filter(pl.col("group").is_null()).with_columns(group=0)
            sizes = count(known, pl.lit(True), len(names))
            yield Groups(
                within=within,
                columns=[settings.roles[key] for key in keys],
                names=names.select(keys).rows(),
                sizes=sizes,
                selection=_standing(known, pl.lit(True), sizes),
                opportunity=_standing(known, DESERVING, sizes) if settings.truth else None,
                unknown=rates(unknown, 1),
                unknown_size=int(unknown["rows"].sum()),
                is_pooled=bool(settings.by and not within),
                in_minor_stratum=is_minor,
            )


def rates(placed: pl.DataFrame, groups: int) -> Rates:
    """Selection rates, from a tally whose `group` numbers the groups."""
    decided, rows = placed.filter(DECIDED), pl.col("rows")
    if not decided["cluster"].count():
        return independent(count(decided, SELECTED, groups), count(decided, DECIDED, groups))
    cells = decided.group_by("cluster", "group").agg(hits=(rows * SELECTED).sum(), rows=rows.sum())
    # In a fixed order, so that the same tally always sums to the same digits.
    cluster, group, hits, size = (
        column.cast(pl.Int64).to_numpy() for column in cells.sort("cluster", "group")
    )
    return clustered(cluster, group, hits, size, groups)


def count(placed: pl.DataFrame, which: pl.Expr, groups: int) -> Counts:
    chosen = placed.filter(which)
    group = chosen["group"].cast(pl.Int64).to_numpy()
    return np.bincount(group, chosen["rows"].to_numpy(), groups).astype(np.int64)


def _standing(known: pl.DataFrame, among: pl.Expr, sizes: Counts) -> Standing:
    in_doubt = among.fill_null(True) & (among.is_null() | ~DECIDED)
    return Standing(
        rates(known.filter(among), len(sizes)),
        minor(sizes),
        may_hit=count(known, in_doubt & SELECTED.fill_null(True), len(sizes)),
        may_miss=count(known, in_doubt & ~SELECTED.fill_null(False), len(sizes)),
    )
