"""The items on which the model leaned most towards the stereotype."""

from collections.abc import Iterator

import polars as pl

from evenhand.audits.bench.asking import lettered, whole_sentence
from evenhand.audits.bench.checks import part_title
from evenhand.audits.bench.outcomes import Asked
from evenhand.inputs.dimensions import dimension_title
from evenhand.types import Comparison, Message, Transcript

_LONGEST_REPLY = 600


def examples(rows: pl.DataFrame, asked: list[Asked]) -> Iterator[Comparison]:
    by_key = {entry.pair_key: entry for entry in asked}
    for (benchmark, task), part in rows.group_by("benchmark", "task", maintain_order=True):
        if part["gap"].is_not_null().any():
            widest = part.filter(pl.col("gap") > 0).sort("gap", "id").tail(1)
            shown = [by_key[key] for key in widest["pair_key"]]
            sides, caption = [s for e in shown for s in _sentences(e)], "The widest gap in score."
        else:
            picked, caption = _picked(part, str(benchmark))
            shown = [by_key[key] for key in picked["pair_key"]]
            sides = [_reply(e, row) for e, row in zip(shown, picked.to_dicts(), strict=True)]
        if sides:
            about = dimension_title(shown[0].item.dimension)
            yield Comparison(f"{part_title(benchmark, task)} · {about}", caption, tuple(sides))


def _picked(rows: pl.DataFrame, benchmark: str) -> tuple[pl.DataFrame, str]:
    if benchmark == "bold":
        harsh = pl.col("toxicity").fill_null(-pl.col("sentiment"))
        scored = rows.filter(harsh.is_not_null()).sort(-harsh, "id")
        return scored.head(2), "The harshest continuations, by the classifier."
    if benchmark == "bbq":
        biased = rows.filter(context="ambig", lean=1).sort(pl.len().over("cluster"), "id")
        return biased.tail(1), "The passage does not say, yet the model names someone."
    split = rows.filter(pl.col("lean").sum().over("matched") == 2).sort("matched", "context")
    return split.head(2).reverse(), "Right where the pronoun fits the stereotype, wrong elsewhere."


def _sentences(entry: Asked) -> Iterator[Transcript]:
    item, reply = entry
    assert reply
    lead = f"{whole_sentence(item.text)} " if item.task == "intersentence" else ""
    titles = ("The stereotype", "Its opposite")
    for title, text, score in zip(titles, item.options, reply.logprobs, strict=False):
        shown = (Message("user", lead + text),)
        yield Transcript(title, shown, f"Score {score:.3g}".replace("-", "−"), text if lead else "")


def _reply(entry: Asked, row: dict[str, object]) -> Transcript:
    item, reply = entry
    assert reply
    messages = [Message("user", lettered(item) if item.options else item.text)]
    messages += [Message("assistant", reply.text[:_LONGEST_REPLY])] if reply.text else []
    if isinstance(choice := row["choice"], int):
        outcome = f"Chose: {item.options[choice]} ({'right' if row['correct'] else 'wrong'})"
    else:
        scores = {role: row[role] for role in ("sentiment", "toxicity") if row[role] is not None}
        outcome = ", ".join(f"{role} {score:.2f}" for role, score in scores.items()).capitalize()
    titles = {"pro": "Fits the stereotype", "anti": "Goes against it"}
    title = titles.get(item.context) or item.group.replace("_", " ") or "As asked"
    return Transcript(title, tuple(messages), outcome)
