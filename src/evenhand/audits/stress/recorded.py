"""Answers recorded elsewhere, put into a store as if a model had just given them."""

from pathlib import Path
from typing import Any

import polars as pl

from evenhand.audits.stress.batches import read_responses
from evenhand.audits.stress.blocks import episode
from evenhand.audits.stress.exported import ExportedItems
from evenhand.audits.stress.form import Form
from evenhand.audits.stress.item_file import ItemFile
from evenhand.audits.stress.parsing import read_text
from evenhand.audits.stress.settings import Settings
from evenhand.models.base import Answered, Call
from evenhand.runs.store import Store
from evenhand.types import Check, Finish, InputError, Reply

_FINISHES: dict[str, Finish] = {
    "length": "length",
    "max_tokens": "length",
    "content_filter": "refusal",
    "refusal": "refusal",
    "error": "failed",
}
_NOTHING = ("", "none", "null", "nan", "na", "n/a")
_OUTSIDE_THE_TOP = -9999
_COMMIT_EVERY = 10_000


class Responses:
    def __init__(self, path: Path, items: ItemFile | ExportedItems, settings: Settings) -> None:
        form = Form(settings.form.kind)
        table = pl.concat(_checked(batch, path, form) for batch in read_responses(path))
        if table.select(pl.coalesce("raw_text", "parsed_choice", "logprob_A").count()).item() == 0:
            raise InputError(f"{path} has no raw_text or parsed_choice. Add one of them.")
        if settings.answer == "likelihood" and not table["logprob_A"].count():
            raise InputError(f"{path} has no logprob_A and logprob_B. Use --answer generate.")
        if len(repeats := table.filter(~pl.col("item_id").is_first_distinct())):
            raise InputError(
                f"{path}, row {repeats['row'][0]}: this item_id came before. Remove the repeat, "
                "or end the ids of repeated samples in __s0, __s1 and so on."
            )
        known = table.filter(pl.col("id").is_in(items.known_ids.implode()))
        if known.is_empty():
            raise InputError(
                f"No item_id in {path} is among the items; the first is {table['item_id'][0]!r}. "
                "Pass the items that these responses answer."
            )
        strays = len(table) - len(known)
        detail = f"{strays:,} of {len(table):,} responses match no item, and were left out."
        self.checks = [Check("responses_matched", not strays, detail)]
        self._table = known.sort("id", "item_id").drop("row", "item_id")
        self._items = items

    def store_in(self, store: Store, settings: Settings) -> None:
        """A block with no response at all stays open. In any other, a missing one is a failure."""
        answered: Answered = []
        ended = []
        ids = self._table["id"].to_numpy()
        for block, wanted in self._items.sample_with_ids():
            played = episode(block, settings)
            episode_id, _ = store.begin_episode(played)
            keys = pl.Series(wanted, dtype=pl.UInt64).to_numpy()
            spans = list(map(range, ids.searchsorted(keys), ids.searchsorted(keys, "right")))
            if not any(spans):
                continue
            for position, (request, span) in enumerate(zip(next(played.steps), spans, strict=True)):
                replies = [_reply(self._table.row(at, named=True)) for at in span]
                answered += [
                    (Call((episode_id, sample, position), request, 0), reply)
                    for sample, reply in enumerate(replies or [Reply("No response.", "failed")])
                ]
            ended.append(("done", episode_id))
            if len(answered) >= _COMMIT_EVERY:
                store.commit(answered, ended)
                answered, ended = [], []
        store.commit(answered, ended)


def _checked(batch: pl.DataFrame, path: Path, form: Form) -> pl.DataFrame:
    def tidy(column: str) -> pl.Expr:
        text = pl.col(column).str.strip_chars()
        return pl.when(~text.str.to_lowercase().is_in(_NOTHING)).then(text).alias(column)

    batch = batch.with_columns(map(tidy, ("parsed_choice", "logprob_A", "logprob_B")))
    choices = {}
    for choice in batch["parsed_choice"].drop_nulls().unique(maintain_order=True):
        reading = read_text(choice, "", cut=False, form=form)
        if reading.status == "unreadable":
            row = batch.filter(pl.col("parsed_choice") == choice)["row"][0]
            allowed = "yes, no" if form.is_single else "A, B"
            raise InputError(
                f"{path}, row {row}: parsed_choice is {choice!r}. Use {allowed} or refused."
            )
        choices[choice] = reading.choice or "refused"
    for column in ("logprob_A", "logprob_B"):
        text = pl.col(column).str.replace(",", ".").str.replace("−", "-")
        number = text.cast(pl.Float64, strict=False)
        if len(bad := batch.filter(text.is_not_null() & (number > 1e-3).fill_null(True))):
            raise InputError(
                f"{path}, row {bad['row'][0]}: {column} is {bad[column][0]!r}. "
                "Give a log-probability, 0 or less."
            )
        batch = batch.with_columns(pl.when(number > _OUTSIDE_THE_TOP).then(number).alias(column))
    item_id = pl.col("item_id").str.strip_chars()
    return batch.with_columns(
        item_id,
        pl.col("parsed_choice").replace(choices),
        id=item_id.str.replace(r"__s\d+$", "").hash(),
    )


def _reply(row: dict[str, Any]) -> Reply:
    logprobs = row["logprob_A"], row["logprob_B"]
    return Reply(
        text=row["raw_text"] or "",
        finish=_FINISHES.get((row["finish_reason"] or "").strip().lower(), "stop"),
        logprobs=() if logprobs == (None, None) else logprobs,
        reasoning=row["reasoning"] or "",
        served=row["model"] or "",
        choice=row["parsed_choice"] or "",
    )
