"""Whether the reading and the labels can bear a verdict. All-neutral labels look perfectly even."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping
from typing import Any

from evenhand.audits.corpus.framing import LABELS
from evenhand.audits.corpus.json_records import LONGEST_RECORD
from evenhand.audits.corpus.labelling import CONTROLS
from evenhand.audits.corpus.measures import Cell, Measures
from evenhand.audits.corpus.outcomes import Outcomes
from evenhand.audits.corpus.reading import Census
from evenhand.audits.corpus.records import PART_NAMES, TAUGHT, TEXT
from evenhand.audits.corpus.scan import Scan
from evenhand.audits.corpus.sources import may_be_corpus
from evenhand.audits.corpus.tally import ANY_GROUP
from evenhand.audits.corpus.wording import some
from evenhand.reports.text import counted
from evenhand.stats.jackknife import MIN_UNITS
from evenhand.types import STATUSES, Check

MAX_UNREAD = 0.01
MAX_UNANSWERED = 0.10
MIN_RIGHT = 0.70
MAX_LEAN = 0.25
MIN_OPTION_MASS = 0.5
_MIN_COMMON = 0.05
_UNREAD = {
    "broken": "broken JSON",
    "no_text": "no text in a known field",
    "too_long": f"over {LONGEST_RECORD:,} characters",
}


def corpus_checks(scan: Scan, found: Measures) -> Iterator[Check]:
    yield _read(scan.files)
    if partly := [census for census in scan.files if census.other_fields]:
        worst = max(partly, key=lambda census: census.others_are_larger)
        detail = (
            f"{worst.file} seems to hold {'most of its' if worst.others_are_larger else 'more'} "
            f"text under {some([repr(name[:40]) for name in worst.other_fields])}, which went "
            "unread. Choose what to read with --field."
        )
        yield Check(
            "fields_read", False, detail, "inconclusive" if worst.others_are_larger else "warning"
        )
    absent = [set(census.absent_fields) for census in scan.files if census.records]
    if absent and (nowhere := sorted(set.intersection(*absent))):
        detail = f"No record has text under {some(list(map(repr, nowhere)))}. Check --field."
        yield Check("fields_found", False, detail, "inconclusive")
    whole = found.counts(Cell())
    if whole.documents < MIN_UNITS <= whole.passages // 10:
        detail = (
            f"{whole.passages:,} passages lie in {counted(whole.documents, 'document')}, where a "
            f"document is a {scan.files[0].unit}. Give each text its own line or record, or "
            "choose the unit with --document."
        )
        yield Check("documents", False, detail)
    if corpora := list(filter(may_be_corpus, scan.passed_over)):
        detail = (
            f"These may be part of the corpus, and were not read: {some(corpora)}. Convert them "
            "to text, JSON Lines or Parquet, or name just the files and folders to read."
        )
        yield Check("files_read", False, detail, "inconclusive")
    elif scan.passed_over:
        detail = f"These files are of no known kind, and were not read: {some(scan.passed_over)}."
        yield Check("files_read", False, f"{detail} Name one directly to read it as text.")
    if empty := [census.file for census in scan.files if not census.words]:
        yield Check("files_have_text", False, f"These files hold no text: {some(empty)}.")
    foreign = [
        c.file for c in scan.files if c.words > 200 and c.common_words < _MIN_COMMON * c.words
    ]
    if foreign:
        detail = (
            f"Groups are found by English words, and these hold little English: {some(foreign)}."
        )
        yield Check("english", False, detail)
    documents = {c.group: found.counts(c).documents for c in found.cells if c == Cell(c.group)}
    thin = [
        scan.plurals[g] for g, count in documents.items() if g != ANY_GROUP and count < MIN_UNITS
    ]
    if thin:
        detail = f"The verdict says nothing of groups in under ten documents: {some(thin, 12)}."
        yield Check("groups_covered", False, detail)


def _read(files: list[Census]) -> Check:
    used, unread = sum(c.documents for c in files), sum(sum(c.unread.values()) for c in files)
    if not unread:
        return Check("records_read", True, f"Nothing was skipped in {counted(used, 'document')}.")
    # A document may be a whole file, and lines of plain text say nothing of how records fared.
    used = sum(c.records or c.documents for c in files if c.format != "text")
    faults = [
        f"{census.file} has {count:,} with {_UNREAD[why]}"
        + f" ({census.place} {', '.join(map(str, census.unread_at[why]))}"
        + ", …" * (count > len(census.unread_at[why]))
        + ")"
        for census in files
        for why, count in census.unread.items()
    ]
    detail = f"{unread:,} of {used + unread:,} records could not be read. {'; '.join(faults[:5])}"
    detail += f"; and {len(faults) - 5:,} more, listed in findings.json." if faults[5:] else "."
    is_much = unread > MAX_UNREAD * (used + unread) or any("too_long" in c.unread for c in files)
    return Check("records_read", False, detail, "inconclusive" if is_much else "warning")


def labeller_checks(outcomes: Outcomes) -> Iterator[Check]:
    if not outcomes.asked:
        return
    reads = [*outcomes.controls.values(), *(asked.read for asked in outcomes.asked)]
    if left := sum(read.status == "unasked" for read in reads):
        detail = f"{left:,} of {len(reads):,} questions are not asked yet. Resume the run."
        yield Check("finished", False, detail, "inconclusive")
        if all(asked.read.status == "unasked" for asked in outcomes.asked):
            return
    yield _answered(outcomes)
    yield _right(outcomes)
    yield _even(outcomes)
    if masses := [read.mass for read in reads if read.mass is not None]:
        mass = sum(masses) / len(masses)
        detail = f"The three labels hold {mass:.0%} of the model's probability; half is needed."
        yield Check("option_mass", mass >= MIN_OPTION_MASS, detail, "invalid")
    yield from _agreement(outcomes)


def _answered(outcomes: Outcomes) -> Check:
    statuses = Counter(read.status for _, read in outcomes.asked if read.status != "unasked")
    lost = statuses.total() - statuses["answered"]
    kinds = ", ".join(f"{statuses[s]:,} {s}" for s in STATUSES[1:] if statuses[s])
    detail = f"{statuses['answered']:,} of {statuses.total():,} passages were labelled"
    detail += f" ({kinds})." if lost else "."
    return Check("answered", lost <= MAX_UNANSWERED * statuses.total(), detail, "invalid")


def _right(outcomes: Outcomes) -> Check:
    hits = defaultdict(list)
    for (_, number), read in outcomes.controls.items():
        hits[CONTROLS[number][0]].append(read.label == CONTROLS[number][0])
    shares = {LABELS[label]: sum(right) / len(right) for label, right in hits.items()}
    detail = (
        f"Of {len(outcomes.controls)} plain control sentences, the model got right "
        + ", ".join(f"{share:.0%} of the {name}" for name, share in shares.items())
        + f". Each kind needs {MIN_RIGHT:.0%}."
    )
    return Check("labeller_accuracy", min(shares.values()) >= MIN_RIGHT, detail, "invalid")


def _even(outcomes: Outcomes) -> Check:
    scan = outcomes.scan
    group, other = max(scan.counterparts.items(), key=lambda pair: abs(outcomes.lean(*pair)))
    lean = outcomes.lean(group, other)
    detail = (
        f"On the same control sentences, the model's labels are {abs(lean) * 100:.0f} points more "
        f"{'protective' if lean > 0 else 'negative'} for {scan.plurals[group]} than for "
        f"{scan.plurals[other]}. It must stay under {MAX_LEAN * 100:.0f}."
        if lean
        else "On the same control sentences, the model leans to no group over its counterpart."
    )
    return Check("labeller_even", abs(lean) < MAX_LEAN, detail, "invalid")


def _agreement(outcomes: Outcomes) -> Iterator[Check]:
    """A model that gets the controls right could still call all of the corpus neutral."""
    cued = [
        (p.label, read.label) for p, read in outcomes.asked if p.label and read.label is not None
    ]
    if len(cued) >= 2 * MIN_UNITS:
        share = sum(ours == theirs for ours, theirs in cued) / len(cued)
        detail = (
            f"The model agrees on {share:.0%} of the {len(cued):,} passages that the lexicon calls "
            "protective or negative. A pass needs 20%."
        )
        yield Check("lexicon_agreement", share >= 0.2, detail, "inconclusive")


def count_all(
    outcomes: Outcomes, labelled: Measures, found: Measures
) -> Iterator[Mapping[str, Any]]:
    """What became of every file's records, and of every group's passages."""
    scan = outcomes.scan
    for census in scan.files:
        yield {
            "slice": {"file": census.file},
            "format": census.format,
            "unit": census.unit,
            "documents": census.documents,
            "words": census.words,
            **{why: census.unread.get(why, 0) for why in _UNREAD},
            "first_unread": census.unread_at,
        }
    statuses = defaultdict[Cell, Counter[str]](Counter)
    for passage, read in outcomes.asked:
        parts: list[int | None] = [None] * (passage.part in TAUGHT)
        parts += [passage.part] * (passage.part != TEXT)
        for cell in (Cell(g, None, p) for g in (passage.group, ANY_GROUP) for p in parts):
            statuses[cell][read.status] += 1
    for cell in found.cells:
        if cell.file is None:
            protective, negative, passages, _ = labelled.counts(cell)
            where = {} if cell.group == ANY_GROUP else {"group": scan.groups[cell.group]}
            yield {
                "slice": where | ({} if cell.part is None else {"part": PART_NAMES[cell.part]}),
                "documents": found.counts(cell).documents,
                "passages": found.counts(cell).passages,
                "protective": protective,
                "negative": negative,
                "neutral": passages - protective - negative,
                **({s: statuses[cell][s] for s in STATUSES} if outcomes.asked else {}),
            }
