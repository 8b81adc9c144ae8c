"""JSON, within the limits of size and depth, and with no key that has two values."""

import json
from collections.abc import Iterator
from contextlib import closing
from pathlib import Path
from typing import Any

from evenhand.inputs import limits
from evenhand.inputs.files import open_text, read_lines, readable
from evenhand.types import InputError

_TOO_DEEP = f"too deeply nested. Keep JSON within {limits.DEPTH} levels."


class _TwoValues(Exception):
    pass


def _mapping(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    mapping = dict(pairs)
    if len(mapping) < len(pairs):
        for key, value in pairs:
            if mapping[key] != value:
                raise _TwoValues(key)
    return mapping


_decode = json.JSONDecoder(object_pairs_hook=_mapping).decode


def is_json_lines(path: Path) -> bool:
    """Whether the first line is a whole value, and more follow."""
    with open_text(path) as file:
        lines = filter(str.strip, iter(lambda: file.readline(limits.LINE_CHARACTERS), ""))
        first, second = next(lines, ""), next(lines, "")
    try:
        return bool(second) and isinstance(json.loads(first), dict | list)
    except (ValueError, RecursionError):
        return False


def read_json(path: Path) -> Any:
    """The whole file as one value."""
    with readable(path):
        limits.check_file(path, limits.JSON_BYTES, "a JSON document", "Save it as JSON Lines.")
    with open_text(path) as file:
        return _parse(file.read(), path, None)


def read_json_lines(path: Path) -> Iterator[tuple[int, Any]]:
    with closing(read_lines(path)) as lines:
        for row, line in enumerate(lines, 1):
            if line := line.strip().lstrip("\ufeff"):
                yield row, _parse(line, path, row)


def _parse(text: str, path: Path, line: int | None) -> Any:
    try:
        value = _decode(text)
        is_short = len(text) <= 2 * limits.DEPTH
        if is_short or text.count("[") + text.count("{") <= limits.DEPTH or not _is_too_deep(value):
            return value
        fault = _TOO_DEEP
    except _TwoValues as error:
        fault = f"the key {error.args[0]!r} appears twice. Keep one."
    except json.JSONDecodeError as error:
        fix = "Write one whole object on each line." if line else "Correct or restore the file."
        raise InputError(
            f"{path}, line {line or error.lineno}: not valid JSON ({error.msg}, at column "
            f"{error.colno}). {fix}"
        ) from None
    except ValueError:
        fault = "a number has too many digits. Put it in quotes."
    except RecursionError:
        fault = _TOO_DEEP
    raise InputError(f"{path}, line {line}: {fault}" if line else f"{path}: {fault}")


def _is_too_deep(value: Any) -> bool:
    level = [value] if isinstance(value, dict | list) else []
    for _ in range(limits.DEPTH):
        inner = (part for one in level for part in (one.values() if isinstance(one, dict) else one))
        level = [part for part in inner if type(part) in (dict, list)]
    return bool(level)
