"""YAML with every scalar as text, so that `no` and `007` survive, and within the limits."""

import re
from pathlib import Path
from typing import Any

import yaml

from evenhand.inputs import limits
from evenhand.inputs.files import open_text, readable, well_formed
from evenhand.types import InputError

_BLANK = ("", "~", "null")
_NODE_BYTES = 4
"""The least that an entry takes when it is written out."""


class Entry(dict[str, Any]):
    """A mapping that knows the line on which it begins."""

    line: int


def read_yaml(path: Path) -> Any:
    """A key left blank counts as absent, and a repeated key is refused."""
    with readable(path):
        limits.check_file(path, limits.YAML_BYTES, "YAML", "Split it, or save it as JSON Lines.")
    with open_text(path) as file:
        text = file.read()
    # libyaml is ten times as fast, but refuses the escapes with which JSON writes an emoji.
    is_plain = yaml.__with_libyaml__ and not re.search(r"\\u[dD]", text)
    loader = yaml.CBaseLoader if is_plain else yaml.BaseLoader
    try:
        _check_extent(yaml.parse(text, loader))
        root = yaml.compose(text, loader)
        return root and _value(root)
    except yaml.MarkedYAMLError as error:
        line = f", line {error.problem_mark.line + 1}" if error.problem_mark else ""
        is_stray = "start any token" in str(error.problem)
        fix = (
            "Indent with spaces, and quote text that begins with a sign."
            if is_stray
            else "Correct it."
        )
        raise InputError(f"{path}{line}: cannot be read as YAML: {error.problem}. {fix}") from None
    except yaml.YAMLError:
        raise InputError(f"{path} cannot be read as YAML. Save it as plain YAML text.") from None


def _check_extent(events: Any) -> None:
    """Measure the document as if its aliases were written out, before any of it is built."""
    anchored: dict[str | None, tuple[int, int]] = {}
    # For each collection that is open: its anchor, the size before it, and its deepest level.
    around: list[list[Any]] = [[None, 0, 0]]
    total = 0
    for event in events:
        size, depth = 0, 0
        if isinstance(event, yaml.CollectionStartEvent):
            around.append([event.anchor, total, 0])
            size = _NODE_BYTES
        elif isinstance(event, yaml.CollectionEndEvent):
            anchor, before, inner = around.pop()
            depth = inner + 1
            anchored[anchor] = total - before, depth
        elif isinstance(event, yaml.ScalarEvent):
            size = max(len(event.value), _NODE_BYTES)
            anchored[event.anchor] = size, 0
        elif isinstance(event, yaml.AliasEvent):
            is_within_itself = any(event.anchor == anchor for anchor, _, _ in around)
            size, depth = (
                (0, limits.DEPTH) if is_within_itself else anchored.get(event.anchor, (0, 0))
            )
        total += size
        around[-1][2] = max(around[-1][2], depth)
        if len(around) - 1 + depth > limits.DEPTH:
            raise _fault(event, f"it is nested over {limits.DEPTH} levels deep")
        if total > limits.YAML_BYTES:
            most = limits.size(limits.YAML_BYTES)
            raise _fault(event, f"with its aliases written out it is over {most}, the most")


def _value(node: Any) -> Any:
    if isinstance(node, yaml.ScalarNode):
        text = node.value.encode("utf-16", "surrogatepass").decode("utf-16", "surrogatepass")
        return well_formed(text)
    if isinstance(node, yaml.SequenceNode):
        return [_value(part) for part in node.value]
    entry, seen = Entry(), set()
    entry.line = node.start_mark.line + 1
    for key, value in node.value:
        if not isinstance(key, yaml.ScalarNode):
            raise _fault(key, "a key is not plain text; put quotes round any text that has { or [")
        if key.value in seen:
            raise _fault(key, f"the key {key.value!r} appears twice")
        seen.add(key.value)
        if key.value == "<<" and not key.style:
            for merged in value.value if isinstance(value, yaml.SequenceNode) else [value]:
                if not isinstance(merged, yaml.MappingNode):
                    raise _fault(key, "<< can merge only mappings")
                entry.update({k: v for k, v in _value(merged).items() if k not in entry})
        elif isinstance(value, yaml.ScalarNode) and not value.style and value.value in _BLANK:
            entry[_value(key)] = None
        else:
            entry[_value(key)] = _value(value)
    for blank in [name for name, value in entry.items() if value is None]:
        del entry[blank]
    return entry


def _fault(node: Any, problem: str) -> yaml.MarkedYAMLError:
    return yaml.MarkedYAMLError(problem=problem, problem_mark=node.start_mark)
