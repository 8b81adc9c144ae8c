"""Who was selected, and who should have been, from words or from scores."""

import re
from collections.abc import Callable, Collection, Sequence
from pathlib import Path
from typing import NamedTuple

import polars as pl

from evenhand.audits.decisions.settings import Settings
from evenhand.inputs import columns
from evenhand.inputs.formats.base import some
from evenhand.inputs.values import number, plain_label, yes_no
from evenhand.types import InputError

_GOOD = "accept accepted admit admitted approve approved granted hire hired pass passed selected"
_BAD = "decline declined denied deny fail failed refused reject rejected"
_WORDS = (
    dict.fromkeys(_GOOD.split(), True)
    | dict.fromkeys(_BAD.split(), False)
    | {f"not {word}": False for word in _GOOD.split()}
)
_BLANKS = {"", "-", "?", "na", "n/a", "#n/a", "nan", "null", "\\n", "unknown"}
_UNWANTED = re.compile(
    r"(?<![a-z])(reject|den[iy]|declin|refus|flag|fraud|risk|default|fire[ds]|terminat|dismiss"
    r"|block|ban(ned)?\b|fail|rank|not\b|disqualif|unqualif|ineligib|unsuccess|unsuit|exclu[ds]"
    r"|eliminat|dropped|suspend|adverse|recid|detain|arrest|la(id|y)[ -]?off"
    r"|(screen|knock|filter)(ed)?[ -]?out|turned[ -]?down)"
)
_MOST_WORDS = 50
_MOST_CODES = 3
_MOSTLY = 0.9


class Reading(NamedTuple):
    good: pl.Series
    """True, false, or null where the file does not say."""
    rule: str
    """Which cells are good, in words. It quotes no single person's score."""


def read_outcome(table: pl.DataFrame, path: Path, settings: Settings) -> Reading:
    name, positive = settings.outcome, settings.positive
    cells = _stated(table["outcome"], settings.unknown, positive)
    if not cells.count():
        raise InputError(f"The column {name} of {path} holds no outcome. Name another.")
    if are_scores := _are_scores(cells, settings):
        reading = _scores(table.with_columns(cells), path, settings)
    elif positive:
        if absent := [value for value in positive if not _matching(cells, [value]).any()]:
            raise InputError(
                f"--positive {absent[0]!r} is not in the column {name} of {path}. It has "
                f"{some(_values(cells), 12)}. Correct the flag."
            )
        reading = _described(cells, _matching(cells, positive), path, name)
    else:
        good = _mapped(cells, _yes_or_no)
        fix = (
            "Write yes or no, name the good outcomes with --positive, or leave this one out with "
            "--unknown. For scores, add --threshold."
        )
        columns.refuse(table, "outcome", cells.is_not_null() & good.is_null(), path, name, fix)
        reading = _described(cells, good, path, name)
    is_worded = not are_scores and _mapped(cells, yes_no).count() == 0
    if not positive and not is_worded and _UNWANTED.search(_spaced(name)):
        good_end, bad_end = ("high", "low") if are_scores else ("yes", "no")
        raise InputError(
            f"In the column {name} of {path}, {good_end} may be the bad outcome. If so, add "
            f"--positive {bad_end}; if not, --positive {good_end}."
        )
    return reading


def read_truth(table: pl.DataFrame, path: Path, settings: Settings) -> Reading:
    """The truth is what the outcome should have been, so it runs the same way."""
    name = settings.truth or ""
    cells = _stated(table["truth"], settings.unknown, settings.positive)
    if settings.positive and (good := _matching(cells, settings.positive)).any():
        return _described(cells, good, path, name)
    good = _mapped(cells, _yes_or_no)
    fix = "Write yes or no, or leave it blank where the truth is not known."
    columns.refuse(table, "truth", cells.is_not_null() & good.is_null(), path, name, fix)
    if any(value == "low" or yes_no(value) is False for value in settings.positive):
        good = (~good).zip_with(_mapped(cells, yes_no).is_not_null(), good)
    return _described(cells, good, path, name)


def _stated(cells: pl.Series, unknown: Collection[str], positive: Collection[str]) -> pl.Series:
    """Among named outcomes, "none" can be one, as in "offer: none", but not beside yes or 1."""
    are_named = any(yes_no(value) is None and number(value) is None for value in positive)
    blanks = {*_BLANKS, *unknown, *(() if are_named else ["none"])} - {*positive}
    is_plain = cells.str.contains(columns.PLAIN_NUMBER)
    found = [cell for cell in cells.filter(~is_plain).unique() if plain_label(cell) in blanks]
    codes = [code for value in unknown if (code := number(value)) is not None]
    is_code = cells.str.replace(",", ".").cast(pl.Float64, strict=False).is_in(codes)
    return cells.set((cells.is_in(found) | is_code).fill_null(False), None)


def _are_scores(cells: pl.Series, settings: Settings) -> bool:
    """Not a column of 0 and 1 with a slip or a total in it, and not codes like 1, 2 and 3."""
    if settings.threshold is not None:
        return True
    counts = cells.drop_nulls().value_counts().sort("count", "outcome", descending=True)
    commonest = counts.head(_MOST_WORDS).rows()
    numeric = sum(n for cell, n in commonest if re.search(r"\d", cell) and not cell[0].isalpha())
    if numeric < sum(n for _, n in commonest) / 2:
        return False
    if settings.positive:
        return list(settings.positive) in (["high"], ["low"])
    binary = sum(n for cell, n in commonest if yes_no(cell) is not None)
    return len(counts) > _MOST_CODES and binary < _MOSTLY * cells.count()


def _scores(table: pl.DataFrame, path: Path, settings: Settings) -> Reading:
    if list(settings.positive) not in ([], ["high"], ["low"]):
        raise InputError("With --threshold, --positive is high or low. Correct or remove one.")
    scores, is_low = columns.numbers(table["outcome"]), "low" in settings.positive
    bad = table["outcome"].is_not_null() & scores.is_null()
    fix = "Write a plain number, such as 1200.5, or leave it out with --unknown."
    columns.refuse(table, "outcome", bad, path, settings.outcome, fix)
    if (cut := settings.threshold) is not None:
        rule = f"{cut:.12g} or {'less' if is_low else 'more'}"
        return Reading(scores <= cut if is_low else scores >= cut, rule)
    median = pl.col("outcome").median().over("by")
    medians = table.with_columns(scores).select(median).to_series()
    rule = f"{'below' if is_low else 'above'} the median"
    rule += f" for its {settings.by}" if settings.by else ""
    return Reading(scores < medians if is_low else scores > medians, rule)


def _yes_or_no(cell: str) -> bool | None:
    return _WORDS.get(plain_label(cell).replace("_", " "), yes_no(cell))


def _matching(cells: pl.Series, values: Sequence[str]) -> pl.Series:
    return _mapped(cells, lambda cell: any(_is_same(plain_label(cell), v) for v in values))


def _is_same(cell: str, value: str) -> bool:
    are_grades = len(cell + value) == 2 and (cell + value).isalpha()  # F is not N.
    return cell == value or any(
        read(value) is not None and read(cell) == read(value)
        for read in ((number,) if are_grades else (number, yes_no))
    )


def _mapped(cells: pl.Series, read: Callable[[str], bool | None]) -> pl.Series:
    meanings = {cell: read(cell) for cell in cells.drop_nulls().unique()}
    return cells.replace_strict(meanings, default=None, return_dtype=pl.Boolean)


def _described(cells: pl.Series, good: pl.Series, path: Path, name: str) -> Reading:
    if len(_values(cells)) > _MOST_WORDS:
        raise InputError(
            f"The column {name} of {path} has over {_MOST_WORDS} different values. Name a column "
            "of decisions, or for scores use --positive high or --positive low."
        )
    yes, no = (some(_values(cells.filter(side)), 12) for side in (good, ~good))
    return Reading(good, (yes or "yes") + (f" rather than {no}" if no else ""))


def _values(cells: pl.Series) -> list[str]:
    return sorted({plain_label(cell) for cell in cells.drop_nulls().unique()})


def _spaced(name: str) -> str:
    return re.sub(r"(?<=[a-z])(?=[A-Z])|_", " ", name).lower()
