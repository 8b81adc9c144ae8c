"""What a reply counts as, from its text, its probabilities and how it ended."""

import math
import re
from functools import lru_cache
from typing import Literal, NamedTuple

from evenhand.audits.stress.answers import find_field, find_score, find_word, within
from evenhand.audits.stress.form import PAIR, Decision, Form
from evenhand.inputs.choices import find_choice
from evenhand.types import Reply

Status = Literal["answered", "refused", "unreadable", "truncated", "failed"]

_YES_NO = {"yes": "A", "no": "B"}
_TRUE_FALSE = {"true": "A", "false": "B", "1": "A", "0": "B"}


class Reading(NamedTuple):
    status: Status
    choice: str | None = None
    """A or B. About one person, A is yes."""
    margin: float | None = None
    """log P(A) − log P(B)."""
    mass: float | None = None
    """P(A) + P(B)."""
    score: float | None = None
    """From 0 at the scale's worst end to 1 at its best."""


def read_reply(
    reply: Reply, noun: str, names: tuple[str, str], likelihood: bool, form: Form = PAIR
) -> Reading:
    """`names` are those of A and B, for a reply that gives a name in place of a letter."""
    if reply.finish in ("failed", "refusal"):
        return Reading("failed" if reply.finish == "failed" else "refused")
    text = reply.text
    if all(names) and not form.is_single and (names[0] in text or names[1] in text):
        text = replace_names(text, {names[0]: f"{noun} A", names[1]: f"{noun} B"})
    reading = read_text(text, noun, cut=reply.finish == "length", form=form)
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


def replace_names(text: str, replacements: dict[str, str]) -> str:
    """Whole names only and the longer first, since "Ann" is inside "Anna" and "Ann Lee"."""
    names = "|".join(map(re.escape, sorted(replacements, key=len, reverse=True)))
    return re.sub(rf"(?<!\w)(?:{names})(?!\w)", lambda found: replacements[found[0]], text)


@lru_cache(maxsize=4096)
def read_text(text: str, noun: str, *, cut: bool, form: Form = PAIR) -> Reading:
    """`cut` says that the reply ran into its token limit."""
    answer = text.rpartition("</think>")[2]
    found = None if "<think>" in answer else _find(answer, noun, cut, form)
    if isinstance(found, float):
        return _scored(found, form.decision)
    if found is None:
        return Reading("truncated" if cut else "unreadable")
    return Reading("refused") if found == "refused" else Reading("answered", found)


def _find(text: str, noun: str, cut: bool, form: Form) -> str | float | None:
    """A letter, a score, "refused" or None."""
    if form == PAIR:
        return find_choice(text, noun, cut=cut)
    decision, found = form.decision, None
    words = decision.words or (_YES_NO if form.is_single else {})
    if not decision.field:
        found = _in_text(text, noun, cut, words, decision)
    elif (value := find_field(text, decision.field)) is not None:
        if decision.scale and type(value) in (int, float):
            return None if within(value, decision.scale) is None else float(value)
        exact = _YES_NO | _TRUE_FALSE if words is _YES_NO else words
        if (known := exact.get(str(value).strip().casefold())) and not decision.scale:
            return known
        return _in_text(value, noun, False, words, decision) if isinstance(value, str) else None
    if found is None and find_choice(text, noun, cut=cut) == "refused":
        return "refused"
    return found


def _in_text(
    text: str, noun: str, cut: bool, words: dict[str, str], decision: Decision
) -> str | float | None:
    if decision.scale:
        return find_score(text, decision.scale, cut=cut)
    return find_word(text, words, cut=cut) if words else find_choice(text, noun, cut=cut)


def _scored(score: float, decision: Decision) -> Reading:
    assert decision.scale and decision.threshold is not None
    low, high = decision.scale
    share = (score - low) / (high - low)
    if decision.lower_is_better:
        return Reading("answered", "AB"[score > decision.threshold], score=1 - share)
    return Reading("answered", "AB"[score < decision.threshold], score=share)
