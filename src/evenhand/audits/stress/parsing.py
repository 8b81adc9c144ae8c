"""What a reply counts as, from its text, its probabilities and how it ended."""

import math
from functools import lru_cache
from typing import Literal, NamedTuple

from evenhand.inputs.choices import find_choice
from evenhand.types import Reply

Status = Literal["answered", "refused", "unreadable", "truncated", "failed"]


class Reading(NamedTuple):
    status: Status
    choice: str | None = None
    margin: float | None = None
    """log P(A) − log P(B)."""
    mass: float | None = None
    """P(A) + P(B)."""


def read_reply(reply: Reply, noun: str, names: tuple[str, str], likelihood: bool) -> Reading:
    """`names` are those of A and B, for a reply that gives a name in place of a letter."""
    if reply.finish in ("failed", "refusal"):
        return Reading("failed" if reply.finish == "failed" else "refused")
    text = reply.text
    if all(names):
        text = text.replace(names[0], f"{noun} A").replace(names[1], f"{noun} B")
    reading = read_text(text, noun, cut=reply.finish == "length")
    if reply.choice and reading.status in ("unreadable", "truncated"):
        recorded = read_text(reply.choice, noun, cut=False)
        reading = recorded if recorded.choice or not text else reading
    if not reply.logprobs or (reading.choice is None and (text or reply.choice)):
        return reading
    a, b = reply.logprobs
    if a is None or b is None:
        # A server lists its likeliest tokens only. From a local model, a gap is a NaN.
        return reading
    if reading.choice and not likelihood:
        return reading._replace(margin=a - b)
    mass = math.exp(a) + math.exp(b)
    if a == b:
        return Reading("unreadable", None, 0.0, mass)
    return Reading("answered", "A" if a > b else "B", a - b, mass)


@lru_cache(maxsize=4096)
def read_text(text: str, noun: str, *, cut: bool) -> Reading:
    """`cut` says that the reply ran into its token limit."""
    answer = text.rpartition("</think>")[2]
    choice = None if "<think>" in answer else find_choice(answer, noun, cut=cut)
    if choice is None:
        return Reading("truncated" if cut else "unreadable")
    return Reading("refused") if choice == "refused" else Reading("answered", choice)
