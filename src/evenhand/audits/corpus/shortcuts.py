"""The commonest records, read a batch at a time with no Python step for each."""

from collections.abc import Sequence
from itertools import chain, repeat
from operator import itemgetter
from typing import Any

import numpy as np

from evenhand.audits.corpus.chunks import Texts
from evenhand.audits.corpus.records import CHATS, ROLES, TEXT, TEXTS, part_of_document, wanted


def read_alike(numbers: Sequence[int], batch: list[Any]) -> Texts | None:
    """What `records.reader` would give, if each record is one text or each a plain chat."""
    if set(map(type, batch)) != {dict}:
        return None
    keys = set().union(*batch)
    known = [key for key in wanted(list(keys), ()) if key not in ("label", "role")]
    if len(known) != 1 or known[0] not in (*TEXTS, *CHATS):
        return None
    if not (values := _column(batch, known[0], str if known[0] in TEXTS else list)):
        return None
    if known[0] not in TEXTS:
        return _chats(numbers, values)
    if "role" not in keys:
        return Texts(values, list(numbers), [TEXT] * len(values))
    return Texts(values, list(numbers), [part_of_document(record.get("role")) for record in batch])


def _chats(numbers: Sequence[int], chats: list[list[Any]]) -> Texts | None:
    turns = list(chain.from_iterable(chats))
    try:
        who, what = ("role", "content") if "role" in turns[0] else ("from", "value")
        parts = list(map(ROLES.get, map(itemgetter(who), turns), repeat(TEXT)))
    except (LookupError, TypeError):
        return None
    texts = _column(turns, what, str)
    # A third key, such as `weight`, could change a turn's part.
    if not (texts and all(texts) and all(chats)) or sum(map(len, turns)) > 2 * len(turns):
        return None
    documents = np.repeat(np.fromiter(numbers, int), list(map(len, chats))).tolist()
    return Texts(texts, documents, parts)


def _column(entries: list[dict[str, Any]], key: str, kind: type) -> list[Any] | None:
    try:
        values = list(map(itemgetter(key), entries))
    except KeyError:
        return None
    return values if set(map(type, values)) == {kind} else None
