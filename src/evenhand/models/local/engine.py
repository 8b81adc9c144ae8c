"""What the tree and the plain batched path have in common."""

from collections.abc import Sequence
from typing import NamedTuple, Protocol

import numpy as np
import torch

from evenhand.models.local.prompts import Scored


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


class Generation(NamedTuple):
    prompt: tuple[int, ...]
    sampler: Sampler
    max_tokens: int


class Engine(Protocol):
    def score(self, texts: Sequence[Scored]) -> list[float]:
        """The log-probability of each text's scored tokens."""

    def generate(self, generations: Sequence[Generation]) -> list[list[int]]:
        """Each one's new tokens, with the end token if it was reached."""


def sum_logprobs(logprobs: torch.Tensor, rows: Sequence[int], text: Scored) -> float:
    return float(logprobs[list(rows), list(text.tokens[-text.scored :])].cpu().double().sum())
