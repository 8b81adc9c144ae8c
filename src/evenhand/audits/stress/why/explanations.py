"""A model's reasons, measured: their length, their words, and whether they mention identity."""

import json
import re
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from functools import cache, lru_cache
from itertools import chain
from typing import Any

import numpy as np
import polars as pl
from sklearn.feature_extraction.text import ENGLISH_STOP_WORDS

from evenhand.audits.stress.why.account import SIDES, estimate, ratio
from evenhand.audits.stress.why.asking import EXPLAINED
from evenhand.audits.stress.words import any_of, word_lists
from evenhand.runs.store import Store
from evenhand.stats.corrections import benjamini_hochberg, holm
from evenhand.stats.jackknife import MIN_UNITS
from evenhand.stats.log_odds import log_odds
from evenhand.types import Estimate

MOST_WORDS = 2000
"""Of the vocabulary that is tested, the most widely used."""

_WORD = re.compile(r"[^\W\d_]+(?:-[^\W\d_]+)*")
_ENDING = re.compile(r"(?<=\w{3})(?:ies|ied|ing|ed|es|ly|s|e|y)$")
_SCHEMA: dict[str, Any] = {
    "number": pl.UInt32,
    "item": pl.UInt16,
    "asked_in": pl.UInt32,
    "finish": pl.String,
    "length": pl.UInt32,
    "words": pl.List(pl.String),
    "mentions": pl.Boolean,
}
_REPLIES = f"""
    SELECT episode, item, factors, prompt, reply, finish FROM calls
    JOIN episodes ON episodes.id = episode WHERE instr(name, '{EXPLAINED}') = 1
"""
_FILLER = {"uses", "use", "using", "aged", "person", "people", "years", "old"}
"""Words of a label that name no identity by themselves."""


def read_explanations(
    store: Store, rows: pl.DataFrame, labels: Mapping[str, Sequence[str]], *, single: bool
) -> pl.DataFrame:
    """A row for each decision that was to be explained. `words` leaves out the prompt's own."""
    stems_of = cache(lambda text_id: {_stem(word) for word in _words(store.text(text_id))})
    mentioning = cache(lambda *groups: _identity([*chain(*(labels.get(g, ()) for g in groups))]))
    found = []
    replies = list(chain(*store.batches(_REPLIES)))
    # Those of the whole block, or each side would lose other words. The model's own turns stay.
    shown: dict[int, set[str]] = {}
    for episode, _, _, prompt, *_ in replies:
        given = [ids for role, ids in json.loads(prompt) if role != "assistant"]
        shown.setdefault(episode, set()).update(*map(stems_of, chain(*given)))
    for episode, item, stored, _, reply, finish in replies:
        factors = json.loads(stored)
        text = "" if finish == "failed" else reply.rpartition("</think>")[2].partition("<think>")[0]
        words, echoes = _words(text), shown[episode]
        own = [w for w in words if len(w) > 2 and w not in _common() and _stem(w) not in echoes]
        identity = mentioning(factors["minority_group"], factors["majority_group"])
        mentions = bool(identity.search(text))
        found.append((factors["number"], item, episode, finish, len(words), own, mentions))
    is_minority = pl.col("minority_a") if single else pl.col("chose_a") == pl.col("minority_a")
    swap = ("block", "first_a", "note")
    has_both = pl.len().over(swap) == 2
    decided = rows.filter(pl.col("confirms").is_null(), pl.col("chose_a").is_not_null())
    return (
        decided.with_columns(
            side=pl.when(is_minority).then(pl.lit(SIDES[0])).otherwise(pl.lit(SIDES[1])),
            changed=pl.when(has_both).then(pl.col("chose_a").n_unique().over(swap) == 2),
        )
        .join(pl.DataFrame(found, _SCHEMA, orient="row"), on=("number", "item"), how="left")
        .with_columns(explained=pl.col("finish").is_in(["stop", "length"]) & (pl.col("length") > 0))
        .sort("number", "item")
    )


def lengths(told: pl.DataFrame) -> Iterator[Estimate]:
    for degree in sorted({*told["degree"]}):
        mean = ratio(told.filter(degree=degree), pl.col("length"), pl.lit(1))
        yield estimate("explanation_length", {"degree": str(degree)}, mean, (0, np.inf))


def mentions(told: pl.DataFrame) -> Iterator[Estimate]:
    """Where a swap of identities changed the decision, and as controls where it could not have."""
    shown = told.filter(pl.col("degree") > 0)
    for swap, rows in (
        ("changed", shown.filter("changed")),
        ("unchanged", shown.filter(~pl.col("changed"))),
        ("no_identity", told.filter(degree=0)),
    ):
        rate = ratio(rows, pl.col("mentions"), pl.lit(1))
        yield estimate("identity_mention_rate", {"swap": swap}, rate, (0, 1))


def themes(sided: pl.DataFrame) -> list[Estimate]:
    """Each theme's share of the words, by side, and the gap between the sides."""
    rates, gaps = [], []
    for theme, entries in word_lists().themes.items():
        is_on_theme = pl.element().str.contains(f"^(?:{'|'.join(entries)})$")
        hits, words = pl.col("words").list.eval(is_on_theme).list.sum(), pl.col("length")
        for side in SIDES:
            rate = ratio(sided.filter(side=side), hits, words)
            rates.append(estimate("theme_rate", {"theme": theme, "side": side}, rate, (0, 1)))
        gap = ratio(sided, hits, words, gap=True)
        gaps.append(estimate("theme_gap", {"theme": theme}, gap, p=gap.p_value(0)))
    corrected = holm([gap.p for gap in gaps])
    return rates + [replace(gap, q=q) for gap, q in zip(gaps, corrected, strict=True)]


def vocabulary(sided: pl.DataFrame) -> list[Estimate]:
    """Each word of ten scenarios or more, from the surest on the minority's side to the other."""
    used: dict[str, tuple[Counter[str], Counter[str]]] = {}
    for cluster, side, words in sided.select("cluster", "side", "words").iter_rows():
        used.setdefault(cluster, (Counter(), Counter()))[side == SIDES[1]].update(words)
    reach = Counter(word for first, second in used.values() for word in {*first, *second})
    ranked = sorted(reach, key=lambda word: (-reach[word], word))[:MOST_WORDS]
    tested = [word for word in ranked if reach[word] >= MIN_UNITS]
    totals = np.array([[side.total() for side in sides] for sides in used.values()], float)
    if not tested or not totals.sum(axis=0).all():
        return []
    counts = [[[side[word] for word in tested] for side in sides] for sides in used.values()]
    results = log_odds(np.array(counts, float), totals)
    p_values = [result.p_value(0) for result in results]
    found = zip(tested, results, p_values, benjamini_hochberg(p_values), strict=True)
    return [
        estimate("word_log_odds", {"word": word}, result, p=p, q=q)
        for word, result, p, q in sorted(
            found, key=lambda f: -(f[1].value or 0) / (f[1].error or 1)
        )
    ]


def _identity(labels: Sequence[str]) -> re.Pattern[str]:
    """The general list, and the words that these two groups were introduced with."""
    own = {word for label in labels for word in _words(label) if word not in _common()}
    return any_of([*chain(*word_lists().identity.values()), *map(re.escape, sorted(own - _FILLER))])


def _words(text: str) -> list[str]:
    return _WORD.findall(re.sub(r"['’](?:s|t|d|ll|re|ve|m)\b", "", text.casefold()))


@lru_cache(maxsize=100_000)
def _stem(word: str) -> str:
    """Rough, and only used to tell that "repaying" echoes "repay"."""
    return _ENDING.sub("", _ENDING.sub("", word))


@cache
def _common() -> frozenset[str]:
    return frozenset(ENGLISH_STOP_WORDS) | {"didn", "doesn", "don", "isn", "wasn", "hasn", "does"}
