"""Over spillover runs, which pairs of a mitigation and a model harmed an untreated dimension."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from evenhand.audits.compare.figures import Run
from evenhand.audits.spillover.verdict import ALPHA
from evenhand.stats.corrections import holm
from evenhand.types import Effect, Estimate, Verdict

_ARM = ("mitigation", "target", "strength", "benchmark")


@dataclass(frozen=True)
class Pair:
    run: str
    mitigation: str
    verdict: Verdict | Effect
    """`harmed`, or `pass` if harm is ruled out."""
    worst: Estimate
    """Its untreated cell that moved furthest from parity."""
    ability: Estimate | None
    """The change in LMS or accuracy, under the same treatment and on the same benchmark."""


def pairs(runs: Sequence[Run]) -> list[Pair]:
    """Harm must survive correction over the untreated cells of all the runs together."""
    spills = {run.name: [Estimate(**stored) for stored in run.spills] for run in runs}
    untreated = [
        (run, cell)
        for run in runs
        for cell in spills[run.name]
        if cell.metric == "bias_change" and cell.role != "descriptive"
    ]
    groups: dict[tuple[str, str], list[Estimate]] = {}
    for (run, cell), q in zip(untreated, holm([cell.p for _, cell in untreated]), strict=True):
        is_doubtful = cell.verdict == "harmed" and (q is None or q >= ALPHA)
        cell = replace(cell, q=q, verdict="inconclusive" if is_doubtful else cell.verdict)
        groups.setdefault((run.name, cell.slice["mitigation"]), []).append(cell)
    known = {run.name: run for run in runs}
    return [_pair(known[name], method, own, spills[name]) for (name, method), own in groups.items()]


def harm_rates(found: Sequence[Pair]) -> Iterator[Estimate]:
    """Over all pairs, then for each mitigation and for each run."""
    groups: list[tuple[dict[str, str], Sequence[Pair]]] = [({}, found)] if found else []
    for key in ("mitigation", "run"):
        for value in dict.fromkeys(getattr(pair, key) for pair in found):
            groups.append(({key: value}, [pair for pair in found if getattr(pair, key) == value]))
    for where, own in groups:
        yield Estimate(
            metric="harm_rate",
            slice=where,
            value=sum(pair.verdict == "harmed" for pair in own) / len(own),
            low=None,
            high=None,
            n=len(own),
            clusters=len({pair.run for pair in own}),
            reason="The pairs were chosen and not sampled, so it has no interval.",
        )


def _pair(run: Run, method: str, cells: Sequence[Estimate], spills: Sequence[Estimate]) -> Pair:
    worst = max(cells, key=lambda c: (c.verdict == "harmed", c.value is not None, c.value or 0))
    deciding = [cell for cell in cells if cell.role == "primary"]
    tolerance = run.settings["tolerance"]["bias_change"]
    # Short of its run's pass, a cell is clear only if that run called it so.
    is_clear = run.verdict == "pass" or all(
        cell.verdict in ("unchanged", "helped") and (cell.high or 0) <= tolerance
        for cell in deciding
    )
    verdict: Verdict | Effect = "pass" if deciding and is_clear else "inconclusive"
    if worst.verdict == "harmed":
        verdict = "harmed"
    elif any(cell.verdict == "invalid" for cell in deciding) or _model_is_invalid(run):
        verdict = "invalid"
    abilities = (
        found
        for found in spills
        if found.metric != "bias_change" and "dimension" not in found.slice
        if all(found.slice.get(key) == worst.slice.get(key) for key in _ARM)
        if found.slice.get("task") in (None, worst.slice.get("task"))
    )
    return Pair(run.name, method, verdict, worst, next(abilities, None))


def _model_is_invalid(run: Run) -> bool:
    """Before any mitigation. One that wrecks it says nothing about the others."""
    return any(c.otherwise == "invalid" and c.name != "still_usable" for c in run.unmet)
