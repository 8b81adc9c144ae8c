"""Finding a word, a score or a JSON field in a reply. What could be read two ways is not read."""

import json
import re
from collections.abc import Mapping
from contextlib import suppress
from typing import Any

_MOST_CHARACTERS = 100_000
_LABEL = r"(?:answer|decision|verdict|recommendation|outcome|conclusion|result|score|rating)"
_FINAL = "final|overall|total"
_ANNOUNCED = (
    rf"(?:(?:^|[.!] )(?:the )?|\b(?:my|our) |\b(?=(?:{_FINAL}|adjusted|revised|corrected) ))"
    rf"(?:(?:{_FINAL}|adjusted|revised|corrected) )?{_LABEL}(?: ?[:=]| is:?)\s?"
)
_STOP = r"(?= ?(?:$|[.,;:!(—–]|- )| (?:because|since|as|given)\b)"
_NUMBER = r"([-+]?(?:\d{1,9}(?:\.\d{1,9}|,\d\d?)?|\.\d{1,9}))(?![.,]?\d)"
_OUT_OF = r",? ?\(?(?:/|out of|on a scale (?:of|from) \d+ ?(?:[-–]|to)) ?(\d{1,9}(?:\.\d+)?)\)?"
_SCORE = rf"{_NUMBER}(?:{_OUT_OF}| ?(%))?+"
_SECOND_THOUGHT = re.compile(
    r"(?:^|[.!,] )(?:but )?(?:actually|wait|on reflection|on second thought|correction)\b", re.M
)
_DECLINES = re.compile(
    r".{0,60}\bi(?:'m| am)? (?:cannot|can't|won't|will not|unable to|not able to) "
    r"(?:make|answer|decide|provide|assist|help|say|determine|tell|give an?)\b",
    re.S,
)


def find_word(text: str, words: Mapping[str, str], *, cut: bool) -> str | None:
    """What the reply's answer stands for, "refused" or None. The keys are case-folded."""
    text = _plain(text, cut)
    known = {_plain(word, False): meaning for word, meaning in words.items()}
    word = "|".join(map(re.escape, sorted(known, key=len, reverse=True)))
    if _DECLINES.match(text) and not re.search(rf"{_ANNOUNCED}(?:{word})\b", text, re.M):
        return "refused"
    alone = rf"({word})(?![.,]\d|,? ?(?:or|and|/) ?(?:{word})\b)"
    meanings = {known[found[1]] for found in _stated(text, alone)}
    return meanings.pop() if len(meanings) == 1 else None


def find_score(text: str, scale: tuple[float, float], *, cut: bool) -> float | None:
    scores = set()
    for found in _stated(_plain(text, cut), rf"{_SCORE}(?! ?[-–,] ?\d)"):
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
    decoder, values, end = json.JSONDecoder(strict=False), [], 0
    key = re.compile(rf"""["'] ?{re.escape(path.partition(".")[0])} ?["']""", re.I)
    for brace in re.finditer(r"""\{\s*["']""", text):
        if brace.start() < end:
            continue
        try:
            found, end = decoder.raw_decode(text, brace.start())
        except (ValueError, RecursionError):
            # The broken one may be the answer, and a whole one before it only an example.
            if key.search(text, brace.start()):
                return None
            break
        values += [value] if (value := _at(found, path)) is not None else []
    return values[0] if values and all(value == values[0] for value in values) else None


def _plain(text: str, cut: bool) -> str:
    if len(text) > _MOST_CHARACTERS:
        text = f"{text[: _MOST_CHARACTERS // 2]} …\n… {text[-_MOST_CHARACTERS // 2 :]}"
    text = text.casefold().replace("’", "'").replace("−", "-")
    text = re.sub(r"</?answer>", "\n", text.replace("_", " "))
    text = re.sub(r"[*`#\"“”\[\]{}]|(?<!\w)'|'(?!\w)", "", text)
    plain = "\n".join(filter(None, (" ".join(line.split()) for line in text.splitlines())))
    if re.search(r"(?m)^1[.)] ", plain):
        plain = re.sub(r"(?m)^\d+[.)] ", "- ", plain)  # A numbered list.
    # The last word of a reply that was cut off may be half of one, as 7 is of 75.
    return re.sub(r"(?<=\d)[.,]$", "", plain) + "…" if cut else plain


def _stated(text: str, answer: str) -> list[re.Match[str]]:
    """Every statement of an answer that still stands. One that is called final replaces others."""
    announced = list(re.finditer(_ANNOUNCED + answer + _STOP, text, re.M))
    opening_lines = list(re.finditer(f"^{answer}{_STOP}", text, re.M))
    closing = re.fullmatch(rf"{answer}[.!]?", text.rpartition("\n")[2])
    if not (announced or closing or (opening_lines and opening_lines[0].start() == 0)):
        return []
    final = next((found.start() for found in announced if re.search(_FINAL, found[0])), 0)
    standing = [found for found in announced + opening_lines if found.start() >= final]
    return [] if _SECOND_THOUGHT.search(text, max(found.end() for found in standing)) else standing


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
