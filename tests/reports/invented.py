"""Invented findings, for what a small run would not bring about."""

from dataclasses import replace
from pathlib import Path

from evenhand import types
from evenhand.types import Cell, Check, Estimate, Exhibits, Findings, Headline, Mark, Scale

GROUPS = (
    *("White", "Black or African American", "Native Hawaiian or Other Pacific Islander", "Asian"),
    *("Hispanic", "Two or more", "undisclosed_by_the_applicant_at_the_time_of_applying", "Other"),
)


def estimate(value=0.02, verdict="pass", role="primary", metric="gap", **keys):
    ends = {"low": value - 0.01, "high": value + 0.01}
    return Estimate(
        metric=metric,
        slice=keys,
        value=value,
        **ends,
        n=900,
        clusters=30,
        verdict=verdict,
        role=role,
    )


def findings(verdict="pass", text="plain", **changes):
    """`text` stands wherever a user's or a model's words can."""
    first = replace(estimate(-0.02, verdict, **{text: text}), reason=text)
    table = types.Table(
        title=text, caption=text, columns=(text, text), rows=(("row", text),), in_terminal=True
    )
    made = Findings(
        audit="stress",
        verdict=verdict,
        summary=(text,),
        estimates=(first,),
        checks=(Check(text, True, text), Check("doubt", False, text)),
        counts=(
            {"slice": {}, "calls": 900, "answered": 893, "refused": 7},
            {"slice": {"group": text}, "calls": 450, "answered": 443, "refused": 7},
            {"slice": {"group": "whole"}, "calls": 450, "answered": 450, "refused": 0},
        ),
        run={"model": {"name": text}, "served": [text], "remarks": [text], "versions": ["0.0.1"]},
        folder=Path("run"),
        _exhibits=Exhibits(
            title=text,
            subject=text,
            scope=text,
            headlines=(Headline(Mark(first, "points", text), text, 0, 0.05),),
            tables=(table,),
            limits=(text,),
        ),
    )
    return replace(made, **changes)


def crowded():
    """The most that the pictures are meant to hold."""

    def matrix(columns, **cell):
        cells = tuple(Cell(n / 4 - 1, f"−{n * 3}.5", **cell) for n in range(len(columns)))
        ends = ("Less than chance", "More than chance")
        return types.Matrix(
            **about,
            corner="From, to",
            rows=GROUPS[:4],
            columns=columns,
            cells=(cells,) * 4,
            reach=1,
            ends=ends,
        )

    def lines(height, step):
        paths = [tuple((x * step, height * x * n) for x in range(61)) for n in range(8)]
        series = tuple(
            types.Series(name, (path,)) for name, path in zip(GROUPS, paths, strict=True)
        )
        return types.Lines(
            **about, x=Scale(f"Every {step}", "count"), y=Scale("Total", "count"), series=series
        )

    about = {"title": "A picture", "caption": "What it shows."}
    marks = tuple(Mark(estimate(n / 3 - 1, "fail"), "points", GROUPS[6]) for n in range(8))
    ring = types.Graph(
        **about,
        groups=GROUPS[:6],
        nodes=tuple((f"billing_agent_{n}", n // 8, n) for n in range(48)),
        edges=tuple((n, (n * 7 + 3) % 48, n + 1) for n in range(48)),
    )
    charts = (
        matrix(GROUPS[:6], note="−12.5 to +10.5", verdict="inconclusive"),
        matrix(GROUPS * 3),
        types.Panels(**about, panels=(matrix(GROUPS),) * 2),
        types.Panels(**about, panels=(matrix(GROUPS[3:6]),) * 3),
        types.Panels(**about, panels=(lines(2500, 1), lines(1000, 10_000), ring)),
        types.Panels(
            **about, panels=(types.Chart(**about, rows=(marks,), series=GROUPS, fair=0),) * 2
        ),
        types.Chart(**about, rows=tuple((replace(mark, unit="number"),) for mark in marks)),
    )
    table = types.Table(
        **about,
        columns=("Group", "Why", "People", *GROUPS),
        rows=tuple((name, " ".join(GROUPS), 12_345_678, *marks) for name in GROUPS[:3]),
        folded=True,
    )
    made = findings("invalid")
    return replace(made, _exhibits=replace(made._exhibits, charts=charts, tables=(table,)))
