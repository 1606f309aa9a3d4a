"""Drawings on standard output, and progress on standard error. rich loads only when needed."""

import logging
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import IO, TYPE_CHECKING, Any

import click

from fastpuzzle._model.cached import cached_property
from fastpuzzle._model.errors import plural
from fastpuzzle._model.text import printable

if TYPE_CHECKING:
    from rich.progress import Progress, TaskID
    from rich.text import Text


def is_terminal(stream: IO[Any] | None) -> bool:
    if stream is None or not stream.isatty():
        return False
    if sys.platform == "win32":  # where isatty is true of any device, NUL included
        import ctypes
        import msvcrt

        handle = ctypes.c_void_p(msvcrt.get_osfhandle(stream.fileno()))
        return bool(ctypes.windll.kernel32.GetConsoleMode(handle, ctypes.byref(ctypes.c_ulong())))
    return True


def show(drawing: "Text") -> None:
    """In colour at a terminal, unless NO_COLOR is set."""
    from rich.console import Console

    class Screen(Console):
        def on_broken_pipe(self) -> None:
            raise BrokenPipeError  # rich would end the process, with an unsolvable board's code

    # rich itself must write: an old Windows console takes calls in place of colour codes.
    Screen(highlight=False, soft_wrap=True).print(drawing)


def tell(message: str) -> None:
    """On standard error, if there is one. What a user's file put in it can act on no terminal."""
    with suppress(OSError, ValueError):
        if sys.stderr is not None:
            click.echo("\n".join(map(printable, message.split("\n"))), file=sys.stderr)


class Reporter(logging.Handler):
    """Shows the library's log, with bars if standard error is a terminal."""

    def __init__(self) -> None:
        super().__init__()
        self.has_bars = is_terminal(sys.stderr)
        self.suggests_no_proof = False  # while a search is long
        self._steps, self._is_solving = 0, False
        self._has_advised = False
        self._tasks: dict[str, TaskID] = {}

    def emit(self, record: logging.LogRecord) -> None:
        if table := getattr(record, "table", None):
            name, share = table
            self.advance(f"building {name}", share, 1, finished=share == 1)
        elif hasattr(record, "search"):
            self._show_search(record.search)
        elif hasattr(record, "is_solving"):
            self._is_solving = record.is_solving
        elif hasattr(record, "is_live"):  # the terminal is the calling program's
            self.has_bars, self._is_solving = False, True
        elif hasattr(record, "is_advice"):
            self.advise(record.getMessage())
        elif record.levelno >= logging.INFO and not (self.has_bars and hasattr(record, "has_bar")):
            kind = "warning: " if record.levelno >= logging.WARNING else ""
            tell(kind + record.getMessage())

    def steps(self) -> int:
        """Count the steps of progress, shown or not. Reading or packing a file never stalls."""
        self._steps += not self._is_solving
        return self._steps

    def advise(self, message: str) -> None:
        """Only the first advice is told, as all of it points to one option."""
        if not self._has_advised:
            self._has_advised = True
            tell(f"note: {message}")

    def _show_search(self, state: tuple[int, int | None] | None) -> None:
        bound, best = state or (0, None)
        note = f"at least {plural(bound, 'move')}" if bound else ""
        note += "" if best is None else f"; shortest so far: {best:,}"
        note += " (quicker: --no-optimal)" * (self.suggests_no_proof and best is not None)
        self.advance("searching", 0, None, note.lstrip("; "), finished=state is None)

    def advance(
        self, what: str, done: float, total: float | None, note: str = "", finished: bool = False
    ) -> None:
        self._steps += 1
        if not self.has_bars:
            return
        if what not in self._tasks:
            self._tasks[what] = self._bars.add_task(
                what, completed=int(done), total=total, note=note
            )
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
def reporting(hears_all: bool = False) -> Iterator[Reporter]:
    """Progress is logged only at a terminal, or with `hears_all`: some of it takes work to find."""
    log, reporter = logging.getLogger("fastpuzzle"), Reporter()
    level = log.level
    log.setLevel(logging.DEBUG if reporter.has_bars or hears_all else logging.INFO)
    log.addHandler(reporter)
    try:
        yield reporter
    finally:
        log.removeHandler(reporter)
        log.setLevel(level)
        reporter.finish()
