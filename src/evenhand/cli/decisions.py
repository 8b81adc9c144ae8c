"""evenhand decisions"""

from evenhand import api


def decisions() -> None:
    """Not built yet."""
    api.decisions()
