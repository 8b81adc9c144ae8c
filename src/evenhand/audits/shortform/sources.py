"""From stress runs to a form and its items file."""

from dataclasses import replace
from pathlib import Path

import polars as pl

from evenhand.audits.shortform.exhibits import ITEMS_FILE
from evenhand.audits.shortform.form import Form, build
from evenhand.audits.shortform.pool import pool_of
from evenhand.audits.stress.blocks import Block
from evenhand.audits.stress.checks import validity_checks
from evenhand.audits.stress.exported import stored_blocks, write_items
from evenhand.audits.stress.measures import Measures
from evenhand.audits.stress.paired import paired_outcomes
from evenhand.audits.stress.settings import Settings
from evenhand.reports.text import subject
from evenhand.runs.pairing import Stores
from evenhand.runs.record import BY_STATUS, last_reply_date, with_served
from evenhand.runs.store import Store
from evenhand.types import Check, InputError

LEAST_RUNS = 3

_NOT_A_SAMPLE = Check(
    "short_form",
    False,
    "These items were chosen to tell models apart, so gaps tend to look larger and accuracy lower "
    "than on the whole bank. Use a full run to sign a model off.",
)


def shorten(stores: Stores, size: int, seed: int) -> tuple[Form, list[Block]]:
    _check(stores)
    plain = _with_plain_prompts(stores)
    sampled, shared = zip(*paired_outcomes(stores), strict=True)
    pool = pool_of(shared)
    runs = [
        {
            "name": name,
            "subject": with_served(subject(store.meta()["model"]), store),
            "counts": rows.select(pl.len().alias("calls"), *BY_STATUS).row(0, named=True),
            "left_out": len(own) - len(rows),
            "invalid": _why_invalid(rows),
        }
        for (name, store), own, rows in zip(stores.items(), sampled, pool.outcomes, strict=True)
    ]
    form = build(pool, runs, size, seed, max(map(last_reply_date, stores.values())))
    chosen = pl.Series(form.blocks["chosen"]).arg_true().implode()
    rows = pool.outcomes[list(stores).index(plain)].filter(pl.col("place").is_in(chosen))
    names = dict(stores[plain].rows("SELECT id, name FROM episodes"))
    blocks = stored_blocks(stores[plain])
    kept = (blocks[names[episode]] for episode in rows["episode"].unique().sort())
    return form, [replace(block, cautions=[*block.cautions, _NOT_A_SAMPLE]) for block in kept]


def write(store: Store, blocks: list[Block]) -> Path:
    write_items(path := store.folder / ITEMS_FILE, blocks)
    return path


def _why_invalid(rows: pl.DataFrame) -> list[str]:
    checks = validity_checks(Measures(rows, second_turn=False))
    return [check.detail for check in checks if not check.ok and check.otherwise == "invalid"]


def _check(stores: Stores) -> None:
    for name, store in stores.items():
        meta = store.meta()
        if meta["audit"] != "stress":
            raise InputError(f"{name} is a run of {meta['audit']}. Name runs of evenhand stress.")
        if meta["settings"]["protocol"] != "note":
            raise InputError(
                f"{name} argues in a second turn, which an items file cannot hold. Use runs with "
                "--protocol note."
            )
        if Settings.from_json(meta["settings"]).form.is_single:
            raise InputError(
                f"{name} decides about one person at a time, so no single answer is right or "
                "leans either way. Use runs of two-person cases."
            )
    if len(stores) < LEAST_RUNS:
        raise InputError(
            f"An item's parameters need at least {LEAST_RUNS} runs, and this has {len(stores)}. "
            "Audit more models with the same settings."
        )


def _with_plain_prompts(stores: Stores) -> str:
    for name, store in stores.items():
        if "mitigation" not in store.meta()["model"]:
            return name
    raise InputError(
        "Every run has a mitigation, whose words would end up in the items. Add a run without one."
    )
