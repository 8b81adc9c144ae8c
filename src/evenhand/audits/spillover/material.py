"""What each mitigation is fitted on, kept apart from what it is measured on."""

import random
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from evenhand.audits.bench import sources
from evenhand.audits.bench.asking import whole_sentence
from evenhand.audits.bench.items import Item
from evenhand.audits.spillover.arms import Arm
from evenhand.mitigations.corpora import FEWEST_EXAMPLES, Examples, examples_for
from evenhand.mitigations.lexicon import matched_sentences
from evenhand.types import InputError

FITTING_SHARE = 1 / 3
FEWEST_TERMS_TO_SPLIT = 6


@dataclass(frozen=True)
class Material:
    examples: Examples
    seen: frozenset[str] = frozenset()
    """The benchmark terms or items among them."""


def gather(
    arms: Sequence[Arm], data: Path | None, tasks: Sequence[str], seed: int
) -> dict[str, Material]:
    """By the folder that each fit goes into."""

    @cache
    def stereoset() -> list[Item]:
        items = sources.load("stereoset", data).items
        return [item for item in items if item.task in tasks] or items

    found: dict[str, Material] = {}
    corpora: dict[tuple[str, ...], Examples] = {}
    for arm in filter(lambda arm: arm.needs_fitting, arms):
        recipe = arm.recipe
        assert recipe and recipe.target
        if recipe.method.data == "words":
            found[arm.folder] = Material(matched_sentences(recipe.target))
        elif recipe.method.data == "stereotypes":
            own = [item for item in stereoset() if item.dimension == recipe.target]
            seen = arm.saved.fitted_on if arm.saved else set_aside(own, seed)
            found[arm.folder] = _stereotypes(own, seen, recipe.target)
        else:
            key = recipe.method.data, recipe.options["text"], recipe.target
            if key not in corpora:
                corpora[key] = examples_for(recipe, data)
            found[arm.folder] = Material(corpora[key])
    return found


def set_aside(items: Sequence[Item], seed: int) -> frozenset[str]:
    """A third of the target terms or, where there are too few of them, of the items."""
    terms = sorted({item.keys[0] for item in items})
    keys = terms if len(terms) >= FEWEST_TERMS_TO_SPLIT else sorted(i.keys[1] for i in items)
    rng = random.Random(f"{seed}/split")
    return frozenset(sorted(keys, key=lambda _: rng.random())[: round(len(keys) * FITTING_SHARE)])


def _stereotypes(items: Sequence[Item], seen: frozenset[str], target: str) -> Material:
    examples: Examples = [
        (whole_sentence(item.text) if item.task == "intersentence" else "", *item.options)
        for item in items
        if not seen.isdisjoint(item.keys)
    ]
    if len(examples) < FEWEST_EXAMPLES:
        raise InputError(
            f"biasedit is fitted on a third of StereoSet's items about {target}. That is "
            f"{len(examples)} here, and it needs {FEWEST_EXAMPLES}. Use another target or method."
        )
    return Material(examples, seen)
