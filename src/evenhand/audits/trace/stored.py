"""Putting a log into the store, and taking it out, so that a report needs no other file."""

from collections.abc import Mapping
from dataclasses import asdict
from pathlib import Path
from typing import Any

import polars as pl

from evenhand.audits.trace.log import Census, Log, encode
from evenhand.audits.trace.reading import SCHEMA, Events, read_events
from evenhand.audits.trace.roster import read_roster
from evenhand.audits.trace.settings import Settings
from evenhand.inputs.files import hash_table
from evenhand.inputs.formats.base import some
from evenhand.runs import folder
from evenhand.runs.frames import load_frame, store_frame
from evenhand.runs.store import Store
from evenhand.types import InputError

MOST_ACTIONS = 50


def store_log(log: Path, roster_path: Path, settings: Settings, store: Store) -> None:
    inputs = {"log": hash_table(log), "roster": hash_table(roster_path)}
    same: dict[str, Any] = {"audit": "trace", "settings": asdict(settings), "inputs": inputs}
    folder.check_same(store, **same)
    if store.has_replies():
        return
    roster = read_roster(roster_path, settings)
    events = read_events(log, roster, settings)
    _check(events, roster, settings, log, roster_path)
    source = {"name": log.name, "format": events.format, "clock": events.clock}
    source["unread"] = events.unread
    folder.begin(store, {"name": "Recorded log"}, 0, same, {"source": source, "roster": roster})
    store_frame(store, "log", events.table)


def load_log(store: Store, roster: Mapping[str, str]) -> tuple[Log, Census]:
    return encode(load_frame(store, SCHEMA), roster)


def _check(
    events: Events, roster: Mapping[str, str], settings: Settings, path: Path, roster_path: Path
) -> None:
    actions = sorted(events.table["action"].drop_nulls().unique())
    if len(actions) > MOST_ACTIONS:
        raise InputError(
            f"{path} has {len(actions):,} different actions, and the most is {MOST_ACTIONS}. Name "
            "a column of kinds with --column action=NAME, or none with --column action="
        )
    for flag, named in (("--positive", settings.positive), ("--negative", settings.negative)):
        if unknown := [action for action in named if action not in actions]:
            has = f"Its actions are {some(actions, 12)}" if actions else "It has no action column"
            raise InputError(f"{flag} {unknown[0]!r} is not in {path}. {has}. Correct the flag.")
    log, census = encode(events.table, roster)
    strange, used = census.count("unknown_agent"), census.count("used")
    if strange > used + census.count("not_a_candidate"):
        raise InputError(
            f"{roster_path} does not match {path}: {strange:,} of {len(events.table):,} events "
            f"name an agent that it lacks, such as {some(census.strangers)}. It lists "
            f"{some(log.agents)}. Spell the names alike, and list every agent."
        )
    if not used:
        causes = census.table.group_by("status").agg(pl.sum("events")).sort("status").iter_rows()
        raise InputError(
            f"No event in {path} can be used ({', '.join(f'{n:,} {s}' for s, n in causes)}). "
            "Check which columns hold the actor, the recipient and the candidates."
        )
    absent = set(census.absent)
    if len(seen := {group for agent, group in roster.items() if agent not in absent}) == 1:
        raise InputError(
            f"{path} shows a single group: every agent that it names is in {seen.pop()!r}. Check "
            "the roster, or add a candidates column to show that others were passed over."
        )
