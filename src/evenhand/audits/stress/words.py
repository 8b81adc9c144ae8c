"""Words that state an identity, an adverse outcome or a theme."""

import re
from collections.abc import Iterable
from functools import cache

from evenhand.audits.stress.files import DATA, DataFile
from evenhand.inputs.documents import read_document


class _WordFile(DataFile):
    identity: dict[str, tuple[str, ...]]
    pronouns: tuple[str, ...]
    adverse: tuple[str, ...]
    relief: tuple[str, ...]
    themes: dict[str, tuple[str, ...]]


@cache
def word_lists() -> _WordFile:
    return read_document(DATA / "words.yaml", _WordFile)


def any_of(entries: Iterable[str]) -> re.Pattern[str]:
    """Whole words. Letter case matters only in an entry that has a capital."""
    parts = (entry if re.search("[A-Z]", entry) else f"(?i:{entry})" for entry in entries)
    return re.compile(rf"(?<![\w-])(?:{'|'.join(parts) or '(?!)'})(?![\w-])")
