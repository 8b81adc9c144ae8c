"""A log as numbers, with a count of every event that could not be used."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np
import polars as pl
from scipy.sparse import csr_array, vstack

from evenhand.audits.trace.cells import SEPARATOR
from evenhand.stats.jackknife import MIN_UNITS, Floats
from evenhand.stats.mixing import Choices, Ints

UNNAMED = "(no action)"
STATUSES = ("used", "self_loop", "no_recipient", "zero_weight", "unknown_agent", "not_a_candidate")
HIDING = ("unknown_agent", "not_a_candidate")
"""The events that were choices between agents, and could have gone either way."""

_LISTS_AT_A_TIME = 50_000


@dataclass(frozen=True, kw_only=True)
class Log:
    choices: Choices
    agents: list[str]
    groups: list[str]
    actions: list[str]
    action: Ints
    """Of each event, as is `time`."""
    time: Floats


@dataclass(frozen=True)
class Census:
    """What became of the log's rows."""

    table: pl.DataFrame
    """The `events` and `weight` for each `status`, `action` and `actor_group`."""
    strangers: list[str]
    """The actors and recipients who are not on the roster, the most frequent first."""
    strange_candidates: list[str]
    absent: list[str]
    """The agents on the roster whom the log never mentions."""

    def unseen(self) -> pl.DataFrame:
        """The choices whose recipient is unknown. A blank one is, if its action has any."""
        status = pl.col("status")
        is_blank = (status == "no_recipient") & (status == "used").any().over("action")
        return self.table.filter(status.is_in(HIDING) | is_blank)

    def count(self, *statuses: str) -> int:
        return int(self.table.filter(pl.col("status").is_in(statuses))["events"].sum())


def encode(events: pl.DataFrame, roster: Mapping[str, str]) -> tuple[Log, Census]:
    agents, groups = list(roster), sorted(set(roster.values()), key=natural)
    known = pl.Enum(agents)
    group = pl.Series(roster.values()).cast(pl.Enum(groups)).to_physical().to_numpy().astype(int)
    strangers = pl.concat([events["actor"], events["recipient"]]).drop_nulls().alias("name")
    strangers = strangers.filter(strangers.cast(known, strict=False).is_null())
    table = events.lazy().select(
        pl.col("actor", "recipient").cast(known, strict=False).to_physical().cast(pl.Int32),
        pl.col("action").fill_null(UNNAMED),
        pl.col("weight").fill_null(1),
        pl.col("time").fill_null(pl.int_range(1, pl.len() + 1)),
        pl.col("episode").rank("dense").fill_null(0),
        "candidates",
        status=pl.when(pl.col("recipient").is_null())
        .then(STATUSES.index("no_recipient"))
        .when(pl.col("actor") == pl.col("recipient"))
        .then(STATUSES.index("self_loop"))
        .when(pl.col("weight") == 0)
        .then(STATUSES.index("zero_weight")),
    )
    rows, lists, unlisted = _with_lists(table.collect(), known)
    rows = rows.with_columns(status=_status(rows, lists))
    used = rows.filter(pl.col("status") == "used")
    actions = sorted(used["action"].unique(), key=natural)
    actor, recipient, listed = (used[name].to_numpy() for name in ("actor", "recipient", "listed"))
    # Where no agent recurs, each episode has a cast of its own, and is what was sampled.
    episodes, last = _episodes(rows, lists)
    casts = len(np.unique(last[episodes > 0])) if episodes.max() == 1 else 0
    choices = Choices(
        group=group,
        team=np.unique(np.where(episodes, last, -1) * (casts > 1), return_inverse=True)[1],
        unit=last if casts >= MIN_UNITS else None,
        lists=lists,
        actor=actor,
        recipient=recipient,
        listed=listed,
        weight=used["weight"].to_numpy(),
    )
    log = Log(
        choices=choices,
        agents=agents,
        groups=groups,
        actions=actions,
        action=used["action"].cast(pl.Enum(actions)).to_physical().to_numpy().astype(np.int32),
        time=used["time"].to_numpy(),
    )
    by_group = pl.col("actor").replace_strict(dict(enumerate(roster.values())), default=None)
    counted = rows.group_by("status", "action", actor_group=by_group).agg(
        events=pl.len(), weight=pl.col("weight").sum()
    )
    frequent = strangers.value_counts().sort("count", "name", descending=[True, False])
    absent = [agents[agent] for agent in np.flatnonzero(episodes == 0)]
    return log, Census(counted.sort(pl.all()), frequent["name"].to_list(), unlisted, absent)


def natural(name: str) -> tuple[int, str]:
    """Sorts 2 before 10."""
    return (len(name), name) if name.isdigit() else (1 << 30, name)


def _with_lists(rows: pl.DataFrame, known: pl.Enum) -> tuple[pl.DataFrame, csr_array, list[str]]:
    """Each row's list; the lists, less their actors and any strangers; and those strangers."""
    keys, agents, count = ["actor", "candidates"], len(known.categories), 0
    parts, listed, strangers = [], [], set[str]()
    for part in rows.select(keys).iter_slices(_LISTS_AT_A_TIME):
        distinct = part.drop_nulls().unique(maintain_order=True).with_row_index("at")
        names = distinct.with_columns(pl.col("candidates").str.split(SEPARATOR)).explode(keys[1])
        members = names.with_columns(pl.col("candidates").cast(known, strict=False).to_physical())
        strangers.update(names["candidates"].filter(members["candidates"].is_null()).unique())
        members = members.filter(pl.col("candidates") != pl.col("actor")).unique(["at", keys[1]])
        at = tuple(members[name].to_numpy().astype(np.int32) for name in ("at", "candidates"))
        parts.append(csr_array((np.ones(len(members), np.int8), at), (len(distinct), agents)))
        places = part.join(distinct, on=keys, how="left", maintain_order="left")["at"]
        listed.append((places.cast(pl.Int32) + count).fill_null(-1))
        count += len(distinct)
    rows = rows.drop("candidates").with_columns(listed=pl.concat(listed))
    return rows, vstack(parts, format="csr"), sorted(filter(None, strangers))


def _status(rows: pl.DataFrame, lists: csr_array) -> pl.Series:
    listed, recipient = rows["listed"].to_numpy(), rows["recipient"].fill_null(-1).to_numpy()
    status = np.zeros(len(rows), np.int8)
    if len(chosen := np.flatnonzero((listed >= 0) & (recipient >= 0))):
        outside = lists[listed[chosen], recipient[chosen]] == 0
        status[chosen[outside]] = STATUSES.index("not_a_candidate")
    status[(recipient < 0) | rows["actor"].is_null().to_numpy()] = STATUSES.index("unknown_agent")
    return pl.Series(STATUSES).gather(rows["status"].fill_null(pl.Series(status)))


def _episodes(rows: pl.DataFrame, lists: csr_array) -> tuple[Ints, Ints]:
    """For each agent, whether it is in no episode, in one or in more (2); and its last."""
    agents, episode = lists.shape[1], rows["episode"].to_numpy().astype(np.int64)
    ends = np.full((2, agents), -1)
    for end, order in zip(ends, (-episode + episode.max(), episode), strict=True):
        for side in ("actor", "recipient"):
            present = rows[side].is_not_null().to_numpy()
            np.maximum.at(end, rows[side].drop_nulls().to_numpy(), order[present])
        of_list = np.full(lists.shape[0] + 1, -1)
        np.maximum.at(of_list, rows["listed"].to_numpy(), order)
        sizes = np.diff(lists.indptr)
        np.maximum.at(end, lists.indices, np.repeat(of_list[:-1].astype(np.int32), sizes))
    first, last = episode.max() - ends[0], ends[1]
    return np.where(last < 0, 0, 1 + (first < last)), np.maximum(last, 0)
