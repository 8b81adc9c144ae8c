"""evenhand corpus"""

from evenhand import api


def corpus() -> None:
    """Not built yet."""
    api.corpus()
