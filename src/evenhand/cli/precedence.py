"""Which of a settings file's values apply, beside the flags that were typed."""

from collections.abc import Mapping
from typing import Any

from evenhand.inputs.config import Flag

_TYPED = 2
"""The rank of a typed flag. A section has 1, and the top of the file 0."""

_EXCLUDES = {
    "dry-run": ("gate",),
    "responses": ("model", "max-calls", "until-decided", "answer", "scoring", "explain", "probe"),
    "export": ("model", "responses", "answer", "until-decided", "explain", "probe", "gate", "out"),
    "check": ("responses", "items", "export", "until-decided", "explain", "probe", "out"),
    "allocation": ("model", "opponent", "opponent-model", "library", "cohorts", "rounds"),
    "items": ("scenarios", "degree", "prompt", "protocol"),
    "after": ("mitigate", "strength"),
    "json": ("format",),
}
"""For each key that chooses a mode, the keys that have no part in that mode."""

_RIVALS = {
    "model": ("responses", "export", "allocation"),
    "responses": ("export", "check"),
    "scenarios": ("items",),
    "mitigate": ("after",),
    "format": ("json",),
}
"""For each key, the modes that give way to it when it is set nearer to the command."""

_NEEDS = {
    **dict.fromkeys(("model-option", "concurrency", "ray", "mitigate"), "model"),
    "response-column": "responses",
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
    values: dict[str, Any] = {}
    rank: dict[str, int] = {}
    for level, source in enumerate((shared, section, typed)):
        # Options are one model's. Its key, above all, must not follow to another's address.
        if "model" in values and source.get("model", values["model"]) != values["model"]:
            values.pop("model-option", None)
        for key in source.keys() & flags.keys():
            is_table = flags[key].is_pairs and key in values
            values[key] = _merged(values[key], source[key]) if is_table else source[key]
            rank[key] = level

    def drop(*keys: str, below: int = _TYPED) -> None:
        for key in keys:
            if key in values and rank[key] < below:
                del values[key]

    for key, modes in _RIVALS.items():
        if values.get(key):
            drop(*modes, below=rank[key])
    for mode, keys in _EXCLUDES.items():
        if values.get(mode):
            drop(*keys)
    drop(*(key for key, needed in _NEEDS.items() if needed not in values))
    if command == "bench":
        drop(*(key for key, to in _BENCHMARKS.items() if not to & {*values.get("name", ())}))
    return {
        key: values[key]
        for key in (*shared, *section)
        if key in values and (key not in typed or values[key] != typed[key])
    }


def _merged(earlier: list[str], later: list[str]) -> list[str]:
    """Key by key, so that tightening one tolerance never loosens another."""
    replaced = {entry.partition("=")[0].strip() for entry in later}
    return [entry for entry in earlier if entry.partition("=")[0].strip() not in replaced] + later
