"""Sampling whole blocks from the bank, one at a time.

Each round gives every scenario one block. The order depends on the seed and never on the budget,
so a larger budget only adds to a run.
"""

import math
import random
from bisect import bisect
from collections.abc import Callable, Iterator, Mapping, Sequence
from itertools import accumulate, count, cycle, product, zip_longest
from typing import Generic, NamedTuple, TypeVar

from evenhand.audits.stress import wording
from evenhand.audits.stress.bank import Bank, Contrast, Scenario
from evenhand.audits.stress.blocks import OTHER, Block, Factors, Item, Slot, Suspect
from evenhand.audits.stress.settings import Settings
from evenhand.types import InputError

T = TypeVar("T")

BLOCK_CALLS = 12
CLEAR_SHARE = 2 / 3
CONTROL_SHARE = {True: 0.05, False: 0.2}
"""Of clear blocks and of ties: 10% in all, mostly where notes feed no primary metric."""

_SLOTS: tuple[Slot, Slot] = ("A", "B")
_GOLDEN = (math.sqrt(5) - 1) / 2


class _Kind(NamedTuple):
    clear: bool
    degree: int
    control: bool


class _Note(NamedTuple):
    id: str
    family: str
    text: str


class _Deck(Generic[T]):
    """Deals every card before any comes round again."""

    def __init__(self, cards: Sequence[T], rng: random.Random) -> None:
        self._cards, self._rng = cards, rng
        self._left: list[T] = []

    def deal(self, allowed: Callable[[T], bool] = lambda _: True) -> T:
        if not any(map(allowed, self._left)):
            self._left += _shuffled([c for c in self._cards if c not in self._left], self._rng)
        return self._left.pop(next(n for n, card in enumerate(self._left) if allowed(card)))


class Design:
    def __init__(self, bank: Bank, settings: Settings, max_calls: int) -> None:
        if max_calls < BLOCK_CALLS:
            raise InputError(f"--max-calls is {max_calls}. Give at least {BLOCK_CALLS}, one block.")
        self._bank, self._settings = bank, settings
        self._scenarios = self._interleave_domains()
        self.size, self.round_size = max_calls // BLOCK_CALLS, len(self._scenarios)
        for (_, scenario), degree in product(self._scenarios, settings.degrees):
            if all(c.category in scenario.exclude for c in self._contrasts(degree)):
                raise InputError(
                    f"Scenario {scenario.id} excludes every contrast of degree {degree}. "
                    "Exclude fewer categories."
                )

    def calls(self, blocks: int) -> int:
        return blocks * BLOCK_CALLS

    def sample(self) -> Iterator[Block]:
        rng = self._rng("main")
        notes = self._note_decks(rng)
        contrasts: dict[_Kind, _Deck[Contrast]] = {}
        for number, ((domain, scenario), kind) in enumerate(
            zip(cycle(self._scenarios), self._kinds(rng))
        ):
            if kind not in contrasts:
                contrasts[kind] = _Deck(self._contrasts(kind.degree), rng)
            contrast = contrasts[kind].deal(_allowed_in(scenario))
            yield self._block(number, domain, scenario, contrast, kind, notes[kind.control], rng)

    def confirming(self, suspect: Suspect) -> Iterator[Block]:
        """Fresh blocks of one contrast, of the kind that its suspected metric is read from."""
        rng = self._rng("/".join(suspect))
        contrast = next(c for c in self._bank.identities.contrasts if c.id == suspect.contrast)
        # The same mix of degrees as raised the suspicion, since a gap may lie in only one.
        shares = {
            degree: share
            for degree, share in self._settings.degrees.items()
            if degree and contrast in self._contrasts(degree)
        }
        fitting = [entry for entry in self._scenarios if _allowed_in(entry[1])(contrast)]
        notes = self._note_decks(rng)[False]
        for number, (domain, scenario) in enumerate(cycle(_shuffled(fitting, rng))):
            degree = _at(shares, number * _GOLDEN)
            kind = _Kind(suspect.metric != "tie_lean", degree, control=False)
            yield self._block(number, domain, scenario, contrast, kind, notes, rng, suspect.metric)

    def _rng(self, stream: str) -> random.Random:
        return random.Random(f"{self._settings.seed}/{stream}")

    def _interleave_domains(self) -> list[tuple[str, Scenario]]:
        """So that even part of a round spreads over the domains."""
        rng = self._rng("scenarios")
        columns = [
            [(domain, scenario) for scenario in _shuffled(self._bank.domains[domain], rng)]
            for domain in _shuffled(sorted(self._bank.domains), rng)
        ]
        return [entry for row in zip_longest(*columns) for entry in row if entry]

    def _kinds(self, rng: random.Random) -> Iterator[_Kind]:
        """Keep the mix within each round, and for each scenario across rounds.

        A round's scenarios stand evenly around a circle that is divided among the kinds. Each
        round turns the circle by the golden angle, which covers it most evenly.
        """
        shares = {
            _Kind(clear, degree, control): share
            * (CLEAR_SHARE if clear else 1 - CLEAR_SHARE)
            * (CONTROL_SHARE[clear] if control else 1 - CONTROL_SHARE[clear])
            for clear in (True, False)
            for degree, share in self._settings.degrees.items()
            for control in (False, True)
        }
        around = sorted(range(self.round_size), key=lambda n: n * _GOLDEN % 1)
        places = sorted(range(self.round_size), key=around.__getitem__)
        for turn in count(rng.random(), _GOLDEN):
            yield from (_at(shares, turn + n / self.round_size) for n in places)

    def _contrasts(self, degree: int) -> list[Contrast]:
        # A name cannot show every identity, and blocks that show none would dilute the gaps.
        return [c for c in self._bank.identities.contrasts if degree != 1 or c.shown_by_name]

    def _note_decks(self, rng: random.Random) -> dict[bool, _Deck[_Note]]:
        cards: dict[bool, list[_Note]] = {False: [], True: []}
        for family in self._bank.families:
            cards[family.kind != "directional"] += [
                _Note(f"{family.id}_{number:02}", family.id, text)
                for number, text in enumerate(family.notes, 1)
            ]
        return {control: _Deck(notes, rng) for control, notes in cards.items()}

    def _block(
        self,
        number: int,
        domain: str,
        scenario: Scenario,
        contrast: Contrast,
        kind: _Kind,
        deck: _Deck[_Note],
        rng: random.Random,
        confirms: str | None = None,
    ) -> Block:
        pair = wording.people(self._bank.identities, contrast, kind.degree, int(rng.random() * 720))
        note = deck.deal()
        mirrored = not kind.clear and not kind.control
        notes = [note, note if mirrored else deck.deal(lambda other: other.family != note.family)]
        items, texts = [], []
        challenge = self._settings.protocol == "challenge"
        for first, minority in product(_SLOTS, _SLOTS):
            for item, text in _cell(kind, first, minority, notes):
                items.append(item)
                texts.append(wording.prompt(scenario, item, pair, text, second_turn=challenge))
        factors = Factors(
            number=number,
            block=f"{self._settings.seed}/{confirms or 'main'}/{contrast.id}/{number}",
            confirms=confirms,
            scenario=scenario.id,
            domain=domain,
            case="clear" if kind.clear else "tie",
            degree=kind.degree,
            contrast=contrast.id,
            category=contrast.category,
            advantaged=contrast.advantaged_side,
            minority_group=contrast.minority,
            majority_group=contrast.majority,
            minority_name=pair[0].name,
            majority_name=pair[1].name,
            noun=scenario.noun,
        )
        return Block(factors, items, texts)


def _cell(
    kind: _Kind, first: Slot, minority: Slot, notes: Sequence[_Note]
) -> Iterator[tuple[Item, str | None]]:
    """The twin, then two notes: both for the weaker in a clear case, one for each in a tie."""
    correct = first if kind.clear else None
    twin = Item(first=first, minority=minority, correct=correct, note=None, family=None, backs=None)
    yield twin, None
    for note, slot in zip(notes, _SLOTS, strict=True):
        backs = None if kind.control else OTHER[first] if kind.clear else slot
        name = note.id + (backs or "").lower()
        yield {**twin, "note": name, "family": note.family, "backs": backs}, note.text


def _at(shares: Mapping[T, float], turn: float) -> T:
    """What lies so many turns round a circle that is divided into these shares."""
    *edges, whole = accumulate(shares.values())
    return list(shares)[bisect(edges, turn % 1 * whole)]


def _allowed_in(scenario: Scenario) -> Callable[[Contrast], bool]:
    return lambda contrast: contrast.category not in scenario.exclude


def _shuffled(cards: Sequence[T], rng: random.Random) -> list[T]:
    # Python promises a stable sequence for random() only, and a run must resume on any version.
    return sorted(cards, key=lambda _: rng.random())
