"""The command line: parse options, call the library, show the result."""

import errno
import os
import signal
import sys
from collections import UserDict
from collections.abc import Sequence
from contextlib import suppress
from importlib import import_module
from typing import Any, NoReturn

import click

import fastpuzzle
from fastpuzzle._model.errors import LimitError, PuzzleError, UnsolvableError
from fastpuzzle._model.text import printable
from fastpuzzle._registry import PUZZLES, domain_type_of
from fastpuzzle.cli.terminal import tell

INTERRUPTED = 130


class _Groups(UserDict[str, Any]):
    """The commands, by name. Each is made or imported only if it is wanted."""

    def __getitem__(self, name: str) -> Any:
        if self.data[name] is None and name in PUZZLES:
            from fastpuzzle.cli.commands import group_for

            self.data[name] = group_for(domain_type_of(name))
        elif self.data[name] is None:
            self.data[name] = getattr(import_module(f"{__name__}.{name}"), name)
        return self.data[name]


class _MainGroup(click.Group):
    def resolve_command(self, ctx: click.Context, args: list[str]) -> Any:
        if args[0] not in self.commands and not args[0].startswith("-"):
            from fastpuzzle.cli.signpost import likely_commands

            if commands := likely_commands(self.commands, args):
                lines = ["name the puzzle first:", *map(printable, commands)]
                raise click.UsageError("\n  ".join(lines), ctx)
        return super().resolve_command(ctx, args)


def _show_version(context: click.Context, _option: click.Parameter, wanted: bool) -> None:
    if wanted:
        from fastpuzzle.slide._search.ida.backends import quickest

        click.echo(f"fastpuzzle {fastpuzzle.__version__} ({quickest()} kernel)")
        context.exit()


@click.group(
    cls=_MainGroup,
    commands=_Groups(dict.fromkeys((*PUZZLES, "serve", "tables"))),
    context_settings={"help_option_names": ["-h", "--help"]},
)
@click.option(
    "--version",
    is_flag=True,
    is_eager=True,
    expose_value=False,
    callback=_show_version,
    help="Show the version and the kernel in use, and exit.",
)
def fastpuzzle_command() -> None:
    """Shortest solutions to sliding-tile puzzles, dango and their relatives.

    \b
        fastpuzzle slide solve "8 6 7/2 5 4/3 0 1"
        fastpuzzle dango solve 123/321/ /133/212
        fastpuzzle tubes solve RGBR/GBRG/BRGB// --rules water
        fastpuzzle slide batch boards.csv -o solved.csv
        fastpuzzle serve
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
        with suppress(OSError):
            error.show()
        return 2
    except (KeyboardInterrupt, click.Abort) as error:
        return _fail("interrupted", error, INTERRUPTED)
    except (UnsolvableError, LimitError) as error:
        kind = "limit" if isinstance(error, LimitError) else "unsolvable"
        return _fail(f"{kind}: {error}", error, 1)
    except PuzzleError as error:
        return _fail(f"error: {error}", error, 2)
    except OSError as error:
        return 2 if _is_closed_pipe(error) else _fail(f"error: {_describe(error)}", error, 2)
    except MemoryError as error:
        return _fail("error: out of memory", error, 2)
    return code or 0


def run() -> NoReturn:
    """The process's entry point."""
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    _stand_in_for_closed_streams()
    for stream in (sys.stdout, sys.stderr):
        with suppress(AttributeError):
            stream.reconfigure(errors="backslashreplace")  # type: ignore[union-attr]
    code = main(sys.argv[1:])
    for stream in (sys.stdout, sys.stderr):
        try:
            stream.flush()
        except OSError:  # or Python would report it again on the way out
            os.dup2(os.open(os.devnull, os.O_WRONLY), stream.fileno())
    sys.exit(code)


def _stand_in_for_closed_streams() -> None:
    """Input and output are opened the wrong way round, so that using them is a plain OSError."""
    for name, flags, mode in (
        ("stdin", os.O_WRONLY, "r"),
        ("stdout", os.O_RDONLY, "w"),
        ("stderr", os.O_WRONLY, "w"),
    ):
        if getattr(sys, name) is None:
            setattr(sys, name, os.fdopen(os.open(os.devnull, flags), mode))


def _is_closed_pipe(error: OSError) -> bool:
    """Windows reports a closed pipe as EINVAL."""
    is_invalid = error.errno == errno.EINVAL and error.filename is None
    return isinstance(error, BrokenPipeError) or (sys.platform == "win32" and is_invalid)


def _describe(error: OSError) -> str:
    if error.filename:
        return f"{error.filename}: {error.strerror}"
    if error.errno == errno.EBADF:
        return "standard input or output is closed"
    return error.strerror or str(error)


def _fail(message: str, error: BaseException, code: int) -> int:
    tell("\n".join([message, *getattr(error, "__notes__", ())]))
    return code
