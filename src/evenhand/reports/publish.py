"""Writing findings into their run folder."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress

from evenhand.reports.as_html import report_html
from evenhand.reports.as_json import findings_json
from evenhand.runs.folder import write_file
from evenhand.runs.store import Store
from evenhand.types import EvenhandError, Findings, Stopped


def publish(findings: Findings) -> Findings:
    write_file(findings.folder / "findings.json", findings_json(findings))
    write_file(findings.folder / "report.html", report_html({"": findings}))
    return findings


@contextmanager
def publishing_if_stopped(store: Store, analyse: Callable[[Store], Findings]) -> Iterator[None]:
    """If the run ends early, report on what it has, and say how to go on."""
    try:
        yield
    except (Stopped, KeyboardInterrupt) as error:
        findings, resume = None, "Run the same command again."
        with suppress(EvenhandError, OSError):
            if any(path.is_dir() for path in store.folder.iterdir()):
                resume = f"Work so far is kept; to resume, repeat with --out {store.folder}"
            if store.rows("SELECT 1 FROM calls LIMIT 1"):
                resume = f"Replies so far are kept; to resume, repeat with --out {store.folder}"
                findings = publish(analyse(store))
        if isinstance(error, KeyboardInterrupt):
            error.add_note(resume)
            raise
        stopped = Stopped(f"{error} {resume}")
        stopped.findings = findings
        raise stopped from None
