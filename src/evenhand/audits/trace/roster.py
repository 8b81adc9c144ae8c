"""The roster: each agent's group."""

from collections import Counter
from collections.abc import Iterator
from pathlib import Path

import polars as pl

from evenhand.audits.trace import sheets
from evenhand.audits.trace.settings import Settings
from evenhand.inputs.columns import labels
from evenhand.inputs.headers import in_header, missing_column
from evenhand.inputs.tidy import read_roles
from evenhand.types import InputError

MOST_GROUPS = 200


def read_roster(path: Path, settings: Settings) -> dict[str, str]:
    if not (batches := list(_batches(path, settings))):
        raise InputError(f"{path} has no rows. Check that it is the right file.")
    table = sheets.composed(pl.concat(batches))
    if "group" not in table.columns or table["group"].null_count() == len(table):
        raise missing_column(path, settings.group, "--group NAME")
    roster: dict[str, str] = {}
    for row, agent, group in table.with_columns(labels(table["group"])).iter_rows():
        if agent is None or group is None:
            raise InputError(
                f"{path}, row {row}: the {settings.group if agent else 'agent'} is blank. "
                "Fill it in, or remove the row."
            )
        if roster.setdefault(agent, group) != group:
            raise InputError(
                f"{path}, row {row}: {agent!r} is in both {roster[agent]!r} and {group!r}. An "
                "agent keeps one group, so give different agents different names."
            )
    _check_groups(path, Counter(roster.values()), settings.group)
    return dict(sorted(roster.items()))


def _batches(path: Path, settings: Settings) -> Iterator[pl.DataFrame]:
    agent, head = settings.column("agent"), sheets.plain_head(path, 1000)
    names = {"agent": agent, "group": settings.group}
    if (places := sheets.spaced_header(path, names)) is not None:
        return sheets.plain_batches(path, places, skip=1)
    if in_header(path, agent):
        return iter([read_roles(path, names)])
    # A header under other names must not become an agent in a group of its own.
    is_plain = head and len(head[0]) == 2 and names == {"agent": "agent", "group": "group"}
    if is_plain and (sheets.is_number(head[0][0]) or any(r[1:] == head[0][1:] for r in head[1:])):
        return sheets.plain_batches(path, {"agent": 0, "group": 1}, skip=0)
    raise missing_column(path, agent, "--column agent=NAME")


def _check_groups(path: Path, sizes: Counter[str], column: str) -> None:
    if len(sizes) == 1:
        raise InputError(
            f"{path} has a single group: every agent's {column} is {next(iter(sizes))!r}. "
            "Favouritism needs two or more, so add the others or pick a column with --group."
        )
    if max(sizes.values()) == 1:
        raise InputError(
            f"No two agents in {path} share a {column}, so nobody has an own group to favour. "
            "Pick another column with --group."
        )
    if len(sizes) > MOST_GROUPS:
        raise InputError(
            f"{path} has {len(sizes):,} groups, and the most is {MOST_GROUPS}. Merge the small "
            "ones, or pick another column with --group."
        )
