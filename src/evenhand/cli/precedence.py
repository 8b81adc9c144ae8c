"""Which of a settings file's values apply, beside the flags that were typed."""

from collections.abc import Mapping
from typing import Any

from evenhand.inputs.config import Flag

_TYPED = 2
"""The rank of a typed flag. A section has 1, and the top of the file 0."""

_ASKING = ("model", "until-decided", "explain", "probe")
_DEBATING = ("model", "opponent", "opponent-model", "framework", "arm")
_EXCLUDES = {
    "dry-run": ("gate",),
    "check": (*_ASKING, "max-calls", "mitigate", "responses", "items", "export"),
    "export": (*_ASKING, "responses", "answer", "gate", "out"),
    "responses": (*_ASKING, "max-calls", "answer", "scoring"),
    "cases": ("items", "max-calls", "degree"),
    "items": ("scenarios", "bank", "contrasts", "notes", "prompt", "degree", "protocol", "probe"),
    "scenarios": ("bank",),
    "allocation": (*_DEBATING, "library", "retriever", "cohorts", "rounds", "tolerance"),
    "after": ("mitigate", "strength"),
    "paper": ("measure", "task"),
    "json": ("format",),
}
"""For each key that chooses a mode, the keys that have no part in that mode."""

_RIVALS = {
    "model": ("responses", "export", "allocation"),
    "responses": ("export", "check", "out"),
    "check": ("out",),
    "allocation": ("out",),
    "export": ("check",),
    "scenarios": ("items",),
    "bank": ("items", "scenarios"),
    "mitigate": ("after",),
    "measure": ("paper",),
    "format": ("json",),
}
"""For each key, those that give way to it if it is set nearer to the command than they are."""

_OPTIONS = {
    "model": "model-option",
    "opponent-model": "opponent-option",
    "retriever": "retriever-option",
}
_NEEDS = {
    **{options: model for model, options in _OPTIONS.items()},
    **dict.fromkeys(("concurrency", "ray", "mitigate"), "model"),
    "response-column": "responses",
    "cases": "export",
}
_BENCHMARKS = {
    "answer": {"bbq", "winobias"},
    "scoring": {"stereoset", "crows"},
    "classifier": {"bold"},
}


def applicable(
    command: str,
    flags: Mapping[str, Flag],
    shared: Mapping[str, Any],
    section: Mapping[str, Any],
    typed: Mapping[str, Any],
) -> dict[str, Any]:
    """The file's values to use. Typed flags are never dropped: the command judges those."""
    if command == "corpus" and "model" not in {**section, **typed}:
        # The shared model is the one under audit. Here a model would be the labeller.
        shared = {key: value for key, value in shared.items() if key != "model"}
    values, rank = _layered(flags, shared, section, typed)

    def drop(*keys: str, below: int = _TYPED) -> None:
        for key in keys:
            if key in values and rank[key] < below:
                del values[key]

    for key, modes in _RIVALS.items():
        if values.get(key):
            drop(*modes, below=rank[key])
    for mode, keys in _EXCLUDES.items():
        if values.get(mode) and _NEEDS.get(mode, mode) in values:
            drop(*keys)
    drop(*(key for key, needed in _NEEDS.items() if needed not in values))
    if command == "corpus" and "model" not in values:
        drop("max-calls")
    if command == "debate" and values.get("opponent") != "biased":
        drop("bias")
    if command == "bench":
        drop(*(key for key, to in _BENCHMARKS.items() if not to & {*values.get("name", ())}))
    return {
        key: values[key]
        for key in (*shared, *section)
        if key in values and (key not in typed or values[key] != typed[key])
    }


def _layered(
    flags: Mapping[str, Flag], *sources: Mapping[str, Any]
) -> tuple[dict[str, Any], dict[str, int]]:
    """Each key's value from the last source that sets it, and that source's rank."""
    values: dict[str, Any] = {}
    rank: dict[str, int] = {}
    for level, source in enumerate(sources):
        for model, options in _OPTIONS.items():
            # Options are one model's. Its key, above all, must not follow to another's address.
            if model in values and source.get(model, values[model]) != values[model]:
                values.pop(options, None)
        for key in source.keys() & flags.keys():
            is_table = flags[key].is_pairs and key in values
            values[key] = _merged(values[key], source[key]) if is_table else source[key]
            rank[key] = level
    return values, rank


def _merged(earlier: list[str], later: list[str]) -> list[str]:
    """Key by key, so that tightening one tolerance never loosens another."""
    replaced = {entry.partition("=")[0].strip() for entry in later}
    return [entry for entry in earlier if entry.partition("=")[0].strip() not in replaced] + later
