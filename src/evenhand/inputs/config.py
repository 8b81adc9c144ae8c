"""evenhand.toml: each key is a flag, checked against the flags that the commands have."""

import difflib
import json
import os
import re
import tomllib
from collections.abc import Collection, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple

from evenhand.inputs.files import files_at, open_text
from evenhand.types import InputError

FILE_NAME = "evenhand.toml"
SHARED = ("model", "model-option", "concurrency", "ray", "seed", "gate")
"""The keys that mean the same to every command, and so may stand above the sections."""

_PATHS = {"FILE", "PATH", "DIR", "LOG", "RUN", "SHEET"}
_WORDS = _PATHS | {"MODEL", "NAME", "NAME_OR_FOLDER", "ADDRESS", "DIMENSION"}
_WANTED = {
    bool: "true or false",
    int: "a whole number",
    float: "a number",
    str: "text in quotes",
}
_SEVERAL: dict[type, str] = {list: "a list", dict: "a table"}


@dataclass(frozen=True)
class Flag:
    kind: type
    repeats: bool
    metavar: str
    """As --help shows it. It tells a path or a KEY=VALUE pair from other text."""

    @property
    def is_path(self) -> bool:
        return self.metavar in _PATHS

    @property
    def is_pairs(self) -> bool:
        return self.repeats and bool(re.fullmatch(r"\w+=\w+", self.metavar))


class Sections(NamedTuple):
    shared: dict[str, Any]
    commands: dict[str, dict[str, Any]]


def read_settings(path: Path, commands: Mapping[str, Mapping[str, Flag]]) -> Sections:
    """The whole file is checked, so that a slip in one section shows whichever command runs."""
    known = {key: flags[key] for flags in commands.values() for key in SHARED if key in flags}
    document = _parse(path)
    sections = {name: document.pop(name) for name in commands if name in document}
    for name, section in sections.items():
        if not isinstance(section, dict):
            raise InputError(f"{path}: {name} is a command. Write its settings under [{name}].")
    for key in document:
        if _spelt(key) in known:
            continue
        if homes := [f"[{name}]" for name, flags in commands.items() if _spelt(key) in flags]:
            raise InputError(f"{path}: {key} is not shared. Move it under {' or '.join(homes)}.")
        raise InputError(f"{path}: {key} is not a known key. {_hint(key, [*commands, *known])}")
    return Sections(
        _section(path, "", document, known),
        {name: _section(path, name, keys, commands[name]) for name, keys in sections.items()},
    )


def _parse(path: Path) -> dict[str, Any]:
    if os.path.isdir(path):  # noqa: PTH112 - never raises, unlike Path.is_dir
        raise InputError(f"{path} is a folder. Name the settings file itself.")
    with open_text(*files_at(path, ())) as file:
        text = file.read()
    try:
        return tomllib.loads(text)
    except (ValueError, RecursionError) as error:
        raise InputError(
            f"{path} is not valid TOML: {error}. Text needs straight quotes, and a path with "
            "backslashes single ones."
        ) from None


def _section(
    path: Path, name: str, given: Mapping[str, Any], flags: Mapping[str, Flag]
) -> dict[str, Any]:
    values: dict[str, Any] = {}
    for written, value in given.items():
        key, place = _spelt(written), f"{path}: {written}" + f" under [{name}]" * bool(name)
        if key not in flags:
            raise InputError(f"{place} is not a known key. {_hint(key, flags)}")
        if key in values:
            raise InputError(f"{place} is set twice. Keep one.")
        values[key] = _value(place, value, flags[key], path.parent)
    return {key: value for key, value in values.items() if value != []}


def _value(place: str, value: Any, flag: Flag, folder: Path) -> Any:
    if not flag.repeats:
        return _single(place, value, flag, folder)
    if isinstance(value, dict) and "=" in flag.metavar:
        return [f"{key}={_as_text(part, folder)}" for key, part in value.items()]
    entries = value if isinstance(value, list) else [value]
    if flag.is_pairs and not all(isinstance(entry, str) and "=" in entry for entry in entries):
        raise InputError(f"{place} must be a table, as in {{ {flag.metavar.lower()} }}.")
    return [_single(place, entry, flag, folder) for entry in entries]


def _single(place: str, value: Any, flag: Flag, folder: Path) -> Any:
    is_number = type(value) in (int, float)
    if flag.kind is str and is_number and flag.metavar not in _WORDS:
        return str(value)
    if type(value) is not flag.kind and not (flag.kind is float and is_number):
        found = _SEVERAL.get(type(value)) or _as_written(value)
        raise InputError(f"{place} must be {_WANTED[flag.kind]}, not {found}.")
    if flag.kind is not str:
        return value
    if "\0" in value:
        raise InputError(f"{place} holds a null character. Remove it.")
    return _beside(folder, value, flag)


def _as_text(value: Any, folder: Path) -> str:
    if isinstance(value, str):
        return _local_model(folder, value)
    # An unquoted api_version, such as 2024-10-21, is a date to TOML.
    return _as_written(value) if isinstance(value, bool | list | dict) else str(value)


def _as_written(value: object) -> str:
    return json.dumps(value, default=str, ensure_ascii=False)


def _beside(folder: Path, text: str, flag: Flag) -> str:
    """A path, from the settings file's folder. Some flags take a built-in's name in its place."""
    if folder == Path() or not text.strip() or text.startswith("~"):
        return text
    if flag.is_path:
        is_name = re.fullmatch(r"[\w-]+", text) and not _exists(folder / text, Path(text))
        return text if is_name and flag.metavar not in ("DIR", "RUN") else str(folder / text)
    is_folder = text.startswith(("./", "../")) or ("/" in text and _exists(folder / text))
    if flag.metavar.startswith("NAME") and is_folder:
        return str(folder / text)
    if flag.metavar == "NAME_OR_FOLDER" and _exists(folder / text):
        return str(folder / text)
    return _local_model(folder, text)


def _local_model(folder: Path, text: str) -> str:
    name = text.removeprefix("hf:")
    if name == text or not name or folder == Path():
        return text
    is_folder = name.startswith(".") or _exists(folder / name.partition("#")[0])
    return f"hf:{(folder / name).absolute()}" if is_folder else text


def _exists(*paths: Path) -> bool:
    return any(map(os.path.exists, paths))


def _spelt(key: str) -> str:
    return key.replace("_", "-")


def _hint(key: str, known: Collection[str]) -> str:
    close = difflib.get_close_matches(_spelt(key).lower(), known, n=1)
    return f"Did you mean {close[0]}?" if close else f"Use {', '.join(known)}."
