"""`fastpuzzle slide`."""

from collections.abc import Callable
from functools import partial
from typing import Any

import click

from fastpuzzle._model.errors import InvalidInputError
from fastpuzzle._model.puzzle import Question
from fastpuzzle._puzzles import SlidePuzzle
from fastpuzzle.cli import answers, arguments, sheets
from fastpuzzle.cli.arguments import Function, text_of


def _goal_text(goal: str | None) -> str | None:
    return goal if goal is None or goal in SlidePuzzle.goal_names else text_of(goal)


def goal_option(is_read_later: bool = False) -> Callable[[Function], Function]:
    """`solve` and `replay` read its file later, so that a fault can be told in JSON."""
    read = None if is_read_later else lambda _context, _option, goal: _goal_text(goal)
    return click.option(
        "--goal", callback=read, help=SlidePuzzle.options_type.declared["goal"].help
    )


flags = partial(arguments.flags, SlidePuzzle.options_type)


def shape_of(size: str | None, shape: object, usual: str) -> tuple[int, int]:
    """From the argument or the option."""
    given = (None if text is None else SlidePuzzle.read_shape(text) for text in (size, shape))
    return arguments.one_of("shape", *given) or SlidePuzzle.read_shape(usual)


@click.group(cls=arguments.Group)
def slide() -> None:
    """Sliding-tile puzzles: the 8-puzzle, the 15-puzzle and beyond."""


@slide.command()
@click.argument("board", nargs=-1, required=True)
@goal_option(is_read_later=True)
@arguments.together(flags("problem", "moves", "method", "tables", "limit"), arguments.solving)
def solve(board: tuple[str, ...], **options: Any) -> None:
    """Find a shortest solution.

    BOARD is text such as "8 6 7/2 5 4/3 0 1" with 0 for the blank, a file, or - for standard input.
    Without --goal, a second grid in the file is the goal.
    """
    answers.solve(partial(_question, board), **options)


@slide.command()
@arguments.together(goal_option(), flags("problem", "moves", "method", "tables", "limit"))
@arguments.together(arguments.batching, arguments.goal_column)
def batch(**options: Any) -> int:
    """Solve every board in a file: CSV, JSON, JSON Lines or Parquet.

    FILE may be - for standard input, where each line of JSON Lines is answered as it arrives.
    """
    return sheets.batch(puzzle="slide", **options)


@slide.command()
@arguments.together(goal_option(), flags("problem", "moves", "tables", "limit"))
@arguments.together(arguments.batching, arguments.goal_column, arguments.moves_column)
def grade(**options: Any) -> int:
    """Grade the answer in each row of a file, or - for standard input.

    The verdicts are shortest, longer, solved, unfinished, illegal and unreadable. To check one
    answer, use replay.
    """
    return sheets.batch(puzzle="slide", **options)


@slide.command()
@click.argument("board")
@click.argument("moves", nargs=-1, required=True)
@goal_option(is_read_later=True)
@flags("problem", "moves", "limit", time_limit=arguments.REPLAY_SECONDS)
@arguments.replaying
def replay(board: str, moves: tuple[str, ...], **options: Any) -> int:
    """Show and check a solution, move by move.

    MOVES is text such as "5 6 8", or R2ULD with --notation; or a file.
    """
    return answers.replay(partial(_question, (board,)), " ".join(moves), **options)


@slide.command()
@click.argument("board", nargs=-1)
@arguments.together(goal_option(is_read_later=True), flags("problem", "limit"))
@arguments.together(arguments.length, arguments.seed, arguments.encoding())
def play(board: tuple[str, ...], length: int | None, seed: int | None, **options: Any) -> None:
    """Play a shuffled 3x3 board, or the one given. Type a tile, or use the arrow keys."""
    from fastpuzzle.cli.play import play as play_game

    if board and (length, seed) != (None, None):
        raise click.UsageError("--length and --seed deal a board, so they cannot go with one")
    if board:
        play_game(partial(_question, board, options))
    else:
        options["goal"] = _goal_text(options["goal"])
        play_game(lambda: _of_shape(None, options).deal(length, seed))


@slide.command()
@arguments.together(goal_option(), flags("problem", "limit"))
@arguments.generating(arguments.lengths, arguments.walk)
def generate(**options: Any) -> None:
    """Write COUNT random solvable boards, by default 3x3, as a table that batch reads."""
    sheets.generate(lambda rest: _of_shape(None, rest), options)


@slide.command()
@click.argument("size", metavar="[ROWSxCOLS]", required=False)
@arguments.together(goal_option(), flags("problem", "limit"), arguments.analyzing)
def analyze(size: str | None, csv: str | None, as_json: bool, **options: Any) -> None:
    """Count the boards at each distance from the goal, for up to 12 cells; by default 3x3."""
    sheets.analyze(_of_shape(size, options), csv, as_json)


def _question(words: tuple[str, ...], options: dict[str, Any]) -> Question:
    puzzle = SlidePuzzle(**options | {"goal": _goal_text(options["goal"])})
    try:
        puzzle, start = puzzle.with_goal_in(text_of(" ".join(words)))
        return puzzle.ask(start)
    except InvalidInputError as error:
        if len(words) == 2 and all("/" in word for word in words):
            error.add_note("if the second board is the goal, give it after --goal")
        raise


def _of_shape(size: str | None, options: dict[str, Any]) -> SlidePuzzle:
    options["shape"] = shape_of(size, options["shape"], "3x3")
    return SlidePuzzle(**options)
