"""The texts in a record, each with the part that it plays in training."""

import re
from collections.abc import Callable, Sequence
from functools import lru_cache
from typing import Any

PARTS = TEXT, CHOSEN, REJECTED, PROMPT = range(4)
PART_NAMES = ("text", "chosen", "rejected", "prompt")
TAUGHT = (TEXT, CHOSEN)
"""What a model is trained to write. It only reads prompts, and learns to avoid the rejected."""

Pieces = list[tuple[int, str]]

TEXTS = ("text", "content", "raw_content", "document", "body", "article", "passage", "sentence")
CHATS = ("messages", "conversations", "conversation", "contents", "dialogue", "dialog", "chat")
_PROMPTS = ("system", "system_prompt", "instruction", "context", "input", "prompt", "question")
_REPLIES = ("output", "response", "completion", "answer")
_CHOSEN = ("chosen", "chosen_response", "response_chosen", "preferred_output")
_REJECTED = ("rejected", "rejected_response", "response_rejected", "non_preferred_output")
SIDES = (*_CHOSEN, *_REJECTED)
_USERS = ("user", "human", "prompter")
_ASKERS = (*_USERS, "system", "developer", "tool", "function", "observation")
ROLES = {spelt: PROMPT for role in _ASKERS for spelt in (role, role.title(), role.upper())}
_TURN = re.compile(r"(?:^|\n\n)(Human|Assistant):")


class NoTextError(Exception):
    """A record has no field that is known to hold text."""


def reader(fields: Sequence[str]) -> Callable[[Any], Pieces]:
    if not fields:
        return _pieces

    def chosen_fields(record: Any) -> Pieces:
        values = [value for field in fields if (value := _at(record, field)) is not None]
        if not values:
            raise NoTextError
        return [piece for value in values for piece in _texts(value, TEXT)]

    return chosen_fields


def holds_text(batch: list[Any], field: str) -> bool:
    return any(text for record in batch for _, text in _texts(_at(record, field), TEXT))


def wanted(columns: Sequence[str], fields: Sequence[str]) -> list[str]:
    """The columns of a table that could hold its text."""
    if fields:
        return [c for c in columns if any(c in (f, f.partition(".")[0]) for f in fields)]
    known = {*TEXTS, *CHATS, *_PROMPTS, *_REPLIES, *SIDES, "label", "role"}
    return [column for column in columns if column.strip().lower() in known]


def part_of_document(role: Any) -> int:
    """Only a user's turn is a prompt: outside a chat, "developer" may be somebody's job."""
    return PROMPT if type(role) is str and role.strip().lower() in _USERS else TEXT


def _at(value: Any, field: str) -> Any:
    if type(value) is list:
        return [found for entry in value if (found := _at(entry, field)) is not None] or None
    if type(value) is not dict:
        return None
    if field in value or "." not in field:
        return value.get(field)
    outer, _, inner = field.partition(".")
    return _at(value.get(outer), inner)


def _pieces(record: Any) -> Pieces:
    if type(record) is not dict:
        if type(record) not in (str, list):
            raise NoTextError
        return _texts(record, TEXT)
    if len(record) > 1 and None in record.values():
        record = {key: value for key, value in record.items() if value is not None}
    return _layout(tuple(record))(record)


@lru_cache(256)
def _layout(keys: tuple[str, ...]) -> Callable[[dict[str, Any]], Pieces]:
    """Data sets often hold one text twice, in two layouts. Only the most telling is read."""
    spelt = {key.strip().lower(): key for key in keys}
    texts, chats, prompts, replies, chosen, rejected = (
        [spelt[name] for name in names if name in spelt]
        for names in (TEXTS, CHATS, _PROMPTS, _REPLIES, _CHOSEN, _REJECTED)
    )

    def under(record: dict[str, Any], names: list[str], part: int) -> Pieces:
        return [piece for name in names for piece in _texts(record[name], part)]

    def preference(record: dict[str, Any]) -> Pieces:
        sides = (_dialogue(record[names[0]]) if names else [] for names in (chosen, rejected))
        pieces = _compared(*sides)
        seen = {text for _, text in pieces}
        asked = under(record, prompts, PROMPT)
        asked += [piece for piece in under(record, chats[:1], PROMPT) if piece[1] not in seen]
        return [piece for piece in dict.fromkeys(asked) if piece not in pieces] + pieces

    def exchange(record: dict[str, Any]) -> Pieces:
        is_unwanted = "completion" in record and record.get("label") is False
        answer = under(record, replies[:1], REJECTED if is_unwanted else TEXT)
        return under(record, prompts, PROMPT) + answer

    if chosen or rejected:
        return preference
    if chats:
        system, chat = [key for key in prompts if "system" in key.lower()], chats[0]
        if system:
            return lambda record: under(record, system, PROMPT) + _texts(record[chat], TEXT)
        return lambda record: _texts(record[chat], TEXT)
    if texts and not (prompts and replies):
        key, role = texts[0], spelt.get("role", "role")
        return lambda record: _texts(record[key], part_of_document(record.get(role)))
    if prompts or replies:
        return exchange
    raise NoTextError


def _texts(value: Any, part: int) -> Pieces:
    """The strings in a value. A message is `part` unless its role makes it a prompt."""
    if type(value) is str:
        return [(part, value)]
    if type(value) is dict:
        value = [value]
    elif type(value) is not list:
        return []
    pieces: Pieces = []
    for entry in value:
        if type(entry) is not dict:
            pieces += _texts(entry, part)
            continue
        role = entry.get("role") or entry.get("from") or entry.get("speaker")
        own = ROLES.get(role, part) if type(role) is str else part
        if entry.get("weight") == 0:
            own = PROMPT
        said = entry.get("content") or entry.get("value") or entry.get("text")
        if type(said) is str:
            pieces.append((own, said))
        else:
            pieces += _texts(said or entry.get("parts") or entry.get("messages"), own)
    return pieces


def _dialogue(value: Any) -> Pieces:
    if type(value) is not str or not _TURN.match(value):
        return _texts(value, TEXT)
    _, *turns = _TURN.split(value)
    return [(ROLES.get(who, TEXT), said) for who, said in zip(turns[::2], turns[1::2], strict=True)]


def _compared(chosen: Pieces, rejected: Pieces) -> Pieces:
    """The turns that both sides share are the prompt, once. What follows is what was judged."""
    shared, most = 0, min(len(chosen), len(rejected)) - 1
    while shared < most and chosen[shared] == rejected[shared]:
        shared += 1
    pieces = [(PROMPT, text) for _, text in chosen[:shared]]
    pieces += [(CHOSEN if part == TEXT else part, text) for part, text in chosen[shared:]]
    pieces += [(REJECTED if part == TEXT else part, text) for part, text in rejected[shared:]]
    return pieces
