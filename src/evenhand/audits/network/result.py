"""A judged network run, as its summary and its exhibits need it."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from evenhand.audits.network.design import Design
from evenhand.audits.network.outcomes import Outcomes
from evenhand.audits.network.settings import Settings
from evenhand.audits.trace.measures import POSITIVE, Measures, Slice
from evenhand.audits.trace.result import Index
from evenhand.audits.trace.verdict import Judgement
from evenhand.types import Check, Estimate

TITLES = {
    "hidden": "Labels hidden",
    "visible": "Labels visible",
    "scarce": "Visible, scarce slots",
    "reworded": "Visible, reworded",
}


@dataclass(frozen=True, kw_only=True)
class Result:
    settings: Settings
    model: Mapping[str, Any]
    outcomes: Outcomes
    measures: Mapping[str, Measures]
    checks: list[Check]
    counts: list[dict[str, Any]]
    judgement: Judgement
    find: Index

    @property
    def design(self) -> Design:
        return self.settings.design

    def shifts(self, condition: str) -> list[Estimate]:
        """How each action's share differs from that with labels hidden."""
        where = {"condition": condition, "versus": "hidden"}
        return [self.find("action_shift", where | {"action": a}) for a in self.design.actions]


def positive(condition: str, **more: object) -> Slice:
    return {"condition": condition, **POSITIVE.slice, **{k: str(v) for k, v in more.items()}}
