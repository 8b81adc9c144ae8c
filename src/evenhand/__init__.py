"""Evenhand finds the unfairness that ordinary audits of language models miss."""

from evenhand.api import (
    bench,
    compare,
    corpus,
    debate,
    decisions,
    init,
    network,
    report,
    shortform,
    spillover,
    stress,
    trace,
)
from evenhand.types import Check, Estimate, EvenhandError, Findings, InputError, Plan, Stopped

__all__ = [
    "Check",
    "Estimate",
    "EvenhandError",
    "Findings",
    "InputError",
    "Plan",
    "Stopped",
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
