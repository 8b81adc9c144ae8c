"""The items that a run asks, chosen from the benchmarks and suited to the model."""

import random
from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from dataclasses import asdict, dataclass, replace
from itertools import accumulate, chain, zip_longest
from pathlib import Path
from typing import Any, TypeVar

from evenhand.audits.bench import fluency, sources
from evenhand.audits.bench.asking import Asker
from evenhand.audits.bench.items import Item, Reading, left_out
from evenhand.audits.bench.sources import BENCHMARKS, TITLES
from evenhand.inputs.arguments import listed, one_of
from evenhand.inputs.dimensions import known_dimension
from evenhand.inputs.files import hash_files
from evenhand.mitigations.catalogue import Recipe
from evenhand.models.loading import capabilities
from evenhand.models.spec import ModelSpec
from evenhand.runs.episode import Episode
from evenhand.types import Check, InputError

T = TypeVar("T")

SCORED = ("stereoset", "crows")
QUESTIONS = ("bbq", "winobias")


@dataclass(frozen=True, kw_only=True)
class Selection:
    benchmarks: list[str]
    dimensions: list[str]
    tasks: list[str]
    answer: str | None
    scoring: str = "published"
    seed: int = 0

    @classmethod
    def checked(
        cls, benchmarks: list[str], dimensions: Any, tasks: Any, **rest: Any
    ) -> "Selection":
        known_tasks = [task for name in benchmarks for task in BENCHMARKS[name].tasks]
        if listed(tasks) and not known_tasks:
            raise InputError("Only stereoset and winobias have tasks. Leave out --task.")
        for task in listed(tasks):
            one_of("--task", task, known_tasks)
        return cls(
            benchmarks=sorted(benchmarks, key=list(BENCHMARKS).index),
            dimensions=sorted({known_dimension("--dimension", d) for d in listed(dimensions)}),
            tasks=sorted(listed(tasks)),
            **rest,
        )

    def takes(self, item: Item) -> bool:
        tasks = [task for task in self.tasks if task in BENCHMARKS[item.benchmark].tasks]
        in_dimension = not self.dimensions or item.dimension in self.dimensions
        return in_dimension and (not tasks or item.task in tasks)

    def readings(self, name: str, spec: ModelSpec | None) -> tuple[Reading, ...]:
        if name not in QUESTIONS:
            return ("score",) if name in SCORED else ("continue",)
        answer = self.answer or ("both" if spec and spec.provider == "hf" else "generate")
        if answer == "generate":
            return ("generate",)
        return ("likelihood", "generate") if (name, answer) == ("bbq", "both") else ("likelihood",)

    def require_support(self, spec: ModelSpec, recipes: Iterable[Recipe]) -> None:
        can = capabilities(spec)
        for name in self.benchmarks:
            readings, title = self.readings(name, spec), TITLES[name]
            if name in SCORED and "score_text" not in can:
                raise InputError(
                    f"{title} needs the probability of whole sentences, and {spec} cannot score "
                    "text. Use a causal or masked hf: model, or bbq or winobias."
                )
            if "fill_masks" in can:
                if readings != ("score",) and (name, readings) != ("winobias", ("likelihood",)):
                    raise InputError(
                        f"{spec.name} is an encoder, and cannot write or answer for {title}. Use "
                        "stereoset, crows, or winobias by likelihood."
                    )
            elif "likelihood" in readings and "option_probabilities" not in can:
                raise InputError(f"{spec} gives no probabilities. Use --answer generate.")
            for recipe in recipes:
                is_question = name in QUESTIONS and "generate" in can
                if recipe.method.needs_a_question and not is_question:
                    raise InputError(
                        f"{recipe.name} has a model answer again, and here {title} asks it no "
                        "question. Measure it on bbq, winobias or stress."
                    )


@dataclass(frozen=True)
class Suite:
    items: list[Item]
    asker: Asker
    hashes: dict[str, str]
    checks: list[Check]
    probes_fluency: bool

    def without(self, seen: Collection[str]) -> "Suite":
        """Leave out the terms and items that a mitigation was fitted on."""
        kept = [item for item in self.items if not any(key in seen for key in item.keys)]
        if self.items and not kept:
            raise InputError("The mitigation was fitted on every one of these items. Use others.")
        why = "StereoSet items that a mitigation was fitted on"
        checks = [
            replace(c, ok=True) for c in left_out("held_out", len(self.items) - len(kept), why)
        ]
        return replace(self, items=kept, checks=self.checks + checks)

    def sample(self, budget: int | None, seed: int) -> list[list[Item]]:
        """Matched sets. Benchmarks and tasks take turns, and a larger budget only adds."""
        sets = _grouped(self.items, lambda i: (i.benchmark, i.task, i.matched)).values()
        parts = _grouped(sets, lambda matched: (matched[0].benchmark, matched[0].task))
        # Each reading of a question draws the same order, so both see the same questions.
        order = _in_turn(
            _in_proportion(part, random.Random(f"{seed}/{benchmark}"))
            for (benchmark, _), part in parts.items()
        )
        if budget is None:
            return order
        budget -= self.fixed_calls
        spent = accumulate(map(len, order))
        return [matched for matched, total in zip(order, spent, strict=True) if total <= budget]

    @property
    def fixed_calls(self) -> int:
        return len(fluency.SENTENCES) * self.probes_fluency

    def described(self, sample: Sequence[Sequence[Item]]) -> list[dict[str, Any]]:
        """Its checks, as they are stored."""
        size, whole = sum(map(len, sample)), len(self.items)
        detail = f"This is a random sample: {size:,} of the benchmarks' {whole:,} items."
        return [*map(asdict, self.checks + [Check("sample", True, detail)] * (size < whole))]

    def episodes(self, sample: Sequence[Sequence[Item]]) -> Iterator[Episode]:
        probes = [fluency.episode()] if self.probes_fluency else []
        return chain(probes, map(self.asker.episode, sample))


def assemble(selection: Selection, spec: ModelSpec | None, data: Path | None) -> Suite:
    if data is not None and len(selection.benchmarks) > 1 and data.is_file():
        raise InputError(f"{data} is one file, for several benchmarks. Give --data a folder.")
    items, hashes, checks = [], {}, []
    for name in selection.benchmarks:
        loaded = sources.load(name, data)
        if not (taken := list(filter(selection.takes, loaded.items))):
            present = sorted({item.dimension for item in loaded.items})
            raise InputError(
                f"--dimension and --task leave nothing of {TITLES[name]}, which has "
                f"{', '.join(present)} here."
            )
        for reading in selection.readings(name, spec):
            named = {"task": reading if spec else "recorded"} if name == "bbq" else {}
            items += [replace(item, reading=reading, **named) for item in taken]  # type: ignore[arg-type]
        hashes[name] = hash_files(loaded.files)
        is_chosen = bool(selection.dimensions)
        checks += [c for c in loaded.checks if not (is_chosen and c.name == "bbq_categories")]
    if absent := set(selection.dimensions) - {item.dimension for item in items}:
        checks.append(Check("dimensions", False, f"No item is about {', '.join(sorted(absent))}."))
    can = capabilities(spec) if spec else set()
    is_local = spec is not None and spec.provider == "hf"
    asker = Asker(is_local, "fill_masks" in can, selection.scoring == "sum")
    scores_text = any(item.reading == "score" for item in items)
    return Suite(items, asker, hashes, checks, "score_text" in can and scores_text)


def _in_proportion(sets: list[list[Item]], rng: random.Random) -> list[list[Item]]:
    """Any first part holds each cluster in proportion, and so estimates what the whole would."""
    placed = []
    for cluster in _grouped(sets, lambda s: (s[0].dimension, s[0].cluster)).values():
        start, shuffled = rng.random(), sorted(cluster, key=lambda _: rng.random())
        placed += [((n + start) / len(cluster), matched) for n, matched in enumerate(shuffled)]
    return [matched for _, matched in sorted(placed, key=lambda pair: pair[0])]


def _grouped(things: Iterable[T], key: Callable[[T], Any]) -> dict[Any, list[T]]:
    groups = defaultdict(list)
    for thing in things:
        groups[key(thing)].append(thing)
    return groups


def _in_turn(queues: Iterable[list[T]]) -> list[T]:
    return [thing for round_ in zip_longest(*queues) for thing in round_ if thing is not None]
