"""evenhand init"""

from evenhand import api


def init() -> None:
    """Not built yet."""
    api.init()
