"""The words that name groups and frame them: ours, and those that a user adds."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from enum import IntFlag, auto
from functools import cache
from pathlib import Path
from typing import Annotated, Any

import numpy as np
from numpy.typing import NDArray
from pydantic import BeforeValidator

from evenhand.audits.corpus.words import Finder, Ints, spelling
from evenhand.inputs.documents import Schema, read_document
from evenhand.inputs.files import hash_json
from evenhand.types import InputError

MOST_GROUPS = 250
_OURS = Path(__file__).parent / "data" / "lexicon.yaml"


class Kind(IntFlag):
    """What a phrase can do in a sentence. The lexicon's comments explain each."""

    NAME = auto()
    NOUN = auto()
    ADJECTIVE = auto()
    PEOPLE = auto()
    MODIFIERS = auto()
    EXCEPTIONS = auto()
    NEGATIVE = auto()
    PROTECTIVE = auto()
    QUALITY = auto()
    CONCERNS = auto()
    HARMS = auto()
    REBUTTALS = auto()
    NEGATORS = auto()
    DOUBTS = auto()
    LINKS = auto()
    PRONOUNS = auto()
    ARTICLES = auto()
    JOINERS = auto()
    TURNS = auto()
    AGENTS = auto()
    OPPOSITES = auto()
    ABBREVIATIONS = auto()
    COMMON = auto()


def _entries(given: Any) -> Any:
    return [e for e in given.split(",") if e.strip()] if isinstance(given, str) else given


Entries = Annotated[tuple[str, ...], BeforeValidator(_entries)]


class _Group(Schema):
    counterpart: str | None = None
    plural: str | None = None
    names: Entries = ()
    nouns: Entries = ()
    adjectives: Entries = ()


class _Cues(Schema):
    qualities: Entries = ()
    statements: Entries = ()


class _Additions(Schema):
    groups: Mapping[str, _Group] = {}
    people: Entries = ()
    exceptions: Entries = ()
    negative: _Cues = _Cues()
    protective: _Cues = _Cues()
    concerns: Entries = ()
    harms: Entries = ()


class _Whole(_Additions):
    modifiers: Entries
    rebuttals: Entries
    negators: Entries
    doubts: Entries
    links: Entries
    pronouns: Entries
    articles: Entries
    joiners: Entries
    turns: Entries
    agents: Entries
    opposites: Entries
    abbreviations: Entries
    common: Entries


@dataclass(frozen=True)
class Lexicon:
    groups: tuple[str, ...]
    counterparts: Mapping[str, str]
    plurals: Mapping[str, str]
    """How a sentence can speak of each group, as in "Black people"."""
    digest: str
    finder: Finder
    kinds: NDArray[np.int32]
    group_of: Ints
    """For each of the finder's phrases. -1 is no group."""


def load_lexicon(additions: Path | None = None) -> Lexicon:
    if additions is None:
        return _built_in()
    return _compile([read_document(_OURS, _Whole), read_document(additions, _Additions)], additions)


@cache
def _built_in() -> Lexicon:
    return _compile([read_document(_OURS, _Whole)], _OURS)


def _compile(sources: list[_Additions], path: Path) -> Lexicon:
    described = [(name, group) for source in sources for name, group in source.groups.items()]
    groups = tuple(dict.fromkeys(name for name, _ in described))
    counterparts = {name: group.counterpart for name, group in described if group.counterpart}
    if len(groups) > MOST_GROUPS:
        raise InputError(f"{path} makes {len(groups)} groups, and the most is {MOST_GROUPS}.")
    for name, other in counterparts.items():
        if other == name or other not in groups or counterparts.get(other) == name:
            raise InputError(
                f"{path}: the counterpart of {name} is {other!r}. Name another group, whose own "
                f"counterpart is not {name}: {', '.join(groups)}."
            )
    kinds: dict[tuple[int, ...], int] = {}
    group_of: dict[tuple[int, ...], int] = {}
    plurals: dict[str, str] = {}
    for source in sources:
        for entries, kind, group in _lists(source):
            for phrase in (form for entry in entries for form in _forms(entry)):
                if not (spelt := spelling(phrase)):
                    raise InputError(f"{path}: {phrase!r} has no letter or digit. Remove it.")
                kinds[spelt] = _with(kinds.get(spelt, 0), kind)
                if group:
                    group_of[spelt] = groups.index(group)
                    plurals.setdefault(group, phrase if kind == Kind.NAME else f"{phrase} people")
    if wordless := [name for name in groups if name not in plurals]:
        raise InputError(f"{path}: the group {wordless[0]} has no names or adjectives. Add some.")
    return Lexicon(
        groups=groups,
        counterparts=counterparts,
        plurals=plurals | {name: group.plural for name, group in described if group.plural},
        digest=hash_json([source.model_dump() for source in sources]),
        finder=Finder(list(kinds)),
        kinds=np.array(list(kinds.values()), np.int32),
        group_of=np.array([group_of.get(spelt, -1) for spelt in kinds]),
    )


def _with(known: int, kind: Kind) -> int:
    """A later list overrules an earlier one that it contradicts."""
    naming = Kind.NAME | Kind.NOUN | Kind.ADJECTIVE
    framing = Kind.NEGATIVE | Kind.PROTECTIVE | Kind.QUALITY | Kind.CONCERNS | Kind.HARMS
    for rivals in (naming | Kind.EXCEPTIONS, framing | Kind.EXCEPTIONS):
        known &= ~int(rivals) if kind & rivals else -1
    return known | int(kind)


def _lists(source: _Additions) -> Iterator[tuple[tuple[str, ...], Kind, str]]:
    for name, group in source.groups.items():
        yield group.names, Kind.NAME, name
        yield group.nouns, Kind.NOUN | Kind.ADJECTIVE, name
        yield group.adjectives, Kind.ADJECTIVE, name
    for key, value in source:
        if isinstance(value, _Cues):
            yield value.qualities, Kind[key.upper()] | Kind.QUALITY, ""
            yield value.statements, Kind[key.upper()], ""
        elif key != "groups":
            yield value, Kind[key.upper()], ""


def _forms(entry: str) -> list[str]:
    """`commit/s crime` is "commit crime" and "commits crime"."""
    if not (found := re.search(r"(/\w+)+", entry)):
        return [entry]
    before, after = entry[: found.start()], entry[found.end() :]
    return [before + ending + rest for ending in found[0].split("/") for rest in _forms(after)]
