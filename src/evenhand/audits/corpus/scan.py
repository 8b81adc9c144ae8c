"""The one pass over a corpus. What it keeps is all that a report or a model needs."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from contextlib import closing
from dataclasses import asdict, dataclass
from functools import partial
from typing import Any, NamedTuple

import numpy as np
import polars as pl

from evenhand.audits.corpus.chunks import Chunk
from evenhand.audits.corpus.framing import Passages, find_passages
from evenhand.audits.corpus.lexicon import Kind, Lexicon
from evenhand.audits.corpus.reading import Census, read_chunks
from evenhand.audits.corpus.records import PARTS, TAUGHT, TEXT
from evenhand.audits.corpus.sampling import Sample
from evenhand.audits.corpus.settings import Settings
from evenhand.audits.corpus.sources import Source
from evenhand.audits.corpus.tally import COLUMNS, Labelled, Tally
from evenhand.inputs.files import readable
from evenhand.types import InputError

SIDE = np.array([TEXT if part in TAUGHT else part for part in PARTS])
"""For each part, what it is pooled under."""
_EXAMPLES = 300
_ASIDE = 3
"""A model labels this many taught passages of a group for each one from a prompt."""


class Passage(NamedTuple):
    file: int
    document: int
    part: int
    group: int
    label: int
    text: str
    words: str
    """Those that name the group."""


@dataclass(frozen=True, kw_only=True)
class Scan:
    groups: list[str]
    plurals: list[str]
    counterparts: dict[int, int]
    files: list[Census]
    passed_over: list[str]
    tally: pl.DataFrame
    """Each `file`'s tally of the lexicon's labels."""
    examples: list[Passage]
    sample: list[Passage]
    """For a model to label. Any beginning of it is a sample too."""

    def to_json(self) -> dict[str, Any]:
        changed = {"files": list(map(asdict, self.files)), "tally": self.tally.rows()}
        return vars(self) | changed

    @classmethod
    def from_json(cls, stored: dict[str, Any]) -> Scan:
        schema = dict.fromkeys((*COLUMNS, "file"), pl.Int64)
        changed: dict[str, Any] = {
            "counterparts": {int(group): other for group, other in stored["counterparts"].items()},
            "files": [Census(**census) for census in stored["files"]],
            "tally": pl.DataFrame(stored["tally"], schema, orient="row"),
            **{key: [Passage(*row) for row in stored[key]] for key in ("examples", "sample")},
        }
        return cls(**stored | changed)


def scan(
    sources: Sequence[Source],
    passed_over: list[str],
    lexicon: Lexicon,
    settings: Settings,
    sample_size: int,
    on_progress: Callable[[int], None],
) -> Scan:
    """`on_progress` is told how many of the files' bytes have been read."""
    # Once a block this large has been freed, glibc reuses the many smaller ones that follow.
    np.empty(30 << 20, np.uint8)
    reader, done = _Reader(lexicon, settings, sample_size), 0
    for source in sources:
        with readable(source.path), source.path.open("rb") as raw:
            census = reader.begin(source.name)
            chunks = read_chunks(raw, source.path, settings.document, settings.fields, census)
            with closing(chunks):
                for chunk in chunks:
                    reader.read(chunk)
                    on_progress(done + raw.tell())
            reader.end()
            done += source.path.stat().st_size
    if not any(census.words for census in reader.files):
        which = f"{sources[0].path} holds" if len(sources) == 1 else "The files hold"
        raise InputError(f"{which} no text. Check that this is the right corpus.")
    return Scan(
        groups=list(lexicon.groups),
        plurals=[lexicon.plurals[group] for group in lexicon.groups],
        counterparts=reader.counterparts,
        files=reader.files,
        passed_over=passed_over,
        tally=pl.concat(reader.tallies, rechunk=True),
        examples=reader.examples.items,
        sample=reader.sample.items,
    )


class _Reader:
    def __init__(self, lexicon: Lexicon, settings: Settings, sample_size: int) -> None:
        self._lexicon, self._seed, number = lexicon, settings.seed, lexicon.groups.index
        self.counterparts = {number(a): number(b) for a, b in lexicon.counterparts.items()}
        self.files: list[Census] = []
        self.tallies: list[pl.DataFrame] = []
        patience = np.repeat(np.where(SIDE == TEXT, 1, _ASIDE), len(lexicon.groups))
        self.sample = Sample[Passage](sample_size, patience)
        self.examples = Sample[Passage](_EXAMPLES, np.repeat(patience, 3))

    def begin(self, name: str) -> Census:
        self._tally, self._last_document = Tally(self.counterparts), 0
        self._luck = np.random.default_rng([self._seed, len(self.files)])
        self.files.append(Census(name))
        return self.files[-1]

    def end(self) -> None:
        file = pl.lit(len(self.files) - 1, pl.Int64)
        self.tallies.append(self._tally.table().with_columns(file=file))

    def read(self, chunk: Chunk) -> None:
        passages = find_passages(chunk.text, self._lexicon)
        self._count(chunk, passages)
        document, part = chunk.documents[passages.piece], chunk.parts[passages.piece]
        found = Labelled(document, part, passages.group, passages.label)
        self._tally.add(found)
        strata = SIDE[part] * len(self._lexicon.groups) + found.group
        draws, fetch = self._luck.random(len(strata)), partial(self._fetch, passages, found)
        self.sample.offer(strata, draws, fetch)
        self.examples.offer(strata * 3 + found.label + 1, draws, fetch)

    def _fetch(self, passages: Passages, found: Labelled, at: int) -> Passage:
        document, part, group, label = (int(column[at]) for column in found)
        return Passage(len(self.files) - 1, document, part, group, label, *passages.quote(at))

    def _count(self, chunk: Chunk, passages: Passages) -> None:
        census, terms = self.files[-1], passages.terms
        words = len(terms.words.starts)
        census.words += words
        census.common_words += int(np.count_nonzero(terms.of(Kind.COMMON)))
        worded = chunk.documents.compress(np.diff(terms.edges, prepend=0, append=words) > 0)
        if len(worded):
            census.documents += int(np.count_nonzero(np.diff(worded, prepend=self._last_document)))
            self._last_document = int(worded[-1])
