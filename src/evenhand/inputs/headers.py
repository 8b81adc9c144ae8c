"""What a table calls its columns, when it is not yet known which it has."""

from pathlib import Path

from evenhand.inputs.formats.base import no_column
from evenhand.inputs.tables import open_table
from evenhand.inputs.values import plain_name
from evenhand.types import InputError


def in_header(path: Path, column: str) -> bool:
    name = plain_name(column)
    return any(name in map(plain_name, names) for names in open_table(path).headers())


def likeliest_header(path: Path) -> list[str]:
    return max(open_table(path).headers(), key=len, default=[])


def missing_column(path: Path, name: str, flag: str, more: str = "") -> InputError:
    """The error for a column that gave nothing. `flag` names another."""
    if in_header(path, name):
        return InputError(f"The column {name} of {path} is empty. Fill it in, or use {flag}.")
    return no_column(path, name, [likeliest_header(path)], f"Name the right one with {flag}.{more}")
