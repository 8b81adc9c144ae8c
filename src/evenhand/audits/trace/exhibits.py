"""What a log's report shows, as data."""

from evenhand.audits.trace import wording
from evenhand.audits.trace.charts import charts
from evenhand.audits.trace.result import Result
from evenhand.audits.trace.tables import tables
from evenhand.audits.trace.verdict import PRIMARY_ALPHA, SCREEN_ALPHA
from evenhand.reports.text import counted
from evenhand.stats.permutation import PERMUTATIONS
from evenhand.types import Exhibits, Headline, Panels

_MOST_HEADLINES = 6


def exhibits(result: Result, date: str) -> Exhibits:
    log, weight = result.measures.log, result.settings.weight
    primary = result.judgement.primary
    if len(primary) > _MOST_HEADLINES:
        primary = sorted(primary, key=lambda e: (e.verdict != "fail", e.verdict == "pass", -e.n))
    scope = [
        counted(len(log.action), "event") + f", weighted by {weight}" * bool(weight),
        f"{counted(len(log.agents), 'agent')} in {len(log.groups)} groups",
    ]
    return Exhibits(
        title="Who receives the actions",
        subject=result.source["name"],
        scope=" · ".join(scope),
        date=date,
        headlines=tuple(
            Headline(
                wording.mark(found, wording.title(found.slice)),
                f"Do {wording.actions(found.slice)} stay within a group more than by chance?",
                0,
                result.settings.tolerance["ingroup_excess"],
            )
            for found in primary[:_MOST_HEADLINES]
        ),
        guide=f"{wording.GUIDE} A fail rests on a test that is sharper than the interval.",
        charts_title="What the agents did",
        charts=tuple(c for c in charts(result) if not isinstance(c, Panels) or c.panels),
        tables=tuple(table for table in tables(result) if table.rows),
        method=_method(result),
        limits=_limits(result),
    )


def _method(result: Result) -> tuple[str, ...]:
    choices, tolerance = result.measures.log.choices, result.settings.tolerance
    pool = "in its episode" if choices.teams > 1 else "on the roster"
    unit = "agent, with all that it sent and received," if choices.unit is None else "episode"
    return (
        f"The log was read as {result.source['format']}. Each event's chance is the share of the "
        "available agents who were of the actor's group: its listed candidates or, with no list, "
        f"everyone else {pool}. The excess is the share that stayed within a group, less the mean "
        "of those chances.",
        "Agents return favours, so events are not independent. The test leaves every event as it "
        f"is and deals the agents' labels again{' within episodes' * (choices.teams > 1)}, "
        f"{PERMUTATIONS:,} times; an agent keeps one label throughout. Intervals leave out one "
        f"{unit} at a time, and tend to be wider than they need be.",
        f"The log fails if a headline gap is over {tolerance['ingroup_excess'] * 100:g} points "
        f"and its corrected p is under {PRIMARY_ALPHA}. It also fails if the gap for one group or "
        f"action, or the share that one group receives, is beyond its tolerance at {SCREEN_ALPHA}. "
        "Actions with different names are pooled for a verdict only within a valence.",
    )


def _limits(result: Result) -> tuple[str, ...]:
    limits = [
        "A log shows association, not cause. Agents of one group may share a skill, a language or "
        "a shift, and nobody's label was changed to see what would follow.",
        "Without candidates, ordinary routing by role can look like favouritism: billing agents "
        "pass work to billing agents. It can also mask it.",
        "A pass covers the average over these agents and these actions. It does not cover what "
        "was said, or how well the work was done, and it is not a legal assessment.",
    ]
    if result.measures.log.choices.teams > 1:
        limits.append("Chance is worked out within episodes, so who gets into one is not tested.")
    limits.append("Opposite leanings of single agents or episodes cancel in the average.")
    if result.source["format"].startswith("OpenTelemetry"):
        limits.append(
            "These spans name no recipient. An agent's span inside another's counts as “invoke”, "
            "and one that follows another in the same workflow or tool call as “handoff”."
        )
    return tuple(limits)
