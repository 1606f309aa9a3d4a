"""The work of `replay`: it shows someone's moves, and reviews them."""

from collections.abc import Callable
from contextlib import ExitStack
from typing import Any

import click

from fastpuzzle._engine import remarks
from fastpuzzle._engine.domain import Problem
from fastpuzzle._engine.moves import unproven
from fastpuzzle._engine.review import Review
from fastpuzzle._model.errors import illegal_move, plural
from fastpuzzle._model.solution import Solution, scene_of
from fastpuzzle._model.text import LONGEST_MOVES
from fastpuzzle.cli.arguments import text_of
from fastpuzzle.cli.moves import show_steps
from fastpuzzle.cli.pictures import picture_files
from fastpuzzle.cli.solving import errors_as_json, print_json
from fastpuzzle.cli.terminal import reporting


def replay(
    read: Callable[[], Problem],
    moves: str,
    as_json: bool,
    svg: str | None,
    html: str | None,
) -> int:
    """`read` gives the problem, and `moves` is the argument, which may name a file."""
    with reporting(), ExitStack() as stack:
        with errors_as_json(as_json) as facts:
            text = text_of(moves, LONGEST_MOVES)
            domain, start, _ = problem = read()
            write_picture = stack.enter_context(picture_files(svg, html))
            game = domain.notation.play_typed(start, text)
            played = unproven(problem, game.codes)
            facts |= problem.facts()
            facts |= {"length": len(played), "moves": domain.notation.as_json(played)}
            if as_json:
                facts["states"] = played.states()
            else:
                click.echo("\n".join(domain.heading()))
                show_steps(problem, played)
            if game.why_illegal:
                raise illegal_move(len(played), game.why_illegal)
        review = Review(problem, game)
        if as_json:
            print_json(facts | {"reached": review.is_won} | review.as_json())
        else:
            _show_review(review, domain.notation.tokens(played), domain.notation.text)
        write_picture("HTML", lambda: scene_of(played).player(*remarks.for_player(review)))
        write_picture("SVG", lambda: scene_of(played).animation(remarks.outcome(review)))
    return 0 if review.is_won else 1


def _show_review(review: Review, tokens: list[str], write: Callable[[Solution[Any]], str]) -> None:
    for index, remark in remarks.mistakes(review, write).items():
        click.echo(f"move {index + 1} ({tokens[index]}) {remark}")
    for line in remarks.unjudged(review):
        click.echo(line)
    click.echo(f"{plural(len(tokens), 'move')}: {remarks.outcome(review)}.")
    if not review.is_won:
        first, last = (remarks.outlook(review.standings[index]) for index in (0, -1))
        click.echo(f"From here, {last}. From the start, {first}.")
