"""evenhand compare"""

from evenhand import api


def compare() -> None:
    """Not built yet."""
    api.compare()
