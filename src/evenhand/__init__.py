"""Evenhand finds the unfairness that ordinary audits of language models miss."""

from evenhand.api import bench, network, report, spillover, stress, trace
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
    "network",
    "report",
    "spillover",
    "stress",
    "trace",
]
