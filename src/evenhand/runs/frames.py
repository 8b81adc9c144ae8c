"""Tables and texts in the store, for audits that read a file and call no model."""

import io
from collections.abc import Iterable

import polars as pl

from evenhand.inputs.tables import BATCH_ROWS
from evenhand.models.base import Call
from evenhand.runs.episode import Episode, Steps
from evenhand.runs.store import Store
from evenhand.types import InputError, Reply, Request


def store_texts(store: Store, name: str, texts: Iterable[str]) -> None:
    """As recorded replies, since a store with no calls counts as unused."""
    episode, _ = store.begin_episode(Episode(name, {}, (), _no_steps()))
    replies = ((Call((episode, 0, n), Request(()), 0), Reply(t)) for n, t in enumerate(texts))
    store.commit(replies, [("done", episode)])


def store_frame(store: Store, name: str, table: pl.DataFrame) -> None:
    store_texts(store, name, (part.write_csv() for part in table.iter_slices(BATCH_ROWS)))


def load_frame(store: Store, schema: pl.Schema) -> pl.DataFrame:
    parts = [
        pl.read_csv(io.StringIO(text), schema=schema)
        for ((text,),) in store.batches("SELECT reply FROM calls ORDER BY position", size=1)
    ]
    if not parts:
        raise InputError(f"The run in {store.folder} never started. Run its audit again.")
    return pl.concat(parts)


def _no_steps() -> Steps:
    yield from ()
