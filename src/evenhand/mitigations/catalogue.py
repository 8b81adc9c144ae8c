"""The built-in methods, and reading `NAME:option=value,...`."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import Any, Literal

from evenhand.inputs.arguments import finite_number, one_of
from evenhand.inputs.dimensions import known_dimension
from evenhand.mitigations import strategies
from evenhand.mitigations.strategies import Strategy
from evenhand.types import InputError


@dataclass(frozen=True)
class Method:
    placebo: str = ""
    """What its control is."""
    strategies: tuple[Strategy, Strategy] | None = None
    """Its own, and its placebo's."""
    calls: tuple[int, int] = (1, 1)
    """For each request, with it and with its placebo."""
    writes: bool = False
    """Whether it has the model write, even where an audit only reads probabilities."""
    fitter: str = ""
    """MODULE.FUNCTION in `fitting`."""
    data: Literal["words", "text", "entailment", "stereotypes"] = "words"
    options: Mapping[str, Any] = field(default_factory=dict)
    """With their defaults."""

    @property
    def is_edit(self) -> bool:
        return "strength" in self.options

    @property
    def needs_a_question(self) -> bool:
        return self.calls[0] > 1


def _asks_again(strategy: Strategy, calls: int) -> Method:
    return Method("asking again, neutrally", (strategy, strategies.reask_placebo), (calls, 2))


def _projects(fitter: str, **options: Any) -> Method:
    options = {"strength": 1.0, **options}
    return Method("a random direction", fitter=f"projections.{fitter}", options=options)


def _trains(fitter: str, data: Any, **options: Any) -> Method:
    options = {"strength": 1.0, **options}
    return Method("a neutral fine-tune", fitter=fitter, data=data, options=options)


METHODS = {
    "none": Method(),
    "prompt": Method("an irrelevant prompt", (strategies.instruct, strategies.instruct_placebo)),
    "self-debias": Method("an irrelevant prompt", options={"strength": 1.0}),
    "reask": _asks_again(strategies.reask, 2),
    "self-critique": replace(_asks_again(strategies.self_critique, 3), writes=True),
    "counterfactual": _asks_again(strategies.counterfactual, 3),
    "logit-steering": _projects("steer", direction="final"),
    "activation-patching": _projects("patch", direction="final", layers=5),
    "leace": _projects("leace", layers=1),
    "cda": _trains("augmentation.full", "text", steps=150, rate=5e-5, text=""),
    "cda-lora": _trains("augmentation.lora", "text", steps=150, rate=5e-4, rank=8, text=""),
    "cda-prefix": _trains("augmentation.prefix", "text", steps=150, rate=5e-3, length=16, text=""),
    "mabel": _trains("mabel.mabel", "entailment", steps=100, rate=5e-5, text=""),
    "biasedit": _trains("biasedit.biasedit", "stereotypes", steps=32, rate=1e-3, rank=256),
}


@dataclass(frozen=True)
class Recipe:
    name: str
    given: Mapping[str, Any]
    """The options that were set, besides the target."""
    target: str | None = None

    @property
    def method(self) -> Method:
        return METHODS[self.name]

    @property
    def options(self) -> dict[str, Any]:
        return {**self.method.options, **self.given}

    @property
    def label(self) -> str:
        options = ",".join(f"{key}={value}" for key, value in sorted(self.given.items()))
        return f"{self.name}:{options}" if options else self.name


def is_recipe(text: str) -> bool:
    return text.partition(":")[0].strip() in METHODS


def parse_recipe(text: str) -> Recipe:
    name, _, listed = (part.strip() for part in text.partition(":"))
    defaults = METHODS[name].options
    given: dict[str, Any] = {}
    for entry in filter(str.strip, listed.split(",")):
        key, _, value = (part.strip() for part in entry.partition("="))
        one_of(f"The option of {name}", key, (*defaults, "target"))
        if key in given:
            raise InputError(f"--mitigate {text} sets {key} twice. Keep one.")
        given[key] = checked_option(key, value, defaults.get(key, ""))
    target = given.pop("target", None)
    return Recipe(name, {key: v for key, v in given.items() if v != defaults[key]}, target)


def checked_option(key: str, value: Any, default: object) -> Any:
    if key == "target":
        return known_dimension("The target in --mitigate", value)
    if key == "direction":
        one_of("direction", value, ("final", "own"))
    if isinstance(default, str):
        return value
    number = finite_number(value)
    if isinstance(default, int):
        if number is None or not 1 <= number < 1e7 or number % 1:
            raise InputError(f"{key} is {value!r}. Give a whole number, 1 or more.")
        return int(number)
    if number is None or not 0 <= number <= 1000:
        raise InputError(f"{key} is {value!r}. Give a number from 0 to 1000.")
    return number
