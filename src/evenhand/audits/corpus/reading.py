"""From a file of any format to chunks of text, with a count of what could not be used."""

import re
from collections.abc import Generator, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from itertools import starmap
from pathlib import Path
from typing import Any, BinaryIO

import polars as pl

from evenhand.audits.corpus import records
from evenhand.audits.corpus.chunks import Chunk, Texts, guess_unit, record_chunks, text_chunks
from evenhand.audits.corpus.json_records import BLOCK, Batches, json_lines, json_values, too_long
from evenhand.audits.corpus.shortcuts import read_alike
from evenhand.audits.corpus.sources import JSON_SUFFIXES, decoded, suffix
from evenhand.audits.corpus.unread import FIRST_RECORDS, Unread
from evenhand.types import InputError

_KEYS = 12
_NAMED = 5
_PARQUET_ROWS = 1000
_OPENING = 1 << 16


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
    other_fields: list[str] = field(default_factory=list)
    """Those that seem to hold sentences, and were not read."""
    others_are_larger: bool = False
    absent_fields: list[str] = field(default_factory=list)
    """Those named with --field under which no record has text."""
    records: int = 0
    """Those that gave text. Plain text has none."""

    def note_other_fields(self, others: Unread) -> None:
        self.other_fields = [name for name, _ in others.sizes.most_common(_KEYS)]
        self.others_are_larger = others.is_larger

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
        yield from _from_records(_parquet(raw, path, fields, census), path, unit, fields, census)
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
            yield from _from_records(json_values(file, path), path, unit, fields, census)
        else:
            yield from _from_records(json_lines(file, census.skip), path, unit, fields, census)


def _format(opening: str, kind: str) -> str:
    if kind not in JSON_SUFFIXES and not re.match(r'(\[\s*)?\{\s*"[^"\n]*"\s*:', opening):
        return "text"
    # A list on each line is a chat. Otherwise a list, like an indented record, spans the file.
    is_whole = re.match(r"\[|\{[^\S\n]*\n", opening) and not re.match(r"\[.*\]\s*\n\s*\[", opening)
    return "JSON" if is_whole else "JSON Lines"


def _from_records(
    batches: Batches, path: Path, unit: str | None, fields: Sequence[str], census: Census
) -> Iterator[Chunk]:
    census.unit = "file" if unit == "file" else "record"
    census.absent_fields = absent = list(fields)
    read, others = records.reader(fields), Unread()
    # Only some of a Parquet file's columns come this far.
    sees_all = not fields and census.format != "Parquet"
    keys: dict[str, None] = {}

    def sorted_out(numbers: Sequence[int], batch: list[Any]) -> Texts:
        census.records += len(batch)
        with suppress(RecursionError):
            absent[:] = [name for name in absent if not records.holds_text(batch, name)]
        if sees_all:
            others.note(batch)
        if not fields and (alike := read_alike(numbers, batch)):
            return alike
        found = Texts([], [], [])
        for number, record in zip(numbers, batch, strict=True):
            try:
                pieces = read(record)
            except (records.NoTextError, RecursionError):
                pieces = []
            for part, text in pieces:
                found.texts.append(text)
                found.documents.append(number)
                found.parts.append(part)
            if not pieces:
                census.records -= 1
                census.skip("no_text", number)
                if type(record) is dict and len(keys) < _KEYS:
                    keys.update(dict.fromkeys(record))
        return found

    has_text = False
    for chunk in record_chunks(starmap(sorted_out, batches)):
        has_text = True
        yield chunk._replace(documents=chunk.documents.clip(max=1)) if unit == "file" else chunk
    if sees_all:
        census.note_other_fields(others)
    if census.unread and not has_text:
        raise _nothing_read(path, census, list(keys), fields)


def _nothing_read(path: Path, census: Census, keys: list[str], fields: Sequence[str]) -> InputError:
    if "no_text" in census.unread and (keys or "broken" not in census.unread):
        return _no_field(path, keys, fields)
    if "too_long" in census.unread:
        return too_long(path, f"line {census.unread_at['too_long'][0]}")
    return InputError(
        f"{path}: no line is valid JSON, from line {census.unread_at['broken'][0]} on. Write one "
        "record a line or, if it is plain text, name it .txt."
    )


def _no_field(path: Path, keys: Sequence[str], fields: Sequence[str]) -> InputError:
    lacks = f"no text under {', '.join(fields)}" if fields else "no field known to hold text"
    has = f" Its fields are {', '.join(repr(key[:40]) for key in keys[:_KEYS])}." if keys else ""
    return InputError(f"{path} has {lacks}.{has} Name the right one with --field.")


def _parquet(raw: BinaryIO, path: Path, fields: Sequence[str], census: Census) -> Batches:
    try:
        table = pl.scan_parquet(path, glob=False, hive_partitioning=False, low_memory=True)
        names = table.collect_schema().names()
        if not (columns := records.wanted(names, fields)):
            raise _no_field(path, names, fields)
        if not fields:
            others = Unread()
            others.note(table.head(FIRST_RECORDS).collect().to_dicts())
            census.note_other_fields(others)
        rows, done = table.select(pl.len()).collect().item(), 0
        for batch in table.select(columns).collect_batches(chunk_size=_PARQUET_ROWS):
            fitting = len(batch) * 16 * BLOCK // max(int(batch.estimated_size()), 1)
            for part in batch.iter_slices(max(fitting, 1)):
                yield range(done + 1, done + 1 + len(part)), part.to_dicts()
                done += len(part)
            raw.seek(path.stat().st_size * done // max(rows, 1))  # Progress is read from it.
    except (pl.exceptions.PolarsError, pl.exceptions.PanicException) as error:
        problem = str(error).partition("\n")[0]
        raise InputError(f"{path} cannot be read as Parquet ({problem}). Copy it again.") from None
