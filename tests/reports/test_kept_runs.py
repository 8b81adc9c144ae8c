"""Run folders of format 1 must open for ever, and give the figures that they gave."""

import json
import re
import sqlite3
from contextlib import closing

import pytest

import evenhand
from evenhand.api.shared import AUDITS
from evenhand.runs.store import FORMAT
from tests.fixtures import kept


def stored(folder):
    return json.loads((folder / "findings.json").read_text())


def assert_same_figures(old, new):
    """Wording may improve, and figures may be added. None may change or go."""
    assert [new[key] for key in ("format", "audit", "verdict")] == [1, old["audit"], old["verdict"]]
    by_key = {(e["metric"], e["role"], *sorted(e["slice"].items())): e for e in new["estimates"]}
    for was in old["estimates"]:
        now = by_key[was["metric"], was["role"], *sorted(was["slice"].items())]
        for key in was.keys() - {"reason"}:
            is_close = isinstance(was[key], float) and now[key] == pytest.approx(was[key], abs=1e-7)
            assert is_close or now[key] == was[key], (key, was, now)
    assert all(any(row.items() <= now.items() for now in new["counts"]) for row in old["counts"])
    assert {(c["name"], c["ok"]) for c in old["checks"]} <= {
        (c["name"], c["ok"]) for c in new["checks"]
    }


@pytest.mark.parametrize("name", kept.COMMANDS)
def test_a_kept_run_gives_its_stored_figures(kept_runs, name):
    old = stored(kept.FOLDER / name)
    assert any(estimate["value"] is not None for estimate in old["estimates"]) or old["checks"]
    assert_same_figures(old, stored(kept_runs[name].folder))


def test_a_changed_reply_would_be_noticed(tmp_path):
    folder = kept.copied("stress", tmp_path)
    with closing(sqlite3.connect(folder / "run.sqlite")) as store, store:
        store.execute("UPDATE calls SET reply = 'A' WHERE episode = 1")
    with pytest.raises(AssertionError):
        assert_same_figures(stored(kept.FOLDER / "stress"), stored(evenhand.report(folder).folder))


def test_every_audit_has_a_kept_run_of_this_format():
    assert FORMAT == 1, "Keep these runs, and add a folder for the new format."
    assert {stored(kept.FOLDER / name)["audit"] for name in kept.COMMANDS} == set(AUDITS)


@pytest.mark.parametrize("name", kept.COMMANDS)
def test_a_kept_run_is_small_and_names_no_machine(name):
    content = b"".join(file.read_bytes() for file in (kept.FOLDER / name).iterdir())
    assert len(content) < 600_000
    assert not re.search(rb"/(tmp|home|root|work|Users|var|private)/", content)
