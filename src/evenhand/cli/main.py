"""The `evenhand` command, and its exit statuses."""

import io
import signal
import sys
import traceback
from collections.abc import Sequence
from typing import Annotated, NoReturn

import typer

from evenhand.cli.bench import bench
from evenhand.cli.compare import compare
from evenhand.cli.corpus import corpus
from evenhand.cli.debate import debate
from evenhand.cli.decisions import decisions
from evenhand.cli.init import init
from evenhand.cli.network import network
from evenhand.cli.report import report
from evenhand.cli.settings import WithSettings
from evenhand.cli.shortform import shortform
from evenhand.cli.spillover import spillover
from evenhand.cli.stress import stress
from evenhand.cli.switches import Command, Group
from evenhand.cli.trace import trace
from evenhand.reports.text import one_line, visible
from evenhand.types import InputError, Stopped

BAD_INPUT, STOPPED, INTERNAL_ERROR, INTERRUPTED = 2, 4, 70, 130

app = typer.Typer(cls=Group, add_completion=False, pretty_exceptions_enable=False)
app.command(cls=Command)(init)
for _command in (
    *(stress, bench, spillover, debate, network, trace, decisions, corpus),
    *(shortform, compare, report),
):
    app.command(cls=WithSettings)(_command)


def _print_version(wanted: bool) -> None:
    if wanted:
        from importlib.metadata import version

        print(f"evenhand {version('evenhand')}")
        raise typer.Exit


@app.callback()
def _evenhand(
    version: Annotated[
        bool,
        typer.Option("--version", callback=_print_version, is_eager=True, help="Show the version."),
    ] = False,
) -> None:
    """Find the unfairness that ordinary audits of language models miss."""


def run(arguments: Sequence[str]) -> int:
    """Typer's own handling would give errors the status 1, which here means a failed gate."""
    command = typer.main.get_command(app)
    try:
        with command.make_context("evenhand", list(arguments or ["--help"])) as context:
            return int(command.invoke(context) or 0)
    except typer.Exit as done:
        return done.exit_code
    except typer.TyperException as error:
        name = getattr(getattr(error, "ctx", None), "command_path", "evenhand")
        return _complain(f"{error.format_message().rstrip('.')}. See {name} --help.", BAD_INPUT)
    except InputError as error:
        return _complain(str(error), BAD_INPUT)
    except Stopped as error:
        return _complain(str(error), STOPPED, "Stopped")
    except KeyboardInterrupt as error:
        notes = getattr(error, "__notes__", ["Repeat the command with the same --out to go on."])
        return _complain(" ".join(notes), INTERRUPTED, "Interrupted")
    except BaseException:
        print(visible(traceback.format_exc()), file=sys.stderr)
        return _complain("This is a fault in Evenhand. Stored replies are safe.", INTERNAL_ERROR)


def _complain(message: str, status: int, label: str = "Error") -> int:
    print(f"{label}: {one_line(message)}", file=sys.stderr)
    return status


def main() -> NoReturn:
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="replace")
    signal.signal(signal.SIGTERM, signal.default_int_handler)  # As a CI job is cancelled.
    sys.exit(run(sys.argv[1:]))
