"""The command line: parse options, call the library, show the result."""

import os
import signal
import sys
from collections.abc import Sequence
from contextlib import suppress
from typing import NoReturn

import click

import fastpuzzle
from fastpuzzle._shared.errors import LimitError, PuzzleError, UnsolvableError
from fastpuzzle.cli.dango import dango
from fastpuzzle.cli.slide import slide
from fastpuzzle.cli.tables import tables

INTERRUPTED = 130


@click.group(
    commands=[slide, dango, tables], context_settings={"help_option_names": ["-h", "--help"]}
)
@click.version_option(fastpuzzle.__version__, message="fastpuzzle %(version)s")
def fastpuzzle_command() -> None:
    """Shortest solutions to sliding-tile and dango puzzles.

    \b
      fastpuzzle slide solve "8 6 7/2 5 4/3 0 1"
      fastpuzzle dango solve 123/321/ /133/212
      fastpuzzle slide batch boards.csv -o solved.csv
    """


def main(arguments: Sequence[str]) -> int:
    """Run one command and return its exit code."""
    # click's own main loop would give Ctrl-C and a closed pipe the code of an unsolvable board.
    try:
        with fastpuzzle_command.make_context("fastpuzzle", list(arguments)) as context:
            code: int | None = fastpuzzle_command.invoke(context)
        sys.stdout.flush()
    except click.exceptions.Exit as done:
        return done.exit_code
    except click.ClickException as error:
        error.show()
        return 2
    except (KeyboardInterrupt, click.Abort) as error:
        return _fail("interrupted", error, INTERRUPTED)
    except (UnsolvableError, LimitError) as error:
        kind = "limit" if isinstance(error, LimitError) else "unsolvable"
        return _fail(f"{kind}: {error}", error, 1)
    except PuzzleError as error:
        return _fail(f"error: {error}", error, 2)
    except BrokenPipeError:
        return 2
    except OSError as error:
        place = f"{error.filename}: " if error.filename else ""
        return _fail(f"error: {place}{error.strerror or error}", error, 2)
    except MemoryError as error:
        return _fail("error: out of memory", error, 2)
    return code or 0


def run() -> NoReturn:
    """The process's entry point."""
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    for stream in (sys.stdout, sys.stderr):
        with suppress(AttributeError):
            stream.reconfigure(errors="backslashreplace")  # type: ignore[union-attr]
    code = main(sys.argv[1:])
    try:
        sys.stdout.flush()
    except OSError:  # or Python would report it again on the way out
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
    sys.exit(code)


def _fail(message: str, error: BaseException, code: int) -> int:
    with suppress(OSError):
        click.echo("\n".join([message, *getattr(error, "__notes__", ())]), err=True)
    return code
