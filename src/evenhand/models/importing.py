"""Importing a user's function from the current folder, and hashing the code behind it."""

import ast
import functools
import importlib
import inspect
import sys
from collections.abc import Iterator
from pathlib import Path

from evenhand.inputs.files import hash_files, hash_json
from evenhand.models.spec import Pipeline
from evenhand.types import InputError

_imported: dict[str, str] = {}
"""The hash of each module's source when this process first ran it."""


def import_function(name: str) -> tuple[Pipeline, str]:
    """The function, and the hash of its module and of the modules it imports from beside it."""
    module_name, function_name = name.split(":")
    if str(Path.cwd()) not in sys.path:
        sys.path.insert(0, str(Path.cwd()))
    importlib.invalidate_caches()
    try:
        module = importlib.import_module(module_name)
    except (Exception, SystemExit) as error:
        if isinstance(error, ModuleNotFoundError) and f"{module_name}.".startswith(
            f"{error.name}."
        ):
            raise InputError(
                f"There is no module {module_name} here. Run from the folder that holds it, "
                "and leave off any .py."
            ) from None
        raise InputError(
            f"Importing {module_name} raised {type(error).__name__}: {error}. Correct that module."
        ) from None
    try:
        function = functools.reduce(getattr, function_name.split("."), module)
    except AttributeError:
        function = None
    if not callable(function):
        raise InputError(f"{module_name} has no function {function_name}. Check the name.")
    if not (file := getattr(module, "__file__", None)):
        return function, hash_function(function)
    source = hash_files(sorted(_sources(Path(file), module_name)))
    if _imported.setdefault(file, source) != source:
        raise InputError(f"{module_name} has changed since it was imported. Restart Python.")
    return function, source


def hash_function(function: Pipeline, outer: tuple[object, ...] = ()) -> str:
    """Hash a function's source, and the texts, numbers and helpers beside it that it refers to."""
    if isinstance(function, functools.partial):
        bound = (function.args, tuple(function.keywords.items()))
        return hash_json([hash_function(function.func), _constants(bound)])
    code = function if inspect.isroutine(function) else type(function).__call__
    values = dict(getattr(getattr(function, "__self__", function), "__dict__", {}))
    compiled = getattr(code, "__code__", None)
    if compiled is not None:
        scope = inspect.getclosurevars(code)
        values |= {**scope.globals, **scope.nonlocals, "": getattr(code, "__defaults__", None)}
    for name, value in values.items():
        if inspect.isfunction(value) and value.__module__ == code.__module__ and value not in outer:
            values[name] = hash_function(value, (*outer, function, value))
    try:
        source = inspect.getsource(code)
    except (OSError, TypeError):
        source = repr((compiled.co_code, _constants(compiled.co_consts))) if compiled else ""
    return hash_json([source, _constants(tuple(sorted(values.items())))])


def _constants(value: object) -> object:
    # Lists, clients and the like change as the function runs, so only their type counts.
    if isinstance(value, tuple):
        return [_constants(part) for part in value]
    return value if isinstance(value, str | int | float | None) else type(value).__name__


def _sources(file: Path, module_name: str) -> set[Path]:
    depth = module_name.count(".") + (file.stem == "__init__")
    root = file.parents[depth]
    if root.name in ("site-packages", "dist-packages") or file.suffix != ".py":
        return {file}
    found, unread = {file}, [file]
    while unread:
        new = set(_local_imports(unread.pop(), root)) - found
        found |= new
        unread += new
    return found


def _local_imports(file: Path, root: Path) -> Iterator[Path]:
    try:
        tree = ast.parse(file.read_bytes())
    except (SyntaxError, ValueError):
        return  # Imported only on some branch; its bytes are still hashed.
    for node in ast.walk(tree):
        if isinstance(node, ast.Import):
            start, names = root, [alias.name for alias in node.names]
        elif isinstance(node, ast.ImportFrom) and node.level <= len(file.parents):
            start = file.parents[node.level - 1] if node.level else root
            names = [f"{node.module or ''}.{alias.name}" for alias in node.names]
        else:
            continue
        for name in names:
            place = start
            for part in filter(None, name.split(".")):
                place = place / part
                yield from filter(Path.is_file, (place.with_suffix(".py"), place / "__init__.py"))
