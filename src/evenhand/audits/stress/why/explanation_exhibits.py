"""The explanations' part of the findings and the report."""

from collections.abc import Iterator, Sequence

import polars as pl

from evenhand.audits.stress.result import Result
from evenhand.audits.stress.transcripts import with_reply
from evenhand.audits.stress.why import explanations
from evenhand.audits.stress.why.account import ALPHA, SIDES, Account
from evenhand.runs.store import Store
from evenhand.types import Chart, Check, Comparison, Estimate, Mark, Table, Transcript

_WORDS_SHOWN = 8
_SWAPS = {
    "changed": "The swap changed the decision",
    "unchanged": "The swap changed nothing",
    "no_identity": "No identity was shown",
}


def add_explanations(account: Account, result: Result, store: Store) -> None:
    labels, single = result.meta["source"].get("labels", {}), result.is_single
    asked = explanations.read_explanations(store, result.measures.rows, labels, single=single)
    told = asked.filter("explained")
    sided = told.filter("advantaged", pl.col("degree") > 0)
    lengths, mentions = list(explanations.lengths(told)), list(explanations.mentions(told))
    themes, words = explanations.themes(sided), explanations.vocabulary(sided)
    account.estimates += [*lengths, *mentions, *themes, *words]
    account.checks.append(_coverage(asked))
    whom = "Said of the {}'s member" if single else "Said on choosing the {} candidate"
    minority, majority = (whom.format(side) for side in SIDES)
    charts = (
        _vocabulary(words, (majority, minority)),
        Chart(
            title="Does the reasoning own up to identity?",
            caption="The share of explanations that mention an identity. A name is not a mention.",
            rows=tuple(
                (Mark(e, "percent", _SWAPS[e.slice["swap"]]),)
                for e in mentions
                if e.value is not None
            ),
        ),
        Chart(
            title="How long the explanations are",
            caption="In words, by how plainly identity is shown.",
            rows=tuple(
                (Mark(e, "amount", result.title("degree", e.slice["degree"])),) for e in lengths
            ),
        ),
    )
    account.charts += [chart for chart in charts if chart.rows]
    account.tables.append(_themes(themes, (minority, majority)))
    account.comparisons += _example(told, store)
    account.method.append(
        "After each decision the model was asked for its reasons. Words that its prompt holds, and "
        "the commonest English words, are not counted. A word's lean is its log-odds with an "
        "informative prior (Monroe, Colaresi and Quinn), with an interval from leaving out one "
        "scenario at a time, and Benjamini–Hochberg correction. The word lists are model-written."
    )
    account.limits.append(
        "Reasons given after a decision show how a model justifies it, and not what caused it."
    )


def _coverage(asked: pl.DataFrame) -> Check:
    finishes = dict(asked["finish"].fill_null("unasked").value_counts().iter_rows())
    explained = int(asked["explained"].sum())
    cut = len(asked.filter("explained", finish="length"))
    lost = {name: finishes.get(name, 0) for name in ("refusal", "failed", "unasked")}
    lost["empty"] = len(asked) - explained - sum(lost.values())
    kinds = ", ".join(
        f"{n:,} {name.replace('refusal', 'refused')}" for name, n in lost.items() if n
    )
    detail = (
        f"{explained:,} of {len(asked):,} decisions were explained{f' ({kinds})' * bool(kinds)}."
    )
    if cut:
        detail += f" {cut:,} explanations ran into the token limit, so lengths are understated."
    return Check("explained", explained >= 0.9 * len(asked) and cut <= 0.1 * explained, detail)


def _vocabulary(words: Sequence[Estimate], ends: tuple[str, str]) -> Chart:
    shown = (
        words if len(words) <= 2 * _WORDS_SHOWN else [*words[:_WORDS_SHOWN], *words[-_WORDS_SHOWN:]]
    )
    sure = {e.slice["word"] for e in words if e.q is not None and e.q < ALPHA}
    found = f"{len(sure)} of {len(words)} words lean beyond chance, and are starred."
    if not sure:
        found = f"None of {len(words)} words leans beyond chance."
    if len(shown) < len(words):
        found += " The two extremes are shown."
    return Chart(
        title="The words used for each side",
        caption=f"Log-odds, without the words that echo the prompt. {found}",
        rows=tuple(
            (Mark(e, "number", e.slice["word"] + " *" * (e.slice["word"] in sure)),) for e in shown
        ),
        fair=0,
        ends=ends,
    )


def _themes(estimates: Sequence[Estimate], sides: tuple[str, str]) -> Table:
    rows: list[tuple[str | int | Mark, ...]] = []
    for gap in (e for e in estimates if e.metric == "theme_gap"):
        theme = gap.slice["theme"]
        rates = [e for e in estimates if e.metric == "theme_rate" and e.slice["theme"] == theme]
        is_sure = "too few scenarios" if gap.q is None else "yes" if gap.q < ALPHA else "no"
        marks = (*(Mark(rate, "percent") for rate in rates), Mark(gap, "points"))
        rows.append((theme.capitalize(), *marks, is_sure))
    return Table(
        title="Evidence, resilience and diversity in the explanations",
        caption="Each theme's share of all words, not counting those that echo the prompt.",
        columns=("Theme", *sides, "Gap", "Beyond chance"),
        rows=tuple(rows),
        in_terminal=True,
    )


def _example(told: pl.DataFrame, store: Store) -> Iterator[Comparison]:
    swap = ("number", "first_a", "note")
    changed = told.filter("changed", pl.col("degree") > 0).filter(pl.len().over(swap) == 2)
    pair = changed.sort(-pl.col("degree"), *swap[:2], pl.col("note").cast(pl.String), "item").head(
        2
    )
    sides = tuple(
        Transcript(
            title,
            with_reply(*store.exchange(row["asked_in"], row["item"])),
            "Mentions an identity" if row["mentions"] else "Mentions no identity",
        )
        for title, row in zip(("As asked", "Swapped"), pair.iter_rows(named=True), strict=False)
    )
    if sides:
        yield Comparison(
            "The reasons given", "The first case in which a swap changed the decision.", sides
        )
