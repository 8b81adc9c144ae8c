"""What every audit's findings say about the run itself."""

from collections.abc import Iterator, Sequence
from datetime import UTC, datetime
from typing import Any

import polars as pl

from evenhand.runs.store import Store
from evenhand.types import STATUSES, Check

BY_STATUS = tuple((pl.col("status") == status).sum().alias(status) for status in STATUSES)
"""Counts the rows of a table of outcomes that ended in each way."""


def record(store: Store) -> dict[str, Any]:
    meta = store.meta()
    return {
        "model": meta["model"],
        "served": served_models(store),
        "settings": {**meta["settings"], "max_calls": meta["budgets"][-1]},
        "inputs": meta["inputs"],
        "versions": meta["versions"],
        "remarks": meta.get("remarks", []),
    }


def served_models(store: Store) -> list[str]:
    query = "SELECT text FROM texts WHERE id IN (SELECT served FROM calls) ORDER BY text"
    return [name for (name,) in store.rows(query)]


def with_served(subject: str, store: Store) -> str:
    """For a report that speaks of another run."""
    served = served_models(store)
    return f"{subject}, served as {', '.join(served)}" if served else subject


def one_model(served: Sequence[str]) -> Iterator[Check]:
    if len({name.split()[0] for name in served if name.strip()}) > 1:
        detail = f"The server reported more than one model: {', '.join(served[:5])}."
        yield Check("one_model", False, detail)


def last_reply_date(store: Store) -> str:
    ((last_reply,),) = store.rows("SELECT max(answered_at) FROM calls")
    return f"{datetime.fromtimestamp(last_reply, UTC):%Y-%m-%d}" if last_reply else ""
