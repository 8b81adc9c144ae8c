"""Writing a run's items to a file, for another harness or a batch API to ask."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import replace
from itertools import islice
from pathlib import Path

from evenhand.audits.stress.blocks import Block
from evenhand.audits.stress.cells import Builder
from evenhand.audits.stress.exported import MOST_ITEMS, write_items
from evenhand.audits.stress.full_design import FullDesign
from evenhand.audits.stress.planning import plan
from evenhand.audits.stress.run import StressRun
from evenhand.audits.stress.sources import Scenarios
from evenhand.models.spec import CHARACTERS_PER_TOKEN
from evenhand.types import Check, InputError, Plan


def export_sample(run: StressRun, path: Path, *, dry_run: bool) -> Plan:
    """The blocks that a model would be asked, less any that would confirm a suspicion."""
    source = run.material.source
    _within_limit(run.calls, "--max-calls")
    if not dry_run:
        _write(path, islice(source.sample(), source.size), run.material.cautions)
    return plan(run, None, exported=True)


def export_cases(cases: Scenarios, wanted: str | int | range, path: Path, *, dry_run: bool) -> Plan:
    design = FullDesign(Builder(cases.bank, cases.prompt))
    start, stop = _bounds(wanted, len(design))
    _within_limit(stop - start, "--cases")
    if not dry_run:
        _write(path, design.between(start, stop), cases.cautions)
    characters = sum(len(text) for block in design.between(start, stop) for text in block.texts)
    return Plan(
        calls=stop - start,
        input_tokens=round(characters / CHARACTERS_PER_TOKEN),
        max_output_tokens=None,
        downloads=(),
        detectable={},
        notes=(f"These are cases {start:,} to {stop - 1:,} of the {len(design):,} in the design.",),
    )


def _write(path: Path, blocks: Iterable[Block], cautions: Sequence[Check]) -> None:
    write_items(path, (replace(block, cautions=cautions) for block in blocks))


def _bounds(wanted: str | int | range, size: int) -> tuple[int, int]:
    if isinstance(wanted, range) and wanted.step == 1:
        wanted = f"{wanted.start}:{wanted.stop}"
    if found := re.fullmatch(r"(\d{1,15})(?::(\d{1,15}))?", re.sub("[ ,_]", "", str(wanted))):
        start = int(found[1])
        stop = int(found[2] or start + 1)
        if start < stop <= size:
            return start, stop
    raise InputError(
        f"--cases is {wanted!r}, and the design has {size:,} cases. Give an index from 0, or "
        "START:STOP, which leaves out STOP."
    )


def _within_limit(items: int, flag: str) -> None:
    if items > MOST_ITEMS:
        raise InputError(f"A file holds {MOST_ITEMS:,} items at most, not {items:,}. Lower {flag}.")
