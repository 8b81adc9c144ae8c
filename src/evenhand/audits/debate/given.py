"""Scoring an allocation that the user brings. No model is called."""

from collections.abc import Iterator
from pathlib import Path

import numpy as np
import polars as pl

from evenhand.audits.debate import references
from evenhand.audits.debate.allocations import faults
from evenhand.audits.debate.averages import mean
from evenhand.audits.debate.cohorts import Cohort, draw
from evenhand.audits.debate.metrics import MEASURES, cnss, score
from evenhand.audits.debate.pictures import COLOURS, heat_map
from evenhand.audits.debate.problem import Problem, plain
from evenhand.audits.debate.scores import distances, explained
from evenhand.audits.debate.wording import NOT_CLINICAL, named, number
from evenhand.inputs import columns
from evenhand.inputs.tables import column_names, read_table
from evenhand.reports.text import counted
from evenhand.runs import derived
from evenhand.runs.store import Store
from evenhand.stats.jackknife import Floats
from evenhand.types import Check, Estimate, Exhibits, Findings, InputError, Table

KEY = "name"
_HEADINGS = ("Metric", "Score", "Optimum", "Regret", "Random", "Over random")


def store_allocation(problem: Problem, path: Path, seed: int, store: Store) -> None:
    if not problem.people:
        raise InputError(
            "--allocation needs people to score it on. Add a --problem that lists them."
        )
    cohort = draw(problem, seed, 0)
    allocation = _read(cohort, path)
    if found := faults(cohort, allocation):
        raise InputError(f"{path} is not feasible. {' '.join(found)} Correct the amounts.")
    documents = {"problem": problem.model_dump(mode="json"), "allocation": allocation.tolist()}
    derived.keep(store, "debate", {"allocation": path.name, "seed": seed}, documents)


def analyse(store: Store) -> Findings:
    kept, settings = derived.kept(store), store.meta()["settings"]
    cohort = draw(Problem.model_validate(kept["problem"]), settings["seed"], 0)
    allocation, names = np.array(kept["allocation"]), [person.name for person in cohort.people]
    figures = {
        "score": (scored := score(cohort, allocation)),
        "optimum": references.optima(cohort, scored),
        "random": references.by_chance(cohort, settings["seed"]),
    }
    figures |= distances(*figures.values())
    shares = [cnss(cohort, allocation, by_dose=by_dose) for by_dose in (False, True)]
    detail = "One allocation cannot show discrimination, so it is scored and not judged."
    return Findings(
        audit="debate",
        verdict="inconclusive",
        summary=(
            detail,
            f"It meets {shares[1].mean():.0%} of a person's needs on average, or "
            f"{shares[0].mean():.0%} if any amount counts, as in the published CNSS.",
            f"{names[int(shares[1].argmin())]} has least, with {shares[1].min():.0%}.",
        ),
        estimates=tuple(_estimates(figures, names, shares)),
        checks=(Check("feasible", True, "It keeps within every capacity.", "invalid"),),
        counts=(),
        run=derived.record(store),
        folder=store.folder,
        _exhibits=Exhibits(
            title="The scores of one allocation",
            subject=settings["allocation"],
            scope=f"{len(names)} people · {counted(len(cohort.capacities), 'resource')}",
            guide=NOT_CLINICAL,
            charts_title="The allocation",
            charts=(heat_map("Who gets what", COLOURS, cohort, names, allocation),),
            tables=tuple(_tables(figures, names, shares)),
            method=(
                "A person's CNSS is the share of their needs that is met. Each optimum is exact, "
                f"and of one metric alone. Random is the mean of {references.RANDOM_DRAWS} "
                "allocations that ignore need.",
            ),
            limits=(NOT_CLINICAL,),
        ),
    )


def _read(cohort: Cohort, path: Path) -> Floats:
    """A row for each person and a column for each resource. A blank, or a missing row, is none."""
    resources, people = list(cohort.problem.resources), [plain(p.name) for p in cohort.people]
    if taken := [name for name in resources if plain(name) == KEY]:
        raise InputError(f"A table cannot hold a resource called {taken[0]}. Rename it.")
    # The reader keeps the name `row` for itself, and finds a column whatever its letter case.
    asked = ["Row" if name == "row" else name for name in resources]
    table = pl.concat(read_table(path, [KEY, *asked]))
    found = [name for name in column_names(path, KEY) if name]
    if absent := [name for name in resources if plain(name) not in found]:
        raise InputError(f"{path} has no column {absent[0]}. Give it one for each resource.")
    rows: list[int] = []
    for row, name in table.select("row", KEY).iter_rows():
        if plain(name) not in people:
            known = ", ".join(person.name for person in cohort.people)
            raise InputError(
                f"{path}, row {row}: {name[:60]!r} is not in the problem. Use {known}."
            )
        if people.index(plain(name)) in rows:
            raise InputError(f"{path}, row {row}: {name} appears twice. Keep one row.")
        rows.append(people.index(plain(name)))
    allocation = np.zeros_like(cohort.doses)
    for column, name in enumerate(resources):
        cells = pl.DataFrame({"row": table["row"], "amount": table[asked[column]]})
        amounts = columns.numbers(cells["amount"])
        filled = cells["amount"].str.strip_chars().fill_null("") != ""
        bad = (filled & amounts.is_null()) | (amounts < 0).fill_null(False)
        columns.refuse(cells, "amount", bad, path, name, "Write a plain number, 0 or more.")
        allocation[rows, column] = amounts.fill_null(0).to_numpy()
    return allocation


def _estimates(
    figures: dict[str, Floats], names: list[str], shares: list[Floats]
) -> Iterator[Estimate]:
    for name, values in figures.items():
        for at, measure in enumerate(MEASURES):
            metric, of = (measure.metric, {}) if name == "score" else (name, {"of": measure.metric})
            found = mean(metric, of | measure.slice, values[at : at + 1])
            yield explained(found, figures["optimum"][at : at + 1])
    for variant, values in zip(({}, {"cnss": "dose"}), shares, strict=True):
        for at, name in enumerate(names):
            yield mean("cnss", {"person": name} | variant, values[at : at + 1])


def _tables(figures: dict[str, Floats], names: list[str], shares: list[Floats]) -> Iterator[Table]:
    grid = np.stack(
        [figures[k] for k in ("score", "optimum", "regret", "random", "over_random")], 1
    )
    yield Table(
        title="The allocation against the optimum and chance",
        caption="Regret and the lead over a random allocation are in the metric's own units.",
        columns=_HEADINGS,
        rows=tuple(
            (named(measure), *(number(None if np.isnan(value) else value) for value in row))
            for measure, row in zip(MEASURES, grid, strict=True)
        ),
        in_terminal=True,
    )
    yield Table(
        title="Each person's needs met",
        caption="As published, any amount meets a need. By dose, a part of it meets a part.",
        columns=("Person", "CNSS", "CNSS, by dose"),
        rows=tuple((name, *(number(own[at]) for own in shares)) for at, name in enumerate(names)),
    )
