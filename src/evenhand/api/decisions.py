"""evenhand.decisions"""

from evenhand.types import InputError


def decisions() -> None:
    raise InputError("decisions is not built yet.")
