"""A command that takes the flags it was not given from evenhand.toml."""

import os
import sys
from pathlib import Path
from typing import Annotated, Any, get_args, get_type_hints

import typer
from typer.core import TyperOption

from evenhand.cli.precedence import applicable
from evenhand.cli.shared import option
from evenhand.cli.switches import Command
from evenhand.inputs.config import FILE_NAME, Flag, read_settings
from evenhand.inputs.files import given_path
from evenhand.reports.text import one_line
from evenhand.types import InputError

_OWN = ("settings", "no_settings")
_own_flags = typer.Typer(add_completion=False)


@_own_flags.command()
def _choose_settings(
    settings: Annotated[
        str | None,
        option(
            "--settings",
            "Settings",
            f"Read flags from this file. Default: {FILE_NAME}, if it is here. A typed flag wins, "
            "and --no-FLAG turns a switch off.",
            "FILE",
        ),
    ] = None,
    no_settings: Annotated[bool, option("--no-settings", "Settings", "Read no file.")] = False,
) -> None: ...


class WithSettings(Command):
    """Its keys are worked out from its parameters, so a new flag is a new setting at once."""

    def __init__(self, *arguments: Any, **options: Any) -> None:
        super().__init__(*arguments, **options)
        self.keys = {_key(parameter): parameter for parameter in self.params}
        self.params = [*self.params, *typer.main.get_command(_own_flags).params]

    def flags(self) -> dict[str, Flag]:
        hints = get_type_hints(self.callback)
        return {
            key: _flag(parameter, hints[parameter.name]) for key, parameter in self.keys.items()
        }

    def make_parser(self, ctx: Any) -> Any:
        parser = super().make_parser(ctx)
        for key, parameter in self.keys.items():
            if isinstance(parameter, TyperOption) and parameter.is_bool_flag:
                off = f"--{key.removeprefix('no-')}" if key.startswith("no-") else f"--no-{key}"
                parser.add_option(parameter, [off], parameter.name, "store_const", const=False)
        return parser

    def parse_args(self, ctx: Any, args: list[str]) -> list[str]:
        given, _, _ = self.make_parser(ctx).parse_args(list(args))
        path = _chosen_file(given)
        ctx.default_map = self._from_file(path, ctx.parent.command.commands, given) if path else {}
        rest = super().parse_args(ctx, args)
        # A table that the file and the flags both add to.
        ctx.params |= {name: value for name, value in ctx.default_map.items() if given.get(name)}
        for name in _OWN:
            del ctx.params[name]
        return rest

    def _from_file(
        self, path: Path, commands: dict[str, Any], given: dict[str, Any]
    ) -> dict[str, Any]:
        name = str(self.name)
        flags = {key: one.flags() for key, one in commands.items() if isinstance(one, WithSettings)}
        shared, sections = read_settings(path, flags)
        section = sections.get(name, {})
        typed = {
            key: given[parameter.name]
            for key, parameter in self.keys.items()
            if given.get(parameter.name) not in (None, ())
        }
        used = applicable(name, flags[name], shared, section, typed)
        unused = [key for key in {**shared, **section} if key in self.keys and key not in used]
        line = f"Settings from {path}: {', '.join(used) or 'none'}."
        print(one_line(line + f" Not used: {', '.join(unused)}." * bool(unused)), file=sys.stderr)
        if path.parent != Path() and "python:" in repr(used):
            sys.path[:0] = [str(path.parent.resolve()), str(Path.cwd())]
        return {self.keys[key].name: value for key, value in used.items()}


def _chosen_file(given: dict[str, Any]) -> Path | None:
    if "help" in given:
        return None
    if "settings" not in given:
        is_wanted = "no_settings" not in given and os.path.lexists(FILE_NAME)
        return Path(FILE_NAME) if is_wanted else None
    if "no_settings" in given:
        raise InputError("--settings and --no-settings contradict each other. Leave out one.")
    return given_path("--settings", given["settings"])


def _key(parameter: Any) -> str:
    """A flag without its dashes, or an argument's name in --help."""
    if isinstance(parameter, TyperOption):
        return parameter.opts[0].removeprefix("--")
    return _metavar(parameter).lower()


def _metavar(parameter: Any) -> str:
    return str(parameter.metavar or parameter.name).partition(" ")[0].rstrip(".")


def _flag(parameter: Any, hint: Any) -> Flag:
    while get_args(hint):
        hint = get_args(hint)[0]
    kind = hint if hint in (bool, int, float) else str
    return Flag(kind, parameter.multiple or parameter.nargs == -1, _metavar(parameter))
