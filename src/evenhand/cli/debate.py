"""evenhand debate"""

from evenhand import api


def debate() -> None:
    """Not built yet."""
    api.debate()
