"""`fastpuzzle slide`."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

import click

import fastpuzzle.slide as library
from fastpuzzle._shared.arrays import UInt16
from fastpuzzle._shared.errors import InvalidInputError
from fastpuzzle._shared.text import LONGEST_MOVES
from fastpuzzle.cli import answers, arguments, sheets
from fastpuzzle.cli.arguments import text_of
from fastpuzzle.cli.slide_question import SlideQuestion
from fastpuzzle.cli.terminal import reporting
from fastpuzzle.slide._board import GOAL_NAMES, Board, Grid, describe_goal, goal_for, read_shape
from fastpuzzle.slide._bulk import write_boards
from fastpuzzle.slide._moves import NOTATIONS
from fastpuzzle.slide._parse import read_goal

_ROWS_IN_SLAB = 10_000


def _goal_text(_context: click.Context, _option: click.Parameter, goal: str | None) -> str | None:
    return goal if goal is None or goal in GOAL_NAMES else text_of(goal)


def goal_option(default: str | None = "last") -> Any:
    about = "last, first, snail, a board or a file. [default: last]"
    return click.option("--goal", default=default, callback=_goal_text, help=about)


def shape_option(default: str | None = None) -> Any:
    about = f"[default: {default}]" if default else "For flat boards that are not square."
    return click.option("--shape", metavar="ROWSxCOLS", default=default, help=about)


_notation = click.option(
    "--notation",
    type=click.Choice(NOTATIONS),
    default="numbers",
    show_default=True,
    help="Moves as tile numbers, or as the blank's or the tile's directions.",
)
_methods = arguments.together(
    click.option(
        "--optimal/--no-optimal",
        default=True,
        help="--no-optimal needs no proof, and always answers.",
    ),
    click.option("--effort", type=int, help="With --no-optimal: 0 to 10. [default: 5]"),
    click.option(
        "--build-tables/--no-build-tables", default=True, help="Whether tables may be built."
    ),
)


@click.group(cls=arguments.Group)
def slide() -> None:
    """Sliding-tile puzzles: the 8-puzzle, the 15-puzzle and beyond."""


@slide.command()
@click.argument("board", nargs=-1, required=True)
@arguments.together(goal_option(), shape_option(), _notation, _methods)
@arguments.together(arguments.limits(), arguments.solving)
def solve(
    board: tuple[str, ...],
    steps: bool,
    every: bool,
    as_json: bool,
    svg: Path | None,
    **options: Any,
) -> None:
    """Find a shortest solution.

    BOARD is text such as "8 6 7/2 5 4/3 0 1" with 0 for the blank, a file, or - for standard input.
    """
    answers.solve(
        lambda: SlideQuestion(text_of(" ".join(board)), **options), steps, every, as_json, svg
    )


@slide.command()
@arguments.together(goal_option(None), shape_option(), _notation, _methods)
@arguments.together(arguments.limits(), arguments.batching)
def batch(**options: Any) -> int:
    """Solve every board in a CSV file, or - for standard input."""
    return sheets.batch(puzzle="slide", **options)


@slide.command()
@click.argument("board")
@click.argument("moves", nargs=-1, required=True)
@arguments.together(goal_option(), shape_option(), _notation, arguments.limits(10))
@arguments.together(arguments.as_json, arguments.svg)
def replay(
    board: str, moves: tuple[str, ...], as_json: bool, svg: Path | None, **options: Any
) -> int:
    """Show and check a solution, move by move.

    MOVES is text such as "5 6 8", or R2ULD with --notation; or a file.
    """
    text = text_of(" ".join(moves), LONGEST_MOVES)
    return answers.replay(lambda: SlideQuestion(text_of(board), **options), text, as_json, svg)


@slide.command()
@click.argument("board", nargs=-1)
@arguments.together(goal_option(), shape_option(), arguments.length, arguments.seed)
@arguments.limits()
def play(board: tuple[str, ...], length: int | None, seed: int | None, **options: Any) -> None:
    """Play a shuffled 3x3 board, or the one given. Type a tile, or use the arrow keys."""
    from fastpuzzle.cli.play import play as play_game

    if board and (length, seed) != (None, None):
        raise click.UsageError("--length and --seed deal a board, so they cannot go with one")
    start = text_of(" ".join(board)) if board else _deal(length, seed, **options)
    play_game(SlideQuestion(start, **options))


@slide.command()
@arguments.together(goal_option(), shape_option("3x3"), arguments.generating, arguments.limits())
def generate(count: int | None, number: int | None, output: str | None, **options: Any) -> None:
    """Write COUNT random solvable boards as CSV that batch reads."""
    with reporting():
        boards = library.generate(sheets.how_many(count, number), **options)
    goal = _goal_board(options["goal"], options["shape"])
    named = options["goal"].strip().lower()
    sheets.write_table(output, _table(boards, named if named in GOAL_NAMES else goal.text()))


@slide.command()
@click.argument("size", metavar="[ROWSxCOLS]", required=False)
@arguments.together(goal_option(), shape_option("3x3"), arguments.analyzing, arguments.limits())
def analyze(
    size: str | None, shape: str, goal: str, csv: str | None, as_json: bool, **limits: Any
) -> None:
    """Count the boards at each distance from the goal, for up to 12 cells."""
    target = _goal_board(goal, size or shape)
    if csv:
        sheets.write_table(csv, library.distances(target.grid(), **limits).table())
    if csv != "-":
        analysis = library.analyze(target.shape, goal=target.grid(), **limits)
        facts = {"shape": target.shape, "goal": target.grid()}
        heading = [f"goal: {describe_goal(target)}"]
        sheets.show_analysis(analysis, facts, heading, "board", library.format, as_json)


def _goal_board(goal: str, shape: str) -> Board:
    size = read_shape(shape)
    return goal_for(read_goal(goal, size), *size)


def _deal(
    length: int | None, seed: int | None, goal: str, shape: str | None, **limits: Any
) -> Grid:
    """Of two different solvable boards, at least one is not the goal."""
    if length == 0:
        raise InvalidInputError("a board of length 0 is already solved")
    target = _goal_board(goal, shape or "3x3")
    n = 2 if length is None else 1
    with reporting():
        boards: list[Grid] = library.generate(
            n, target.shape, goal=target.grid(), length=length, unique=True, seed=seed, **limits
        ).tolist()
    return next(board for board in boards if board != target.grid())


def _table(boards: UInt16, goal: str) -> Iterator[list[list[str]]]:
    """The goal has a column unless it is the default, so that `batch` needs no option."""
    extra = [] if goal == "last" else [goal]
    yield [["board", *["goal"] * len(extra)]]
    for first in range(0, len(boards), _ROWS_IN_SLAB):
        slab = boards[first : first + _ROWS_IN_SLAB]
        yield [[text, *extra] for text in write_boards(slab.reshape(len(slab), -1), slab.shape[2])]
