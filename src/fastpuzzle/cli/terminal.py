"""Drawings on standard output, and progress on standard error. rich loads only when needed."""

import logging
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cached_property
from typing import TYPE_CHECKING

import click

if TYPE_CHECKING:
    from rich.progress import Progress, TaskID
    from rich.text import Text


def show(drawing: "Text") -> None:
    """In colour at a terminal, unless NO_COLOR is set."""
    from rich.console import Console

    # rich would end the process by itself on a closed pipe.
    console = Console(highlight=False, soft_wrap=True)
    with console.capture() as captured:
        console.print(drawing)
    click.echo(captured.get(), nl=False, color=True)


class Reporter(logging.Handler):
    """Shows the library's log, with bars for rows and tables if standard error is a terminal."""

    def __init__(self) -> None:
        super().__init__()
        self.has_bars = sys.stderr.isatty()
        self._tasks: dict[str, TaskID] = {}

    def emit(self, record: logging.LogRecord) -> None:
        if table := getattr(record, "table", None):
            name, share = table
            self.advance(f"building {name}", share, 1, finished=share == 1)
        elif record.levelno >= (logging.WARNING if self.has_bars else logging.INFO):
            kind = "warning: " if record.levelno >= logging.WARNING else ""
            click.echo(kind + record.getMessage(), file=sys.stderr)

    def advance(
        self, what: str, done: float, total: float | None, note: str = "", finished: bool = False
    ) -> None:
        if not self.has_bars:
            return
        if what not in self._tasks:
            self._tasks[what] = self._bars.add_task(what, note="")
            self._bars.start()
        self._bars.update(self._tasks[what], completed=done, total=total, note=note)
        if finished:
            self._bars.remove_task(self._tasks.pop(what))
            if not self._tasks:
                self._bars.stop()

    def finish(self) -> None:
        if self._tasks:
            self._bars.stop()

    @cached_property
    def _bars(self) -> "Progress":
        from rich.console import Console
        from rich.progress import Progress

        return Progress(
            *Progress.get_default_columns(),
            "{task.fields[note]}",
            console=Console(stderr=True),
            transient=True,
            redirect_stdout=False,
        )


@contextmanager
def reporting() -> Iterator[Reporter]:
    log, reporter = logging.getLogger("fastpuzzle"), Reporter()
    level = log.level
    log.setLevel(logging.DEBUG)
    log.addHandler(reporter)
    try:
        yield reporter
    finally:
        log.removeHandler(reporter)
        log.setLevel(level)
        reporter.finish()
