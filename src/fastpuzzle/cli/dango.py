"""`fastpuzzle dango`."""

from functools import partial
from typing import Any

import click

from fastpuzzle._model.puzzle import Question
from fastpuzzle._puzzles import DangoPuzzle
from fastpuzzle.cli import answers, arguments, sheets
from fastpuzzle.cli.arguments import text_of

_flags = partial(arguments.flags, DangoPuzzle.options_type)
_goal = click.option("--goal", help=DangoPuzzle.options_type.declared["goal"].help)
_set = arguments.together(
    click.option("--balls", help="A character or a name each. [default: 112233]"),
    click.option("--skewers", type=int, help="How many. [default: 3, or one for each capacity]"),
)


@click.group(cls=arguments.Group)
def dango() -> None:
    """Coloured balls on skewers, and the Tower of London test.

    Skewers are split by / and list their top ball first: 123/321/ has an empty third skewer.
    They count from 0 unless --count-from is given. Any set but six balls on three skewers needs
    --capacity.
    """


@dango.command()
@click.argument("start")
@click.argument("target", metavar="GOAL", required=False)
@arguments.together(_goal, _flags("problem", "moves", "ties", "limit"), arguments.solving)
def solve(start: str, target: str | None, goal: str | None, **options: Any) -> None:
    """Find a shortest solution, as in: solve 123/321/ /133/212"""
    answers.solve(partial(_question, start, _one_goal(target, goal)), **options)


@dango.command()
@arguments.together(_goal, _flags("problem", "moves", "method", "limit"))
@arguments.together(arguments.batching, arguments.goal_column)
def batch(goal: str | None, **options: Any) -> int:
    """Solve every start and goal in a file: CSV, JSON, JSON Lines or Parquet.

    FILE may be - for standard input, where each line of JSON Lines is answered as it arrives.
    """
    return sheets.batch(puzzle="dango", goal=_read(goal), **options)


@dango.command()
@arguments.together(_goal, _flags("problem", "moves", "limit"), arguments.batching)
@arguments.together(arguments.goal_column, arguments.moves_column)
def grade(goal: str | None, **options: Any) -> int:
    """Grade the answer in each row of a file, or - for standard input.

    The verdicts are shortest, longer, solved, unfinished, illegal and unreadable. To check one
    answer, use replay.
    """
    return sheets.batch(puzzle="dango", goal=_read(goal), **options)


@dango.command()
@click.argument("start")
@click.argument("rest", metavar="GOAL MOVES", nargs=-1, required=True)
@_goal
@_flags("problem", "moves", "limit", time_limit=arguments.REPLAY_SECONDS)
@arguments.replaying
def replay(start: str, rest: tuple[str, ...], goal: str | None, **options: Any) -> int:
    """Show and check a solution, move by move.

    MOVES is text such as "1to2 0to1", or a file. The goal may be given as --goal instead.
    """
    if goal is None and len(rest) < 2:
        raise click.UsageError("give the goal, between the start and the moves or as --goal")
    goal, *moves = rest if goal is None else (goal, *rest)
    return answers.replay(partial(_question, start, goal), " ".join(moves), **options)


@dango.command()
@click.argument("start", required=False)
@click.argument("target", metavar="[GOAL]", required=False)
@arguments.together(_goal, _set, _flags("problem", "moves", "limit"))
@arguments.together(arguments.length, arguments.seed, arguments.encoding())
def play(
    start: str | None,
    target: str | None,
    goal: str | None,
    length: int | None,
    seed: int | None,
    **options: Any,
) -> None:
    """Play a random problem, or the one given. Type two skewers, such as 0 2."""
    from fastpuzzle.cli.play import play as play_game

    if start is not None and (target or goal):
        if (length, seed) != (None, None):
            raise click.UsageError("--length and --seed deal a problem, so they cannot go with one")
        play_game(partial(_question, start, _one_goal(target, goal), options))
    else:
        play_game(lambda: DangoPuzzle(goal=_read(goal), **options).deal(length, seed, _read(start)))


@dango.command()
@click.option("--start", help="The position to begin from.")
@arguments.together(_goal, _set, _flags("problem", "moves", "count_solutions", "limit"))
@arguments.generating(arguments.lengths, arguments.walk)
def generate(start: str | None, goal: str | None, **options: Any) -> None:
    """Write COUNT random solvable problems as a table that batch reads."""
    sheets.generate(lambda rest: DangoPuzzle(goal=_read(goal), **rest), options, start=_read(start))


@dango.command()
@click.argument("position", metavar="[BALLS|POSITION]", required=False)
@click.option(
    "--from", "--start", "--goal", "origin", help="The position that --csv measures from."
)
@arguments.together(_set, _flags("problem", "limit"), arguments.analyzing)
def analyze(
    position: str | None,
    origin: str | None,
    balls: str | None,
    csv: str | None,
    as_json: bool,
    **options: Any,
) -> None:
    """Count the ordered pairs of positions at each distance.

    A position, such as 123/321/, settles the balls and the skewers; --csv measures from it.
    """
    if position is not None and ("/" in position or "[" in position):
        origin = arguments.one_of("position", position, origin)
    elif position is not None:
        balls = arguments.one_of("balls", position, balls)
    if csv and origin is None:
        raise click.UsageError("--csv needs a position to measure from, such as --from 123/321/")
    sheets.analyze(DangoPuzzle(goal=origin, balls=balls, **options), csv, as_json)


def _read(position: str | None) -> str | None:
    """It may name a file. Standard input is kept for the rows or the moves."""
    return position if position in (None, "-") else text_of(str(position))


def _one_goal(argument: str | None, option: str | None) -> str:
    goals = [goal for goal in (argument, option) if goal is not None]
    if len(goals) != 1:
        raise click.UsageError("give one goal, after the start or as --goal")
    return goals[0]


def _question(start: str, goal: str, options: dict[str, Any]) -> Question:
    start = text_of(start)
    return DangoPuzzle(goal=text_of(goal), **options).ask(start)
