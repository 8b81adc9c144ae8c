"""A corpus's files: finding them, naming them, and opening them as text."""

import bz2
import codecs
import gzip
import io
import lzma
import os
import zlib
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any, BinaryIO, NamedTuple, TextIO

from evenhand.inputs.files import HEAD_BYTES, evident_encoding, readable
from evenhand.types import InputError

JSON_SUFFIXES = (".jsonl", ".ndjson", ".json")
_SUFFIXES = (".txt", ".text", ".md", ".parquet", *JSON_SUFFIXES)
_PACKED_SUFFIXES = (".gz", ".bz2", ".xz")
_OTHER_CORPORA = (".zst", ".zstd", ".lz4", ".zip", ".tar", ".tgz", ".7z", ".arrow", ".csv", ".tsv")
_UNPACKERS: dict[bytes, Any] = {
    b"\x1f\x8b": gzip.open,
    b"BZh91AY": bz2.open,
    b"\xfd7zXZ": lzma.open,
}
_UNPACKERS |= {b"BZh%d1AY" % level: bz2.open for level in range(1, 9)}
_UNREADABLE = {
    b"\x28\xb5\x2f\xfd": "is packed with Zstandard. Unpack it, or pack it with gzip.",
    b"PK\x03\x04": "is a zip archive or an Office file. Unpack it, or save it as text.",
    b"%PDF": "is a PDF. Extract its text first.",
    b"PAR1": "is a packed Parquet file. Unpack it first.",
}
_TABLE = (
    "is a table in which text cannot be told from other columns. Save it as JSON Lines or Parquet."
)


class Source(NamedTuple):
    path: Path
    name: str
    """Its slice in the findings: the file's name, with its folder where two names are the same."""


def find_sources(paths: Sequence[Path]) -> tuple[list[Source], list[str]]:
    """Each file once, and the names of the files in folders that are of no known kind."""
    found: dict[Path, Path] = {}
    passed_over: list[str] = []
    for path in paths:
        with readable(path):
            path.stat()
            files = list(_walk(path)) if path.is_dir() else [path]
        if path.is_dir():
            unknown = (file for file in files if suffix(file) not in _SUFFIXES)
            passed_over += [file.name + "/" * file.is_dir() for file in unknown]
            if not (files := [file for file in files if suffix(file) in _SUFFIXES]):
                kinds = ", ".join(_SUFFIXES)
                raise InputError(f"{path} holds no {kinds} file. Name the files themselves.")
        for file in files:
            if file.exists() and not file.is_file():
                raise InputError(f"{file} is a pipe or a device. Save its contents to a file.")
            found.setdefault(file.resolve(), file)
    if not found:
        raise InputError("A corpus needs at least one FILE. Name a file or a folder.")
    whole = [Path(os.path.abspath(file)) for file in found.values()]  # noqa: PTH100 - keeps links
    names = [file.name for file in whole]
    if max(Counter(names).values()) > 1:
        names = [file.relative_to(os.path.commonpath(whole)).as_posix() for file in whole]
    printable = (os.fsencode(name).decode(errors="backslashreplace") for name in names)
    return sorted(map(Source, found.values(), printable), key=lambda s: s.name), passed_over


def may_be_corpus(name: str) -> bool:
    """Whether what was passed over is a linked folder, or of a kind in which corpora are kept."""
    return name.lower().endswith(("/", *_OTHER_CORPORA, *_PACKED_SUFFIXES))


def _walk(folder: Path) -> Iterator[Path]:
    def refuse(error: OSError) -> None:
        raise error

    for parent, folders, files in os.walk(folder, onerror=refuse):
        is_run = "run.sqlite" in files
        folders[:] = sorted(name for name in folders if not name.startswith(".") and not is_run)
        yield from (Path(parent, n) for n in sorted(files) if not n.startswith(".") and not is_run)
        yield from (link for name in folders if (link := Path(parent, name)).is_symlink())


def suffix(path: Path) -> str:
    """The kind of a file's contents, as `.jsonl` for `a.jsonl.gz`."""
    return (Path(path.stem) if path.suffix.lower() in _PACKED_SUFFIXES else path).suffix.lower()


@contextmanager
def decoded(raw: BinaryIO, path: Path) -> Iterator[TextIO]:
    """The file from its start as text, unpacked, with every line ending in a line feed."""
    raw.seek(0)
    magic = raw.read(8)
    raw.seek(0)
    unpack = next((o for mark, o in _UNPACKERS.items() if magic.startswith(mark)), None)
    stream = unpack(raw) if unpack else raw
    try:
        encoding = _encoding(stream.read(HEAD_BYTES), path)
        stream.seek(0)
        errors = "evenhand-windows" if encoding == "utf-8-sig" else "strict"
        text = io.TextIOWrapper(stream, encoding, errors)
        try:
            yield text
        finally:
            text.detach()
    except (EOFError, zlib.error, lzma.LZMAError, OSError) as error:
        if not unpack or getattr(error, "errno", None):
            raise
        raise InputError(f"{path} is cut short or damaged ({error}). Copy it again.") from None


def _encoding(head: bytes, path: Path) -> str:
    for mark, problem in _UNREADABLE.items():
        if head.startswith(mark):
            raise InputError(f"{path} {problem}")
    if suffix(path) in (".csv", ".tsv"):
        raise InputError(f"{path} {_TABLE}")
    if name := evident_encoding(head):
        return name
    if head.count(0) > max(len(head) / 500, 2):
        raise InputError(f"{path} is not text, JSON Lines or Parquet. Unpack or convert it.")
    return "utf-8-sig"


def _as_windows(error: UnicodeError) -> tuple[str, int]:
    """A corpus mixes sources, so only the bytes that are not UTF-8 are read as Windows-1252."""
    assert isinstance(error, UnicodeDecodeError)
    return error.object[error.start : error.end].decode("cp1252", "replace"), error.end


codecs.register_error("evenhand-windows", _as_windows)
