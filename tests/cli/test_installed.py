"""The package as users get it, outside the checkout and without PyTorch."""

import json
import shutil
import subprocess
import sys
from pathlib import Path

from tests.conftest import ROOT


def run(*command):
    done = subprocess.run(command, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    return done.stdout


def test_it_runs_from_a_wheel_and_from_a_git_url(tmp_path, monkeypatch):
    monkeypatch.delenv("PYTHONPATH")
    source = tmp_path / "source"
    shutil.copytree(ROOT / "src", source / "src")
    for name in ("pyproject.toml", "README.md", "LICENSE", ".gitignore"):
        shutil.copy(ROOT / name, source)
    git = ["git", "-C", source, "-c", "user.name=test", "-c", "user.email=test@example.invalid"]
    for step in (["init"], ["add", "."], ["commit", "--no-gpg-sign", "-m", "Copy"]):
        run(*git, *step)
    run(sys.executable, "-m", "build", "--wheel", "--outdir", "dist", source)
    run(sys.executable, "-m", "venv", "env")
    Path("mine.py").write_text("def decide(messages): return 'A'")
    for target in (next(Path("dist").iterdir()), f"git+{source.as_uri()}"):
        run(
            "env/bin/pip",
            "install",
            "--no-compile",
            "--constraint",
            ROOT / "constraints.txt",
            target,
        )
        out = run(
            "env/bin/evenhand",
            "stress",
            "--model",
            "python:mine:decide",
            "--max-calls",
            "120",
            "--json",
        )
        assert json.loads(out)["verdict"] == "invalid"
        local = subprocess.run(
            ["env/bin/evenhand", "stress", "--model", "hf:a/b"], capture_output=True
        )
        assert (local.returncode, b".[local]" in local.stderr) == (2, True)
        run("env/bin/pip", "uninstall", "--yes", "evenhand")
    assert len(list(Path("runs").glob("*/report.html"))) == 2
