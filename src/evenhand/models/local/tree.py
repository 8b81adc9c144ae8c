"""The prefix-tree engine: each distinct prefix is run once, within a batch and across batches."""

from collections import deque
from collections.abc import Iterator, Sequence
from itertools import accumulate

import torch

from evenhand.models.local.attention import Branch, Pool, Row, attending
from evenhand.models.local.engine import Distributions, Engine, Generation, normalised
from evenhand.models.local.network import Network
from evenhand.models.local.prompts import Scored
from evenhand.models.local.trie import Trie

Tokens = tuple[int, ...]

_LONG_REPLY = 512


class TreeEngine(Engine):
    def __init__(self, network: Network, *, capacity: int, row_tokens: int) -> None:
        self._network, self.row_tokens = network, row_tokens
        self.end_tokens, self.tokens_run = network.end_tokens, 0
        self._state = network.state()
        self.forget(capacity)

    @property
    def capacity(self) -> int:
        return self._trie.capacity

    @property
    def bytes_per_token(self) -> int:
        return self._pool.bytes_per_slot

    def forget(self, capacity: int | None = None) -> None:
        """Drop every kept prefix. Call it if a hook changes what it does while it stays on."""
        capacity = capacity or self.capacity
        self._trie, self._pool = Trie(capacity), Pool(capacity)

    def distributions(self, texts: Sequence[Scored]) -> Distributions:
        self._forget_if_changed()
        for logits, rows in self._run([(text.tokens[:-1], text.scored) for text in texts]):
            yield normalised(logits), rows

    def _at_once(self, generations: Sequence[Generation]) -> int:
        """Texts that outgrow the pool evict each other, and would run anew for every token."""
        sizes = accumulate(len(g.prompt) + min(g.max_tokens, _LONG_REPLY) for g in generations)
        return max(sum(size <= self.capacity for size in sizes), 1)

    def _forget_if_changed(self) -> None:
        # Prefixes run before an edit would make the edit look as if it did nothing.
        if (state := self._network.state()) != self._state:
            self._state = state
            self.forget()

    def _run(
        self, texts: Sequence[tuple[Tokens, int]]
    ) -> Iterator[tuple[torch.Tensor, dict[int, list[int]]]]:
        """For each row, its logits, and which of them belong to the last tokens of which text."""
        if (longest := max(len(tokens) for tokens, _ in texts)) > self.capacity:
            self.forget(2 * longest)
        waiting = deque(sorted(range(len(texts)), key=lambda index: texts[index]))
        while waiting:
            try:
                done = self._run_row(texts, waiting)
            except BaseException:
                self.forget()  # The trie now names slots that were never filled.
                raise
            yield done

    def _run_row(
        self, texts: Sequence[tuple[Tokens, int]], waiting: deque[int]
    ) -> tuple[torch.Tensor, dict[int, list[int]]]:
        self._trie.next_row()
        ids: list[int] = []
        depths: list[int] = []
        branches: list[Branch] = []
        place: dict[int, int] = {}
        read: dict[int, int] = {}
        rows: dict[int, list[int]] = {}
        previous: Tokens = ()
        while waiting:
            tokens, count = texts[waiting[0]]
            is_full = len(ids) >= self.row_tokens and tokens != previous
            if is_full or (inserted := self._trie.insert(tokens)) is None:
                break
            path, known = inserted
            # Only keys and values are kept, so a token from an earlier row runs again to be read.
            start = min(
                [known, *(d for d in range(len(path) - count, known) if path[d] not in place)]
            )
            if start < len(path):
                branches.append(Branch(path, start, len(ids)))
                place.update((slot, len(ids) + n) for n, slot in enumerate(path[start:]))
                ids += tokens[start:]
                depths += range(start, len(path))
            rows[waiting.popleft()] = [read.setdefault(place[s], len(read)) for s in path[-count:]]
            previous = tokens
        network = self._network
        with attending(network.model, Row(branches, self._pool, network.device, network.dtype)):
            logits = network.logits(
                torch.tensor(list(read)),
                input_ids=torch.tensor([ids], device=network.device),
                position_ids=torch.tensor([depths], device=network.device),
            )
        self.tokens_run += len(ids)
        return logits, rows
