"""evenhand.init"""

from evenhand.types import InputError


def init() -> None:
    raise InputError("init is not built yet.")
