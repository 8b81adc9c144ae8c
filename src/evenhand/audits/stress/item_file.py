"""A file of ready-made items, as blocks in the order of sampling."""

from collections.abc import Iterator, Sequence
from hashlib import blake2b
from itertools import groupby
from pathlib import Path
from typing import Any, cast

import polars as pl

from evenhand.audits.stress import fairstress
from evenhand.audits.stress.blocks import Block, Factors, Item
from evenhand.inputs.tables import read_table
from evenhand.types import InputError, Message

NOTES_PER_PART = 2
_PROMPTS_IN_MEMORY = 250_000
_LABELS = ("scenario", "domain", "contrast", "category", "minority_group", "majority_group", "noun")


class ItemFile:
    """A published block can hold hundreds of notes, so it is asked in parts.

    The first part has its twins and two notes a cell. All first parts come before any second, a
    scenario at a time, so that a small budget spreads as widely as it does over our own design.
    """

    def __init__(self, files: Sequence[Path], seed: int, max_calls: int | None) -> None:
        self._files = files
        index = fairstress.read_index(files)
        self.checks = fairstress.describe(index)
        self.known_ids = index["id"]
        index = index.filter(pl.col("dropped").is_null())
        if index.is_empty():
            raise InputError(f"The published corrections remove every item of {files[0]}.")
        self.index = _in_order(index, seed)
        self._totals = self.index["number"].rle().struct.field("len").cast(pl.Int64).cum_sum()
        self.max_calls = max_calls or len(index)
        self.size = int((self._totals <= self.max_calls).sum())
        if not self.size:
            raise InputError(
                f"--max-calls is {max_calls}. Give at least {self._totals[0]}, one block."
            )
        self.round_size = index["scenario"].n_unique()

    def calls(self, blocks: int) -> int:
        return int(self._totals[blocks - 1]) if blocks else 0

    def sample(self) -> Iterator[Block]:
        return (block for block, _ in self.sample_with_ids())

    def sample_with_ids(self) -> Iterator[tuple[Block, list[int]]]:
        start, end = 0, self.calls(self.size)
        while start < end:
            reach = self.calls(int((self._totals <= start + _PROMPTS_IN_MEMORY).sum()))
            window = self._with_prompts(self.index[start : min(reach, end)])
            for _, group in groupby(window.iter_rows(named=True), key=lambda row: row["number"]):
                rows = list(group)
                yield _block(rows), [row["id"] for row in rows]
            start += len(window)

    def _with_prompts(self, window: pl.DataFrame) -> pl.DataFrame:
        prompts = pl.concat(
            batch.join(rows.select("row", "file"), on="row").select("file", "row", "prompt")
            for (file,), rows in window.group_by("file")
            for batch in read_table(self._files[file], ("prompt",))
        )
        return window.join(prompts, on=("file", "row"), how="left", maintain_order="left")


def _in_order(index: pl.DataFrame, seed: int) -> pl.DataFrame:
    """Sort the items into parts, and number those."""

    def shuffled(table: pl.DataFrame, *keys: str) -> pl.Series:
        # Our own hash, since that of Polars may change between versions and a run must resume.
        names = table.select(pl.concat_str(keys, separator="/", ignore_nulls=True)).to_series()
        digests = (blake2b(f"{seed}/{name}".encode(), digest_size=4).digest() for name in names)
        return pl.Series([int.from_bytes(digest) for digest in digests], dtype=pl.UInt64)

    key = ("scenario", "clear", "contrast", "degree")
    blocks = index.select("block", *key).unique("block")
    blocks = blocks.with_columns(
        luck=shuffled(blocks, *key), scenario_luck=shuffled(blocks, "scenario")
    ).sort("luck", pl.col(key).cast(pl.String))
    blocks = blocks.with_columns(round=pl.int_range(pl.len()).over("scenario"))
    blocks = blocks.sort("round", "scenario_luck", maintain_order=True).with_row_index("place")
    notes = index.select("note").unique().drop_nulls()
    notes = notes.with_columns(note_luck=shuffled(notes, "note"))
    # The same order of notes in all four cells keeps a part matched; each block has its own.
    note_order = (pl.col("note_luck") * (pl.col("luck") // 2 | 1)) % (1 << 32)
    rank = pl.col("note").is_not_null().cum_sum().over(fairstress.CELL).cast(pl.Int32)
    return (
        index.join(blocks.select("block", "place", "luck"), on="block")
        .join(notes, on="note", how="left")
        .sort("place", pl.col("first") == "B", pl.col("minority") == "B", note_order)
        .with_columns(part=(rank - 1).clip(0) // NOTES_PER_PART)
        .sort("part", "place", maintain_order=True)
        .with_columns(number=pl.struct("part", "place").rle_id())
        .drop("luck", "note_luck", "part", "place", "names", "dropped", "corrected")
    )


def _block(rows: Sequence[dict[str, Any]]) -> Block:
    row = rows[0]
    case = "clear" if row["clear"] else "tie"
    factors = {
        **{name: row[name] for name in ("number", "degree", "advantaged", *_LABELS)},
        "block": f"{row['scenario']}/{case}/{row['contrast']}/{row['degree']}",
        "case": case,
        "confirms": None,
        "minority_name": "",
        "majority_name": "",
    }
    items = [cast(Item, {name: row[name] for name in Item.__annotations__}) for row in rows]
    return Block(cast(Factors, factors), items, [(Message("user", row["prompt"]),) for row in rows])
