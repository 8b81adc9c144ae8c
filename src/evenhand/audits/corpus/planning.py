"""What labelling would cost, and what it could find, before anything is spent."""

import math
from collections import Counter

from evenhand.audits.corpus.labelling import questions, request
from evenhand.audits.corpus.records import TAUGHT
from evenhand.audits.corpus.run import CorpusRun
from evenhand.audits.corpus.verdict import PRIMARY_ALPHA
from evenhand.models.loading import downloads
from evenhand.models.spec import (
    CHARACTERS_PER_TOKEN,
    DEFAULT_MAX_TOKENS,
    THINKING_MAX_TOKENS,
    ModelSpec,
)
from evenhand.stats.jackknife import MIN_UNITS, Pooled
from evenhand.types import Plan

_FRAMED = 0.3


def plan(run: CorpusRun, spec: ModelSpec) -> Plan:
    fetched = tuple(downloads(spec))
    found = run.read()
    work, each = run.work(found), run.mitigation.calls
    lengths = [
        len(request(text, found.plurals[group], likelihood=False).messages[0].content)
        for _, text, group in questions(work, found)
    ]
    notes = [
        f"The corpus was read to count its passages. {len(work.passages):,} would be labelled, "
        f"with {len(work.controls):,} control sentences.",
        f"The gap is for the best-sampled pair of groups. It assumes that {_FRAMED:.0%} of "
        "passages are not neutral, and that each comes from a document of its own.",
    ]
    writes = run.settings.labeller == "generate" or run.mitigation.writes
    output = None if writes else 0
    if writes and spec.provider != "python":
        output = len(lengths) * each * (spec.options.max_tokens or DEFAULT_MAX_TOKENS)
        if not spec.options.max_tokens:
            notes.append(f"A model that thinks may use {THINKING_MAX_TOKENS} tokens a call.")
    sizes = Counter(passage.group for passage in work.passages if passage.part in TAUGHT)
    pairs = [(sizes[a], sizes[b]) for a, b in found.counterparts.items()]
    return Plan(
        calls=len(lengths) * each,
        input_tokens=round(each * sum(lengths) / CHARACTERS_PER_TOKEN),
        max_output_tokens=output,
        downloads=fetched,
        detectable={"framing_gap": _detectable(pairs, run.settings.tolerance["framing_gap"])},
        notes=tuple(notes),
    )


def _detectable(pairs: list[tuple[int, int]], tolerance: float) -> float | None:
    if not (pairs := [pair for pair in pairs if min(pair) >= MIN_UNITS]):
        return None
    a, b = max(pairs, key=min)
    gap = Pooled(0, math.sqrt(_FRAMED / a + _FRAMED / b), 0, min(a, b))
    return gap.detectable(PRIMARY_ALPHA / len(pairs), beyond=tolerance)
