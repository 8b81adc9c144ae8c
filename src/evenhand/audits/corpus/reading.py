"""From a file of any format to chunks of text, with a count of what could not be used."""

import json
import re
from collections.abc import Generator, Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, BinaryIO, TextIO

import polars as pl
from pydantic_core import from_json

from evenhand.audits.corpus import records
from evenhand.audits.corpus.chunks import CHUNK, Chunk, guess_unit, record_chunks, text_chunks
from evenhand.audits.corpus.sources import JSON_SUFFIXES, decoded, suffix
from evenhand.types import InputError

LONGEST_RECORD = 16 << 20
"""In characters. A JSON record has to be held whole."""
_NAMED = 5
_PARQUET_ROWS = 1000
_OPENING = 1 << 16
_BETWEEN_VALUES = re.compile(r"[\s,]*")

Rows = Iterator[tuple[int, Any]]


@dataclass
class Census:
    """What became of a file."""

    file: str
    format: str = "text"
    unit: str = "record"
    place: str = "line"
    """What a document's number counts."""
    documents: int = 0
    words: int = 0
    common_words: int = 0
    unread: dict[str, int] = field(default_factory=dict)
    """How many records were `broken`, `too_long` or had `no_text`."""
    unread_at: dict[str, list[int]] = field(default_factory=dict)

    def skip(self, why: str, number: int) -> None:
        self.unread[why] = self.unread.get(why, 0) + 1
        if len(named := self.unread_at.setdefault(why, [])) < _NAMED:
            named.append(number)


def read_chunks(
    raw: BinaryIO, path: Path, unit: str | None, fields: Sequence[str], census: Census
) -> Generator[Chunk, None, None]:
    magic = raw.read(4)
    if magic == b"PAR1" or path.suffix.lower() == ".parquet":
        census.format, census.place = "Parquet", "row"
        yield from _from_records(_parquet(raw, path, fields), path, unit, fields, census)
        return
    with decoded(raw, path) as file:
        opening = file.read(_OPENING)
    with decoded(raw, path) as file:
        census.format = _format(opening.lstrip(), suffix(path))
        if census.format == "text":
            census.unit = unit or guess_unit(opening)
            yield from text_chunks(file, census.unit)
        elif census.format == "JSON":
            census.place = "record"
            yield from _from_records(_values(file, path), path, unit, fields, census)
        else:
            yield from _from_records(_lines(file, census), path, unit, fields, census)


def _format(opening: str, kind: str) -> str:
    if kind not in JSON_SUFFIXES and not re.match(r'(\[\s*)?\{\s*"[^"\n]*"\s*:', opening):
        return "text"
    # A list on each line is a chat. Otherwise a list, like an indented record, spans the file.
    is_whole = re.match(r"\[|\{[^\S\n]*\n", opening) and not re.match(r"\[.*\]\s*\n\s*\[", opening)
    return "JSON" if is_whole else "JSON Lines"


def _from_records(
    rows: Rows, path: Path, unit: str | None, fields: Sequence[str], census: Census
) -> Iterator[Chunk]:
    census.unit = "file" if unit == "file" else "record"
    read = records.reader(fields)

    def pieces() -> Iterator[tuple[int, records.Pieces]]:
        has_text, keys = False, dict[str, None]()
        for number, record in rows:
            try:
                found = read(record)
            except (records.NoTextError, RecursionError):
                found = []
            if found:
                has_text = True
                yield 1 if unit == "file" else number, found
            else:
                census.skip("no_text", number)
                if type(record) is dict and len(keys) < 12:
                    keys |= dict.fromkeys(record)
        if census.unread and not has_text:
            raise _nothing_read(path, census, list(keys), fields)

    return record_chunks(pieces())


def _nothing_read(path: Path, census: Census, keys: list[str], fields: Sequence[str]) -> InputError:
    if "no_text" in census.unread and (keys or "broken" not in census.unread):
        return _no_field(path, keys, fields)
    if "too_long" in census.unread:
        return _too_long(path, f"line {census.unread_at['too_long'][0]}")
    return InputError(
        f"{path}: no line is valid JSON, from line {census.unread_at['broken'][0]} on. Write one "
        "record a line or, if it is plain text, name it .txt."
    )


def _no_field(path: Path, keys: Sequence[str], fields: Sequence[str]) -> InputError:
    lacks = f"no text under {', '.join(fields)}" if fields else "no field known to hold text"
    has = f" Its fields are {', '.join(repr(key[:40]) for key in keys[:12])}." if keys else ""
    return InputError(f"{path} has {lacks}.{has} Name the right one with --field.")


def _too_long(path: Path, where: str) -> InputError:
    return InputError(
        f"{path}, {where}: the record is broken or over {LONGEST_RECORD:,} characters long. "
        "Repair or split it, or save its text as .txt, which has no limit."
    )


def _lines(file: TextIO, census: Census) -> Rows:
    number = 0
    while block := file.read(CHUNK):
        lines = block.split("\n")
        lines[-1] += file.readline(LONGEST_RECORD + 1 - len(lines[-1])).removesuffix("\n")
        if is_too_long := len(lines[-1]) > LONGEST_RECORD:
            lines[-1] = ""
            while (rest := file.readline(CHUNK)) and not rest.endswith("\n"):
                pass
        for line in lines:
            number += 1
            try:
                yield number, from_json(line)
            except ValueError:
                if line := line.strip().lstrip("\ufeff"):
                    yield from _leniently(line, number, census)
        if is_too_long:
            census.skip("too_long", number)


def _leniently(line: str, number: int, census: Census) -> Rows:
    """Scraped text holds raw tabs and half emoji, which strict JSON forbids."""
    try:
        yield number, json.loads(line.removesuffix(","), strict=False)
    except (ValueError, RecursionError):
        census.skip("broken", number)


def _values(file: TextIO, path: Path) -> Rows:
    """The entries of one list, or records that follow each other, without holding the file."""
    decode = json.JSONDecoder(strict=False).raw_decode
    text = file.read(CHUNK).lstrip()
    at = is_list = int(text.startswith("["))
    number = 1
    while True:
        at = _BETWEEN_VALUES.match(text, at).end()  # type: ignore[union-attr]
        try:
            value, end = decode(text, at)
        except (ValueError, RecursionError) as error:
            if len(text) - at > LONGEST_RECORD:
                raise _too_long(path, f"record {number:,}") from None
            if more := file.read(max(CHUNK, len(text) - at)):
                text, at = text[at:] + more, 0
                continue
            if text[at:].strip() == "]" * is_list:
                return
            problem = getattr(error, "msg", "It is nested too deeply").removesuffix(" at")
            raise InputError(
                f"{path}, record {number:,}: the JSON is cut short or broken ({problem}). "
                "Repair it. In JSON Lines a broken record is counted and passed over."
            ) from None
        yield number, value
        at, number = end, number + 1


def _parquet(raw: BinaryIO, path: Path, fields: Sequence[str]) -> Rows:
    try:
        table = pl.scan_parquet(path, glob=False, hive_partitioning=False, low_memory=True)
        names = table.collect_schema().names()
        if not (columns := records.wanted(names, fields)):
            raise _no_field(path, names, fields)
        rows, done = table.select(pl.len()).collect().item(), 0
        for batch in table.select(columns).collect_batches(chunk_size=_PARQUET_ROWS):
            yield from enumerate(batch.to_dicts(), done + 1)
            done += len(batch)
            raw.seek(path.stat().st_size * done // max(rows, 1))  # Progress is read from it.
    except (pl.exceptions.PolarsError, pl.exceptions.PanicException) as error:
        problem = str(error).partition("\n")[0]
        raise InputError(f"{path} cannot be read as Parquet ({problem}). Copy it again.") from None
