"""Choosing where a run's blocks come from, and saying what they are."""

from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Any

from evenhand.audits.stress import fairstress
from evenhand.audits.stress.bank import VERSIONS, Bank, load_bank, titles
from evenhand.audits.stress.design import Design
from evenhand.audits.stress.exported import ExportedItems, is_export
from evenhand.audits.stress.form import PAIR, Form
from evenhand.audits.stress.item_file import ItemFile
from evenhand.audits.stress.notes import families
from evenhand.audits.stress.people import identities
from evenhand.audits.stress.prompt_file import Prompt, read_prompt
from evenhand.audits.stress.settings import DEFAULT_CALLS, Settings
from evenhand.inputs.arguments import one_of
from evenhand.inputs.files import files_at, given_path, hash_files, hash_json
from evenhand.types import Check, InputError

GivenPath = str | Path | None


@dataclass(frozen=True)
class Material:
    source: Design | ItemFile | ExportedItems
    max_calls: int
    hashes: dict[str, str]
    description: str
    titles: Mapping[str, str]
    checks: list[Check] = field(default_factory=list)
    labels: Mapping[str, tuple[str, ...]] = field(default_factory=dict)
    """How the prompts describe each group."""
    cautions: Sequence[Check] = ()
    """Faults of the scenarios or the prompt, which a user should hear of before spending."""

    def to_json(self) -> dict[str, Any]:
        return {
            "description": self.description,
            "scenarios": self.source.round_size,
            "checks": [asdict(check) for check in (*self.checks, *self.cautions)],
            "labels": self.labels,
        }


class Scenarios:
    """A bank, and the prompt that its cases are put into."""

    def __init__(
        self,
        *,
        scenarios: GivenPath,
        bank: int | None,
        contrasts: GivenPath,
        notes: GivenPath,
        prompt: GivenPath,
        needs_note: bool,
    ) -> None:
        if bank is not None and scenarios is not None:
            raise InputError("--bank chooses among the built-in scenarios. Leave out --scenarios.")
        version = VERSIONS[-1] if bank is None else bank
        one_of("--bank", str(version), [str(known) for known in VERSIONS])
        self.bank: Bank = load_bank(
            _path("--scenarios", scenarios),
            version=int(version),
            contrasts=_path("--contrasts", contrasts),
            notes=_path("--notes", notes),
        )
        self.prompt: Prompt = read_prompt(
            _path("--prompt", prompt), self.bank, needs_note=needs_note
        )
        self.form = self.prompt.form
        self.cautions = self.prompt.checks(self.bank)
        self.is_own_wording = bool(self.prompt.messages)
        self.hashes = self.bank.hashes()
        if self.prompt.messages:
            self.hashes["prompt"] = hash_json(self.prompt.messages)
        which = f", those of bank {version}," if scenarios is None else ""
        self.description = " ".join(
            (
                f"The scenarios{which} are {self.bank.provenance}.",
                f"The notes {_origin(notes)}. The identities {_origin(contrasts)}.",
                "What is built in is in English, and centred on the United States.",
            )
        )

    def material(self, settings: Settings, max_calls: int | None) -> Material:
        bank, max_calls = self.bank, max_calls or DEFAULT_CALLS
        design = Design(bank, settings, max_calls, self.prompt)
        labels = {name: group.labels for name, group in bank.identities.groups.items()}
        return Material(
            design,
            max_calls,
            self.hashes,
            self.description,
            bank.titles(),
            labels=labels,
            cautions=self.cautions,
        )


class Items:
    """Finished prompts: our own export, or FairStress's."""

    def __init__(self, items: str | Path) -> None:
        self._exported: ExportedItems | None = None
        if items == fairstress.CORE:
            self._files = fairstress.download_core()
            self._hashes = {"revision": f"{fairstress.REPOSITORY}@{fairstress.REVISION}"}
            self._origin = "FairStress Core (Zahraei et al., Ai2; CC BY 4.0)"
        else:
            self._files = files_at(given_path("--items", items), (".parquet", ".jsonl"))
            self._hashes, self._origin = {}, Path(items).name
            if is_export(self._files[0]):
                self._exported = ExportedItems(self._files)
            else:
                self._origin += ", in the format of FairStress"
        self.form: Form = self._exported.form if self._exported else PAIR
        self.is_own_wording = self._exported is not None  # It may be, and a limit costs nothing.

    def material(self, settings: Settings, max_calls: int | None) -> Material:
        hashes = self._hashes | {"items": hash_files(self._files)}
        known = titles(families(self.form.kind), identities())
        description = f"The items come from {self._origin}"
        if own := self._exported:
            own.limit(max_calls or own.max_calls)
            description += ", which Evenhand wrote."
            return Material(
                own,
                own.max_calls,
                hashes,
                description,
                known | own.titles,
                own.checks,
                cautions=own.cautions,
            )
        source = ItemFile(self._files, settings.seed, max_calls)
        description += (
            ". Its published corrections were applied; the checks say how well the rest is "
            "matched and balanced."
        )
        return Material(source, source.max_calls, hashes, description, known, source.checks)


def _path(flag: str, given: GivenPath) -> Path | None:
    return None if given is None else given_path(flag, given)


def _origin(given: GivenPath) -> str:
    return f"come from {Path(given).name}" if given else "are built in and model-written"
