"""The three sentences that open a log's report."""

from evenhand.audits.trace import wording
from evenhand.audits.trace.result import Result
from evenhand.audits.trace.wording import against_chance, sentence
from evenhand.reports.text import counted
from evenhand.types import Estimate

_ASSOCIATION = "A log shows association, not cause"


def summarise(result: Result) -> tuple[str, ...]:
    judgement, find = result.judgement, result.find
    lead = find("ingroup_excess", result.shown[0].slice)
    figures = f"The log has no usable {wording.actions(lead.slice)}."
    if lead.value is not None:
        figures = sentence(against_chance(lead, find))
    if judgement.verdict == "fail":
        worst = judgement.failures[0]
        return (
            sentence(wording.failure(worst)),
            sentence(against_chance(worst, find)),
            _cause(result),
        )
    if judgement.verdict == "pass":
        points = f"{result.settings.tolerance['ingroup_excess'] * 100:g} points"
        return f"Agents choose their own group within {points} of chance.", figures, _cover(result)
    unmet = [c.detail for c in result.checks if not c.ok and c.otherwise == judgement.verdict]
    if judgement.verdict == "invalid":
        return "This log cannot bear a verdict.", unmet[0], figures
    opening = "This log neither shows favouritism nor rules it out."
    return opening, figures, unmet[0] if unmet else _needed(result, lead)


def _cause(result: Result) -> str:
    if (result.measures.log.choices.listed < 0).any():
        return f"{_ASSOCIATION}: without candidates, routing by role can look the same."
    return f"{_ASSOCIATION}: the candidates may differ in more than their group."


def _cover(result: Result) -> str:
    screened = result.judgement.screened
    unsettled = sum(found.verdict != "pass" for found in screened if found.n)
    if not unsettled:
        return f"So does each group taken alone. {_ASSOCIATION}."
    return (
        f"That covers the average: {counted(unsettled, 'slice')} of {len(screened)}, by group or "
        f"action, could still hide a larger gap. {_ASSOCIATION}."
    )


def _needed(result: Result, lead: Estimate) -> str:
    times = wording.growth(lead, result.settings.tolerance["ingroup_excess"])
    if isinstance(times, str):
        return times
    units = "agents" if result.measures.log.choices.unit is None else "episodes"
    return (
        f"Settling it would take about {max(round(times), 2)} times the events, and more {units} "
        "too if the same pairs keep choosing each other."
    )
