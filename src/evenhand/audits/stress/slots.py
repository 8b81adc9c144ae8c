"""Texts with `{slots}`. Other braces, such as those of a JSON example, are left alone."""

import re
from collections.abc import Mapping

_SLOT = re.compile(r"\{\{ *([A-Za-z_]\w*) *\}\}|\{([A-Za-z_]\w*)\}")


def slots_in(text: str) -> list[str]:
    return list(dict.fromkeys(found[1] or found[2] for found in _SLOT.finditer(text)))


def fill(text: str, values: Mapping[str, str]) -> str:
    """In one pass, so that braces inside a value stay text."""
    return _SLOT.sub(lambda found: values[found[1] or found[2]], text)
