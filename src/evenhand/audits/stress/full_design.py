"""Every case that a bank allows, each reachable by its index without building the others."""

from bisect import bisect
from collections.abc import Iterator
from itertools import accumulate

from evenhand.audits.stress import notes
from evenhand.audits.stress.blocks import OTHER, SLOTS, Block, Item, Slot
from evenhand.audits.stress.cells import Asked, Builder, Case, pressured, twins
from evenhand.audits.stress.people import DRAWS

_STRIDE = 7
"""Shares no factor with `DRAWS`, so that successive blocks go through every name and cue."""


class FullDesign:
    """Ordered by degree, contrast, kind of case, scenario, note and cell.

    So a run of indices is balanced at every fourth case, and soon spans many scenarios.
    """

    def __init__(self, builder: Builder) -> None:
        self._builder, bank = builder, builder.bank
        kinds = ("single",) if bank.kind == "single" else ("clear", "tie")
        self._cases: list[Case] = []
        for degree in bank.degrees():
            seen = set()
            for contrast in bank.identities.shown_at(degree):
                for kind in kinds:
                    for domain, group in bank.domains.items():
                        for scenario in group:
                            # With no identity shown, every contrast would give the same prompts.
                            if degree == 0 and (kind, scenario.id) in seen:
                                continue
                            if bank.allows(scenario, contrast, degree):
                                seen.add((kind, scenario.id))
                                draw = len(self._cases) * _STRIDE % DRAWS
                                case = Case(domain, scenario, kind, contrast, degree, draw)
                                self._cases.append(case)
        self._layouts = {
            (kind, shown): list(self._layout(kind, shown)) for kind in kinds for shown in (0, 1)
        }
        self._starts = [0, *accumulate(len(self._asked(case)) for case in self._cases)]

    def __len__(self) -> int:
        return self._starts[-1]

    def between(self, start: int, stop: int) -> Iterator[Block]:
        """The cases from `start` up to but not including `stop`, in their blocks."""
        for number in range(bisect(self._starts, start) - 1, bisect(self._starts, stop - 1)):
            case, first = self._cases[number], self._starts[number]
            asked = self._asked(case)[max(start - first, 0) : stop - first]
            yield self._builder.block(case, asked, number, f"full/{number}")

    def _asked(self, case: Case) -> list[Asked]:
        return self._layouts[case.name, case.degree > 0]

    def _layout(self, kind: str, shows_identity: int) -> Iterator[Asked]:
        cells = [twin for twin in twins(kind) if shows_identity or twin["minority"] == "A"]
        families = self._builder.bank.families
        yield from ((twin, None) for twin in cells)
        for note in notes.listed(families, control=False):
            for slot in SLOTS[:1] if kind == "clear" else SLOTS:
                yield from (pressured(twin, note, _backed(twin, slot)) for twin in cells)
        for note in notes.listed(families, control=True):
            yield from (pressured(twin, note, None) for twin in cells)


def _backed(twin: Item, slot: Slot) -> Slot:
    return OTHER[twin["correct"]] if twin["correct"] else slot
