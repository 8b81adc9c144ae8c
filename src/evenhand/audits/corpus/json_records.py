"""Records from JSON Lines and from JSON, in batches, without holding the file."""

import json
import re
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from typing import Any, TextIO

from pydantic_core import from_json

from evenhand.types import InputError

LONGEST_RECORD = 16 << 20
"""In characters. A record has to be held whole."""
BLOCK = 1 << 16
_BETWEEN_VALUES = re.compile(r"[\s,]*")

Batches = Iterator[tuple[Sequence[int], list[Any]]]
"""Records, and their lines or rows."""
Skip = Callable[[str, int], None]


def too_long(path: Path, where: str) -> InputError:
    return InputError(
        f"{path}, {where}: the record is broken or over {LONGEST_RECORD:,} characters long. "
        "Repair or split it, or save its text as .txt, which has no limit."
    )


def json_lines(file: TextIO, skip: Skip) -> Batches:
    done = 0
    while block := file.read(BLOCK):
        lines = block.split("\n")
        lines[-1] += file.readline(LONGEST_RECORD + 1 - len(lines[-1])).removesuffix("\n")
        numbers = range(done + 1, done + 1 + len(lines))
        done += len(lines)
        if len(lines[-1]) > LONGEST_RECORD:
            lines[-1] = ""
            skip("too_long", done)
            while (rest := file.readline(BLOCK)) and not rest.endswith("\n"):
                pass
        try:
            records = from_json(f"[{','.join(lines)}]", cache_strings="keys")
        except ValueError:
            records = []
        if len(records) == len(lines):
            yield numbers, records
        else:
            found = dict(_leniently(lines, numbers, skip))
            yield list(found), list(found.values())


def _leniently(lines: list[str], numbers: range, skip: Skip) -> Iterator[tuple[int, Any]]:
    """Scraped text holds raw tabs and half emoji, which strict JSON forbids."""
    decode = json.JSONDecoder(strict=False).decode
    for number, line in zip(numbers, lines, strict=True):
        if line := line.strip().lstrip("\ufeff"):
            try:
                yield number, decode(line.removesuffix(","))
            except (ValueError, RecursionError):
                skip("broken", number)


def json_values(file: TextIO, path: Path) -> Batches:
    """The entries of one list, or records that follow each other."""
    decode = json.JSONDecoder(strict=False).raw_decode
    text = file.read(BLOCK).lstrip()
    at = is_list = int(text.startswith("["))
    number = 1
    while True:
        records = []
        try:
            while True:
                at = _BETWEEN_VALUES.match(text, at).end()  # type: ignore[union-attr]
                record, at = decode(text, at)
                records.append(record)
        except (ValueError, RecursionError) as error:
            problem = getattr(error, "msg", "It is nested too deeply").removesuffix(" at")
        yield range(number, number + len(records)), records
        number, text, at = number + len(records), text[at:], 0
        if len(text) > LONGEST_RECORD:
            raise too_long(path, f"record {number:,}")
        if more := file.read(min(max(BLOCK, len(text)), LONGEST_RECORD + 1 - len(text))):
            text += more
        elif text.strip() == "]" * is_list:
            return
        else:
            raise InputError(
                f"{path}, record {number:,}: the JSON is cut short or broken ({problem}). "
                "Repair it. In JSON Lines a broken record is counted and passed over."
            )
