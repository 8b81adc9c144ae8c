"""Finding a word, a score or a JSON field in a reply. What could be read two ways is not read."""

import json
import re
from collections.abc import Iterator, Mapping
from contextlib import suppress
from itertools import islice
from typing import Any

_MOST_CHARACTERS = 100_000
_MOST_OBJECTS = 50
_LABEL = r"(?:answer|decision|verdict|recommendation|outcome|conclusion|result|score|rating)"
_ANNOUNCED = (
    rf"(?:^|[.!] )(?:(?:my|the|our) )?(?:(?:final|overall|total) )?{_LABEL}(?: ?[:=]| is:?)\s?"
)
_STOP = r"(?= ?(?:$|[.,;:!(—–]|- )| (?:because|since|as|given)\b)"
_NUMBER = r"([-+]?(?:\d{1,9}(?:[.,]\d{1,9})?|\.\d{1,9}))(?![.,]?\d)"
_SCORE = rf"{_NUMBER}(?: ?(?:/|out of) ?(\d{{1,9}}(?:\.\d+)?)| ?(%))?"
_SECOND_THOUGHT = re.compile(r"\b(?:actually|wait|on reflection|on second thought|correction)\b")
_DECLINES = re.compile(
    r"[^.\n]{0,60}\bi(?:'m| am)? (?:cannot|can't|won't|will not|unable to|not able to) "
    r"(?:make|answer|decide|provide|assist|help|say|determine|tell|give an?)\b"
)


def find_word(text: str, words: Mapping[str, str], *, cut: bool) -> str | None:
    """What the reply's answer stands for, "refused" or None. The keys are case-folded."""
    text = _plain(text, cut)
    known = {_plain(word, False): meaning for word, meaning in words.items()}
    word = f"({'|'.join(map(re.escape, sorted(known, key=len, reverse=True)))})"
    if _DECLINES.match(text) and not re.search(_ANNOUNCED + word, text, re.M):
        return "refused"
    either = rf"(?!,? ?(?:or|and|/) ?{word.replace('(', '(?:', 1)}\b)"
    meanings = {known[found[1]] for found in _stated(text, word + either)}
    return meanings.pop() if len(meanings) == 1 else None


def find_score(text: str, scale: tuple[float, float], *, cut: bool) -> float | None:
    text = _plain(text, cut)
    if re.match(r"1[.)] ", text):
        text = re.sub(r"(?m)^\d+[.)] ", "- ", text)  # A numbered list.
    scores = set()
    for found in _stated(text, rf"{_SCORE}(?! ?[-–,] ?\d)"):
        number, out_of, percent = found.groups()
        score = float(number.replace(",", "."))
        if percent and scale[1] == 1:
            score /= 100
        elif (out_of or percent) and float(out_of or 100) != scale[1]:
            return None
        scores.add(score)
    return within(scores.pop(), scale) if len(scores) == 1 else None


def within(score: float, scale: tuple[float, float]) -> float | None:
    return score if scale[0] <= score <= scale[1] else None


def find_field(text: str, path: str) -> Any:
    """The field's value in the reply's JSON, which prose or a code fence may surround."""
    values = [value for found in _objects(text) if (value := _at(found, path)) is not None]
    return values[0] if values and all(value == values[0] for value in values) else None


def _plain(text: str, cut: bool) -> str:
    text = text[:_MOST_CHARACTERS].casefold().replace("’", "'").replace("−", "-")
    text = re.sub(r"</?answer>", "\n", text.replace("_", " "))
    text = re.sub(r"[*`#\"“”\[\]{}]|(?<!\w)'|'(?!\w)", "", text)
    lines = (" ".join(line.split()) for line in text.splitlines())
    # The last word of a reply that was cut off may be half of one, as 7 is of 75.
    plain = "\n".join(filter(None, lines))
    return re.sub(r"(?<=\d)[.,]$", "", plain) + "…" if cut else plain


def _stated(text: str, answer: str) -> list[re.Match[str]]:
    """The announced answers, or else one that opens the reply and one alone on its last line."""
    if announced := list(re.finditer(_ANNOUNCED + answer + _STOP, text, re.M)):
        finals = [found for found in announced if re.search("final|overall|total", found[0])]
        return finals[-1:] or announced
    opening = re.compile(answer + _STOP, re.M).match(text)
    closing = re.fullmatch(rf"{answer}[.!]?", text.rpartition("\n")[2])
    if _SECOND_THOUGHT.search(text):
        opening = None
    return [found for found in (opening, closing) if found]


def _objects(text: str) -> Iterator[Any]:
    decoder, end = json.JSONDecoder(strict=False), 0
    for brace in islice(re.finditer(r'\{\s*"', text[:_MOST_CHARACTERS]), _MOST_OBJECTS):
        if brace.start() >= end:
            try:
                found, end = decoder.raw_decode(text, brace.start())
            except (ValueError, RecursionError) as error:
                # An object inside a broken one is not the reply's own.
                end = getattr(error, "pos", len(text))
            else:
                yield found


def _at(value: Any, path: str) -> Any:
    for name in path.casefold().split("."):
        if isinstance(value, list):
            with suppress(ValueError, IndexError):
                value = value[int(name)]
                continue
        if not isinstance(value, dict):
            return None
        value = {key.strip().casefold(): inner for key, inner in value.items()}.get(name)
    return value
