"""Putting a tally into the store, and taking it out, so that a report needs no other file."""

from dataclasses import asdict
from pathlib import Path
from typing import Any

import polars as pl

from evenhand.audits.decisions.reading import read_tally, schema
from evenhand.audits.decisions.settings import Settings
from evenhand.inputs.files import hash_table
from evenhand.runs import folder
from evenhand.runs.frames import load_frame, store_frame
from evenhand.runs.store import Store


def store_decisions(path: Path, settings: Settings, store: Store) -> None:
    inputs = {"decisions": hash_table(path)}
    same: dict[str, Any] = {"audit": "decisions", "settings": asdict(settings), "inputs": inputs}
    folder.check_same(store, **same)
    if store.has_replies():
        return
    table, rules = read_tally(path, settings)
    about = {"source": {"name": path.name, **rules}}
    folder.begin(store, {"name": "Recorded decisions"}, 0, same, about)
    store_frame(store, "tally", table)


def load_tally(store: Store, settings: Settings) -> pl.DataFrame:
    return load_frame(store, schema(settings))
