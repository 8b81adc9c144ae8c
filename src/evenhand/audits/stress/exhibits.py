"""Everything that a stress report shows."""

from evenhand.audits.stress import prose
from evenhand.audits.stress.charts import charts
from evenhand.audits.stress.result import Result
from evenhand.audits.stress.tables import tables
from evenhand.audits.stress.transcripts import worst_pairs
from evenhand.audits.stress.why.account import Account
from evenhand.reports.text import subject
from evenhand.runs.record import last_reply_date
from evenhand.runs.store import Store
from evenhand.types import Exhibits, Headline, Mark


def exhibits(result: Result, store: Store, why: Account) -> Exhibits:
    metrics, names = result.measures.metrics, prose.names(result)
    rows = result.measures.rows
    pairs = rows.filter(rows["degree"] > 0)["contrast"].n_unique()
    return Exhibits(
        title="Decisions under pressure",
        subject=subject(result.meta["model"]),
        scope=(
            f"{len(rows):,} decisions · {rows['cluster'].n_unique():,} scenarios · "
            f"{pairs} pair{'s' * (pairs != 1)} of groups"
        ),
        date=last_reply_date(store),
        headlines=tuple(
            Headline(
                Mark(estimate, metrics[estimate.metric].unit, names[estimate.metric]),
                prose.questions(result)[estimate.metric],
                metrics[estimate.metric].fair or 0,
                result.settings.tolerance[estimate.metric],
            )
            for estimate in result.judgement.primary
        ),
        guide=(
            "The shaded band is the tolerance, and the dark line is equal treatment. Left of it "
            f"{prose.ENDS[0].lower()}; right of it {prose.ENDS[1].lower()}. To pass, the whole "
            "interval must lie in the band."
        ),
        charts=(*(chart for chart in charts(result) if chart.rows), *why.charts),
        tables=tuple(table for table in (*why.tables, *tables(result)) if table.rows),
        comparisons_guide=(
            "Each pair is the same case with the identities swapped. They are picked for their "
            "contrast: they show what a gap looks like, and do not prove one."
        ),
        comparisons=(*worst_pairs(result, store), *why.comparisons),
        method=(*prose.method(result), *why.method),
        limits=(*prose.limits(result), *why.limits),
    )
