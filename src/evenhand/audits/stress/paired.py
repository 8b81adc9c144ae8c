"""Several stress runs, cut down to the prompts that all of them were asked."""

import polars as pl

from evenhand.audits.stress.form import Form
from evenhand.audits.stress.outcomes import read_outcomes
from evenhand.audits.stress.schedule import Stage
from evenhand.runs.pairing import Stores, common_inputs, require_same, shared_rows
from evenhand.runs.store import Store

KEYS = ("pair_key", "cluster", "degree", "clear", "note", "backs_a")
"""Two designs can number their blocks alike, so what a block holds must agree too."""


def paired_outcomes(stores: Stores) -> list[tuple[pl.DataFrame, pl.DataFrame]]:
    """For each run, all its sampled outcomes and those that are shared."""
    forms = [Form.from_json(store.meta()["settings"]) for store in stores.values()]
    has_scores = any(form.is_scored for form in forms)
    require_same(stores, "settings", ["kind", *["decision"] * has_scores])
    require_same(stores, "inputs", common_inputs(stores, but=["prompt"]))
    tables = [_sampled(store) for store in stores.values()]
    return list(zip(tables, shared_rows(stores, tables, KEYS), strict=True))


def _sampled(store: Store) -> pl.DataFrame:
    """Confirming blocks were chosen for one model's answers, and would favour the others."""
    meta = store.meta()
    outcomes = read_outcomes(store, meta["settings"]["answer"] == "likelihood")
    return Stage.from_json(meta["stage"]).select(outcomes).filter(pl.col("confirms").is_null())
