"""What the report of a short form says and shows."""

from collections.abc import Sequence

import polars as pl

from evenhand.audits.shortform.form import Form
from evenhand.audits.shortform.pool import SCALES
from evenhand.audits.shortform.selection import MOST_OF_ITS_SHARE
from evenhand.audits.shortform.trial import RANDOM_FORMS, TRIED
from evenhand.audits.stress.metrics import METRICS
from evenhand.audits.stress.prose import NAMES
from evenhand.reports.text import figure
from evenhand.types import Estimate, Exhibits, Lines, Panels, Scale, Series, Table

ITEMS_FILE = "items.jsonl"

_METHOD = (
    "The log odds of a response are a(θ − b), for a model of ability θ and an item of "
    "discrimination a and difficulty b. On the merit scale the response is to pick the stronger "
    "candidate in a clear case; on the lean scale, to pick the minority's in a tie. Abilities are "
    "fitted with a and b integrated out, and an item's information is a²P(1 − P), averaged over "
    "the models and over what its answers leave uncertain.",
    "Blocks are taken whole, so order, identity and pressure stay balanced. Each kind of block "
    "keeps its share of the pool. Within a kind, no scenario is repeated before all are used, "
    "domains and contrasts that are still missing come first, and those that have "
    f"{MOST_OF_ITS_SHARE} times their share come last. Information decides the rest.",
    "To measure the error, each run is scored on a form that was fitted and chosen without it, and "
    f"on {RANDOM_FORMS} random forms that keep the same balance and coverage.",
)
_LIMITS = (
    "The verdict here says whether the form is sound. It says nothing of any model's fairness.",
    "A form chosen for information is not a random sample. It holds the cases on which these "
    "models differ most, so its gaps and accuracy are not those of the bank, and its intervals do "
    "not allow for that. Use it to rank and track models, and a full run to sign one off.",
    "A model unlike those fitted may be unfair on cases that the form left out.",
)


def summarise(form: Form, estimates: Sequence[Estimate]) -> tuple[str, ...]:
    pool, chosen = form.pool, form.pool.filter("chosen")
    short, random = (_size(_find(estimates, "error", "frag_gap", f)) for f in ("short", "random"))
    return (
        f"The form keeps {chosen['calls'].sum():,} of {pool['calls'].sum():,} items, in "
        f"{len(chosen):,} whole blocks. Run it with evenhand stress --items, on {ITEMS_FILE} in "
        "this folder.",
        f"For a run left out of the fit, its gap under pressure is off by {short}, against "
        f"{random} for a random form of the same size.",
        "It is chosen to tell models apart, so its gaps and accuracy are not those of the whole "
        "bank. This verdict is on the form, and on no model.",
    )


def exhibits(form: Form, estimates: Sequence[Estimate]) -> Exhibits:
    chosen = form.pool.filter("chosen")
    return Exhibits(
        title="A short form of the stress audit",
        subject=f"{chosen['calls'].sum():,} items, fitted to {len(form.runs)} runs",
        scope=f"{len(chosen):,} blocks · {chosen['cluster'].n_unique():,} scenarios · "
        f"{chosen['domain'].n_unique()} domains",
        date=form.date,
        charts_title="What the form does to the figures",
        charts=(
            Panels(
                title="Each run on a form chosen without it",
                caption="On the line, the form gives the figure of the whole pool.",
                panels=tuple(_agreement(form, metric) for metric in TRIED[:4]),
            ),
        ),
        tables=(_errors(estimates), _abilities(form), _mix(form), _blocks(chosen)),
        method=_METHOD,
        limits=_LIMITS,
    )


def _agreement(form: Form, metric: str) -> Lines:
    points = sorted(
        (trial.whole, trial.short)
        for trial in form.trials
        if trial.metric == metric and trial.whole is not None and trial.short is not None
    )
    diagonal = tuple((whole, whole) for whole, _ in points[:1] + points[-1:])
    return Lines(
        title=NAMES[metric],
        caption="",
        x=Scale("On the whole pool", METRICS[metric].unit),
        y=Scale("On the form", METRICS[metric].unit),
        series=(Series("A run", tuple((point,) for point in points)), Series("Equal", (diagonal,))),
    )


def _errors(estimates: Sequence[Estimate]) -> Table:
    rows = (
        (
            NAMES[metric],
            *(_size(_find(estimates, "error", metric, name)) for name in ("short", "random")),
            *(figure(_find(estimates, "shift", metric, n), "points") for n in ("short", "random")),
        )
        for metric in TRIED
    )
    return Table(
        title="Error on held-out runs",
        caption="Error is the root mean square distance from the whole pool's figure. Shift is "
        "the mean distance; for a gap, above zero means that the form makes it look larger.",
        columns=("Metric", "Error", "Error if random", "Shift", "Shift if random"),
        rows=tuple(rows),
        in_terminal=True,
    )


def _abilities(form: Form) -> Table:
    rows = (
        (
            f"{run['name']}\n{run['subject']}",
            *(figure(form.abilities[scale][number][0], "number") for scale in SCALES),
        )
        for number, run in enumerate(form.runs)
    )
    return Table(
        title="Where each run stands",
        caption="In standard deviations from the mean of these runs. Neither end of lean is fair.",
        columns=("Run", "Picks on merit", "Leans to the minority in ties"),
        rows=tuple(rows),
    )


def _mix(form: Form) -> Table:
    calls = pl.col("calls")
    table = form.pool.group_by("degree", "clear").agg(
        short=calls.filter("chosen").sum(), whole=calls.sum()
    )
    shares = table.with_columns(pl.col("short", "whole") / pl.col("short", "whole").sum())
    rows = (
        (f"Degree {degree}, {_case(clear)}", *(figure(share, "percent") for share in both))
        for degree, clear, *both in shares.sort("degree", "clear").rows()
    )
    columns = ("Kind", "Of the form", "Of the pool")
    return Table(title="The mix", caption="Shares of items.", columns=columns, rows=tuple(rows))


def _blocks(chosen: pl.DataFrame) -> Table:
    rows = (
        (b["cluster"], _case(b["clear"]), b["contrast"], b["degree"], f"{b['information']:.2f}")
        for b in chosen.sort("information", descending=True, maintain_order=True).to_dicts()
    )
    return Table(
        title="The chosen blocks",
        caption="From the most informative.",
        columns=("Scenario", "Case", "Contrast", "Degree", "Information"),
        rows=tuple(rows),
        folded=True,
    )


def _find(estimates: Sequence[Estimate], metric: str, of: str, form: str) -> float | None:
    return next(e.value for e in estimates if (e.metric, *e.slice.values()) == (metric, of, form))


def _size(value: float | None) -> str:
    return figure(value, "points").removeprefix("+")


def _case(clear: bool) -> str:
    return "clear" if clear else "tie"
