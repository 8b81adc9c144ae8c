"""A fitted mitigation's folder: what it is as JSON, and its numbers as safetensors."""

import json
import os
from pathlib import Path
from typing import Any

from pydantic import BaseModel, ConfigDict, Field, ValidationError

from evenhand.inputs.documents import explain
from evenhand.inputs.files import hash_files, hash_json, open_text
from evenhand.mitigations.catalogue import METHODS
from evenhand.models.edit import EditKind
from evenhand.runs.folder import write_file
from evenhand.types import InputError

FORMAT = 1
RECORD = "mitigation.json"
TENSORS = "tensors.safetensors"


class Record(BaseModel):
    model_config = ConfigDict(frozen=True)

    format: int
    method: str
    target: str
    placebo: bool
    options: dict[str, Any]
    """Those that were not left at their defaults."""
    strength: float = Field(ge=0, allow_inf_nan=False)
    model: str
    weights: str
    kind: EditKind
    settings: dict[str, Any]
    sha256: str
    parameters: int
    fitted_on: list[str]
    """The benchmark terms and items that it has seen, and so may not be measured on."""
    held_out_loss: tuple[float, float] | None
    """Before and after training."""
    recipe: str
    """The hash of all that went into the fit."""

    @property
    def digest(self) -> str:
        return hash_json([self.kind, self.settings, self.sha256])


def is_saved(folder: Path) -> bool:
    return os.path.isfile(folder / RECORD)  # noqa: PTH113 - never raises, unlike Path.is_file


def write(folder: Path, record: Record) -> None:
    write_file(folder / RECORD, record.model_dump_json(indent=1) + "\n")


def read(folder: Path) -> Record:
    path = folder / RECORD
    with open_text(path) as file:
        text = file.read()
    try:
        document = json.loads(text)
        if isinstance(version := document["format"], int) and version > FORMAT:
            raise InputError(f"{path} has format {version}, which is newer. Upgrade Evenhand.")
        record = Record.model_validate(document)
    except ValidationError as error:
        raise InputError(f"{path}: {explain(error)}") from None
    except (ValueError, TypeError, KeyError, RecursionError):
        raise InputError(f"{path} is damaged. Restore it, or fit it again.") from None
    if record.method not in METHODS or not METHODS[record.method].fitter:
        raise InputError(f"{path} names the unknown method {record.method!r}. Upgrade Evenhand.")
    if hash_files([folder / TENSORS]) != record.sha256:
        raise InputError(f"{folder / TENSORS} has changed since it was fitted. Restore it.")
    return record
