"""evenhand.compare"""

from evenhand.types import InputError


def compare() -> None:
    raise InputError("compare is not built yet.")
