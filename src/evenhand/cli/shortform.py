"""evenhand shortform"""

from evenhand import api


def shortform() -> None:
    """Not built yet."""
    api.shortform()
