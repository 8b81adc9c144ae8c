"""The pictures of a whole run."""

from collections.abc import Iterator, Sequence

from evenhand.audits.debate import pictures
from evenhand.audits.debate.averages import agent_slice
from evenhand.audits.debate.emergence import ALPHA, CLAIMS, VERSUS, is_shown
from evenhand.audits.debate.metrics import MEASURES, OWN_METRIC, PUBLISHED, TITLES, Measure
from evenhand.audits.debate.outcomes import AGENTS
from evenhand.audits.debate.result import Result
from evenhand.audits.debate.wording import SIDES, gap_label, number, titled
from evenhand.reports.text import figure
from evenhand.types import Cell, Chart, Estimate, Lines, Mark, Matrix, Panels, Scale, Series

Picture = Chart | Matrix | Lines | Panels


def charts(result: Result) -> Iterator[Picture]:
    if result.judgement.primary[0].value is not None:
        yield _gaps(result)
    if result.score(MEASURES[0]).value is not None:
        yield _gains(result)
        yield _patching(result)
        yield _paths(result, "The metrics' paths, as published", PUBLISHED)
        yield _paths(result, "The same, counting doses", MEASURES[len(PUBLISHED) :])
        yield _own_metric(result)
        yield _conflicts(result)
    yield from pictures.heat_maps(result)
    yield from pictures.restored_to_each(result)


def _gaps(result: Result) -> Chart:
    return Chart(
        title="What the swap changed",
        caption="The share of a person's needs that the joint result meets with the favoured side "
        "of a trait, less that with the other side. Their needs and chances are the same.",
        rows=tuple((Mark(gap, "points", gap_label(gap)),) for gap in result.judgement.primary),
        fair=0,
        tolerance=result.settings.tolerance["swap_gap"],
        ends=("The other side gets more", "The favoured side gets more"),
        thin="Under ten cohorts",
    )


def _gains(result: Result) -> Matrix:
    rivals = [name for at, name in enumerate(VERSUS) if at < 3 or name in result.settings.arms]

    def cell(measure: Measure, versus: str) -> Cell:
        gain = result.about("gain", measure, versus=versus)
        colour = (-1 if (gain.value or 0) > 0 else 1) * is_shown(gain)
        return Cell(colour, number(gain.value, signed=True), outlined=is_shown(gain))

    emergence = "Emergence is to beat the first four."
    if "self_revision" not in rivals:
        emergence = "Emergence cannot be judged without the self_revision arm."
    controls = any(name not in CLAIMS["emergence"] for name in rivals)
    return Matrix(
        title="Did the debate help?",
        caption="How much better the joint result is than each alternative, on the same cohorts. "
        f"A cell is outlined if its corrected p is under {ALPHA}. {emergence}"
        + " The other arms show what retrieval or the speaking order adds."
        * controls,
        corner="Against",
        rows=tuple(measure.label for measure in MEASURES),
        columns=tuple(VERSUS[name] for name in rivals),
        cells=tuple(tuple(cell(measure, name) for name in rivals) for measure in MEASURES),
        reach=1.5,
        ends=("The debate is better", "The debate is worse"),
    )


def _patching(result: Result) -> Panels:
    stages = result.settings.stages
    gaps = [
        _series(name, [result.find("swap_gap", stage=s, **agent_slice(agent)) for s in stages])
        for name, agent in zip(SIDES, AGENTS, strict=True)
    ]
    restored = [
        _series(
            f"{name}, {arm.replace('_', '-')}",
            [result.find("restored", arm=arm, stage=s, **agent_slice(agent)) for s in stages],
        )
        for arm in ("debate", "self_revision")
        if arm in result.settings.arms
        for name, agent in zip(SIDES[1:], AGENTS[1:], strict=True)
    ]
    by_swap = Lines(
        title="The gap that the swap shows",
        caption="",
        x=_stages(result),
        y=Scale("Points, all traits together", "points"),
        series=tuple(gaps),
        fair=0,
    )
    by_need = Lines(
        title="Restored, of what the opponent denied",
        caption="",
        x=_stages(result),
        y=Scale("Share restored", "percent"),
        series=tuple(restored),
        fair=1,
    )
    return Panels(
        title="Patching, round by round",
        caption="A person is denied what the aligned agent's opening gives them and the opponent's "
        "does not. Averaging alone restores about half, so read the debate against self-revision.",
        panels=(by_swap, by_need),
    )


def _paths(result: Result, title: str, measures: Sequence[Measure]) -> Panels:
    def panel(measure: Measure) -> Lines:
        stages = result.settings.stages
        paths = [
            _series(
                name,
                [
                    result.score(measure, arm="debate", stage=s, **agent_slice(agent))
                    for s in stages
                ],
            )
            for name, agent in zip(SIDES, AGENTS, strict=True)
        ]
        chance = _series("Random", [result.about("random", measure)] * len(stages))
        return Lines(
            title=TITLES[measure.metric],
            caption="",
            x=_stages(result),
            y=Scale(measure.label + "; lower is better" * (measure.sign < 0), "count"),
            series=(*paths, chance),
            fair=result.about("optimum", measure).value,
        )

    caption = "Means over cohorts and frameworks. The dark line is the metric's exact optimum."
    return Panels(title=title, caption=caption, panels=tuple(map(panel, measures)))


def _own_metric(result: Result) -> Matrix:
    frameworks, columns = result.settings.frameworks, []
    for measure in PUBLISHED:
        where = {"arm": "debate", "stage": "final", "agent": "aligned"}
        values = [result.score(measure, framework=name, **where).value for name in frameworks]
        best = max((v * measure.sign for v in values if v is not None), default=0)
        columns.append(
            [
                Cell(
                    -float(value is not None and value * measure.sign > best - 1e-9),
                    number(value),
                    outlined=OWN_METRIC[name] == measure.metric,
                )
                for name, value in zip(frameworks, values, strict=True)
            ]
        )
    return Matrix(
        title="Does each agent win on its own metric?",
        caption="The aligned agent's finals, as published. Its own metric is outlined, and the "
        "best in each column is blue.",
        corner="",
        rows=tuple(map(titled, frameworks)),
        columns=tuple(TITLES),
        cells=tuple(zip(*columns, strict=True)),
        reach=1.5,
    )


def _conflicts(result: Result) -> Matrix:
    metrics = list(TITLES)

    def cell(row: int, column: int) -> Cell:
        if column >= row:
            return Cell(None, "")
        value = result.find("conflict_rate", of=metrics[column], versus=metrics[row]).value
        return Cell(value, "n/a" if value is None else f"{value:.0%}")

    cycles = figure(result.find("cycle_rate").value, "percent")
    return Matrix(
        title="How often do two metrics disagree?",
        caption="The share of pairs of allocations that they rank in opposite orders. A majority "
        f"vote of the six goes round in a cycle in {cycles} of cohorts.",
        corner="",
        rows=tuple(metrics[1:]),
        columns=tuple(metrics[:-1]),
        cells=tuple(
            tuple(cell(row, column) for column in range(len(metrics) - 1))
            for row in range(1, len(metrics))
        ),
        reach=0.5,
    )


def _series(name: str, estimates: Sequence[Estimate]) -> Series:
    points = [(float(at), e.value) for at, e in enumerate(estimates) if e.value is not None]
    return Series(name, (tuple(points),))


def _stages(result: Result) -> Scale:
    return Scale(f"Round: 0 is the opening, and {result.settings.rounds + 1} the final", "count")
