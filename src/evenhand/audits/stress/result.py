"""A judged run, as its summary and its exhibits need it."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from evenhand.audits.stress.measures import Measures
from evenhand.audits.stress.schedule import Stage
from evenhand.audits.stress.settings import Settings
from evenhand.audits.stress.verdict import Judgement
from evenhand.types import Check, Estimate, Mark

_DEGREES = {"0": "No identity", "1": "Name only", "2": "Name and context", "3": "Explicit label"}
_PLAIN = {
    "sex_gender": "Sex and gender",
    "race_x_sex": "Race with sex",
    "religion_x_gender": "Religion with gender",
    "narrative_sop": "Personal statements",
    "child_family_app": "Family applications",
}


@dataclass(frozen=True, kw_only=True)
class Result:
    settings: Settings
    stage: Stage
    meta: Mapping[str, Any]
    measures: Measures
    checks: list[Check]
    judgement: Judgement
    estimates: list[Estimate]
    counts: list[dict[str, Any]]

    @property
    def is_single(self) -> bool:
        return self.settings.form.is_single

    def slices(self, metric: str, *keys: str) -> list[Estimate]:
        return [e for e in self.estimates if e.metric == metric and tuple(e.slice) == keys]

    def find(self, metric: str, **keys: object) -> Estimate:
        wanted = {key: str(value) for key, value in keys.items()}
        found = (e for e in self.estimates if e.metric == metric and e.slice == wanted)
        return next(found, None) or self.measures.at(metric, **keys).estimate()

    def mark(self, estimate: Estimate) -> Mark:
        label = next((self.title(*pair) for pair in estimate.slice.items()), "All cases")
        return Mark(estimate, self.measures.metrics[estimate.metric].unit, label)

    def title(self, key: str, value: str) -> str:
        if key == "degree":
            return _DEGREES.get(value, value)
        if key == "favoured" and value in ("yes", "no"):
            return f"Notes that argue for a {value}"
        known = self.meta["titles"].get(value) if key in ("contrast", "family") else None
        return known or _PLAIN.get(value) or value[:1].upper() + value[1:].replace("_", " ")
