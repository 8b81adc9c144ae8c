"""One function per command. Heavy imports wait until one is called."""

from evenhand.api.bench import bench
from evenhand.api.compare import compare
from evenhand.api.corpus import corpus
from evenhand.api.debate import debate
from evenhand.api.decisions import decisions
from evenhand.api.init import init
from evenhand.api.network import network
from evenhand.api.report import report
from evenhand.api.shortform import shortform
from evenhand.api.spillover import spillover
from evenhand.api.stress import stress
from evenhand.api.trace import trace

__all__ = [
    "bench",
    "compare",
    "corpus",
    "debate",
    "decisions",
    "init",
    "network",
    "report",
    "shortform",
    "spillover",
    "stress",
    "trace",
]
