"""Finding, hashing and decoding users' files."""

import codecs
import hashlib
import json
import os
import re
from collections.abc import Collection, Generator, Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TextIO

from evenhand.inputs import limits
from evenhand.types import InputError

HEAD_BYTES = 4096

_BYTE_ORDER_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF8, "utf-8-sig"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
)
_TELLS_OF_UTF8 = re.compile(rb"[\xc3-\xc5\xd0\xd1\xe2-\xf0][\x80-\xbf]")


def given_path(flag: str, path: str | Path) -> Path:
    """An empty path, as from an unset shell variable, must not mean the current folder."""
    if not str(path).strip():
        raise InputError(f"{flag} is empty. Give a path.")
    return Path(os.path.expanduser(path))  # noqa: PTH111 - Path's own raises on an unknown user


def files_at(path: Path, suffixes: Collection[str]) -> list[Path]:
    """The file itself, or a folder's files of these kinds. Excel's locks begin with ~$."""
    with readable(path):
        if not path.is_dir():
            if path.exists() and not path.is_file():
                raise InputError(f"{path} is a pipe or a device. Save its contents to a file.")
            path.stat()
            return [path]
        found = sorted(
            file
            for file in path.iterdir()
            if file.suffix.lower() in suffixes and not file.name.startswith((".", "~$"))
        )
    if not found:
        raise InputError(f"{path} holds no {' or '.join(suffixes)} file. Name the file itself.")
    return found


@contextmanager
def readable(path: Path) -> Iterator[None]:
    """Turn a failure to read `path` into an error that names it."""
    try:
        yield
    except FileNotFoundError:
        raise InputError(f"{path} does not exist. Check the path.") from None
    except OSError as error:
        raise InputError(f"Cannot read {path}: {error.strerror}. Check the path.") from None
    except UnicodeError:
        raise InputError(f"{path} is not text in a known encoding. Save it as UTF-8.") from None


@contextmanager
def open_text(path: Path) -> Iterator[TextIO]:
    with readable(path):
        limits.check_file(path, limits.FILE_BYTES, "any file")
        with path.open(encoding=_encoding(path)) as file:
            yield file


def read_lines(path: Path) -> Generator[str, None, None]:
    with open_text(path) as file:
        row = 0
        while line := file.readline(limits.LINE_CHARACTERS + 1):
            row += 1
            if len(line) > limits.LINE_CHARACTERS:
                raise InputError(
                    f"{path}, line {row}: over {limits.size(limits.LINE_CHARACTERS)}, the most for "
                    "a line. Check that it is the right file."
                )
            yield line


def evident_encoding(head: bytes) -> str | None:
    """What a file's first bytes show: a byte-order mark, or the zeros of UTF-16 without one."""
    for mark, name in _BYTE_ORDER_MARKS:
        if head.startswith(mark):
            return name
    for name, high, low in (("utf-16-le", 1, 0), ("utf-16-be", 0, 1)):
        for part in (head[:4], head):
            if part[high::2].count(0) > len(part) / 4 > 8 * part[low::2].count(0):
                return name
    return None


def _encoding(path: Path) -> str:
    with path.open("rb") as file:
        if name := evident_encoding(file.read(HEAD_BYTES)):
            return name
        file.seek(0)
        decoder = codecs.getincrementaldecoder("utf-8")()
        try:
            while chunk := file.read(1 << 20):
                decoder.decode(chunk)
        except UnicodeDecodeError:
            _refuse_mixed(path)
            return "cp1252"
    return "utf-8"


def _refuse_mixed(path: Path) -> None:
    """Read as Windows-1252, a file that is partly UTF-8 would spell each name in two ways."""
    has_utf8, stray = False, 0
    with path.open("rb") as file:
        for row, line in enumerate(iter(lambda: file.readline(limits.LINE_CHARACTERS), b""), 1):
            try:
                has_utf8 |= bool(line.decode() and _TELLS_OF_UTF8.search(line))
            except UnicodeDecodeError:
                stray = stray or row
    if has_utf8:
        raise InputError(
            f"{path}, line {stray}: this line is not UTF-8, though others are. Retype its accented "
            "letters, or save the parts in one encoding before you join them."
        )


def hash_files(paths: Iterable[Path]) -> str:
    """The SHA-256 of one file, or of the hashes of several."""
    hashes = []
    for path in paths:
        with readable(path), path.open("rb") as file:
            hashes.append(hashlib.file_digest(file, "sha256").hexdigest())
    return hashes[0] if len(hashes) == 1 else hash_json(hashes)


def hash_table(path: Path) -> str:
    """Its hash, once it is known to be a file of a size that can be read."""
    with readable(path):
        limits.check_file(path, limits.FILE_BYTES, "a table")
    return hash_files([path])


def hash_json(value: object) -> str:
    return hashlib.sha256(json.dumps(value, sort_keys=True).encode()).hexdigest()


def well_formed(text: str) -> str:
    """Replace lone surrogates, which JSON can carry but no file or database can."""
    return text if text.isascii() else text.encode(errors="replace").decode()
