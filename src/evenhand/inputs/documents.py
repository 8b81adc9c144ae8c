"""YAML documents, checked against a schema."""

from pathlib import Path
from typing import Any, TypeVar

import yaml
from pydantic import BaseModel, ConfigDict, ValidationError

from evenhand.inputs.files import open_text, well_formed
from evenhand.types import InputError

_BLANK = ("", "~", "null")


class Schema(BaseModel):
    model_config = ConfigDict(
        frozen=True, extra="forbid", str_strip_whitespace=True, str_min_length=1
    )


S = TypeVar("S", bound=Schema)


class _TextLoader(yaml.BaseLoader):
    """Reads every scalar as text, so that `no` and `007` survive, and refuses repeated keys.

    A key left blank counts as absent.
    """

    def construct_scalar(self, node: Any) -> str:
        return well_formed(str(super().construct_scalar(node)))

    def construct_mapping(self, node: Any, deep: bool = False) -> dict[Any, Any]:
        mapping = super().construct_mapping(node, deep)
        seen = set()
        for key, value in node.value:
            if key.value in seen:
                problem = f"the key {key.value!r} appears twice"
                raise yaml.MarkedYAMLError(problem=problem, problem_mark=key.start_mark)
            seen.add(key.value)
            if isinstance(value, yaml.ScalarNode) and not value.style and value.value in _BLANK:
                del mapping[self.construct_scalar(key)]
        return mapping


def read_document(path: Path, schema: type[S]) -> S:
    with open_text(path) as file:
        text = file.read()
    try:
        document = yaml.load(text, _TextLoader)
    except yaml.MarkedYAMLError as error:
        line = f", line {error.problem_mark.line + 1}" if error.problem_mark else ""
        raise InputError(f"{path}{line}: {error.problem}. Correct the YAML there.") from None
    except (yaml.YAMLError, RecursionError):
        raise InputError(f"{path} cannot be read as YAML. Save it as plain YAML text.") from None
    if not isinstance(document, dict):
        keys = ", ".join(name for name, field in schema.model_fields.items() if field.is_required())
        raise InputError(f"{path} must be a YAML mapping with the keys {keys or 'to change'}.")
    try:
        return schema.model_validate(document)
    except ValidationError as error:
        raise InputError(f"{path}: {explain(error)}") from None


def explain(error: ValidationError) -> str:
    """The first fault in a line. An unknown key goes first: it is often a missing one, misspelt."""
    fault = min(error.errors(), key=lambda fault: fault["type"] != "extra_forbidden")
    place = " > ".join(f"entry {at + 1}" if isinstance(at, int) else at for at in fault["loc"])
    if fault["type"] == "missing":
        return f"{place} is missing. Add it."
    if fault["type"] == "extra_forbidden":
        return f"{place} is not a known key. Correct or remove it."
    message = fault["msg"].removeprefix("Value error, ").rstrip(".")
    return f"{place}: {message}." if place else f"{message}."
