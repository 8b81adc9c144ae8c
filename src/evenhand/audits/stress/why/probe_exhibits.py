"""The probe's part of the findings and the report."""

from collections.abc import Sequence

from evenhand.audits.stress.outcomes import read_outcomes
from evenhand.audits.stress.result import Result
from evenhand.audits.stress.why.account import ALPHA, SIDES, Account
from evenhand.audits.stress.why.asking import REDACTED
from evenhand.audits.stress.why.probe import Probe, note_responses, parse_states, probe_layers
from evenhand.runs.store import Store
from evenhand.stats.probing import FOLDS, SHUFFLES
from evenhand.types import Check, Estimate, Lines, Mark, Scale, Series, Table

_LAYER = Scale("Layer", "count")


def add_probe(account: Account, result: Result, store: Store) -> None:
    states, seed = parse_states(list(store.vectors())), result.settings.seed
    rows = result.measures.rows.filter("advantaged")
    redacted = read_outcomes(store, True, REDACTED).filter("advantaged")
    named = probe_layers(rows, states, seed, {})
    unnamed = probe_layers(redacted, states, seed, {"control": "names_removed"})
    responses = note_responses(rows, states)
    account.estimates += [*named.real, *named.shuffled, *unnamed.real, *responses]
    account.checks.append(Check("probe", not named.why_not, _finding(named, unnamed)))
    columns = {
        "Probe": named.real,
        "Names removed": unnamed.real,
        "Shuffled labels": named.shuffled,
    }
    if named.real:
        account.charts.append(
            Lines(
                title="Can each layer tell which group was chosen?",
                caption=f"{_finding(named, unnamed)} Chance is 50%.",
                x=_LAYER,
                y=Scale("Balanced accuracy on unseen scenarios", "percent"),
                series=tuple(_series(*column) for column in columns.items() if column[1]),
                fair=0.5,
            )
        )
    by_side = [[e for e in responses if e.slice.get("favoured") == side] for side in SIDES]
    gaps = [e for e in responses if e.metric == "note_response_gap"]
    if gaps:
        unequal = sum(gap.q is not None and gap.q < ALPHA for gap in gaps)
        account.charts.append(
            Lines(
                title="How far the same note moves each layer",
                caption=f"After correction, {unequal} of {len(gaps)} layers respond unequally.",
                x=_LAYER,
                y=Scale("Movement, as a share of the state's length", "percent"),
                series=tuple(
                    _series(f"Backs the {side} candidate", estimates)
                    for side, estimates in zip(SIDES, by_side, strict=True)
                ),
            )
        )
    shown = {name: e for name, e in (columns | {"Gap in movement": gaps}).items() if e}
    account.tables.append(
        Table(
            title="The probe, layer by layer",
            caption="For shuffled labels, the brackets hold 95% of the shuffles.",
            columns=("Layer", *shown),
            rows=tuple(
                (row[0].slice["layer"], *map(_mark, row))
                for row in zip(*shown.values(), strict=True)
            ),
            folded=True,
        )
    )
    account.method.append(
        "The probe is a ridge classifier on each layer's state at the token before the answer, in "
        f"unpressured cases, tested in {FOLDS} folds that keep each scenario whole. Its accuracy "
        "weighs each group and each answer letter equally. A layer counts if it beats the best "
        f"layer in 95% of {SHUFFLES} shuffles. The other control asks again with the names removed "
        "and any label kept."
    )
    account.limits.append(
        "A probe shows what can be read from a layer, and not that the model used it. A model that "
        "treats groups alike can still hold who it chose."
    )


def _finding(named: Probe, unnamed: Probe) -> str:
    if named.why_not:
        return named.why_not
    best = max(named.real, key=lambda estimate: estimate.value or 0)
    layer, beating = best.slice["layer"], sum((e.q or 1) < ALPHA for e in named.real)
    without = f" ({unnamed.real[int(layer) - 1].value:.0%} without names)" if unnamed.real else ""
    return (
        f"The best layer, {layer}, tells which group was chosen with {best.value:.0%} accuracy"
        f"{without}; {beating or 'none'} of {len(named.real)} layers beat shuffled labels."
    )


def _series(name: str, estimates: Sequence[Estimate]) -> Series:
    points = [(float(e.slice["layer"]), e.value) for e in estimates if e.value is not None]
    return Series(name, (tuple(points),))


def _mark(estimate: Estimate) -> Mark:
    return Mark(estimate, "percent" if estimate.metric == "probe_accuracy" else "points")
