"""Progress bars, on standard error."""

import logging
import time
from collections.abc import Iterator
from contextlib import contextmanager

from rich.console import Console
from rich.progress import BarColumn, MofNCompleteColumn, Progress, TextColumn, TimeElapsedColumn, TimeRemainingColumn

log = logging.getLogger(__name__)

_QUIET_SECONDS = 30


class Bar:
    """Where no terminal shows a bar, a line is logged now and then."""

    def __init__(self, display: Progress, label: str, total: int | None) -> None:
        self._display, self._task = display, display.add_task(label, total=total)
        self._logged = time.monotonic()

    def advance(self, count: int) -> None:
        self.update(int(self._display.tasks[0].completed) + count)

    def update(self, done: int, total: int | None = None) -> None:
        self._display.update(self._task, completed=done, total=total)
        if self._display.disable and time.monotonic() - self._logged > _QUIET_SECONDS:
            task, self._logged = self._display.tasks[0], time.monotonic()
            log.info("%s: %s%s", task.description, f"{done:,}", f" of {task.total:,.0f}" if task.total else "")


@contextmanager
def progress(label: str, total: int | None = None) -> Iterator[Bar]:
    console = Console(stderr=True)
    columns = (
        TextColumn("{task.description}", markup=False),
        BarColumn(),
        MofNCompleteColumn(),
        TimeElapsedColumn(),
        TimeRemainingColumn(),
    )
    with Progress(
        *columns, console=console, transient=True, redirect_stdout=False, disable=not console.is_terminal
    ) as display:
        yield Bar(display, label, total)
