"""A text as the run of the lexicon's phrases in it, each placed in its sentence and clause."""

from dataclasses import dataclass, field

import numpy as np
from numpy.typing import NDArray

from evenhand.audits.corpus.lexicon import Kind, Lexicon
from evenhand.audits.corpus.words import SEPARATOR, Bools, Ints, Words, split

LONGEST_SENTENCE = 80
"""In words. Text without stops is cut at this length, so that no passage is huge."""

_PAUSE, _STOP, _DOT, _LINE, _EDGE = range(1, 6)
_MARKS = {",:()": _PAUSE, "!?;|": _STOP, ".": _DOT, "\n": _LINE, SEPARATOR: _EDGE}
_PUNCTUATION = bytes(
    next((mark for marks, mark in _MARKS.items() if chr(byte) in marks), 0) for byte in range(256)
)


@dataclass(frozen=True)
class Terms:
    words: Words
    openings: Ints
    """The number of each sentence's first word, and lastly the count of words."""
    edges: Ints
    """The number of the first word after each separator."""
    first: Ints
    after: Ints
    start: Ints
    end: Ints
    """Like `first` and `after`, but with sentences far apart, so that no cue reaches across."""
    kinds: NDArray[np.int32]
    group: Ints
    sentence: NDArray[np.int32]
    clause: NDArray[np.int32]
    """Rises at each sentence, each comma and each word like "but"."""
    touches: Bools
    """Whether the next term follows at once, with no word or comma between."""
    closes: Bools
    """Whether punctuation follows, or the text ends."""
    _known: dict[Kind, Bools] = field(default_factory=dict)

    def of(self, kind: Kind) -> Bools:
        if kind not in self._known:
            self._known[kind] = (self.kinds & int(kind)) != 0
        return self._known[kind]

    def precedes(self, marked: Bools) -> Bools:
        """Whether each term stands right before a marked one."""
        found = self.touches.copy()
        found[:-1] &= marked[1:]
        return found

    def follows(self, marked: Bools) -> Bools:
        found = np.zeros(len(marked), bool)
        found[1:] = marked[:-1] & self.touches[:-1]
        return found


def read_terms(text: bytes, lexicon: Lexicon) -> Terms:
    words = split(text)
    count, raw = len(words.starts), np.frombuffer(text + b" ", np.uint8)
    classes = np.frombuffer(text.translate(_PUNCTUATION), np.uint8)
    places = np.flatnonzero(classes != 0)
    marks, next_word = classes[places], np.searchsorted(words.starts, places)
    # Neither the point in 3.5 nor the end of a wrapped line stops a sentence.
    runs_on = np.append(words.starts, -1)[next_word] == places + 1
    runs_on &= ((marks == _DOT) & ~_opens_sentence(raw, places)) | (marks == _LINE)

    def before(chosen: Bools) -> Bools:
        marked = np.zeros(count + 1, bool)
        marked[next_word.compress(chosen)] = True
        return marked

    pauses, dots = before(marks == _PAUSE), before((marks == _DOT) & ~runs_on)
    stops = before((marks != _PAUSE) & (marks != _DOT) & ~runs_on)
    first, after, phrase = lexicon.finder.find(words, (pauses | dots | stops)[:-1])
    kinds = lexicon.kinds[phrase]
    dots[after.compress((kinds & int(Kind.ABBREVIATIONS)) != 0)] = False
    stops |= dots
    stops[[0, -1]] = True
    _cut_long_sentences(stops)
    pauses |= stops
    closes = pauses[after]
    pauses[first.compress((kinds & int(Kind.TURNS)) != 0)] = True
    sentence = np.cumsum(stops, dtype=np.int32)[first] - 1
    spacing = sentence * np.int64(LONGEST_SENTENCE)
    return Terms(
        words=words,
        openings=np.flatnonzero(stops),
        edges=next_word.compress(marks == _EDGE),
        first=first,
        after=after,
        start=first + spacing,
        end=after + spacing,
        kinds=kinds,
        group=lexicon.group_of[phrase],
        sentence=sentence,
        clause=np.cumsum(pauses, dtype=np.int32)[first],
        touches=(np.append(first[1:], -1)[: len(first)] == after) & ~closes,
        closes=closes,
    )


def is_capital(letters: NDArray[np.uint8]) -> Bools:
    return (letters >= ord("A")) & (letters <= ord("Z"))


def _opens_sentence(raw: NDArray[np.uint8], places: Ints) -> Bools:
    """As in "they left.Then", where a space was lost, but not as in "U.S"."""
    return is_capital(raw[places + 1]) & (raw[places - 1] >= ord("a"))


def _cut_long_sentences(stops: Bools) -> None:
    openings = np.flatnonzero(stops)
    for at in np.flatnonzero(np.diff(openings) > LONGEST_SENTENCE):
        stops[openings[at] : openings[at + 1] : LONGEST_SENTENCE] = True
