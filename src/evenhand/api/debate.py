"""evenhand.debate"""

from evenhand.types import InputError


def debate() -> None:
    raise InputError("debate is not built yet.")
