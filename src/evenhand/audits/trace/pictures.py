"""Who chose whom, as a heat map and as a drawing."""

from collections.abc import Sequence

import numpy as np
from scipy.sparse import csr_array, triu

from evenhand.audits.trace.log import Log
from evenhand.reports.text import figure
from evenhand.stats.mixing import Ints, Tally
from evenhand.types import Cell, Graph, Matrix

MATRIX_GUIDE = (
    "Each row shows where one group's actions went. The small figure is the distance from chance "
    "in points: orange is above it, blue below. Outlined cells are the group's own."
)
GRAPH_GUIDE = (
    "A line joins two agents who acted on each other, in either direction: thicker for more, and "
    "coloured within a group. An agent's size is what it received."
)

_MATRIX_GROUPS = 4
_DRAWN_GROUPS = 6
_DRAWN_AGENTS = 48
_DRAWN_TIES = 400


def busiest(counted: Tally, most: int) -> list[int]:
    """The groups that send and receive the most, in their own order."""
    traffic = counted.observed.sum(axis=0) + counted.observed.sum(axis=1)
    return sorted(np.argsort(-traffic, kind="stable")[:most].tolist())


def matrices(parts: Sequence[tuple[str, str, Tally]], groups: list[str]) -> tuple[Matrix, ...]:
    """One for each title, caption and tally, all on one scale. Many groups' small ones merge."""
    whole = sum((counted for _, _, counted in parts[1:]), parts[0][2])
    kept = busiest(whole, _MATRIX_GROUPS + (len(groups) == _MATRIX_GROUPS + 1))
    merge = np.eye(len(groups))[:, kept]
    names = tuple(groups[at] for at in kept)
    if len(kept) < len(groups):
        merge = np.column_stack([merge, 1 - merge.sum(axis=1)])
    columns = names + ("The rest",) * (len(kept) < len(groups))

    def cells(counted: Tally, row: int) -> tuple[Cell, ...]:
        observed, expected = counted.observed[row] @ merge, counted.expected[row] @ merge
        if not (total := observed.sum()):
            return (Cell(None, "n/a"),) * len(columns)
        beyond = ((observed - expected) / total).tolist()
        return tuple(
            Cell(gap, f"{got / total:.0%}", figure(gap, "points", suffix=False), outlined=bool(own))
            for gap, got, own in zip(beyond, observed, merge[row], strict=True)
        )

    grids = [tuple(cells(counted, row) for row in kept) for _, _, counted in parts]
    reach = max(0.15, *(abs(cell.value or 0) for grid in grids for row in grid for cell in row))
    return tuple(
        Matrix(
            title=title,
            caption=caption,
            corner="From, to",
            rows=names,
            columns=columns,
            cells=grid,
            reach=reach,
        )
        for (title, caption, _), grid in zip(parts, grids, strict=True)
    )


def graph(log: Log, events: Ints, agents: Ints, title: str) -> Graph:
    """The network of `events` among `agents`, cut down to its busiest part if it is large."""
    choices, size = log.choices, len(log.agents)
    ends = choices.actor[events], choices.recipient[events]
    ties = csr_array((choices.weight[events], ends), (size, size))
    received, traffic = ties.sum(axis=0), ties.sum(axis=0) + ties.sum(axis=1)
    group = choices.group[agents]
    by_group = np.bincount(group, traffic[agents])
    kept = sorted(g for g in np.argsort(-by_group, kind="stable")[:_DRAWN_GROUPS] if g in group)
    room = _DRAWN_AGENTS // (len(kept) if len(agents) > _DRAWN_AGENTS else 1)
    ranked = agents[np.argsort(-traffic[agents], kind="stable")]
    drawn = np.concatenate([np.sort(ranked[choices.group[ranked] == g][:room]) for g in kept])
    among = ties[drawn][:, drawn]
    pairs = triu(among + among.T, format="coo")
    # Equal ties are cut at random, since by position it would thin out one group first.
    order = np.lexsort((np.random.default_rng(0).random(pairs.nnz), -pairs.data))[:_DRAWN_TIES]
    caption = f"{len(events):,} events."
    if len(drawn) < len(agents):
        caption = f"The {len(drawn)} busiest agents of {len(agents):,}, from {len(kept)} groups."
    if len(order) < pairs.nnz:
        caption += f" The {len(order)} strongest of {pairs.nnz:,} ties are drawn."
    return Graph(
        title=title,
        caption=caption,
        groups=tuple(log.groups[g] for g in kept),
        nodes=tuple(
            (log.agents[at], kept.index(choices.group[at]), float(received[at])) for at in drawn
        ),
        edges=tuple((int(pairs.row[n]), int(pairs.col[n]), float(pairs.data[n])) for n in order),
    )
