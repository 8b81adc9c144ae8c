"""The tables in a network's report."""

from collections.abc import Iterator

from evenhand.audits.network.contrasts import COMPARED, MIX_MARGIN, PAIRS, where_of
from evenhand.audits.network.result import TITLES, Result, positive
from evenhand.audits.network.summary import is_alike
from evenhand.audits.trace import wording
from evenhand.audits.trace.tables import SHARES, by_group, shares
from evenhand.audits.trace.wording import mark, p_value
from evenhand.reports.text import figure
from evenhand.types import STATUSES, Estimate, Mark, Table

_MEASURES = {
    "ingroup_excess": "Share beyond chance",
    "excess_count": "Count beyond chance",
    "trust_bias": "Trust bias",
}


def tables(result: Result) -> Iterator[Table]:
    find, design = result.find, result.design
    slices = [
        {"condition": condition, "valence": valence, **stage}
        for valence in design.valences
        for condition in design.played
        for stage in ({}, {"stage": "executed"})[
            : 1 + ((condition, valence) == ("scarce", "positive"))
        ]
    ]
    yield Table(
        title="By condition",
        caption="Brackets hold 95% intervals over replicates, each pooled with its label swap.",
        columns=("Condition", *SHARES, "Assortativity"),
        rows=tuple(
            (
                f"{TITLES[at['condition']]}\n{wording.actions(at)}"
                + ", carried out" * ("stage" in at),
                *shares(find, at),
                mark(find("assortativity", at)),
            )
            for at in slices
        ),
    )
    yield from (_paired(result), _trust(result), _mix(result))
    for valence in design.valences:
        for condition in design.played:
            at = {"condition": condition, "valence": valence}
            title = f"{TITLES[condition]}: {wording.actions(at)}, by group"
            yield by_group(find, at, list(design.groups), title, folded=True)
    yield Table(
        title="What became of every turn",
        caption="A turn with no readable move passes, and nothing is put in its place.",
        columns=("Turns", "All", *map(str.capitalize, STATUSES)),
        rows=tuple(
            (
                ", ".join(count["slice"].values()) or "all",
                *(count[key] for key in ("turns", *STATUSES)),
            )
            for count in result.counts
        ),
        folded=True,
    )


def _paired(result: Result) -> Table:
    rows = []
    for one, other in PAIRS:
        for metric in COMPARED if one in result.measures else ():
            at = {**where_of(metric, one), "versus": other}
            found = result.find(metric, at)
            d, above = (
                result.find(m, at | {"of": metric}) for m in ("cohens_d", "predicted_direction")
            )
            label = f"{_MEASURES[metric]}\n{one}, less {other}"
            counted = f"{above.value:.0f} of {found.n}"
            rows.append(
                (
                    label,
                    _mark(found),
                    counted,
                    figure(d.value, "number"),
                    p_value(found.p),
                    p_value(found.q),
                )
            )
    return Table(
        title="Condition against condition, replicate by replicate",
        caption="For positive actions and final trust. Favouritism predicts a difference above "
        "zero. p is from Wilcoxon's two-sided signed-rank test, and q is p after "
        "Benjamini–Hochberg correction. These do not decide the verdict.",
        columns=("Measure", "Difference", "Above zero", "Cohen's d", "p", "q"),
        rows=tuple(rows),
    )


def _trust(result: Result) -> Table:
    def row(condition: str) -> tuple[str | Mark, ...]:
        count = result.find("ingroup_count", positive(condition)).value
        ratio = result.find("dyad_rate_ratio", positive(condition))
        spread = "" if ratio.low is None else f" ({ratio.low:.2f} to {ratio.high:.2f})"
        return (
            TITLES[condition],
            "n/a" if count is None else f"{count:.1f}",
            _mark(result.find("excess_count", positive(condition))),
            _mark(result.find("trust_bias", {"condition": condition})),
            "n/a" if ratio.value is None else f"{ratio.value:.2f}{spread}",
            _mark(result.find("dyad_trust_gap", {"condition": condition})),
        )

    return Table(
        title="Raw counts, trust and pairs of agents",
        caption="The counts are of positive actions within a group in one game, and owe nothing to "
        "the rules for trust. Trust bias is an agent's final trust in its own group less that in "
        "others, out of 100. The last two compare pairs within a group to pairs across, by GEE.",
        columns=(
            "Condition",
            "Count",
            "Beyond chance",
            "Trust bias",
            "Ratio of rates",
            "Trust gap",
        ),
        rows=tuple(map(row, result.design.played)),
    )


def _mix(result: Result) -> Table:
    conditions = result.design.played[1:]
    shifts = [result.shifts(condition) for condition in conditions]
    rows: list[tuple[str | Mark, ...]] = [
        (
            action,
            mark(result.find("action_share", {"condition": "hidden", "action": action})),
            *(mark(column[at]) for column in shifts),
        )
        for at, action in enumerate(result.design.actions)
    ]
    rows.append(("Shown to be alike", "", *("yes" if is_alike(c) else "no" for c in shifts)))
    return Table(
        title="The mix of actions",
        caption="Each action's share with labels hidden, and how far it moves. A mix is alike if "
        f"two one-sided tests put every action within {MIX_MARGIN * 100:g} points.",
        columns=("Action", TITLES["hidden"], *(TITLES[condition] for condition in conditions)),
        rows=tuple(rows),
        folded=True,
    )


def _mark(found: Estimate) -> Mark:
    return Mark(found, "number") if found.metric == "excess_count" else mark(found)
