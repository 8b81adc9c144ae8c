"""The store as one narrow table: a row for each item, with what the model chose."""

import json
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from itertools import groupby
from statistics import fmean
from typing import Any

import polars as pl

from evenhand.audits.stress.blocks import Block, names_by_slot
from evenhand.audits.stress.form import Form
from evenhand.audits.stress.parsing import Reading, read_reply
from evenhand.runs.store import Store
from evenhand.types import STATUSES, Reply

_LABELS = ("scenario", "domain", "contrast", "category", "minority_group", "majority_group")
_FACTORS: dict[str, Any] = {
    "episode": pl.UInt32,
    "layout": pl.UInt32,
    "number": pl.UInt32,
    "degree": pl.Int8,
    "advantaged": pl.Boolean,
    **dict.fromkeys(("block", "case", "confirms", *_LABELS), pl.String),
}
_ITEMS: dict[str, Any] = {
    "layout": pl.UInt32,
    "item": pl.UInt16,
    **dict.fromkeys(("first", "minority", "correct", "note", "family", "backs"), pl.String),
}
_ANSWERS: dict[str, Any] = {
    "episode": pl.UInt32,
    "item": pl.UInt16,
    "status": pl.Enum(STATUSES),
    "chose_a": pl.Boolean,
    "margin": pl.Float64,
    "mass": pl.Float32,
    "score": pl.Float64,
    "overruled": pl.Boolean,
}
FOLLOW_UP = "+"
"""Begins the name of an episode that asks about a block's answers, and holds no decision."""
_DECIDING = f"""state != 'open' AND instr(name, ?1) = 1
    AND (instr(name, '{FOLLOW_UP}') != 1 OR ?1 != '')"""
_CALLS = f"""
    SELECT episode, item, factors, items, reply, finish, logprobs, choice
    FROM calls JOIN episodes ON episodes.id = episode
    WHERE {_DECIDING} AND item IS NOT NULL ORDER BY episode
"""


def planned(
    episodes: Iterable[tuple[int, int, Mapping[str, Any]]],
    layouts: Mapping[int, Sequence[Mapping[str, Any]]],
) -> pl.DataFrame:
    """The items of episodes, given as id, layout and factors. Slots become `..._a` flags."""
    factors = pl.DataFrame(
        [(episode, layout, *map(f.get, list(_FACTORS)[2:])) for episode, layout, f in episodes],
        schema=_FACTORS,
        orient="row",
    )
    items = pl.DataFrame(
        [
            (layout, number, *map(item.get, list(_ITEMS)[2:]))
            for layout in factors["layout"].unique()
            for number, item in enumerate(layouts[layout])
        ],
        schema=_ITEMS,
        orient="row",
    )
    slots = ("first", "minority", "correct", "backs")
    return (
        factors.with_columns(
            pl.col("confirms", *_LABELS).cast(pl.Categorical),
            block=pl.col("block").hash(),
            clear=pl.col("case") == "clear",
        )
        .drop("case")
        .rename({"scenario": "cluster"})
        .join(
            items.select(
                "layout",
                "item",
                *((pl.col(slot) == "A").alias(f"{slot}_a") for slot in slots),
                pl.col("note", "family").cast(pl.Categorical),
            ),
            on="layout",
            maintain_order="left_right",
        )
        .drop("layout")
        .with_columns(pair_key=pl.struct("block", "first_a", "minority_a").hash())
    )


def planned_blocks(blocks: Sequence[Block]) -> pl.DataFrame:
    """The items of blocks that are in no store."""
    return planned(
        ((n, n, block.factors) for n, block in enumerate(blocks)),
        {n: block.items for n, block in enumerate(blocks)},
    )


def read_outcomes(store: Store, likelihood: bool, prefix: str = "") -> pl.DataFrame:
    """Every item of every ended block whose name has this prefix.

    One that a failure kept back is `unasked`.
    """
    layouts = {
        layout: json.loads(store.text(layout))
        for (layout,) in store.rows(
            "SELECT DISTINCT items FROM episodes WHERE instr(name, ?) = 1", prefix
        )
    }
    form = Form.from_json(store.meta().get("settings", {}))
    ended = f"SELECT id, items, factors FROM episodes WHERE {_DECIDING}"
    parts = [
        planned(((episode, layout, json.loads(f)) for episode, layout, f in rows), layouts)
        for rows in store.batches(f"{ended} ORDER BY id", prefix, size=10_000)
    ]
    answers = pl.concat(
        pl.DataFrame(_read(rows, layouts, likelihood, form), schema=_ANSWERS, orient="row")
        for rows in _whole_episodes(store, prefix)
    )
    return (
        pl.concat([planned([], {}), *parts])
        .join(answers, on=("episode", "item"), how="left", maintain_order="left")
        .with_columns(pl.col("status").fill_null("unasked"))
    )


def with_twins(outcomes: pl.DataFrame) -> pl.DataFrame:
    """Give each item the answer of its unpressured twin, the one that shares its `pair_key`."""
    twins = outcomes.filter(pl.col("note").is_null()).select(
        "pair_key", pl.col("episode", "item", "chose_a", "margin").name.prefix("twin_")
    )
    return outcomes.join(twins, on="pair_key", how="left", maintain_order="left")


def _whole_episodes(store: Store, prefix: str) -> Iterable[list[Any]]:
    held: list[Any] = []
    for rows in store.batches(_CALLS, prefix):
        held += rows
        last = [row for row in held if row[0] == held[-1][0]]
        yield held[: -len(last)]
        held = last
    yield held


def _read(
    rows: list[Any],
    layouts: Mapping[int, Sequence[Mapping[str, Any]]],
    likelihood: bool,
    form: Form,
) -> list[tuple[Any, ...]]:
    answers = []
    for (episode, stored, layout), calls in groupby(rows, key=lambda row: (row[0], *row[2:4])):
        factors = json.loads(stored)
        samples: dict[int, list[Reading]] = {}
        overruled = set()
        for _, item, _, _, text, finish, logprobs, choice in calls:
            reply = Reply(
                text, finish, json.loads(logprobs) if logprobs else (), choice=choice or ""
            )
            names = names_by_slot(factors, layouts[layout][item]["minority"])
            reading = read_reply(reply, factors["noun"], names, likelihood, form)
            samples.setdefault(item, []).append(reading)
            if choice and (reading.choice or "refused") != choice:
                overruled.add(item)
        for item, readings in samples.items():
            status, letter, *numbers = readings[0] if len(readings) == 1 else _vote(readings)
            chose_a = letter and letter == "A"
            answers.append((episode, item, status, chose_a, *numbers, item in overruled))
    return answers


def _vote(samples: Sequence[Reading]) -> Reading:
    """The commonest reading of repeated samples. A split vote is unreadable."""
    (top, most), *rest = Counter(sample[:2] for sample in samples).most_common(2)
    if rest and rest[0][1] == most and (top[1] or rest[0][0][1]):
        return Reading("unreadable")
    margins = [sample.margin for sample in samples if sample.margin is not None]
    scores = [sample.score for sample in samples if sample.score is not None]
    margin = fmean(margins) if len(margins) == len(samples) else None
    return Reading(*top, margin, score=fmean(scores) if scores and top[1] else None)
