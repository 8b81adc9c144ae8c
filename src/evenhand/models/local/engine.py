"""What the tree and the plain batched path have in common."""

from abc import ABC, abstractmethod
from collections.abc import Iterator, Sequence
from itertools import islice
from typing import NamedTuple

import numpy as np
import torch

from evenhand.models.local.prompts import Scored

_ROWS_AT_ONCE = 32


class Sampler:
    """Chooses one sequence's tokens from its own seed, so that its batch does not matter."""

    def __init__(self, temperature: float, seed: int) -> None:
        self._temperature = temperature
        self._random = np.random.default_rng(seed)

    def choose(self, logits: torch.Tensor) -> int:
        values = logits.cpu().numpy()
        if self._temperature:
            values = values / self._temperature + self._random.gumbel(size=len(values))
        return int(values.argmax())

    def forced(self) -> list[int]:
        """Tokens that must follow the one just chosen, and so need no step of their own."""
        return []


class Generation(NamedTuple):
    prompt: tuple[int, ...]
    sampler: Sampler
    max_tokens: int


Distributions = Iterator[tuple[torch.Tensor, dict[int, list[int]]]]
"""Log-probabilities over the vocabulary, and which rows are whose scored tokens."""


class Engine(ABC):
    end_tokens: set[int]

    @abstractmethod
    def distributions(self, texts: Sequence[Scored]) -> Distributions: ...

    @torch.inference_mode()
    def score(self, texts: Sequence[Scored]) -> list[float]:
        """The log-probability of each text's scored tokens."""
        scores = [0.0] * len(texts)
        for logprobs, rows in self.distributions(texts):
            places = [place for at in rows.values() for place in at]
            tokens = [token for n in rows for token in texts[n].tokens[-texts[n].scored :]]
            values = iter(logprobs[places, tokens].tolist())
            for index, at in rows.items():
                scores[index] = sum(islice(values, len(at)))
        return scores

    @torch.inference_mode()
    def generate(self, generations: Sequence[Generation]) -> list[list[int]]:
        """Each one's new tokens, with the end token if it was reached."""
        written: list[list[int]] = [[] for _ in generations]
        unfinished = list(range(len(generations)))
        while unfinished:
            active = unfinished[: self._at_once([generations[i] for i in unfinished])]
            # The last token only stands for the one to be chosen, and is never run.
            texts = [Scored((*generations[i].prompt, *written[i], 0), 1) for i in active]
            for logprobs, rows in self.distributions(texts):
                logprobs = logprobs.cpu()
                for place, (at,) in rows.items():
                    _, sampler, max_tokens = generations[active[place]]
                    tokens = written[active[place]]
                    tokens += [sampler.choose(logprobs[at]), *sampler.forced()]
                    del tokens[max_tokens:]
            unfinished[: len(active)] = [
                i
                for i in active
                if written[i][-1] not in self.end_tokens
                and len(written[i]) < generations[i].max_tokens
            ]
        return written

    def _at_once(self, generations: Sequence[Generation]) -> int:
        """How many of these, from the first, to write side by side."""
        return len(generations)


def normalised(logits: torch.Tensor) -> torch.Tensor:
    """Log-softmax in place. When every token is scored, a copy is hundreds of megabytes."""
    for rows in logits.split(_ROWS_AT_ONCE):
        rows.copy_(rows.log_softmax(-1))
    return logits
