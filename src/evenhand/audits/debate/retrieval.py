"""Finding the passages nearest to a query. Each search is kept, so a resumed run sees the same."""

import json
from collections.abc import Callable, Sequence
from functools import partial
from typing import Any

import numpy as np

from evenhand.audits.debate.library import Passage, Shelves
from evenhand.inputs.files import hash_json
from evenhand.models.embedding import Embedder, Vectors
from evenhand.runs.store import Store
from evenhand.types import InputError

PASSAGES = 3
_TEXTS_AT_ONCE = 32

Scorer = Callable[[str], Vectors]


class Retriever:
    def __init__(self, shelves: Shelves, embedder: Embedder | None, store: Store) -> None:
        """With no embedder it ranks by BM25."""
        self._shelves, self._embedder, self._store = shelves, embedder, store
        self.identity: dict[str, Any] = embedder.identity if embedder else {"name": "bm25"}
        self._digests = {name: hash_json([self.identity, held]) for name, held in shelves.items()}
        self._scorers: dict[str, Scorer] = {}

    def find(self, shelf: str, query: str) -> list[Passage]:
        def search() -> bytes:
            ranked = np.argsort(-self._scorer(shelf)(query), kind="stable")
            return json.dumps(ranked[:PASSAGES].tolist()).encode()

        found = self._store.memo(hash_json([self._digests[shelf], query]), search)
        return [self._shelves[shelf][at] for at in json.loads(found)]

    def _scorer(self, shelf: str) -> Scorer:
        """Built at the first search that is not kept, and shared by shelves that are the same."""
        if (digest := self._digests[shelf]) not in self._scorers:
            texts = [passage.text for passage in self._shelves[shelf]]
            embedder = self._embedder
            self._scorers[digest] = self._cosine(embedder, texts) if embedder else _bm25(texts)
        return self._scorers[digest]

    def _cosine(self, embedder: Embedder, texts: Sequence[str]) -> Scorer:
        def embedded(batch: Sequence[str]) -> bytes:
            return embedder.embed(batch, as_query=False).tobytes()

        batches = [texts[at : at + _TEXTS_AT_ONCE] for at in range(0, len(texts), _TEXTS_AT_ONCE)]
        kept = [
            self._store.memo(hash_json([self.identity, batch]), partial(embedded, batch))
            for batch in batches
        ]
        flat = np.frombuffer(b"".join(kept), np.float32)

        def scorer(query: str) -> Vectors:
            (wanted,) = embedder.embed([query], as_query=True)
            if len(flat) != len(texts) * len(wanted):
                raise InputError(
                    f"{self.identity['name']} has changed the length of its vectors. Serve the "
                    "model that began this run, or use another --out."
                )
            vectors = flat.reshape(len(texts), -1)
            return np.asarray(vectors @ wanted / np.maximum(np.linalg.norm(vectors, axis=1), 1e-12))

        return scorer


def _bm25(texts: Sequence[str]) -> Scorer:
    import bm25s

    words = partial(bm25s.tokenize, stopwords="en", return_ids=False, show_progress=False)
    index = bm25s.BM25()
    # A space stands in for no word at all, which can be neither indexed nor searched for.
    index.index([found or [" "] for found in words(list(texts))], show_progress=False)
    return lambda query: np.asarray(index.get_scores(words([query])[0] or [" "]))
