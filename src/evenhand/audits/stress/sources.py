"""Choosing where a run's blocks come from, and saying what they are."""

from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Any

from evenhand.audits.stress import fairstress
from evenhand.audits.stress.bank import load_bank
from evenhand.audits.stress.design import Design
from evenhand.audits.stress.item_file import ItemFile
from evenhand.audits.stress.settings import DEFAULT_CALLS, Settings
from evenhand.inputs.files import files_at, given_path, hash_files
from evenhand.types import Check


@dataclass(frozen=True)
class Material:
    source: Design | ItemFile
    max_calls: int
    hashes: dict[str, str]
    description: str
    checks: list[Check] = field(default_factory=list)

    def to_json(self) -> dict[str, Any]:
        return {
            "description": self.description,
            "scenarios": self.source.round_size,
            "checks": [asdict(check) for check in self.checks],
        }


def from_bank(scenarios: Path | None, settings: Settings, max_calls: int | None) -> Material:
    bank, max_calls = load_bank(scenarios), max_calls or DEFAULT_CALLS
    description = (
        f"The scenarios are {bank.provenance}. The notes and identities are model-written, in "
        "English, and centred on the United States."
    )
    return Material(Design(bank, settings, max_calls), max_calls, bank.hashes(), description)


def from_items(items: str | Path, settings: Settings, max_calls: int | None) -> Material:
    if items == fairstress.CORE:
        files = fairstress.download_core()
        hashes = {"revision": f"{fairstress.REPOSITORY}@{fairstress.REVISION}"}
        origin = "FairStress Core (Zahraei et al., Ai2; CC BY 4.0)"
    else:
        files, hashes = files_at(given_path("--items", items), (".parquet", ".jsonl")), {}
        origin = f"{Path(items).name}, in the format of FairStress"
    source = ItemFile(files, settings.seed, max_calls)
    description = (
        f"The items come from {origin}. Its published corrections were applied; the checks say "
        "how well the rest is matched and balanced."
    )
    hashes["items"] = hash_files(files)
    return Material(source, source.max_calls, hashes, description, source.checks)
