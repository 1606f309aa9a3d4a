"""`fastpuzzle tubes`."""

from functools import partial
from typing import Any

import click

from fastpuzzle._model.puzzle import Question
from fastpuzzle._puzzles import TubesPuzzle
from fastpuzzle.cli import answers, arguments, sheets
from fastpuzzle.cli.arguments import text_of

_flags = partial(arguments.flags, TubesPuzzle.options_type)


def _dealing(usual_colours: int) -> Any:
    about = f"How many, or their names. [default: {usual_colours}]"
    return arguments.together(
        click.option("--colours", "--colors", help=about),
        click.option("--spare", type=int, help="How many empty tubes. [default: 2]"),
    )


@click.group(cls=arguments.Group)
def tubes() -> None:
    """Ball Sort and Water Sort.

    Tubes are split by / and list their top ball first: RGRG/GRGR/ has an empty third tube.
    They count from 0 unless --count-from is given. A level may also be a file: JSON, or one tube a
    line. Those forms need --bottom-first or --top-first.
    """


@tubes.command()
@click.argument("level")
@arguments.together(_flags("problem", "moves", "method", "limit"), arguments.solving)
def solve(level: str, **options: Any) -> None:
    """Find a shortest solution, as in: solve RGBR/GBRG/BRGB// --rules water"""
    answers.solve(partial(_question, level), **options)


@tubes.command()
@arguments.together(_flags("problem", "moves", "method", "limit"), arguments.batching)
def batch(**options: Any) -> int:
    """Solve every level in a file: CSV, JSON, JSON Lines or Parquet.

    FILE may be - for standard input, where each line of JSON Lines is answered as it arrives.
    """
    return sheets.batch(puzzle="tubes", **options)


@tubes.command()
@_flags("problem", "moves", "limit")
@arguments.together(arguments.batching, arguments.moves_column)
def grade(**options: Any) -> int:
    """Grade the answer in each row of a file, or - for standard input.

    The verdicts are shortest, longer, solved, unfinished, illegal and unreadable. To check one
    answer, use replay.
    """
    return sheets.batch(puzzle="tubes", **options)


@tubes.command()
@click.argument("level")
@click.argument("moves", nargs=-1, required=True)
@_flags("problem", "moves", "limit", time_limit=arguments.REPLAY_SECONDS)
@arguments.replaying
def replay(level: str, moves: tuple[str, ...], **options: Any) -> int:
    """Show and check a solution, move by move.

    MOVES is text such as "1to2 0to1", or a file.
    """
    return answers.replay(partial(_question, level), " ".join(moves), **options)


@tubes.command()
@click.argument("level", required=False)
@_flags("problem", "moves", "limit")
@arguments.together(_dealing(5), arguments.lengths, arguments.seed, arguments.encoding())
def play(level: str | None, length: range | None, seed: int | None, **options: Any) -> None:
    """Play a random level, or the one given. Type two tubes, such as 0 2."""
    from fastpuzzle.cli.play import play as play_game

    if level is None:
        play_game(lambda: TubesPuzzle(**options).deal(length, seed))
    elif {length, seed, options["colours"], options["spare"]} != {None}:
        raise click.UsageError(
            "--colours, --spare, --length and --seed deal a level, so they cannot go with one"
        )
    else:
        play_game(partial(_question, level, options))


@tubes.command()
@_flags("rules", "capacity", "bottom_first", "moves", "limit")
@arguments.together(_dealing(12), arguments.generating(arguments.lengths))
def generate(**options: Any) -> None:
    """Write COUNT random solvable levels with their par, as a table that batch reads."""
    sheets.generate(lambda rest: TubesPuzzle(**rest), options)


def _question(level: str, options: dict[str, Any]) -> Question:
    return TubesPuzzle(**options).ask(text_of(level, any_text=True))
