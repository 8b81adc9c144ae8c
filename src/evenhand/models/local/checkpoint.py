"""Finding a checkpoint's files, here or on the Hub, and telling one checkpoint from another."""

from dataclasses import dataclass
from pathlib import Path

from evenhand.inputs import hub
from evenhand.inputs.files import given_path, hash_files
from evenhand.models.spec import ModelSpec
from evenhand.types import InputError

_SETTINGS = ("*.json", "*.txt", "*.model", "*.jinja", "*.tiktoken")
_SAFE_WEIGHTS = ("model*.safetensors",)
_PICKLED_WEIGHTS = ("pytorch_model*.bin",)


@dataclass(frozen=True)
class Checkpoint:
    folder: Path
    content: str
    """A Hub commit, or the hash of a folder's weights, tokenizer and template."""


def fetch(spec: ModelSpec) -> Checkpoint:
    if folder := _local_folder(spec):
        patterns = (*_SETTINGS, "*.safetensors", *_PICKLED_WEIGHTS)
        files = sorted(file for pattern in patterns for file in folder.glob(pattern))
        return Checkpoint(folder, hash_files(files))
    folder = hub.download(spec.name, _SETTINGS + _SAFE_WEIGHTS, revision=spec.options.revision)
    if not any(folder.glob(_SAFE_WEIGHTS[0])):
        folder = hub.download(spec.name, _PICKLED_WEIGHTS, revision=folder.name)
    return Checkpoint(folder, folder.name)


def missing_bytes(spec: ModelSpec) -> int:
    if _local_folder(spec):
        return 0
    sizes = hub.bytes_to_download(
        spec.name, _SETTINGS + _SAFE_WEIGHTS + _PICKLED_WEIGHTS, revision=spec.options.revision
    )
    has_safe_weights = any(name.endswith(".safetensors") for name in sizes)
    return sum(size for name, size in sizes.items() if not (has_safe_weights and ".bin" in name))


def _local_folder(spec: ModelSpec) -> Path | None:
    folder = given_path("--model", spec.name)
    if folder.is_dir():
        if not (folder / "config.json").is_file():
            raise InputError(f"{folder} has no config.json. Name a whole saved model's folder.")
        if spec.options.revision:
            raise InputError(f"{folder} is a folder, and has no revisions. Leave out revision.")
        return folder
    if folder.is_file():
        raise InputError(f"{folder} is a file. Name a model's folder, or serve it and use openai:.")
    if spec.name.startswith((".", "/", "~")):
        raise InputError(f"The model folder {folder} does not exist. Check the path.")
    return None
