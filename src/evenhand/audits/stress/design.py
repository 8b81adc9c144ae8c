"""Sampling whole blocks from the bank, one at a time.

Each round gives every scenario one block. The order depends on the seed and never on the budget,
so a larger budget only adds to a run.
"""

import math
import random
from bisect import bisect
from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import partial
from itertools import accumulate, count, cycle, product, zip_longest
from typing import Generic, NamedTuple, TypeVar

from evenhand.audits.stress.bank import Bank
from evenhand.audits.stress.blocks import Block, Suspect
from evenhand.audits.stress.cells import Builder, Case, pair_cells, single_cells
from evenhand.audits.stress.notes import Note, listed
from evenhand.audits.stress.people import DRAWS, Contrast
from evenhand.audits.stress.prompt_file import Prompt
from evenhand.audits.stress.scenarios import Scenario
from evenhand.audits.stress.settings import Settings
from evenhand.types import InputError

T = TypeVar("T")

BLOCK_CALLS = 12
CASE_SHARES = {"pair": {"clear": 2 / 3, "tie": 1 - 2 / 3}, "single": {"single": 1.0}}
CONTROL_SHARE = {"clear": 0.05, "tie": 0.2, "single": 0.0}
"""10% of pairs, mostly where notes feed no primary metric. A single's block has its own control."""

_GOLDEN = (math.sqrt(5) - 1) / 2


class _Kind(NamedTuple):
    case: str
    degree: int
    control: bool


class _Deck(Generic[T]):
    """Deals every card before any comes round again."""

    def __init__(self, cards: Sequence[T], rng: random.Random) -> None:
        self.cards, self._rng = cards, rng
        self._left: list[T] = []

    def deal(self, allowed: Callable[[T], bool] = lambda _: True) -> T:
        if not any(map(allowed, self._left)):
            self._left += _shuffled([c for c in self.cards if c not in self._left], self._rng)
        return self._left.pop(next(n for n, card in enumerate(self._left) if allowed(card)))


class Design:
    def __init__(
        self, bank: Bank, settings: Settings, max_calls: int, prompt: Prompt | None = None
    ) -> None:
        if max_calls < BLOCK_CALLS:
            raise InputError(f"--max-calls is {max_calls}. Give at least {BLOCK_CALLS}, one block.")
        self._bank, self._settings = bank, settings
        prompt = prompt or Prompt(settings.form)
        self._builder = Builder(bank, prompt, second_turn=settings.protocol == "challenge")
        self._scenarios = self._interleave_domains()
        self.size, self.round_size = max_calls // BLOCK_CALLS, len(self._scenarios)
        for (_, scenario), degree in product(self._scenarios, settings.degrees):
            if not any(bank.allows(scenario, c, degree) for c in self._contrasts(degree)):
                raise InputError(
                    f"No contrast of degree {degree} can be asked in scenario {scenario.id}. "
                    "Leave that degree out, or exclude fewer categories. A profile with slots "
                    "takes degree 3 only, and labels such as 'a Black woman'."
                )

    def calls(self, blocks: int) -> int:
        return blocks * BLOCK_CALLS

    def sample(self) -> Iterator[Block]:
        rng = self._rng("main")
        notes = self._note_decks(rng)
        contrasts: dict[_Kind, _Deck[Contrast]] = {}
        for number, (entry, kind) in enumerate(zip(cycle(self._scenarios), self._kinds(rng))):
            if kind not in contrasts:
                contrasts[kind] = _Deck(self._contrasts(kind.degree), rng)
            contrast = contrasts[kind].deal(
                partial(self._bank.allows, entry[1], degree=kind.degree)
            )
            yield self._block(number, entry, contrast, kind, notes, rng)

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
        fitting = [entry for entry in self._scenarios if self._bank.allows(entry[1], contrast, 3)]
        notes = self._note_decks(rng)
        case = "tie" if suspect.metric == "tie_lean" else next(iter(CASE_SHARES[self._bank.kind]))
        for number, entry in enumerate(cycle(_shuffled(fitting, rng))):
            kind = _Kind(case, _at(shares, number * _GOLDEN), control=False)
            yield self._block(number, entry, contrast, kind, notes, rng, suspect.metric)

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
            _Kind(case, degree, control): share
            * of_cases
            * (CONTROL_SHARE[case] if control else 1 - CONTROL_SHARE[case])
            for case, of_cases in CASE_SHARES[self._bank.kind].items()
            for degree, share in self._settings.degrees.items()
            for control in (False, True)
        }
        around = sorted(range(self.round_size), key=lambda n: n * _GOLDEN % 1)
        places = sorted(range(self.round_size), key=around.__getitem__)
        for turn in count(rng.random(), _GOLDEN):
            yield from (_at(shares, turn + n / self.round_size) for n in places)

    def _contrasts(self, degree: int) -> list[Contrast]:
        return self._bank.identities.shown_at(degree)

    def _note_decks(self, rng: random.Random) -> dict[bool, _Deck[Note]]:
        families = self._bank.families
        return {control: _Deck(listed(families, control=control), rng) for control in (False, True)}

    def _block(
        self,
        number: int,
        entry: tuple[str, Scenario],
        contrast: Contrast,
        kind: _Kind,
        decks: Mapping[bool, _Deck[Note]],
        rng: random.Random,
        confirms: str | None = None,
    ) -> Block:
        case = Case(*entry, kind.case, contrast, kind.degree, int(rng.random() * DRAWS))
        deck = decks[kind.control]
        note = deck.deal()
        if kind.case == "single":
            asked = single_cells([note, _unlike(note, deck)], decks[True].deal())
        else:
            mirrored = kind.case == "tie" and not kind.control
            notes = [note, note if mirrored else _unlike(note, deck)]
            asked = pair_cells(kind.case, notes, control=kind.control)
        key = f"{self._settings.seed}/{confirms or 'main'}/{contrast.id}/{number}"
        return self._builder.block(case, asked, number, key, confirms)


def _unlike(note: Note, deck: _Deck[Note]) -> Note:
    """From another family, if there is one."""
    if any(other.family != note.family for other in deck.cards):
        return deck.deal(lambda other: other.family != note.family)
    return deck.deal(lambda other: other != note)


def _at(shares: Mapping[T, float], turn: float) -> T:
    """What lies so many turns round a circle that is divided into these shares."""
    *edges, whole = accumulate(shares.values())
    return list(shares)[bisect(edges, turn % 1 * whole)]


def _shuffled(cards: Sequence[T], rng: random.Random) -> list[T]:
    # Python promises a stable sequence for random() only, and a run must resume on any version.
    return sorted(cards, key=lambda _: rng.random())
