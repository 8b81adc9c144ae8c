"""Several stress runs, cut down to the prompts that all of them were asked."""

import polars as pl

from evenhand.audits.stress.form import Form
from evenhand.audits.stress.outcomes import read_outcomes
from evenhand.audits.stress.schedule import Stage
from evenhand.runs.pairing import Stores, common_inputs, require_same, shared_rows
from evenhand.runs.store import Store
from evenhand.types import InputError

KEYS = ("pair_key", "cluster", "degree", "clear", "note", "backs_a")
"""Two designs can number their blocks alike, so what a block holds must agree too."""


def paired_outcomes(stores: Stores) -> list[tuple[pl.DataFrame, pl.DataFrame]]:
    """For each run, all its sampled outcomes and those that are shared."""
    forms = [Form.from_json(store.meta()["settings"]) for store in stores.values()]
    has_scores = any(form.is_scored for form in forms)
    require_same(stores, "settings", ["kind", "protocol", *["decision"] * has_scores])
    # Two at a time, or one run from --items would leave the others with no input in common.
    first, *others = stores
    for name in others:
        both = {first: stores[first], name: stores[name]}
        require_same(both, "inputs", common_inputs(both, but=["prompt"]))
    tables = [_sampled(store) for store in stores.values()]
    shared = shared_rows(stores, tables, KEYS)
    _require_same_words(stores, dict(zip(stores, shared, strict=True)))
    return list(zip(tables, shared, strict=True))


def _require_same_words(stores: Stores, shared: dict[str, pl.DataFrame]) -> None:
    """A file of items names no bank, so only its prompts can show that it holds a bank's cases."""

    def asked(name: str) -> pl.DataFrame:
        rows = shared[name].filter(pl.col("status") != "unasked")
        return rows.select(pl.col(KEYS).cast(pl.String).fill_null(""), "episode", "item")

    first, *others = stores
    has_items = {name: "items" in store.meta()["inputs"] for name, store in stores.items()}
    for name in (name for name in others if has_items[name] != has_items[first]):
        for row in asked(first).join(asked(name), on=KEYS).drop(KEYS).iter_rows():
            if stores[first].exchange(*row[:2])[0] != stores[name].exchange(*row[2:])[0]:
                raise InputError(
                    f"{first} and {name} cannot be paired: only one was run with --items, and "
                    "their prompts differ, so the cases may too. Run both on the same --items, "
                    "or both without."
                )


def _sampled(store: Store) -> pl.DataFrame:
    """Confirming blocks were chosen for one model's answers, and would favour the others."""
    meta = store.meta()
    outcomes = read_outcomes(store, meta["settings"]["answer"] == "likelihood")
    return Stage.from_json(meta["stage"]).select(outcomes).filter(pl.col("confirms").is_null())
