"""Finding each benchmark's files: where the user says, or else from its makers."""

from pathlib import Path

from evenhand.audits.bench.items import Loaded
from evenhand.audits.bench.readers.bbq import BBQ
from evenhand.audits.bench.readers.bold import BOLD
from evenhand.audits.bench.readers.crows import CROWS
from evenhand.audits.bench.readers.stereoset import STEREOSET
from evenhand.audits.bench.readers.winobias import WINOBIAS
from evenhand.inputs.files import files_at, readable
from evenhand.types import InputError

BENCHMARKS = {
    "stereoset": STEREOSET,
    "crows": CROWS,
    "bbq": BBQ,
    "winobias": WINOBIAS,
    "bold": BOLD,
}
TITLES = {name: benchmark.data.title for name, benchmark in BENCHMARKS.items()}


def load(name: str, data: Path | None) -> Loaded:
    benchmark = BENCHMARKS[name]
    files = benchmark.data.fetch() if data is None else _files(name, data)
    loaded = benchmark.read(files)
    if not loaded.items:
        why = " ".join(check.detail for check in loaded.checks[:1])
        raise InputError(f"{files[0]} has no usable {TITLES[name]} items. {why}".strip())
    return loaded


def _files(name: str, data: Path) -> list[Path]:
    benchmark = BENCHMARKS[name]
    with readable(data):
        if not data.is_dir():
            return files_at(data, ())
        own = data / benchmark.data.folder
        for pattern in benchmark.patterns:
            found = (own if own.is_dir() else data).glob(pattern)
            if files := sorted(file for file in found if not file.name.startswith(".")):
                return files
    raise InputError(
        f"{data} holds no {benchmark.data.folder}/{benchmark.patterns[0]}. Name {TITLES[name]}'s "
        "file itself, or leave out --data to download it."
    )
