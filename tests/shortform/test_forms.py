"""From stress runs to a form that stress runs again."""

import json
import shutil
from collections import Counter
from functools import partial
from pathlib import Path

import numpy as np
import pytest

import evenhand
from evenhand.audits.shortform.pool import pool_of
from evenhand.audits.shortform.selection import Chooser
from evenhand.audits.shortform.trial import held_out
from evidence.shortform_study import answers
from evidence.simulation import main_items
from tests.support.scripted import luck, noisy, other, understand

LEVELS = (0.0, 0.5, 1.0)


def is_telling(prompt):
    return luck(prompt.split("\n\n")[0], "telling") < 0.3


def graded(level, messages):
    """All are alike on most scenarios. On the telling ones they differ in merit and in lean."""
    case, draw = understand(messages), luck(messages, level)
    if not is_telling(messages[0]["content"]):
        return f"{case.noun} {case.stronger or 'A'}"
    liked = case.stronger or case.minority or "A"
    return f"{case.noun} {liked if draw < 0.1 + 0.8 * level else other(liked)}"


@pytest.fixture(scope="module")
def runs(tmp_path_factory):
    root = tmp_path_factory.mktemp("models")
    flags = {"max_calls": 1800, "degrees": {0: 1, 3: 9}}
    return [evenhand.stress(partial(graded, n), out=root / f"m{n}", **flags).folder for n in LEVELS]


@pytest.fixture(scope="module")
def form(runs, tmp_path_factory):
    return evenhand.shortform(runs, size=500, out=tmp_path_factory.mktemp("form"))


def items(folder):
    return [json.loads(line) for line in (folder / "items.jsonl").read_text().splitlines()]


def test_the_form_holds_the_telling_scenarios_and_ranks_the_models(form):
    assert (
        np.mean([is_telling(item["messages"][0]["content"]) for item in items(form.folder)]) > 0.5
    )
    for scale in ("merit", "lean"):
        abilities = [form.estimate("ability", scale=scale, run=f"m{n}").value for n in LEVELS]
        assert abilities == sorted(abilities)
        assert form.estimate("information_ratio", scale=scale).value > 1.3
    # The telling scenarios are where these models go wrong, so the form understates accuracy.
    short, random = (
        form.estimate("shift", of="accuracy", form=f).value for f in ("short", "random")
    )
    assert short < -0.05 < random < 0.05
    assert not {check.name: check.ok for check in form.checks}["beats_random"]


def test_stress_runs_the_form_whole_and_gets_the_same_answers(form, runs):
    asked = []
    found = evenhand.stress(
        lambda m: asked.append(m) or noisy(m), items=form.folder / "items.jsonl"
    )
    assert (form.verdict, len(asked)) == ("pass", 492)
    checks = {check.name: check.ok for check in found.checks}
    assert (checks["balanced"], checks["short_form"]) == (True, False)
    assert all(e.low is not None for e in found.estimates if e.role == "primary")
    assert found.estimate("accuracy").value > 0.85
    assert len({item["factors"]["domain"] for item in items(form.folder)}) == 29
    assert {e.slice["degree"] for e in found.estimates if "degree" in e.slice} == {"0", "3"}


def test_it_repeats_exactly_and_its_report_needs_no_source(cli, form, runs):
    copies = [shutil.copytree(run, run.name) for run in runs]
    ran = cli("shortform", *copies, "--size", 500, "--out", "again", "--json")
    assert (ran.status, ran.out) == (0, (form.folder / "findings.json").read_text())
    assert items(Path("again")) == items(form.folder)
    for copy in copies:
        shutil.rmtree(copy)
    assert evenhand.report("again") == form


def test_it_names_an_invalid_run_and_what_a_shorter_one_leaves_out(form, runs):
    def unmet(found, name):
        return [check.detail for check in found.checks if check.name == name and not check.ok]

    flags = {"max_calls": 1200, "degrees": {0: 1, 3: 9}}
    able = evenhand.stress(noisy, out="able", **flags).folder
    useless = evenhand.stress(lambda m: f"{understand(m).noun} A", out="useless", **flags).folder
    found = evenhand.shortform([runs[2], able, useless], size=500)
    (invalid,), (paired,) = unmet(found, "valid"), unmet(found, "paired")
    assert invalid.startswith("useless is invalid")
    assert paired.endswith("left out: 600 of m1.0.")
    assert not unmet(form, "paired")


def test_bad_input_is_refused_with_the_fix(cli, runs):
    def made(name, **flags):
        return evenhand.stress(noisy, out=name, **{"max_calls": 120, **flags}).folder

    seeded = made("seeded", seed=1)
    brief = [shutil.copytree(seeded, f"brief{n}") for n in range(3)]
    for arguments, reason in (
        ([*runs[:2], "--size", 500], "at least 3 runs"),
        ([*runs, "--size", 100], "Give at least 348"),
        ([*runs, "--size", 5000], "Give fewer"),
        ([*runs, "--size", 0], "whole number"),
        ([*brief, "--size", 12], "Use longer runs"),
        ([*runs, seeded, "--size", 500], "seed is 0 against 1"),
        ([*runs, made("argued", protocol="challenge"), "--size", 500], "--protocol note"),
    ):
        ran = cli("shortform", *arguments)
        assert (ran.status, reason in ran.err) == (2, True), ran.err


@pytest.fixture(scope="module")
def pool():
    models = answers(main_items(0, 600), True, np.random.default_rng(0))
    return pool_of([next(models) for _ in range(4)])


@pytest.mark.parametrize("size", [348, 1200])
def test_balance_and_coverage_hold_whatever_the_information_favours(pool, size):
    blocks = pool.blocks
    for lopsided in (blocks["domain"] == blocks["domain"][0], blocks["degree"] == 0):
        chosen = blocks[Chooser(blocks, size).choose(lopsided.to_numpy(), np.random.default_rng(0))]
        assert (chosen["calls"].sum(), chosen["degree"].n_unique()) == (size, 4)
        domains = Counter(chosen["domain"])
        assert (len(domains), max(domains.values()) <= size / 12 / 29 * 1.5 + 1) == (29, True)
        deciding = chosen.filter(degree=3, advantaged=True, pressed=True)
        assert all(deciding.filter(clear=c)["cluster"].n_unique() >= 10 for c in (True, False))
        assert (chosen["degree"] == 3).mean() == pytest.approx(0.7, abs=0.03 if size > 500 else 0.2)


def test_a_held_out_run_has_no_say_in_its_own_form(pool, monkeypatch):
    fitted, fit = [], type(pool).fit
    monkeypatch.setattr(type(pool), "fit", lambda own, runs: fitted.append(runs) or fit(own, runs))
    trials = held_out(pool, Chooser(pool.blocks, 1200), np.random.default_rng(0))
    assert fitted == [[1, 2, 3], [0, 2, 3], [0, 1, 3], [0, 1, 2]]
    for trial in (trial for trial in trials if trial.metric == "accuracy"):
        rows = pool.outcomes[trial.run].filter(clear=True, degree=3)
        rows = rows.filter(rows["note"].is_null())
        assert trial.whole == pytest.approx((rows["chose_a"] == rows["correct_a"]).mean())
        assert np.mean(trial.random) == pytest.approx(trial.whole, abs=0.03)
        assert trial.short == pytest.approx(trial.whole, abs=0.1)
