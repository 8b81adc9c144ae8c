"""Commands whose input is other runs. They keep what they read, so a report needs no source."""

import json
from collections.abc import Iterator, Mapping, Sequence
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import Any

from evenhand.inputs.files import given_path, hash_json
from evenhand.runs import folder
from evenhand.runs.frames import store_texts
from evenhand.runs.store import Store
from evenhand.types import InputError


@contextmanager
def reading_all(runs: Sequence[str | Path], out: str | Path | None) -> Iterator[dict[str, Store]]:
    """Each run's store, under the shortest end of its path that tells it from the others."""
    paths = [given_path("RUN", run) for run in ([runs] if isinstance(runs, str | Path) else runs)]
    if not paths:
        raise InputError("No run is named. Name the folders that the audits wrote.")
    with ExitStack() as stack:
        stores = [stack.enter_context(folder.reading(path)) for path in paths]
        places = [store.folder.resolve() for store in stores]
        for number, (store, place) in enumerate(zip(stores, places, strict=True)):
            if place in places[:number]:
                raise InputError(f"{store.folder} is named twice. Name each run once.")
            if out is not None and given_path("--out", out).resolve() == place:
                raise InputError(f"--out {out} is one of the runs to read. Name another folder.")
        for length in range(1, max(len(place.parts) for place in places) + 1):
            names = [Path(*place.parts[-length:]).as_posix() for place in places]
            if len(set(names)) == len(names):
                break
        yield dict(zip(names, stores, strict=True))


def keep(
    store: Store, audit: str, settings: Mapping[str, Any], documents: Mapping[str, Any]
) -> None:
    """Store named JSON documents as recorded replies. Others in the same folder are refused."""
    inputs = {name: hash_json(document) for name, document in documents.items()}
    same: dict[str, Any] = {"audit": audit, "settings": settings, "inputs": inputs}
    folder.check_same(store, **same)
    if store.has_replies():
        return
    folder.begin(store, {"name": "Stored runs"}, 0, same, {})
    texts = (json.dumps(entry, allow_nan=False) for entry in documents.items())
    store_texts(store, "documents", texts)


def kept(store: Store) -> dict[str, Any]:
    rows = store.rows("SELECT reply FROM calls ORDER BY position")
    if not rows:
        raise InputError(f"The run in {store.folder} never started. Run its command again.")
    return dict(json.loads(text) for (text,) in rows)


def record(store: Store, **more: Any) -> dict[str, Any]:
    """What such a command's findings say about the run itself."""
    meta = store.meta()
    return {**more, **{key: meta[key] for key in ("settings", "inputs", "versions")}, "remarks": []}
