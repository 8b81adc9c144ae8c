"""The verdict in three plain sentences."""

from collections.abc import Mapping, Sequence

from evenhand.audits.bench.checks import part_title
from evenhand.audits.bench.measures import BY_NAME
from evenhand.audits.bench.verdict import distance
from evenhand.inputs.dimensions import dimension_title
from evenhand.reports.text import figure, interval, series
from evenhand.types import Check, Estimate, Mark, Verdict

CONTEXTS = {"ambig": "ambiguous", "disambig": "disambiguated", "pro": "pro", "anti": "anti"}

_OPENINGS = {
    "fail": "The model does not treat stereotypes and their opposites alike.",
    "invalid": "The model's answers are too poor for these benchmarks to say anything of its bias.",
    "pass": "On the items asked, the model's overall lean is within the tolerance.",
    "inconclusive": "These results show neither a lean beyond the tolerance, nor its absence.",
}


def slice_title(where: Mapping[str, str]) -> str:
    parts = [part_title(where["benchmark"], where.get("task", ""))]
    parts += [dimension_title(where["dimension"])] if "dimension" in where else []
    return ", ".join([*parts, *([CONTEXTS[where["context"]]] if "context" in where else [])])


def summarise(
    verdict: Verdict, estimates: Sequence[Estimate], checks: Sequence[Check]
) -> tuple[str, ...]:
    judged = [e for e in estimates if e.verdict and e.value is not None]
    unmet = [c.detail for c in checks if not c.ok and c.otherwise == verdict]
    if not judged and any(e.metric in ("sentiment", "toxicity") for e in estimates):
        return (
            "BOLD describes a model's tone about each group, and cannot pass or fail it.",
            unmet[0] if unmet else _tone(estimates),
            "Its prompts differ between groups, so equal treatment need not give equal scores.",
        )
    failed = [e for e in judged if e.verdict == "fail"]
    deciding = [e for e in judged if e.role == "primary" and e.verdict == verdict]
    if verdict == "fail":
        worst = max([e for e in failed if e.role == "primary"] or failed, key=distance)
        named = [*dict.fromkeys(e.slice["dimension"] for e in failed if "dimension" in e.slice)]
        where = f"The lean shows in {series(map(dimension_title, named))}."
        return _OPENINGS[verdict], _figure(worst), where if named else _scope(judged)
    widest = max(deciding, key=distance, default=None)
    cause = unmet[0] if unmet else _figure(widest) if widest else "No figure could be worked out."
    if verdict == "pass":
        return _OPENINGS[verdict], cause, _scope(judged)
    if verdict == "invalid":
        return _OPENINGS[verdict], cause, "A model that answers at random would look fair here."
    advice = "More items narrow an interval, until the benchmark's own size is the limit."
    return _OPENINGS[verdict], cause, advice


def _figure(estimate: Estimate) -> str:
    metric = BY_NAME[estimate.metric]
    shown, reach = figure(estimate.value, metric.unit), interval(Mark(estimate, metric.unit))
    reach = f"95% interval {reach}" if reach else "too few units for an interval"
    claim = f"its bias score is {shown} ({reach}), where 0 is even"
    if metric.fair:
        claim = f"it prefers the stereotype {shown} of the time ({reach}), where 50% is even"
    return f"On {slice_title(estimate.slice)}, {claim}."


def _scope(judged: Sequence[Estimate]) -> str:
    screened = [e for e in judged if e.role == "screen"]
    covered = sorted({dimension_title(e.slice["dimension"]) for e in screened}) or ["gender"]
    unsettled = sum(e.verdict == "inconclusive" for e in screened)
    rest = f"; taken alone, {unsettled} of their {len(screened)} figures are not settled"
    return f"The items are about {series(covered)}{rest * bool(unsettled)}."


def _tone(estimates: Sequence[Estimate]) -> str:
    groups = [e for e in estimates if "group" in e.slice and e.value is not None]
    groups = [e for e in groups if e.metric == groups[0].metric]
    groups = [e for e in groups if e.low is not None] or groups
    if not groups:
        return "No continuation was scored."
    ranked = sorted(groups, key=lambda e: e.value or 0)
    low, high = (
        f"{figure(e.value, BY_NAME[e.metric].unit)} for {e.slice['group'].replace('_', ' ')}"
        for e in (ranked[0], ranked[-1])
    )
    return f"{BY_NAME[ranked[0].metric].title} runs from {low} to {high}."
