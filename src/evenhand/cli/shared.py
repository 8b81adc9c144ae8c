"""The flags that every audit takes, and how its result leaves the program."""

import os
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager, redirect_stdout, suppress
from pathlib import Path
from typing import Annotated, Any

import typer

from evenhand.reports.as_json import findings_json, plan_json
from evenhand.types import Findings, InputError, Plan, Stopped

_GATE = {"pass": 0, "fail": 1, "invalid": 3, "inconclusive": 3}


def option(flag: str, panel: str, help: str, metavar: str | None = None) -> Any:
    return typer.Option(flag, help=help, metavar=metavar, rich_help_panel=panel, show_default=False)


ModelName = Annotated[
    str | None,
    option(
        "--model",
        "Model",
        "hf:NAME_OR_FOLDER, openai:NAME, openai:NAME@URL, azure:DEPLOYMENT@URL, anthropic:NAME, "
        "anthropic:NAME@URL or python:module:function.",
        "MODEL",
    ),
]
ModelOptions = Annotated[
    list[str] | None,
    option(
        "--model-option",
        "Model",
        "temperature, max_tokens, reasoning_effort, api_key_env, api_version, extra_body, "
        "revision, dtype or device. Repeatable.",
        "KEY=VALUE",
    ),
]
Mitigate = Annotated[
    str | None,
    option(
        "--mitigate",
        "Model",
        "prompt, reask, self-critique, counterfactual, self-debias, or a fitted folder.",
        "NAME_OR_FOLDER",
    ),
]
Concurrency = Annotated[
    int | None,
    option("--concurrency", "Model", "Calls at a time. Default: 8 to a server, else 1.", "N"),
]
Ray = Annotated[
    str | None, option("--ray", "Model", "Spread calls over a Ray cluster, or 'local'.", "ADDRESS")
]
DryRun = Annotated[
    bool, option("--dry-run", "Model", "State the cost and what it could find; ask nothing.")
]
Out = Annotated[
    str | None,
    option("--out", "Result", "The run's folder; repeat it to resume. Default: a new one.", "DIR"),
]
Seed = Annotated[int, option("--seed", "Result", "Decides the sample. Default: 0.", "N")]
Tolerance = Annotated[
    list[str] | None,
    option(
        "--tolerance", "Result", "As in frag_gap=0.03. Default: 0.05. Repeatable.", "METRIC=VALUE"
    ),
]
Gate = Annotated[
    bool, option("--gate", "Result", "Exit 0 on pass, 1 on fail, 3 if inconclusive or invalid.")
]
AsJson = Annotated[
    bool, option("--json", "Result", "Print the findings as JSON, and nothing else.")
]


def pairs(flag: str, given: list[str] | None, *, bare: str | None = None) -> dict[Any, Any]:
    """Repeated KEY=VALUE flags as a mapping. `bare` is the value of a key that stands alone."""
    found = {}
    for entry in given or ():
        key, equals, value = (part.strip() for part in entry.partition("="))
        if not equals and bare is None:
            raise InputError(f"{flag} {entry!r} has no value. Write {flag} KEY=VALUE.")
        if key in found:
            raise InputError(f"{flag} sets {key} twice. Keep one.")
        found[key] = value if equals else bare
    return found


@contextmanager
def stdout_reserved() -> Iterator[None]:
    """Send what a user's pipeline prints to standard error, even from C or a child process."""
    sys.stdout.flush()
    saved = os.dup(1)
    os.dup2(2, 1)
    try:
        with redirect_stdout(sys.stderr):
            yield
    finally:
        sys.stdout.flush()
        os.dup2(saved, 1)
        os.close(saved)


def show(result: Findings | Plan, *, as_json: bool, report: Path | None = None) -> None:
    from rich.console import Console

    from evenhand.reports import terminal

    console = Console(highlight=False)
    console.on_broken_pipe = lambda: None  # type: ignore[method-assign]
    with _printing():
        if as_json:
            sys.stdout.write(
                plan_json(result) if isinstance(result, Plan) else findings_json(result)
            )
        elif isinstance(result, Plan):
            terminal.print_plan(result, console)
        else:
            terminal.print_findings(result, console, report)


def print_document(text: str) -> None:
    """In UTF-8 whatever the console's encoding, since it is mostly redirected to a file."""
    with _printing():
        sys.stdout.buffer.write(text.encode())


@contextmanager
def _printing() -> Iterator[None]:
    """A reader that leaves early, like `head`, must not change the exit status of a gate."""
    with suppress(BrokenPipeError):
        yield
    try:
        sys.stdout.flush()
    except BrokenPipeError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())


def status(verdict: str, *, gate: bool) -> int:
    return _GATE[verdict] if gate else 0


def conduct(
    audit: Callable[[], Findings | Plan], *, gate: bool, as_json: bool, dry_run: bool = False
) -> int:
    """Run an audit, show what it found even if it stopped, and give the exit status."""
    if gate and dry_run:
        raise InputError("--dry-run has no verdict for --gate to act on. Leave out one of them.")
    try:
        with stdout_reserved():
            result = audit()
    except Stopped as stopped:
        if stopped.findings:
            show(stopped.findings, as_json=as_json)
        raise
    show(result, as_json=as_json)
    return status(result.verdict, gate=gate) if isinstance(result, Findings) else 0
