"""A progress bar over a corpus's bytes, on a terminal's standard error."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager

from rich import progress as bars
from rich.console import Console


@contextmanager
def reading_bar(total: int, *, show: bool) -> Iterator[Callable[[int], None]]:
    console = Console(stderr=True)
    if not (show and (console.is_terminal or console.is_jupyter)):
        yield lambda done: None
        return
    columns = bars.DownloadColumn(), bars.TransferSpeedColumn(), bars.TimeRemainingColumn()
    with bars.Progress(
        "Reading", bars.BarColumn(), *columns, console=console, transient=True, refresh_per_second=2
    ) as bar:
        task = bar.add_task("", total=total)
        yield lambda done: bar.update(task, completed=done)
