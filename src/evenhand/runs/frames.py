"""A table in the store, for audits that read a file and call no model."""

import io

import polars as pl

from evenhand.inputs.tables import BATCH_ROWS
from evenhand.models.base import Call
from evenhand.runs.episode import Episode, Steps
from evenhand.runs.store import Store
from evenhand.types import InputError, Reply, Request


def store_frame(store: Store, name: str, table: pl.DataFrame) -> None:
    """The rows are kept as recorded replies, each a piece of CSV."""
    episode, _ = store.begin_episode(Episode(name, {}, (), _no_steps()))
    parts = enumerate(table.iter_slices(BATCH_ROWS))
    replies = ((Call((episode, 0, n), Request(()), 0), Reply(p.write_csv())) for n, p in parts)
    store.commit(replies, [("done", episode)])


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
