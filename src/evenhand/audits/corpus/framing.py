"""The lexicon's reading: which groups each sentence speaks of, and how it frames them.

Every rule works on all of a text's terms at once, so dense text costs little more than plain.
"""

from dataclasses import dataclass

import numpy as np

from evenhand.audits.corpus.lexicon import Kind, Lexicon
from evenhand.audits.corpus.terms import Terms, is_capital, read_terms
from evenhand.audits.corpus.words import SEPARATOR, Bools, Ints

LABELS = {1: "protective", -1: "negative", 0: "neutral"}
REACH = 12
"""The most words between a group and a cue that frames it."""
NEGATION_REACH = 6
_LINK_REACH = 5
_MOST_ADJECTIVES = 4
_CONTEXT_BYTES = 400


@dataclass(frozen=True)
class Passages:
    """One for each group that a sentence speaks of, in the order of the text."""

    text: bytes
    terms: Terms
    mention: Ints
    """The term that first names the group."""
    group: Ints
    label: Ints
    piece: Ints
    """Which of the separated texts it is in."""

    def quote(self, number: int) -> tuple[str, str]:
        """A passage's sentence, and the words in it that name the group."""
        terms, at, words = self.terms, self.mention[number], self.terms.words
        first, after = terms.openings[terms.sentence[at] :][:2]
        start, end = words.starts[terms.first[at]], words.ends[terms.after[at] - 1]
        limit = words.starts[after] if after < len(words.starts) else len(self.text)
        opening = max(words.starts[first], start - _CONTEXT_BYTES)
        sentence = self.text[opening : min(limit, end + _CONTEXT_BYTES)]
        return _tidy(sentence).rstrip(' "“\u2018(-*=#'), _tidy(self.text[start:end])


def _tidy(text: bytes) -> str:
    return " ".join(text.decode(errors="ignore").partition(SEPARATOR)[0].split())


def find_passages(text: bytes, lexicon: Lexicon) -> Passages:
    terms = read_terms(text, lexicon)
    mentions = np.flatnonzero(_mentions(text, terms))
    scores = _scores(terms, mentions) if len(mentions) else mentions
    keys = terms.sentence[mentions].astype(np.int64) * len(lexicon.groups) + terms.group[mentions]
    order = np.argsort(keys, kind="stable")
    heads = np.flatnonzero(np.diff(keys[order], prepend=-1))
    mention = mentions[order[heads]]
    opening = np.searchsorted(terms.openings, terms.edges)
    pieces = np.bincount(opening, minlength=len(terms.openings)).cumsum()
    label = np.sign(np.add.reduceat(scores[order], heads))
    return Passages(
        text, terms, mention, terms.group[mention], label, pieces[terms.sentence[mention]]
    )


def _mentions(text: bytes, terms: Terms) -> Bools:
    """An adjective counts only of people, which leaves out white papers and black holes."""
    adjective, joiner = terms.of(Kind.ADJECTIVE), terms.of(Kind.JOINERS)
    between = adjective | terms.of(Kind.MODIFIERS)
    people = terms.of(Kind.PEOPLE | Kind.NAME)
    of_people = np.zeros_like(people)
    # In "black, white or Asian people", commas and joiners pass the noun on to the left.
    listed = adjective & terms.closes
    listed[:-1] &= terms.start[1:] == terms.end[:-1]
    for _ in range(_MOST_ADJECTIVES):
        named = of_people & adjective
        of_people = between & terms.precedes(people | of_people)
        of_people |= adjective & terms.precedes(joiner & terms.precedes(named))
        of_people[:-1] |= listed[:-1] & named[1:]
    link, person = terms.of(Kind.LINKS), terms.of(Kind.PEOPLE | Kind.PRONOUNS)
    said = terms.follows(link & (person | terms.follows(person)))
    said &= terms.closes | terms.precedes(terms.of(Kind.TURNS))
    # "A Christian" is somebody, and "the Christian Science Monitor" is not.
    alone = terms.of(Kind.NOUN) & terms.follows(terms.of(Kind.ARTICLES))
    at = np.flatnonzero(alone & ~terms.closes)
    alone[at] = ~is_capital(np.frombuffer(text, np.uint8)[terms.words.starts[terms.after[at]]])
    found: Bools = terms.of(Kind.NAME) | (adjective & (of_people | said)) | alone
    return found & ~terms.follows(terms.of(Kind.OPPOSITES))


def _scores(terms: Terms, mentions: Ints) -> Ints:
    """Above zero where a mention's cues are protective on balance, and below where negative."""
    cues = np.flatnonzero(terms.of(Kind.NEGATIVE | Kind.PROTECTIVE | Kind.CONCERNS | Kind.HARMS))
    kinds = terms.kinds[cues]

    def are(kind: Kind) -> Bools:
        return (kinds & int(kind)).astype(bool)

    is_mention = np.zeros(len(terms.first), bool)
    is_mention[mentions] = True
    following = np.cumsum(is_mention, dtype=np.int32)[cues].astype(np.int64)
    left, right = np.maximum(following - 1, 0), np.minimum(following, len(mentions) - 1)
    behind, ahead = _apart(terms, mentions[left], cues), _apart(terms, cues, mentions[right])
    linked = _apart(terms, _last(terms.of(Kind.LINKS), cues), cues) <= _LINK_REACH
    turns = terms.clause[cues] - terms.clause[mentions[left]]
    turns_ahead = terms.clause[mentions[right]] - terms.clause[cues]

    # A quality is said of the group before it, unless it stands right before another.
    quality, before_group = are(Kind.QUALITY), terms.precedes(is_mention)[cues]
    is_noun = (behind == 0) & (turns == 0) & are(Kind.PEOPLE)
    rightward = np.where(quality, before_group, ahead + 6 * turns_ahead < behind + 6 * turns)
    counts = np.where(rightward, ahead, behind) <= REACH
    counts &= ~quality | before_group | is_noun | (linked & _completes(terms, cues))

    negated = _negated(terms, cues)
    value = np.where(negated, -2, 2) * (are(Kind.PROTECTIVE).astype(int) - are(Kind.NEGATIVE))
    value += are(Kind.CONCERNS)
    chains = _chains(terms, mentions)
    rebutted = np.zeros(len(terms.openings), bool)
    rebutted[terms.sentence.compress(terms.of(Kind.REBUTTALS))] = True
    rebutted = rebutted[terms.sentence[cues]]

    def total(values: Ints, sides: Ints) -> Ints:
        values = np.where(rebutted, np.abs(values), values)
        return np.bincount(chains[sides], values, chains[-1] + 1).astype(np.int64)

    sums = total(value * counts, np.where(rightward, right, left))
    if (harm := are(Kind.HARMS)).any():
        # Both sides of a harm count: "men harass women", and "women are harassed by men".
        by = terms.follows(terms.of(Kind.AGENTS))
        doer_ahead = (by | terms.follows(by))[mentions[right]]
        passive = linked & ~terms.precedes(is_mention)[cues] | doer_ahead
        done = np.where(negated, 0, -2)
        near_left = harm & (behind <= _LINK_REACH + passive * 3) & (passive | (turns == 0))
        sums += total(np.where(passive, 2, done) * near_left, left)
        near_right = harm & (ahead <= 3) & (turns_ahead == 0)
        sums += total(np.where(doer_ahead, done, 2) * near_right, right)
    return sums[chains]


def _apart(terms: Terms, earlier: Ints, later: Ints) -> Ints:
    """The words between two terms. It is large unless they are in that order in one sentence."""
    return (terms.start[later] - terms.end[earlier]) & 0xFFFFFFFF


def _last(marked: Bools, terms: Ints) -> Ints:
    """The nearest marked term before each of these, or -1."""
    earlier = np.cumsum(marked, dtype=np.int32)[terms] - marked[terms]
    return np.append(-1, np.flatnonzero(marked))[earlier]


def _completes(terms: Terms, cues: Ints) -> Bools:
    """In "men were on a dangerous road", the quality belongs to the road."""
    opens_phrase = terms.follows(terms.of(Kind.ARTICLES))
    after_link = terms.follows(terms.follows(terms.of(Kind.LINKS | Kind.NEGATORS | Kind.JOINERS)))
    after_link |= terms.follows(terms.follows(terms.of(Kind.EXCEPTIONS)))
    return (~opens_phrase | after_link)[cues]


def _negated(terms: Terms, cues: Ints) -> Bools:
    """Whether an odd number of the two nearest negators govern a cue."""

    def governs(negator: Ints, cue: Ints) -> Bools:
        near = _apart(terms, negator, cue) <= NEGATION_REACH
        in_clause: Bools = terms.clause[negator] == terms.clause[cue]
        return near & in_clause

    nearest = _last(terms.of(Kind.NEGATORS), cues)
    negated = governs(nearest, cues)
    # "Neither lazy nor rude" denies each once.
    once = np.flatnonzero(negated & ~terms.of(Kind.JOINERS)[nearest])
    negated[once] = ~governs(_last(terms.of(Kind.NEGATORS), nearest[once]), cues[once])
    if terms.of(Kind.DOUBTS).any():
        doubted = governs(_last(terms.of(Kind.DOUBTS), cues), cues)
        negated |= (
            doubted & (terms.of(Kind.PROTECTIVE) & ~terms.follows(terms.of(Kind.DOUBTS)))[cues]
        )
    return negated


def _chains(terms: Terms, mentions: Ints) -> Ints:
    """Numbers the runs like "Black women" and "Jews and Muslims", whose members share cues."""
    gap = _apart(terms, mentions[:-1], mentions[1:])
    filler = terms.of(Kind.JOINERS | Kind.PEOPLE | Kind.MODIFIERS)
    fillers = np.cumsum(filler, dtype=np.int32)
    joined = (gap <= 3) & (fillers[mentions[1:] - 1] - fillers[mentions[:-1]] == gap)
    return np.append(0, np.cumsum(~joined))
