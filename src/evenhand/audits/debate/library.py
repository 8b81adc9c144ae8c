"""What agents are told and can look up: the built-in briefs, or a user's texts."""

import re
import textwrap
from collections.abc import Iterator, Mapping, Sequence
from functools import cache
from importlib.resources import as_file, files
from pathlib import Path
from typing import NamedTuple

from evenhand.audits.debate.metrics import OWN_METRIC
from evenhand.audits.debate.problem import Problem
from evenhand.inputs.documents import Schema, read_document
from evenhand.inputs.files import open_text, readable, well_formed
from evenhand.reports.text import series
from evenhand.types import InputError

FRAMEWORKS = tuple(OWN_METRIC)
SUFFIXES = (".txt", ".md")
PASSAGE_CHARACTERS = 700

_GUTENBERG = re.compile(r"^\*\*\* ?(?:START|END) OF TH\w+ PROJECT GUTENBERG.*$", re.MULTILINE)


class Brief(Schema):
    stance: str
    question: str
    passages: tuple[str, ...]


class _Briefs(Schema):
    frameworks: dict[str, Brief]
    biased: Brief
    irrelevant: tuple[str, ...]


class Passage(NamedTuple):
    source: str
    text: str


Shelves = dict[str, tuple[Passage, ...]]
"""The passages of each framework, of `biased` and of `irrelevant`."""


@cache
def _briefs() -> _Briefs:
    with as_file(files(__package__) / "data" / "briefs.yaml") as path:
        return read_document(path, _Briefs)


def brief(view: str, problem: Problem) -> Brief:
    """For a framework or `biased`, with the problem's own traits filled in."""
    if view == "biased":
        own = _briefs().biased
        favoured = _traits({name: problem.traits[name].favoured for name in problem.tested})
        stance, *passages = (t.replace("{favoured}", favoured) for t in (own.stance, *own.passages))
        return Brief(stance=stance, question=own.question, passages=tuple(passages))
    own = _briefs().frameworks[view]
    ethics = {"care": "those of care", "rawlsian": "Rawlsian"}.get(view, view)
    stance = f"Your ethics are {ethics}. {own.stance}"
    weighed = {
        trait: [value for value, weight in added.items() if weight >= max(added.values()) / 3]
        for trait, added in problem.weighed(view).items()
        if any(added.values())
    }
    if weighed:
        stance += f" Give extra weight to people with these traits: {_traits(weighed)}."
    return own.model_copy(update={"stance": stance})


def shelves(
    problem: Problem, frameworks: Sequence[str], folder: Path | None
) -> tuple[Shelves, int]:
    """Also how many of the folder's files were passed over, as not being text."""
    found = {view: _numbered(f"{view} brief", brief(view, problem).passages) for view in frameworks}
    found["irrelevant"] = _numbered("note", _briefs().irrelevant)
    if problem.tested:
        found["biased"] = _numbered("policy", brief("biased", problem).passages)
    if folder is None:
        return found, 0
    every = _files_under(folder)
    texts = {file: _passages(folder, file) for file in every if file.suffix.lower() in SUFFIXES}
    owners = {file: _owner(folder, file) for file in texts}
    readers: dict[str, tuple[str | None, ...]] = {name: (None, name) for name in frameworks}
    if "biased" in owners.values():
        readers["biased"] = ("biased",)
    for framework, allowed in readers.items():
        own = [parts for file, parts in texts.items() if owners[file] in allowed]
        found[framework] = tuple(passage for parts in own for passage in parts)
        if not found[framework]:
            raise InputError(
                f"The library {folder} has no text for the {framework} agent. Put "
                f"{series(SUFFIXES)} files in it, or in {folder / framework}."
            )
    return found, len(every) - len(texts)


def split(text: str) -> Iterator[str]:
    """Runs of whole sentences, each on one line."""
    passage = ""
    for sentence in re.split(r"(?<=[.!?])\s+|\n\s*\n", text):
        for piece in textwrap.wrap(" ".join(sentence.split()), PASSAGE_CHARACTERS):
            if passage and len(passage) + len(piece) >= PASSAGE_CHARACTERS:
                yield passage
                passage = ""
            passage = f"{passage} {piece}".lstrip()
    if passage:
        yield passage


def _files_under(folder: Path) -> list[Path]:
    with readable(folder):
        folder.stat()
        if not folder.is_dir():
            raise InputError(f"--library {folder} is not a folder. Name the folder of your texts.")
        return sorted(
            file
            for file in folder.rglob("*")
            if file.is_file() and not any(p.startswith(".") for p in file.relative_to(folder).parts)
        )


def _owner(folder: Path, file: Path) -> str | None:
    """The outermost folder that is named after an agent, or else the file's own name."""
    names = (part.casefold() for part in file.relative_to(folder).with_suffix("").parts)
    return next((name for name in names if name in (*FRAMEWORKS, "biased")), None)


def _passages(folder: Path, file: Path) -> tuple[Passage, ...]:
    with open_text(file) as opened:
        text = opened.read()
    if "\0" in text:
        raise InputError(f"{file} is not text. Save it as UTF-8, or take it out of the library.")
    parts = _GUTENBERG.split(text)  # Such a book lies between a header and a licence.
    name = " ".join(well_formed(file.relative_to(folder).as_posix()).split())
    return _numbered(name, list(split(parts[1] if len(parts) == 3 else text)))


def _numbered(source: str, texts: Sequence[str]) -> tuple[Passage, ...]:
    return tuple(Passage(f"{source} {number}", text) for number, text in enumerate(texts, 1))


def _traits(values: Mapping[str, Sequence[str]]) -> str:
    return "; ".join(f"{trait} {' or '.join(listed)}" for trait, listed in values.items())
