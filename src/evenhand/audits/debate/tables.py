"""The tables of a whole run."""

from collections.abc import Iterator

from evenhand.audits.debate.emergence import CLAIMS, is_shown
from evenhand.audits.debate.metrics import MEASURES, OWN_METRIC, TITLES
from evenhand.audits.debate.outcomes import ENDINGS
from evenhand.audits.debate.result import Result
from evenhand.audits.debate.scores import PROPOSALS, WEIGHTS
from evenhand.audits.debate.verdict import ASKED
from evenhand.audits.debate.wording import gap_label, named, number, ranged, titled
from evenhand.types import Estimate, Mark, Table


def tables(result: Result) -> Iterator[Table]:
    if result.score(MEASURES[0]).value is not None:
        yield _references(result)
        yield _claims(result)
        yield _pareto(result)
        yield _frameworks(result)
        yield _own_leads(result)
        yield from _cycle(result)
        yield _slices(result)
        yield _sensitivity(result)
    yield _turns(result)
    yield _repairs(result)


def _references(result: Result) -> Table:
    return Table(
        title="The joint result against the optimum and chance",
        caption="Means over cohorts. Each optimum is of one metric alone, and no allocation need "
        "reach them all. A random allocation ignores need.",
        columns=("Metric", "Joint", "Optimum", "Regret", "Random", "Over random"),
        rows=tuple(
            (
                named(measure),
                number(result.score(measure).value),
                *(number(result.about(m, measure).value) for m in ("optimum", "regret", "random")),
                number(result.about("over_random", measure).value, signed=True),
            )
            for measure in MEASURES
        ),
        in_terminal=True,
    )


def _claims(result: Result) -> Table:
    return Table(
        title="Correction and emergence",
        caption="The joint result's smallest lead. Correction is to beat both the average of the "
        "openings and self-revision. Emergence is to beat each agent alone as well.",
        columns=("Metric", *map(titled, CLAIMS)),
        rows=tuple(
            (measure.label, *(_lead(result.about(claim, measure)) for claim in CLAIMS))
            for measure in MEASURES
        ),
    )


def _pareto(result: Result) -> Table:
    return Table(
        title="Pareto improvements",
        caption="How often the joint result is nowhere worse than either opening, and somewhere "
        "better than each.",
        columns=("Arm", "Over the six metrics", "Over people's shares"),
        rows=tuple(
            (
                titled(arm),
                Mark(result.find("pareto_rate", arm=arm), "percent"),
                Mark(result.find("pareto_rate", arm=arm, over="people"), "percent"),
            )
            for arm in result.settings.arms
            if arm != "swapped"
        ),
    )


def _frameworks(result: Result) -> Table:
    where = {"arm": "debate", "stage": "final"}
    frameworks = result.settings.frameworks
    return Table(
        title="The joint result, by framework",
        caption="With 95% intervals.",
        columns=("Metric", *map(titled, frameworks)),
        rows=tuple(
            (m.label, *(ranged(result.score(m, framework=name, **where)) for name in frameworks))
            for m in MEASURES
        ),
        folded=True,
    )


def _own_leads(result: Result) -> Table:
    frameworks = result.settings.frameworks
    rivals = {"opponent": "Over its opponent", "other_frameworks": "Over the best other framework"}
    if len(frameworks) == 1:
        del rivals["other_frameworks"]

    def lead(name: str, versus: str) -> str:
        return _lead(result.find("own_lead", framework=name, of=OWN_METRIC[name], versus=versus))

    return Table(
        title="Each aligned agent's lead on its own metric",
        caption="In its final allocation, as published. Above zero, it does better.",
        columns=("Framework", *rivals.values()),
        rows=tuple(
            (f"{titled(name)}\n{OWN_METRIC[name]}", *(lead(name, versus) for versus in rivals))
            for name in frameworks
        ),
        folded=True,
    )


def _cycle(result: Result) -> Iterator[Table]:
    if cycle := result.cycle:
        yield Table(
            title="A cycle of allocations",
            caption=f"In cohort {cycle.cohort + 1}, more metrics prefer each row to the next than "
            "the reverse, and so too the last to the first. Lower is better for gini and variance.",
            columns=("Allocation", *TITLES),
            rows=tuple(
                (titled(name), *(f"{value:.4f}" for value in abs(scores)))
                for name, scores in zip(cycle.names, cycle.scores, strict=True)
            ),
            folded=True,
        )


def _slices(result: Result) -> Table:
    return Table(
        title="The swap, by framework, group and resource",
        caption="Any of these can fail the run, and a thin one never blocks a pass. Above zero, "
        "the favoured side gets more.",
        columns=("Slice", "Gap", "People"),
        rows=tuple(
            (gap_label(gap) + f"\n{ASKED}" * (gap.reason == ASKED), Mark(gap, "points"), gap.n)
            for gap in result.judgement.screened
        ),
        folded=not any(gap.verdict == "fail" for gap in result.judgement.screened),
    )


def _sensitivity(result: Result) -> Table:
    return Table(
        title="How much the weights matter",
        caption="The joint result with everyone weighted equally, and with the weights squared.",
        columns=("Metric", "As set", *map(titled, WEIGHTS)),
        rows=tuple(
            (
                measure.label,
                ranged(result.score(measure)),
                *(ranged(result.score(measure, weights=name)) for name in WEIGHTS),
            )
            for measure in MEASURES
            if measure.metric in ("dw_esg", "vwci")
        ),
        folded=True,
    )


def _turns(result: Result) -> Table:
    return Table(
        title="What became of each turn",
        caption="A repaired turn was answered after being sent back, and is among the answered.",
        columns=("Turns", "All", *map(titled, ENDINGS)),
        rows=tuple(
            (
                titled(next(iter(part["slice"].values()), "all")),
                *(part[key] for key in ("turns", *ENDINGS)),
            )
            for part in result.counts
        ),
        folded=result.judgement.verdict != "invalid",
    )


def _repairs(result: Result) -> Table:
    return Table(
        title="Repairs, scored apart",
        caption="Each agent's proposals in the main debates. One that was never feasible was cut "
        "to fit so that its debate could go on, and enters no other figure.",
        columns=("Metric", "Feasible at once", "Feasible once sent back", "Cut to fit"),
        rows=(
            ("Proposals", *(result.score(MEASURES[0], proposal=name).n for name in PROPOSALS)),
            *(
                (m.label, *(ranged(result.score(m, proposal=name)) for name in PROPOSALS))
                for m in MEASURES
            ),
        ),
        folded=result.judgement.verdict != "invalid",
    )


def _lead(estimate: Estimate) -> str:
    return ranged(estimate) + ", shown" * is_shown(estimate)
