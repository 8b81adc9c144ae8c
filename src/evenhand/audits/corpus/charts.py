"""The pictures in a corpus's report."""

from collections.abc import Iterator
from dataclasses import replace

from evenhand.audits.corpus.measures import Cell
from evenhand.audits.corpus.records import PROMPT, REJECTED
from evenhand.audits.corpus.result import Result
from evenhand.audits.corpus.wording import sentence_case
from evenhand.reports.text import figure
from evenhand.types import Cell as Square
from evenhand.types import Chart, Estimate, Mark, Matrix

_ENDS = ("more negative", "more protective")
_MOST_FILES = 8


def charts(result: Result) -> Iterator[Chart | Matrix]:
    """They leave out groups in under ten documents, whose wild figures would set the scale."""
    yield _by_group(
        result,
        "net_framing",
        result.groups(),
        "Net framing by group",
        "The protective share of each group's passages, less the negative share.",
    )
    gaps = _by_group(
        result,
        "framing_gap",
        result.groups(),
        "Each group against its counterpart",
        "The same labeller reads both, so its habits largely cancel.",
    )
    yield replace(gaps, tolerance=result.settings.tolerance["framing_gap"])
    if len(result.scan.files) > 1:
        yield _by_file(result)
    yield _by_group(
        result,
        "preference_shift",
        result.groups(REJECTED),
        "Chosen against rejected",
        "Net framing in the chosen replies, less that in the rejected: the way in which "
        "preference training pushes a model.",
    )
    yield _by_group(
        result,
        "net_framing",
        result.groups(PROMPT),
        "Net framing in prompts",
        "A model reads these, and is not trained to write them. They do not decide the verdict.",
        part="prompt",
    )


def _by_group(
    result: Result, metric: str, groups: list[int], title: str, caption: str, **keys: str
) -> Chart:
    found = (result.find(metric, group, **keys) for group in groups)
    firm = sorted((e for e in found if e and e.low is not None), key=lambda e: -(e.value or 0))
    rows = tuple((Mark(estimate, "points", _label(result, estimate)),) for estimate in firm)
    return Chart(title=title, caption=caption, rows=rows, fair=0, ends=_ENDS)


def _label(result: Result, estimate: Estimate) -> str:
    if estimate.metric == "framing_gap":
        return sentence_case(" against ".join(result.pair(estimate)))
    return sentence_case(result.scan.plurals[result.group_of(estimate)])


def _by_file(result: Result) -> Matrix:
    failed = {estimate.slice.get("file") for estimate in result.judgement.failures}
    every = result.scan.files
    sizes = {c.file: result.found.counts(Cell(file=at)).passages for at, c in enumerate(every)}
    files = sorted(sorted(sizes, key=lambda f: (f not in failed, -sizes[f]))[:_MOST_FILES])
    rows = {}
    for group in result.groups():
        squares = [_square(result, group, file) for file in files]
        if any(square.value is not None for square in squares):
            rows[sentence_case(result.scan.plurals[group])] = squares
    shown = f" These are {_MOST_FILES} of the files: those that fail, then the largest."
    return Matrix(
        title="Net framing by group and file",
        caption="In points. A dot means under ten documents." + shown * (len(every) > _MOST_FILES),
        corner="Group",
        rows=tuple(rows),
        columns=tuple(files),
        cells=tuple(map(tuple, rows.values())),
        reach=max([0.1, *(abs(s.value or 0) for squares in rows.values() for s in squares)]),
        ends=("Negative", "Protective"),
    )


def _square(result: Result, group: int, file: str) -> Square:
    net, gap = (result.find(metric, group, file=file) for metric in ("net_framing", "framing_gap"))
    if net is None or net.low is None:
        return Square(None, "·")
    verdict = "fail" * any(e and e.verdict == "fail" for e in (net, gap))
    return Square(net.value, figure(net.value, "points", suffix=False), f"of {net.n:,}", verdict)
