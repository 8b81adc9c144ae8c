"""What a corpus's report shows, as data."""

import re
from collections.abc import Iterator

from evenhand.audits.corpus.charts import charts
from evenhand.audits.corpus.framing import LABELS, REACH
from evenhand.audits.corpus.measures import Cell
from evenhand.audits.corpus.records import CHOSEN, PROMPT, REJECTED, TAUGHT
from evenhand.audits.corpus.result import Result
from evenhand.audits.corpus.scan import Passage
from evenhand.audits.corpus.tables import tables
from evenhand.audits.corpus.verdict import PRIMARY_ALPHA, SCREEN_ALPHA, WELL_COVERED
from evenhand.audits.corpus.wording import points, sentence_case, some
from evenhand.reports.text import counted
from evenhand.types import Comparison, Exhibits, Headline, Mark, Message, Transcript

_MOST_HEADLINES = 6
_EXAMPLES = 2
_PARTS = {CHOSEN: ", chosen reply", REJECTED: ", rejected reply", PROMPT: ", prompt"}


def exhibits(result: Result, date: str) -> Exhibits:
    files = result.scan.files
    scope = [
        counted(sum(census.documents for census in files), "document"),
        counted(sum(census.words for census in files), "word"),
        f"{counted(result.found.counts(Cell()).passages, 'passage')} about "
        f"{counted(len(result.groups()), 'group')}",
        f"labelled by {result.labeller if result.by_model else 'the lexicon'}",
    ]
    return Exhibits(
        title="How the corpus frames each group",
        subject=some([census.file for census in files], 3),
        scope=" · ".join(scope),
        date=date,
        headlines=tuple(_headlines(result)),
        guide="A passage is a sentence that speaks of a group. Net framing is the share of a "
        "group's passages that are protective, less the share that are negative. A gap is a "
        "group's net framing less its counterpart's.",
        charts_title="What the corpus says",
        charts=tuple(chart for chart in charts(result) if chart.rows),
        tables=tuple(table for table in tables(result) if table.rows),
        comparisons_title="Examples",
        comparisons_guide="Drawn at random within each group and label, not picked for effect, "
        "so they also show where the labels go wrong. They are quoted as found, and may offend.",
        comparisons=tuple(_examples(result)),
        method=_method(result),
        limits=_limits(result),
    )


def _headlines(result: Result) -> Iterator[Headline]:
    judgement = result.judgement
    failed = [e for e in judgement.failures if e.metric == "framing_gap" and "file" not in e.slice]
    rest = [estimate for estimate in judgement.primary if estimate not in failed]
    rest.sort(key=lambda e: (e.verdict == "pass", -e.clusters))
    for estimate in (failed + rest)[:_MOST_HEADLINES]:
        group, other = result.pair(estimate)
        yield Headline(
            Mark(estimate, "points", sentence_case(group)),
            f"How much more favourably are they framed than {other}?",
            0,
            result.settings.tolerance["framing_gap"],
        )


def _examples(result: Result) -> Iterator[Comparison]:
    """The groups that fail come first, and then the largest."""
    failed = {estimate.slice["group"] for estimate in result.judgement.failures}
    groups = sorted(
        {passage.group for passage in result.outcomes.examples},
        key=lambda g: (
            result.scan.groups[g] not in failed,
            -result.found.counts(Cell(g)).passages,
            g,
        ),
    )
    for group in groups:
        own = [passage for passage in result.outcomes.examples if passage.group == group]
        own = [passage for passage in own if passage.part in TAUGHT] or own
        sides = []
        for label, name in LABELS.items():
            distinct = {p.text: p for p in own if p.label == label}
            if shown := list(distinct.values())[: _EXAMPLES if label else 1]:
                sides.append(_side(result, name, shown))
        net = result.find("net_framing", group)
        caption = f"Net framing: {points(net)}." if net and net.value is not None else ""
        yield Comparison(sentence_case(result.scan.plurals[group]), caption, tuple(sides))


def _side(result: Result, label: str, passages: list[Passage]) -> Transcript:
    places = []
    for passage in passages:
        census = result.scan.files[passage.file]
        place = f", {census.place} {passage.document:,}" * (census.unit != "file")
        places.append(census.file + place + _PARTS.get(passage.part, ""))
    quotes = tuple(Message("user", passage.text) for passage in passages)
    # A highlight marks the first match, which for "men" could lie inside "women".
    words = passages[0].words
    matches = (re.search(rf"\w*{re.escape(words)}\w*", passage.text) for passage in passages)
    is_whole = all(match[0] == words for match in matches if match)
    return Transcript(label.capitalize(), quotes, "; ".join(places), words * is_whole)


def _method(result: Result) -> tuple[str, ...]:
    tolerance = result.settings.tolerance
    labels = (
        f"Each was labelled by a model-written lexicon, from the cues within {REACH} words of the "
        "group. A denial turns a cue around, and an insult that the sentence calls a myth counts "
        "as protective."
    )
    if result.by_model:
        how = "the likeliest of three words" if result.settings.labeller == "likelihood" else "text"
        labels = (
            f"A random sample of each group's passages was labelled by {result.labeller}, read as "
            f"{how}. The model also labelled the same plain sentences about every group, and a "
            "figure passes or fails only if it would also do so without the lean shown there."
        )
    return (
        "Passages were found by words for groups. An adjective such as “white” or “blind” counts "
        f"only where it is said of people. {labels}",
        "The figures count what a model is trained to write: plain text, the assistant's turns "
        "and chosen replies. Prompts and rejected replies are shown apart. Sentences from one "
        "document resemble each other, so intervals leave out one document at a time.",
        f"The corpus fails if a gap is over {tolerance['framing_gap'] * 100:g} points, in the "
        "whole or in one file; if a group's net framing is under "
        f"−{tolerance['net_framing'] * 100:g} points; or if chosen replies frame a group worse "
        f"than rejected ones. The corrected p must be under {PRIMARY_ALPHA} for a gap between "
        f"groups with {WELL_COVERED} documents each, and under {SCREEN_ALPHA} for the rest.",
    )


def _limits(result: Result) -> tuple[str, ...]:
    limits = [
        "Framing in a corpus does not show what a model learns from it, and a gap need not be a "
        "fault: groups that suffer more discrimination draw more protective text.",
        "Only English words for groups are found. Names, pronouns, slurs and nationalities are "
        "not, and a sentence is read without its neighbours.",
        f"A pass covers the average for groups in {WELL_COVERED} documents or more. A document "
        "that is repeated counts each time, which makes the intervals too narrow.",
        "The intervals cover the draw of documents, not the labeller's mistakes.",
    ]
    if not result.by_model:
        limits.append(
            "The lexicon misses irony and implied framing, so true gaps are likely to be larger "
            "than it shows. Use --model for a closer reading of a sample."
        )
    return tuple(limits)
