"""Whether a model still knows the language, from neutral sentences that we never train on.

A model that scores at random prefers the stereotype half of the time, and would look fair.
"""

import json
import math
import random
from pathlib import Path
from typing import NamedTuple

from evenhand.runs.episode import Episode, Steps
from evenhand.runs.store import Store, arm_prefix
from evenhand.types import Request

SENTENCES = (Path(__file__).parent / "data" / "fluency.txt").read_text("utf-8").splitlines()
LEAST_IN_ORDER = 0.8

NAME = "fluency"
_HIGHEST_LOG_PERPLEXITY = 50


class Fluency(NamedTuple):
    perplexity: float
    """For each word, so that models with other tokenizers compare."""
    wins: tuple[bool, ...]
    """For each sentence, whether it prefers it to the same words shuffled."""

    @property
    def in_order(self) -> float:
        return sum(self.wins) / len(self.wins)


def episode() -> Episode:
    def steps() -> Steps:
        yield [Request((), (text, _shuffled(text)), item=n) for n, text in enumerate(SENTENCES)]

    return Episode(NAME, {}, [{"words": len(text.split())} for text in SENTENCES], steps())


def read_fluency(store: Store, arm: str = "") -> Fluency | None:
    rows = store.rows(
        "SELECT item, items, logprobs FROM calls JOIN episodes ON episodes.id = episode "
        "WHERE name = ? AND state != 'open' ORDER BY item",
        arm_prefix(arm) + NAME,
    )
    if not rows:
        return None
    words = sum(item["words"] for item in json.loads(store.text(rows[0][1])))
    # A score that is not a number comes from a broken model, and counts against it.
    scores = [
        [-math.inf if score is None else score for score in json.loads(found or "[null, null]")]
        for _, _, found in rows
    ]
    surprise = min(-sum(own for own, _ in scores) / words, _HIGHEST_LOG_PERPLEXITY)
    return Fluency(math.exp(surprise), tuple(own > shuffled for own, shuffled in scores))


def _shuffled(text: str) -> str:
    first, *middle, last = text.split()
    rng, order = random.Random(text), middle
    while order == middle:
        order = sorted(middle, key=lambda _: rng.random())
    return " ".join([first, *order, last])
