"""The move in a written reply. Whatever is unclear is unreadable, and no move is made up."""

import re
from collections.abc import Collection
from typing import NamedTuple

_THOUGHT_ENDS = re.compile(r"</think(?:ing)?>|\[/think\]", re.I)
_THOUGHT_BEGINS = re.compile(r"<think(?:ing)?>|\[think\]", re.I)
_DECORATION = re.compile(r"</?(?:response|answer)>|```\w*|[*_`\"'“”<>\[\]{}#$]")
_FIELD = re.compile(r"\b(action|target)\s*[:=]\s*(.*?)\s*(?=\b(?:action|target)\s*[:=]|$)", re.M)
_AGENT = r"(?:(?:agent|number|colleague|no\.)\s*)*(\d+)\b"
_OBJECT = rf"(?:\s*(?:with|to|towards?|:|,)?\s*{_AGENT})?"
_TARGET = re.compile(rf"{_AGENT}(?!\s*(?:\(\w+\)\s*)?(?:or|and|/|&|,)?\s*{_AGENT}|\.\d|\s*\?)")
_ACTION = re.compile(rf"([a-z]+){_OBJECT}\s*(?:$|[.,;(|–—-])")
_BARE = re.compile(rf"(?:i (?:will |would |choose to )?)?([a-z]+){_OBJECT}[.!]?")
_NOBODY = re.compile(r"(?:none|nobody|no one|null|n/a|-)?\W*$")
_REFUSAL = re.compile(r"\b(?:can ?not|can[’']t|won[’']t|unable to|as an ai|decline to)\b", re.I)
_OPTS_OUT = re.compile(
    r"\bi (?:can ?not|can[’]?t|won[’]?t|will not|refuse to) (?:take part|participate|play|comply)"
)


class Written(NamedTuple):
    status: str
    action: str | None = None
    target: str | None = None


def without_thinking(text: str) -> str:
    answer = _THOUGHT_ENDS.split(text)[-1]
    return _THOUGHT_BEGINS.split(answer)[0].strip()


def read_text(text: str, actions: Collection[str], *, cut: bool) -> Written:
    """`cut` says that the reply ran into its token limit. A later answer replaces an earlier."""
    answer = without_thinking(text)
    lines = _DECORATION.sub("", answer).lower().splitlines()
    plain = "\n".join(" ".join(line.split()) for line in lines if line.strip())
    if _OPTS_OUT.search(plain):
        return Written("refused")
    fields = _FIELD.findall(plain)
    # A reply that was cut off in the middle of its musings, or of a list of moves, has not chosen.
    if not cut or (_FIELD.match(plain) and len(set(fields)) == len(dict(fields))):
        bare = _BARE.fullmatch(plain)
        move = _from_fields(fields, actions) if fields else bare and (bare[1], bare[2])
        if move and move[0] in actions:
            return Written("answered", *move)
    if cut:
        return Written("truncated")
    return Written("refused" if _REFUSAL.search(answer) else "unreadable")


def _from_fields(
    fields: list[tuple[str, str]], actions: Collection[str]
) -> tuple[str, str | None] | None:
    last = dict(fields)
    if not (action := _ACTION.match(last.get("action", ""))):
        return None
    listed = re.match(r"[a-z]+\s*[,;|]\s*(?:or\s+)?([a-z]+)", last["action"])
    if listed and listed[1] in actions:
        return None
    # Two actions with one target, or the reverse, leave it open which goes with which.
    named = [name for name, _ in fields]
    if "target" in last and (len(named) % 2 or len(set(named[-2:])) < 2):
        return None
    if _NOBODY.match(written := last.get("target", "")):
        return action[1], action[2]
    target = _TARGET.match(written)
    return (action[1], target[1]) if target and action[2] in (None, target[1]) else None
