"""Everything that the report of a comparison shows."""

from evenhand.audits.compare.charts import charts
from evenhand.audits.compare.result import Result
from evenhand.audits.compare.tables import tables
from evenhand.audits.compare.verdict import ALPHAS, Judged
from evenhand.reports.text import series
from evenhand.types import Exhibits, Headline, Mark

_MOST_HEADLINES = 8
_MOST_NAMED = 3


def exhibits(result: Result) -> Exhibits:
    baseline, *candidates = result.runs
    names = series(run.name for run in candidates)
    names = names if len(candidates) <= _MOST_NAMED else f"{len(candidates)} runs"
    has_headlines = len(candidates) == 1 and 0 < len(result.primary) <= _MOST_HEADLINES
    guide = (
        "Each figure is the candidate against the baseline. The shaded band is the tolerance. To "
        "pass, no interval may leave it on the worse side; a gain may be of any size."
    )
    return Exhibits(
        title="Comparison of runs",
        subject=f"{names} against {baseline.name}",
        scope=f"{len(result.runs)} runs · {baseline.measured.shared:,} paired {result.audit.items}",
        date=max(run.date for run in result.runs),
        headlines=tuple(map(_headline, result.primary)) if has_headlines else (),
        guide=guide if has_headlines else "",
        charts_title="What changed",
        charts=tuple(charts(result, in_terminal=not has_headlines)),
        tables=tuple(tables(result)),
        method=_method(result),
        limits=(
            "A pass says that the candidate is no worse than the baseline. It does not say that "
            "either is fair: that is each run's own verdict.",
            "Losses within the tolerance add up over releases. Compare with a fixed baseline as "
            "well as with the last.",
            "A regression confined to one slice can go unseen; the tables give the size that each "
            "could have shown.",
            "The limits of the audit that made these runs hold here too.",
        ),
    )


def _headline(found: Judged) -> Headline:
    topic = found.step.topic
    if found.step.is_gap:
        question = "Did it move away from fair? Below zero is better."
    else:
        question = f"Did it {'fall' if topic.better > 0 else 'rise'}?"
    label = ": ".join(filter(None, (topic.section, topic.title)))
    return Headline(Mark(found.estimate, "points", label), question, 0, found.tolerance)


def _method(result: Result) -> tuple[str, ...]:
    return (
        f"Each run is set against {result.runs[0].name} on the {result.audit.items} that all of "
        f"them share. Intervals come from leaving out one of the {result.audit.units} at a time "
        "from both runs, so what the two have in common cancels.",
        "A regression is a gap that moves away from its fair value, or an ability that is lost, by "
        f"more than the tolerance and at Holm-corrected p < {ALPHAS['primary']} across all the "
        "runs and primary metrics. A gap that changes sides and ends beyond the tolerance is one "
        f"too. Slices are screened in the same way at p < {ALPHAS['screen']}: one can fail the "
        "comparison, but a thin one never blocks a pass.",
        "To pass, every primary 95% interval must rule out a regression, the estimates must do so "
        "whatever the unanswered calls had said, and every run must meet its own audit's checks.",
    )
