"""Options and arguments that several commands take."""

import os
import re
import sys
from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeVar

import click

from fastpuzzle._engine.domain import DomainType
from fastpuzzle._model.errors import InvalidInputError, brief
from fastpuzzle._model.fields import FORMATS
from fastpuzzle._model.option import Option, Switch, parse_lengths
from fastpuzzle._model.options import Options
from fastpuzzle._model.text import LONGEST_POSITION
from fastpuzzle.cli.terminal import is_terminal, tell

if TYPE_CHECKING:
    from contextlib import AbstractContextManager

    from fastpuzzle._io.destination import Write

Function = TypeVar("Function", bound=Callable[..., Any])
Value = TypeVar("Value")

_OPTION = re.compile(r"--?|--[A-Za-z].*|-[A-Za-z][^/\s]*|-o.*", re.DOTALL)
_FILE_NAME = re.compile(r"[^\s,]*[A-Za-z0-9_]\.(?:txt|csv|tsv|json|xlsx|gz|in|dat)", re.IGNORECASE)


class Command(click.Command):
    """Lets a position begin with "-", by giving it the mark for text that the parsers drop."""

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        with_value = {
            name
            for option in self.params
            if isinstance(option, click.Option) and not option.is_flag
            for name in option.opts
        }
        marked = [
            f"'{word}"
            if word[:1] == "-" and not _OPTION.fullmatch(word) and before not in with_value
            else word
            for before, word in zip(["", *args], args, strict=False)
        ]
        return super().parse_args(ctx, marked)


class PuzzleGroup(click.Group):
    command_class = Command


def text_of(argument: str, longest: int = LONGEST_POSITION, takes_json: bool = False) -> str:
    """Return the argument itself, or the text of the file or standard input that it names."""
    is_file_name = len(argument) < 4096 and _FILE_NAME.fullmatch(argument)
    # Windows would search the network for skewers such as //123/321.
    if sys.platform == "win32" and argument.startswith("//") and not is_file_name:
        return argument
    if argument == "-" and is_terminal(sys.stdin):
        ending = "Ctrl-Z and Enter" if sys.platform == "win32" else "Ctrl-D"
        tell(f"Type it, and end with {ending}:")
        return sys.stdin.read()
    if argument == "-" or (os.path.lexists(argument) and not Path(argument).is_dir()):
        from fastpuzzle._io.source import read_whole

        files_read().append(argument)
        return read_whole(argument, longest, encoding_given(), takes_json)
    if is_file_name:
        raise InvalidInputError(f"there is no file {brief(argument)}")
    return argument


def goal_text(domain_type: DomainType, goal: str | None) -> str | None:
    """Read a goal from the file that it names, unless it is the name of a goal."""
    return goal if goal is None or goal in domain_type.usage.goal_names else text_of(goal)


def writing(destination: str | None, is_binary: bool = False) -> "AbstractContextManager[Write]":
    """Open standard output or a file. A file that this command has read is refused."""
    from fastpuzzle._io.destination import open_whole

    return open_whole(destination, files_read(), is_binary)


def files_read() -> list[str]:
    """The arguments of this command that have been read as files."""
    files: list[str] = _noted().setdefault("files_read", [])
    return files


def encoding_given() -> str | None:
    return _noted().get("encoding")


def _noted() -> dict[str, Any]:
    """What this command has noted about the files that its arguments name."""
    notes: dict[str, Any] = click.get_current_context().meta.setdefault("fastpuzzle", {})
    return notes


def encoding(is_passed_on: bool = False) -> Callable[[Function], Function]:
    """The flag for every file that the command reads. It is read before any other flag."""

    def note(_context: click.Context, _option: click.Parameter, name: str | None) -> str | None:
        _noted()["encoding"] = name
        return name

    about = "The encoding of the input files, such as cp1252 or utf-16. [default: utf-8]"
    return click.option(
        "--encoding", is_eager=True, expose_value=is_passed_on, callback=note, help=about
    )


def together(*decorators: Callable[[Any], Any]) -> Callable[[Function], Function]:
    def decorate(function: Function) -> Function:
        for decorator in reversed(decorators):
            function = decorator(function)
        return function

    return decorate


def one_of(what: str, argument: Value | None, option: Value | None) -> Value | None:
    """Return a value that may be given as an argument or as an option, but only once."""
    if argument is not None and option not in (None, argument):
        raise click.UsageError(f"give the {what} once")
    return option if argument is None else argument


def flags(kind: type[Options], *wanted: str, **defaults: object) -> Callable[[Function], Function]:
    """Make the flags of a puzzle's options. Each is wanted by its role or its name."""
    options = [o for each in wanted for o in kind.declared.values() if each in (o.role, o.name)]
    return together(*(_flag(o, defaults.get(o.name, o.default)) for o in options))


def _flag(option: Option[Any], default: object) -> Callable[[Function], Function]:
    def value(_context: click.Context, _flag: click.Parameter, given: object) -> object:
        if given is None:
            return default
        return given if option.role == "goal" else option.parse(given)

    about, names = option.help, [option.flag, *option.spellings]
    if isinstance(option, Switch):
        names[0] += f"/{option.opposite}" if option.opposite else ""
        return click.option(*names, is_flag=True, default=None, callback=value, help=about)
    if default is not None:
        about += (
            f" [default: {default:g}]" if isinstance(default, float) else f" [default: {default}]"
        )
    return click.option(*names, metavar=option.metavar, callback=value, help=about)


def _lengths(_context: click.Context, _option: click.Parameter, text: str | None) -> range | None:
    try:
        return None if text is None else parse_lengths(text)
    except InvalidInputError as error:
        raise click.BadParameter(str(error)) from None


as_json = click.option("--json", "as_json", is_flag=True, help="Print the result as JSON.")
pictures = together(
    click.option("--html", metavar="FILE", help="Also write a web page that shows each move."),
    click.option("--svg", metavar="FILE", help="Also write an animated picture."),
)
seed = click.option("--seed", type=int, help="The same seed always gives the same positions.")
advice_seed = click.option(
    "--seed", default=0, show_default=True, help="The seed for the random colours of hidden balls."
)
lengths = click.option(
    "--length",
    metavar="MOVES",
    callback=_lengths,
    help="The length of the shortest solution. The values of a range such as 10-20 take turns.",
)
generating = together(
    click.argument("count", type=int, required=False),
    click.option("-n", "--count", "number", type=int, help="The same as COUNT. [default: 1]"),
    click.option("--unique", is_flag=True, help="Leave out repeated problems."),
    click.option(
        "--exclude",
        metavar="FILE",
        multiple=True,
        help="Leave out the problems in this file. It may be given several times.",
    ),
    click.option(
        "--cards", metavar="FILE", help="Also write printable cards and their answers, as HTML."
    ),
    encoding(),
)
start = click.option("--start", help="The position to begin from.")
walk = click.option(
    "--walk",
    metavar="MOVES",
    callback=_lengths,
    help="Shuffle the goal by this many random moves. The values of a range take turns.",
)
difficulty = click.option(
    "--difficulty",
    is_flag=True,
    help="Add a rating: the share of simple random plays that get stuck.",
)
goal_column = click.option(
    "--goal-column", help="The column that holds the goals. [default: detected]"
)
output = together(
    click.option(
        "-o", "--output", metavar="FILE", help="The file to write. [default: standard output]"
    ),
    click.option(
        "--format",
        type=click.Choice(FORMATS, case_sensitive=False),
        help="The output's format. A name that ends in .gz is compressed. "
        "[default: by the extension, or csv]",
    ),
    click.option(
        "--output-delimiter",
        help="The character between the cells of a CSV output. "
        "[default: a comma, but -o keeps an input's semicolons]",
    ),
)
moves_column = click.option(
    "--moves-column", default="moves", show_default=True, help="The column that holds the answers."
)
replaying = together(as_json, pictures, encoding())
solving = together(
    click.option("--steps", is_flag=True, help="Show the position after each move."),
    click.option("--all", "every", is_flag=True, help="List every shortest solution."),
    click.option(
        "--previous",
        metavar="MOVES",
        help="An earlier solution for this goal: its moves, or a file with what solve printed.",
    ),
    replaying,
)
analyzing = together(
    click.option("--csv", metavar="FILE", help="Also list every position with its distance."),
    as_json,
    encoding(),
)
batching = together(
    click.argument("source", metavar="FILE"),
    output,
    click.option("--resume", is_flag=True, help="Go on from an unfinished output."),
    click.option("--sheet", help="The workbook's sheet: a name, or a number from 1."),
    click.option(
        "--column",
        help="The column that holds the positions: a name, a number from 1, a range such as "
        "pos0..pos15, or a nested key such as task.start. [default: detected]",
    ),
    click.option(
        "--delimiter", help="The character between the input's cells, or tab. [default: detected]"
    ),
    encoding(is_passed_on=True),
    click.option(
        "--header/--no-header",
        default=None,
        help="Say whether the first row names the columns. [default: detected]",
    ),
    click.option("--prefix", help="Put this text before the names of the result columns."),
    click.option(
        "--raw-cells", is_flag=True, help="Put no ' before cells that look like formulas."
    ),
    click.option("--scheduler", metavar="ADDRESS", help="Run on the Dask cluster at this address."),
    click.option("--in-flight", type=int, help="How many chunks of rows may be under way at once."),
)
