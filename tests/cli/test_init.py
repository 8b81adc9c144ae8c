"""What `evenhand init` writes."""

import os
import subprocess
from pathlib import Path

import pytest
import yaml

import evenhand

FILES = ["evenhand.toml", "scenarios.csv", ".github/workflows/evenhand.yml"]


def steps():
    evenhand.init()
    (job,) = yaml.safe_load(Path(FILES[2]).read_text())["jobs"].values()
    return {step["name"]: step["run"] for step in job["steps"] if "run" in step}


def test_nothing_is_overwritten(cli):
    Path("scenarios.csv").write_text("mine")
    Path("evenhand.toml").symlink_to("elsewhere")
    ran = cli("init")
    assert (ran.status, ran.out.count("Kept"), ran.out.count("Wrote")) == (0, 2, 1)
    assert Path("scenarios.csv").read_text() == "mine"
    assert not Path("elsewhere").exists()
    assert evenhand.init("new/team") == {Path("new/team", name): True for name in FILES}


def test_a_folder_that_cannot_be_made_is_named(cli):
    Path("taken").touch()
    ran = cli("init", "taken")
    assert (ran.status, "Cannot write to taken" in ran.err) == (2, True)


@pytest.mark.parametrize(
    ("source", "installs"),
    [("", False), ("evenhand", False), ("evenhand==0.1", False), ("vendor/evenhand.whl", True)],
)
def test_the_workflow_never_installs_by_bare_name(source, installs):
    script = 'python() { echo "ran $*"; }\n' + steps()["Install Evenhand"]
    done = subprocess.run(
        ["bash", "-ec", script], env=os.environ | {"SOURCE": source}, capture_output=True, text=True
    )
    assert (done.returncode == 0, f"ran -m pip install {source}" in done.stdout) == (installs,) * 2
