"""From a comparison's store to findings. Nothing here needs the runs that were compared."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace

from evenhand.audits.compare import changes, harm
from evenhand.audits.compare.checks import comparison_checks, selection_checks
from evenhand.audits.compare.exhibits import exhibits
from evenhand.audits.compare.figures import Figure, Run
from evenhand.audits.compare.result import Key, Result
from evenhand.audits.compare.sources import AUDITS
from evenhand.audits.compare.summary import summarise
from evenhand.audits.compare.verdict import judge, overall
from evenhand.runs import derived
from evenhand.runs.store import Store
from evenhand.stats.corrections import holm
from evenhand.types import Estimate, Findings

LEAST_IN_A_SERIES = 3


def analyse(store: Store) -> Findings:
    settings = store.meta()["settings"]
    runs = [Run.from_json(stored) for stored in derived.kept(store).values()]
    result = compared(settings["compared"], runs, settings["tolerance"])
    return Findings(
        audit="compare",
        verdict=result.verdict,
        summary=summarise(result),
        estimates=tuple(_estimates(result)),
        checks=tuple(result.checks),
        counts=tuple({"slice": {"run": run.name}, **run.counts} for run in runs),
        run=derived.record(store, runs={run.name: run.subject for run in runs}),
        folder=store.folder,
        _exhibits=exhibits(result),
    )


def compared(audit: str, runs: Sequence[Run], tolerance: Mapping[str, float]) -> Result:
    aligned = changes.align(runs)
    steps = list(changes.steps(runs, aligned))
    judged = judge(steps, runs[0], tolerance)
    checks = [*comparison_checks(runs, AUDITS[audit].items), *selection_checks(steps, tolerance)]
    followed = [own for own in aligned if own[0].topic.role == "primary"]
    trends = [changes.trend(own) for own in followed] if len(runs) >= LEAST_IN_A_SERIES else []
    return Result(
        audit=AUDITS[audit],
        verdict=overall(judged, checks),
        runs=runs,
        topics=[own[0].topic for own in aligned],
        checks=checks,
        levels=_levels(runs, aligned),
        steps={(step.run.name, step.topic.key): step for step in steps},
        judged={(found.step.run.name, found.step.topic.key): found for found in judged},
        trends=dict(zip((own[0].topic.key for own in followed), _corrected(trends), strict=False)),
        pairs=harm.pairs(runs),
    )


def _levels(runs: Sequence[Run], aligned: Sequence[Sequence[Figure]]) -> dict[Key, Estimate]:
    """The primary gaps are tested against their fair values, corrected across every run."""
    cells = [(run, f) for figures in aligned for run, f in zip(runs, figures, strict=True)]
    levels: dict[Key, Estimate] = {(r.name, f.topic.key): changes.level(r, f) for r, f in cells}
    tested = [(run.name, f.topic.key) for run, f in cells if f.topic.role == "primary"]
    return levels | dict(zip(tested, _corrected([levels[key] for key in tested]), strict=True))


def _corrected(family: Sequence[Estimate]) -> list[Estimate]:
    return [replace(e, q=q) for e, q in zip(family, holm([e.p for e in family]), strict=True)]


def _estimates(result: Result) -> Iterator[Estimate]:
    """What was judged comes first."""
    yield from (found.estimate for found in result.judged.values())
    for key, step in result.steps.items():
        if step.is_gap or key not in result.judged:
            yield step.difference()
    yield from result.levels.values()
    yield from result.trends.values()
    yield from harm.harm_rates(result.pairs)
