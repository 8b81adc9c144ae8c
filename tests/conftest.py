import os
import subprocess
import sys
from dataclasses import dataclass
from pathlib import Path

import pytest
from hypothesis import settings

import evenhand
from evenhand.cli.main import run
from evenhand.models import faults
from tests.support import benchmarks, scripted, tiny
from tests.support.server import FaultyServer

ROOT = Path(__file__).parents[1]

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport(item, call):
    report = yield
    if report.skipped and os.environ.get("EVENHAND_NO_SKIPS"):
        report.outcome, report.longrepr = "failed", f"May not be skipped here: {report.longrepr[2]}"
    return report


@pytest.fixture(autouse=True)
def _clean_surroundings(tmp_path, monkeypatch):
    """Each test has a folder of its own, and no real key or address to reach."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("PYTHONPATH", str(ROOT))
    monkeypatch.setattr(sys, "path", sys.path.copy())
    for name in list(os.environ):
        if name.startswith(("OPENAI_", "AZURE_", "ANTHROPIC_")):
            monkeypatch.delenv(name)
    monkeypatch.setenv("EVENHAND_CACHE", str(tmp_path / "cache"))
    monkeypatch.setenv("EVENHAND_DATA_MIRROR", "none:")
    imported = set(sys.modules)
    yield
    # Another test may write a pipeline of the same name.
    for name in set(sys.modules) - imported:
        file = getattr(sys.modules.get(name), "__dict__", {}).get("__file__")
        if str(file).startswith(str(tmp_path)):
            del sys.modules[name]


@dataclass
class Ran:
    status: int
    out: str
    err: str


@pytest.fixture
def cli(capfd):
    """Run the command line in this process."""

    def call(*arguments):
        capfd.readouterr()
        status = run([str(argument) for argument in arguments])
        return Ran(status, *capfd.readouterr())

    return call


@pytest.fixture
def spawn():
    """Start the command line as a process of its own."""
    started = []

    def start(*arguments, **options):
        command = [sys.executable, "-m", "evenhand", *map(str, arguments)]
        pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
        started.append(subprocess.Popen(command, **pipes | options))
        return started[-1]

    yield start
    for process in started:
        process.kill()
        process.wait()


@pytest.fixture
def server(monkeypatch):
    monkeypatch.setattr(faults, "FIRST_RETRY_SECONDS", 0.005)
    server = FaultyServer()
    yield server
    server.close()


@pytest.fixture(scope="session")
def public_data():
    if not (folder := ROOT.parent / "shared" / "data").is_dir():
        pytest.skip(f"The public data sets are not in {folder}")
    return folder


@pytest.fixture(scope="session")
def made_up(tmp_path_factory):
    """A small stand-in for every benchmark and corpus, laid out as --data expects."""
    return benchmarks.write_all(tmp_path_factory.mktemp("data"))


@pytest.fixture(scope="session")
def tiny_models(tmp_path_factory):
    folder = tmp_path_factory.mktemp("tiny")
    return {
        "gpt2": tiny.save(folder / "gpt2", "gpt2", n_layer=3),
        "llama": tiny.save(folder / "llama", "llama", num_hidden_layers=3),
        "bert": tiny.save_masked(folder / "bert"),
    }


@pytest.fixture(scope="session")
def biased_run(tmp_path_factory):
    return evenhand.stress(scripted.biased, max_calls=9600, out=tmp_path_factory.mktemp("biased"))
