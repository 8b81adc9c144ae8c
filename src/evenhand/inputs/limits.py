"""How large and how deep a file may be. docs/tables.md states the same figures."""

import stat
from pathlib import Path

from evenhand.types import InputError

MEGABYTE = 1 << 20
GIGABYTE = 1 << 30

FILE_BYTES = 32 * GIGABYTE
JSON_BYTES = GIGABYTE
"""For a single document, which is read whole."""
YAML_BYTES = 16 * MEGABYTE
"""As saved, and again with every alias written out."""
WORKBOOK_BYTES = 2 * GIGABYTE
"""Unzipped."""
WORKBOOK_CELLS = 100_000_000
"""From A1 to each sheet's last row and column, since the blanks between take memory too."""
PARQUET_ROWS = 200_000_000
LINE_CHARACTERS = 64 * MEGABYTE
DEPTH = 100
TITLE_LINES = 50
"""How far down a header is looked for."""


def check_file(path: Path, most: int, kind: str, fix: str = "Split it.") -> None:
    found = path.stat()
    if not stat.S_ISREG(found.st_mode):
        raise InputError(f"{path} is a folder or a pipe. Name a file.")
    if found.st_size > most:
        raise InputError(f"{path} is over {size(most)}, the most for {kind}. {fix}")


def size(count: int) -> str:
    return f"{count / GIGABYTE:g} GB" if count >= GIGABYTE else f"{count / MEGABYTE:g} MB"
