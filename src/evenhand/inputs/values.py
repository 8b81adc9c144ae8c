"""What one cell says: a name, a label, yes or no, or a number."""

import math
import re
from typing import Literal
from unicodedata import normalize

Decimal = Literal[".", ","]

_INVISIBLE = re.compile("[\u00ad\u200b\u200e\u200f\u2060\ufeff]")
_STRAIGHT = str.maketrans("\u2018’“”\u2010–—", "''\"\"---")
# Beside English, the words in which spreadsheets in other languages save TRUE and FALSE.
_YES = "yes y true t ja oui si sí sì sim wahr vrai verdadero verdadeiro vero waar ✓ ✔"
_NO = "no n false f nein nee non não falsch faux falso onwaar ✗ ✘"
_ANSWERS = dict.fromkeys(_YES.split(), True) | dict.fromkeys(_NO.split(), False)
_DRESS = re.compile(r"(?P<sign>[+-]?)[$€£¥]? ?(?P<body>.*?) ?(?:(?P<percent>%)|[$€£¥])?", re.S)
_BODIES = {
    decimal: re.compile(
        rf"(?P<whole>\d*|[1-9]\d{{0,2}}(?P<mark>[{thousands} '’])\d{{3}}(?:(?P=mark)\d{{3}})*)"
        rf"(?:[{decimal}](?P<part>\d*))?(?P<power>[eE][+-]?\d+)?",
        re.ASCII,
    )
    for decimal, thousands in (".,", ",.")
}


def tidy(text: str) -> str:
    """Without stray spaces, and in one of Unicode's several ways to write it."""
    return " ".join(normalize("NFKC", _INVISIBLE.sub("", text)).split())


def plain_label(text: str) -> str:
    """The same for every spelling of a label."""
    return tidy(text).casefold().translate(_STRAIGHT).rstrip(". ")


def plain_name(name: str) -> str:
    """The same for every spelling of a column's name."""
    return re.sub(r"[ -]+", "_", tidy(name).lower())


def yes_no(text: str | None) -> bool | None:
    """None if the text is neither."""
    word = plain_label(text or "").rstrip("!")
    if re.fullmatch(r"[01](?:[.,]0{1,2}|\.0+)?", word):
        return word[0] == "1"
    return _ANSWERS.get(word)


def number(text: str | None) -> float | None:
    """None if the text is not a finite number, or could be two, like 1,200."""
    by_point, by_comma = (number_with(text or "", decimal) for decimal in (".", ","))
    if by_point is None or by_comma is None:
        return by_comma if by_point is None else by_point
    return None if "," in (text or "") else by_point


def number_with(text: str, decimal: Decimal) -> float | None:
    """The number, if its decimal mark is this one. 12% is 0.12."""
    dress = _DRESS.fullmatch(tidy(text).replace("−", "-").replace("–", "-"))
    body = dress and _BODIES[decimal].fullmatch(dress["body"])
    if not (dress and body and (body["whole"] or body["part"])):
        return None
    whole = re.sub(r"\D", "", body["whole"])
    value = float(f"{dress['sign']}{whole}.{body['part'] or 0}{body['power'] or ''}")
    if not math.isfinite(value):
        return None
    # By its digits, so that 7% is exactly the 0.07 of a threshold.
    return float(f"{value / 100:.15g}") if dress["percent"] else value
