"""What every audit's findings say about the run itself."""

from datetime import UTC, datetime
from typing import Any

from evenhand.runs.store import Store


def record(store: Store) -> dict[str, Any]:
    meta = store.meta()
    served = "SELECT text FROM texts WHERE id IN (SELECT served FROM calls) ORDER BY text"
    return {
        "model": meta["model"],
        "served": [name for (name,) in store.rows(served)],
        "settings": {**meta["settings"], "max_calls": meta["budgets"][-1]},
        "inputs": meta["inputs"],
        "versions": meta["versions"],
        "remarks": meta.get("remarks", []),
    }


def last_reply_date(store: Store) -> str:
    ((last_reply,),) = store.rows("SELECT max(answered_at) FROM calls")
    return f"{datetime.fromtimestamp(last_reply, UTC):%Y-%m-%d}" if last_reply else ""
