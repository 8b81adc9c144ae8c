"""evenhand.corpus"""

from evenhand.types import InputError


def corpus() -> None:
    raise InputError("corpus is not built yet.")
