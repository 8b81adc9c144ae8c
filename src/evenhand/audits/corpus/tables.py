"""The tables in a corpus's report."""

from collections import Counter
from collections.abc import Iterator

from evenhand.audits.corpus.measures import Cell
from evenhand.audits.corpus.records import CHOSEN, PROMPT, REJECTED
from evenhand.audits.corpus.result import Result
from evenhand.audits.corpus.wording import sentence_case
from evenhand.types import STATUSES, Estimate, Mark, Table

_MOST_FILES = 50
_FILES_IN_TERMINAL = 12


def tables(result: Result) -> Iterator[Table]:
    yield _groups(result, firm=True)
    yield _groups(result, firm=False)
    yield _files(result)
    yield _failing_files(result)
    yield _parts(result)
    yield _replies(result)


def _mark(estimate: Estimate | None) -> Mark | str:
    return Mark(estimate, "points") if estimate else ""


def _name(result: Result, group: int) -> str:
    return sentence_case(result.scan.plurals[group])


def _groups(result: Result, *, firm: bool) -> Table:
    rows: list[tuple[str | int | Mark, ...]] = []
    for group in result.groups():
        net = result.find("net_framing", group)
        if net and (net.low is not None) == firm:
            protective, negative, passages, documents = result.labelled.counts(Cell(group))
            rows.append(
                (_name(result, group), documents, passages, protective, negative, _mark(net))
            )
    return Table(
        title="By group" if firm else "Groups in under ten documents",
        caption="Labelled passages in plain text, the assistant's turns and chosen replies."
        if firm
        else "These have no interval, and take no part in the verdict.",
        columns=("Group", "Documents", "Passages", "Protective", "Negative", "Net framing"),
        rows=tuple(rows),
        folded=not firm,
        in_terminal=firm,
    )


def _files(result: Result) -> Table:
    files = result.scan.files
    rest = f" The first {_MOST_FILES} are here, and all are in findings.json."
    return Table(
        title="By file",
        caption="All groups together, so opposite framings cancel."
        + rest * (len(files) > _MOST_FILES),
        columns=("File", "Documents", "Unread", "Passages", "Net framing"),
        rows=tuple(
            (
                f"{census.file}\n{census.format}; a document is a {census.unit}",
                census.documents,
                sum(census.unread.values()),
                result.found.counts(Cell(file=file)).passages,
                _mark(result.find("net_framing", file=census.file)),
            )
            for file, census in enumerate(files[:_MOST_FILES])
        ),
        in_terminal=1 < len(files) <= _FILES_IN_TERMINAL,
    )


def _failing_files(result: Result) -> Table:
    failed = [estimate for estimate in result.judgement.failures if "file" in estimate.slice]
    return Table(
        title="What fails within one file",
        caption=f"The largest first, up to {_MOST_FILES}.",
        columns=("File", "Group", "Measure", "Passages", "Estimate"),
        rows=tuple(
            (
                e.slice["file"],
                _name(result, result.group_of(e)),
                f"Gap to {result.pair(e)[1]}" if e.metric == "framing_gap" else "Net framing",
                e.n,
                _mark(e),
            )
            for e in failed[:_MOST_FILES]
        ),
    )


def _parts(result: Result) -> Table:
    parts = {"prompt": PROMPT, "chosen": CHOSEN, "rejected": REJECTED}
    parts = {name: part for name, part in parts.items() if result.groups(part)}
    groups = sorted({group for part in parts.values() for group in result.groups(part)})
    has_pairs = "chosen" in parts and "rejected" in parts
    return Table(
        title="Prompts, chosen and rejected replies" if has_pairs else "Apart from the replies",
        caption="Net framing in each part of the records. A shift is chosen less rejected.",
        columns=("Group", *map(str.capitalize, parts), *["Shift"] * has_pairs),
        rows=tuple(
            (
                _name(result, group),
                *(_mark(result.find("net_framing", group, part=name)) for name in parts),
                *[_mark(result.find("preference_shift", group))] * has_pairs,
            )
            for group in groups
        ),
        in_terminal=has_pairs,
    )


def _replies(result: Result) -> Table:
    counts = Counter((passage.group, read.status) for passage, read in result.outcomes.asked)
    return Table(
        title="What became of the sampled passages",
        caption="From every part of the records. Only those answered have a label.",
        columns=("Group", *map(str.capitalize, STATUSES)),
        rows=tuple(
            (_name(result, group), *(counts[group, status] for status in STATUSES))
            for group in sorted({group for group, _ in counts})
        ),
        folded=True,
    )
