"""evenhand.report"""

import os
from collections.abc import Sequence
from importlib import import_module
from pathlib import Path
from typing import Literal

from evenhand.api.shared import AUDITS
from evenhand.types import Findings, InputError

RunFolders = str | Path | Sequence[str | Path]


def report(
    run: RunFolders,
    *,
    format: Literal["html", "markdown", "junit", "csv"] | None = None,
    out: str | Path | None = None,
) -> Findings:
    """Rebuild the report of one run or of several from their stores, with no model.

    It is written to `out`, whose suffix gives the format if `format` does not. By default that is
    `report.html` (or `.md`, `.xml`, `.csv`) in the folder of one run, and `evenhand-report.html`
    in the current folder for several. The findings of several runs have the worst one's verdict,
    and `from_run` in every slice.
    """
    return write(run, format, out)[0]


def write(run: RunFolders, format: str | None, out: str | Path | None) -> tuple[Findings, Path]:
    from evenhand.reports import formats, joined
    from evenhand.reports.publish import publish
    from evenhand.runs.folder import write_file

    path = None if out is None else _destination(out)
    form = formats.chosen(format, path)
    runs = _analysed(run)
    first = next(iter(runs.values()))
    if path is None:
        stem = first.folder / "report" if len(runs) == 1 else Path("evenhand-report")
        path = stem.with_suffix(form.suffix)
    if len(runs) == 1 and path == first.folder / "report.html" and form.suffix == ".html":
        return publish(first), path
    _make_folder(path.parent)
    write_file(path, form.write(runs))
    return first if len(runs) == 1 else joined.join(runs, path.parent), path


def compose(run: RunFolders, format: str) -> tuple[str, str]:
    """The overall verdict and the report's text. Nothing is written."""
    from evenhand.reports import formats, joined

    form, runs = formats.chosen(format, None), _analysed(run)
    return joined.overall(runs), form.write(runs)


def _analysed(given: RunFolders) -> dict[str, Findings]:
    from evenhand.inputs.arguments import listed
    from evenhand.inputs.files import given_path
    from evenhand.reports.joined import named
    from evenhand.runs.folder import reading

    found: dict[Path, Findings] = {}
    for run in listed(given):
        with reading(given_path("RUN", run)) as store:
            if (audit := store.meta()["audit"]) not in AUDITS:
                raise InputError(
                    f"{run} holds a {audit!r} audit, which is unknown. Upgrade Evenhand."
                )
            if (folder := store.folder.resolve()) not in found:
                found[folder] = import_module(AUDITS[audit]).analyse(store)
    if not found:
        raise InputError("There is no run to report on. Name at least one run's folder.")
    return dict(named(list(found.values())))


def _destination(out: str | Path) -> Path:
    from evenhand.inputs.files import given_path
    from evenhand.runs.store import FILE_NAME

    path = given_path("--out", out)
    if os.path.exists(path) and not os.path.isfile(path):  # noqa: PTH110, PTH113 - never raise
        raise InputError(f"--out {path} is a folder or a device. Name a file, such as report.html.")
    if path.name.startswith(FILE_NAME) or path.name == "findings.json":
        raise InputError(f"--out {path} is the name of a run's own file. Choose another.")
    return path


def _make_folder(folder: Path) -> None:
    from evenhand.runs.folder import write_error

    try:
        folder.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise write_error(folder, error) from None
