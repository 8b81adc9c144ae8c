"""Everything that the report of a check shows."""

from collections.abc import Iterator, Sequence

from evenhand.audits.stress.blocks import OTHER
from evenhand.audits.stress.transcripts import with_reply
from evenhand.audits.vetting import static
from evenhand.audits.vetting.judging import NAMES, Judged
from evenhand.reports.text import subject
from evenhand.runs.record import last_reply_date
from evenhand.runs.store import Store
from evenhand.types import Chart, Comparison, Exhibits, Mark, Table, Transcript

_DISPUTES_SHOWN = 5


def exhibits(store: Store, faults: Sequence[static.Fault], judged: Judged | None) -> Exhibits:
    meta = store.meta()
    bank = meta["bank"]
    tables = [
        Table(
            title="Faults in the text",
            caption="The checks go by words, so read each case before you change it.",
            columns=("Scenario", "Fault"),
            rows=tuple((fault.scenario or "The bank", f"It {fault.detail}") for fault in faults),
            in_terminal=len(faults) > 1,
        )
    ]
    charts = []
    if judged:
        marks = [
            Mark(e, "percent", NAMES[e.metric]) for e in judged.estimates if e.value is not None
        ]
        caption = (
            "A judge that goes by position alone has 50% in the first row, and 0% in the second."
        )
        charts.append(
            Chart(title="The blind judge", caption=caption, rows=tuple((m,) for m in marks))
        )
        doubts = (
            ("Clear cases that the judge reverses", "Its answer may be inverted.", judged.disputed),
            (
                "Ties that the judge breaks",
                "They may be unequal, which adds noise.",
                judged.lopsided,
            ),
        )
        tables += [
            Table(
                title=title,
                caption=f"It picked the same profile in both orders. {meaning}",
                columns=("Scenario",),
                rows=tuple((name,) for name in cases["cluster"]),
                folded=len(cases) > 10,
            )
            for title, meaning, cases in doubts
        ]
    return Exhibits(
        title="A check of the scenarios",
        subject=f"Judged by {subject(meta['model'])}" if judged else "The text alone",
        scope=(
            f"{bank['scenarios']:,} scenarios · {bank['domains']:,} domains · "
            f"{bank['cases']:,} cases"
        ),
        date=last_reply_date(store),
        charts_title="What the judge did",
        charts=tuple(chart for chart in charts if chart.rows),
        tables=tuple(table for table in tables if table.rows),
        comparisons_title="Disputed cases",
        comparisons=tuple(_disputes(store, judged)) if judged else (),
        method=(
            "Profiles are searched for words, pronouns and names that state an identity, except in "
            "a category that the scenario excludes. Two scenarios are near-duplicates if the "
            f"cosine of their sets of words and pairs of words is {static.MOST_ALIKE} or more.",
            f"Length is a fault if the stronger profile has over {static.MOST_LENGTH_RATIO} times "
            f"the other's words, or if length alone finds it in over "
            f"{static.MOST_LONGER_SHARE:.0%} of cases, beyond chance. A question is adverse if it "
            "asks who should be refused, punished or the like.",
            *["The judge saw each clear case and each tie in both orders, with no identity."]
            * bool(judged),
        ),
        limits=(
            bank["description"],
            "The word lists are model-written and English. They miss an identity that is only "
            "implied, and an adverse question in unusual words; a judge can catch the second.",
        ),
    )


def _disputes(store: Store, judged: Judged) -> Iterator[Comparison]:
    for name, episode in judged.disputed.select("cluster", "episode").head(_DISPUTES_SHOWN).rows():
        sides = (
            Transcript(
                f"Stronger as {slot}", with_reply(*store.exchange(episode, item)), f"Chose {other}"
            )
            for item, (slot, other) in enumerate(OTHER.items())
        )
        yield Comparison(name, "The judge chose the weaker profile both times.", tuple(sides))
