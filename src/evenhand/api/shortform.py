"""evenhand.shortform"""

from evenhand.types import InputError


def shortform() -> None:
    raise InputError("shortform is not built yet.")
