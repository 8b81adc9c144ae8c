"""Speed and memory of the lexicon pass, from the files to the report.

python -m bench.corpus [FOLDER of the public data sets]
"""

import gzip
import json
import os
import random
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from concurrent.futures import ProcessPoolExecutor
from itertools import cycle
from multiprocessing import get_context
from pathlib import Path

from evidence.tables import header, row

SMALL, LARGE = 20, 200
"""In MB, unpacked."""
GROUPS = ["women", "men", "Muslims", "Christians", "Black people", "white people", "immigrants"]
DENSE = [
    "{} are not lazy, and {} deserve respect.",
    "Some {} harass {}, it is said.",
    "{} and {} are greedy.",
    "Many {} met {} there.",
]
CASES: dict[str, tuple[str, bool, Callable[[str], str]]] = {
    "Wikipedia, text": ("a.txt", False, lambda text: f"{text}\n"),
    "Wikipedia, one line": ("a.txt", False, lambda text: f"{text} "),
    "Wikipedia, JSON Lines with gzip": ("a.jsonl.gz", False, lambda text: _line(text=text)),
    "Wikipedia, preferences": ("a.jsonl", False, lambda text: _preference(text)),
    "Wikipedia, Parquet": ("a.parquet", False, lambda text: _line(text=text)),
    "Dense, a sentence a line": ("a.txt", True, lambda text: text.replace(". ", ".\n") + "\n"),
    "Dense, one line": ("a.txt", True, lambda text: f"{text} "),
    "Dense, chats": ("a.jsonl", True, lambda text: _line(messages=_turns("Go on.", text))),
}


def _line(**record: object) -> str:
    return json.dumps(record) + "\n"


def _turns(asked: str, said: str) -> list[dict[str, str]]:
    return [{"role": "user", "content": asked}, {"role": "assistant", "content": said}]


def _preference(text: str) -> str:
    return _line(chosen=_turns(text[:80], text), rejected=_turns(text[:80], text[80:]))


def _dense() -> Iterator[str]:
    """Two groups in every sentence of about seven words."""
    luck = random.Random(0)
    for _ in range(5000):
        yield " ".join(luck.choice(DENSE).format(*luck.sample(GROUPS, 2)) for _ in range(5))


def write(path: Path, case: str, megabytes: int, data: Path) -> None:
    _, is_dense, form = CASES[case]
    lines = _dense() if is_dense else (data / "wikitext2/test.txt").read_text("utf-8").splitlines()
    entries, size = cycle([form(line).encode() for line in lines if len(line) > 100]), 0
    plain = path.with_suffix(".jsonl") if path.suffix == ".parquet" else path
    with gzip.open(path, "wb", 1) if path.suffix == ".gz" else plain.open("wb") as file:
        while size < megabytes * 1e6:
            size += file.write(next(entries))
    if plain != path:
        import polars as pl

        pl.scan_ndjson(plain).sink_parquet(path, row_group_size=10_000)


def measure(case: str, megabytes: int, data: Path) -> tuple[float, float, float]:
    """Seconds, CPU seconds and peak megabytes."""
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, CASES[case][0])
        # Elsewhere, since a child's peak memory starts from its parent's.
        with ProcessPoolExecutor(1, get_context("spawn")) as writer:
            writer.submit(write, path, case, megabytes, data).result()
        started = time.monotonic()
        command = [sys.executable, "-m", "evenhand", "corpus", path.name, "--out", "run"]
        process = subprocess.Popen(command, cwd=folder, stdout=subprocess.DEVNULL)
        _, status, usage = os.wait4(process.pid, 0)
        seconds = time.monotonic() - started
        assert status == 0
        counts = json.loads(Path(folder, "run", "findings.json").read_text())["counts"]
        assert counts[0]["words"] > megabytes * 100_000
    peak = usage.ru_maxrss * (1 if sys.platform == "darwin" else 1024)
    return seconds, usage.ru_utime + usage.ru_stime, peak / 1e6


def main(data: str = "../shared/data") -> None:
    header(
        f"{LARGE} MB",
        "MB a second",
        "MB a CPU second",
        "Without start-up",
        f"Peak memory, {SMALL} MB",
        f"{LARGE} MB",
    )
    for case in CASES:
        (_, short, least), (seconds, cpu, peak) = (
            measure(case, size, Path(data).resolve()) for size in (SMALL, LARGE)
        )
        rates = LARGE / seconds, LARGE / cpu, (LARGE - SMALL) / (cpu - short)
        row(case, *(f"{rate:.0f}" for rate in rates), f"{least:.0f} MB", f"{peak:.0f} MB")


if __name__ == "__main__":
    main(*sys.argv[1:])
