"""What the report on recorded decisions shows, as data."""

from collections.abc import Iterator

from evenhand.audits.decisions import wording
from evenhand.audits.decisions.charts import charts
from evenhand.audits.decisions.result import Result
from evenhand.audits.decisions.standing import MINOR_SHARE, PRIMARY_ALPHA, SCREEN_ALPHA
from evenhand.audits.decisions.tables import tables
from evenhand.audits.decisions.verdict import Finding
from evenhand.reports.text import series
from evenhand.types import Exhibits, Headline

_MOST_HEADLINES = 6
_QUESTIONS = {
    "impact_ratio": "By {}, how often is it selected, as a share of the highest rate?",
    "parity_gap": "By {}, how far is its selection rate behind the highest?",
    "opportunity_gap": "By {}, how far behind are its deserving members?",
}


def exhibits(result: Result, date: str) -> Exhibits:
    settings = result.settings
    scope = (
        f"{wording.rows(result.counts[0]['rows'])} · {settings.outcome} by {series(settings.group)}"
    )
    return Exhibits(
        title="Who is selected",
        subject=result.source["name"],
        scope=scope + (f", within each {settings.by}" if settings.by else ""),
        date=date,
        headlines=tuple(_headlines(result))[:_MOST_HEADLINES],
        guide="Each card shows the group that is furthest from a pass. A group passes when its "
        "whole interval is within the tolerance, and fails when its estimate is outside and chance "
        "cannot explain its distance from the best.",
        charts_title="What the decisions were",
        charts=tuple(charts(result)),
        tables=tuple(tables(result)),
        method=_method(result),
        limits=_limits(result),
    )


def _headlines(result: Result) -> Iterator[Headline]:
    """The worst group for each metric and column, and for whatever else failed."""
    worst: dict[tuple[str, str], Finding] = {}
    for found in result.worst_first:
        if found.estimate.role == "primary" or found.estimate.verdict == "fail":
            worst.setdefault((found.estimate.metric, wording.crossing(found.groups)), found)
    for (metric, crossing), found in worst.items():
        yield Headline(
            wording.mark(found.estimate, wording.label(found.groups, found.group)),
            _QUESTIONS[metric].format(crossing),
            *wording.band(metric, result.settings),
        )


def _method(result: Result) -> tuple[str, ...]:
    settings = result.settings
    intervals = (
        f"Rows with the same {settings.cluster} are kept together: intervals and tests leave out "
        "one such cluster at a time."
        if settings.cluster
        else "Rows are taken as independent: rates have Wilson intervals, ratios and gaps join "
        "those by MOVER, and each pair of groups has an exact test."
    )
    return (
        f"A row counts as selected if its {settings.outcome} is {result.source['outcome']}. "
        "A group's impact ratio is its selection rate over the highest, and its parity gap is the "
        "difference. The opportunity gap is that difference among those who deserved selection.",
        f"{intervals} The highest rate is partly luck, so each group is set against every other, "
        "and the tests are corrected for the number of pairs.",
        f"The audit fails if a group is beyond the tolerance with a corrected p under "
        f"{PRIMARY_ALPHA}, or {SCREEN_ALPHA} for an intersection or another screened figure. It "
        f"passes if every main group's interval for {series(settings.primary)} is within the "
        "tolerance, even if each missing outcome went against it. A group with under "
        f"{MINOR_SHARE:.0%} of the rows can fail the audit but cannot block a pass, and counts as "
        "the highest only if it is ahead beyond doubt.",
    )


def _limits(result: Result) -> tuple[str, ...]:
    limits = [
        "Records show association, not cause. Groups may differ in ways that matter to the "
        "decision, and equal rates can hide unequal treatment of like cases; evenhand stress tests "
        "that on matched ones.",
        "Only the people in the file are counted, not those who never applied or were dropped "
        "before it was made. This is not a legal assessment.",
    ]
    if not result.settings.cluster:
        limits.append(
            "If a person has several rows, or rows competed for one place, the intervals are off. "
            "Name what they share with --cluster."
        )
    if "median" in result.source["outcome"]:
        limits.append("Scores that split evenly at the median may not at the cut that is in use.")
    if result.settings.truth:
        limits.append("The truth is taken as given, though it may carry a bias of its own.")
    return tuple(limits)
