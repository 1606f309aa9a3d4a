"""The work of `replay`: it shows someone's moves, and reviews them."""

from collections.abc import Callable, Iterator
from contextlib import ExitStack
from itertools import groupby
from typing import Any

import click

from fastpuzzle._engine.domain import Problem
from fastpuzzle._engine.moves import unproven
from fastpuzzle._engine.review import Review, Standing
from fastpuzzle._model.errors import illegal_move, plural
from fastpuzzle._model.solution import Solution, scene_of
from fastpuzzle._model.text import LONGEST_MOVES
from fastpuzzle.cli.arguments import text_of
from fastpuzzle.cli.moves import show_steps
from fastpuzzle.cli.pictures import picture_files
from fastpuzzle.cli.solving import errors_as_json, facts_of, print_json
from fastpuzzle.cli.terminal import reporting

_FATAL = "puts the goal out of reach"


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
            pictures = stack.enter_context(picture_files(svg, html))
            codes, _, end, why_illegal, _ = domain.notation.play_typed(start, text)
            played = unproven(problem, codes)
            facts |= facts_of(problem)
            facts |= {"length": len(played), "moves": domain.notation.as_json(played)}
            if as_json:
                facts["states"] = played.states()
            else:
                click.echo("\n".join(domain.heading()))
                show_steps(problem, played)
            if why_illegal:
                raise illegal_move(len(played), why_illegal)
        review, reached = Review(problem, codes), domain.is_goal(end)
        first, last = review.standings[0], review.standings[-1]
        shortest, words = first.remaining, _outlook(first)
        count = plural(len(played), "move")
        standing = "the goal is not reached"
        if reached and shortest == len(played):
            standing = "the goal is reached, by a shortest solution"
        elif reached:
            extra = "" if shortest is None else f", {len(played) - shortest} more than needed"
            standing = f"the goal is reached{extra}; {words}"
        if as_json:
            facts |= {"status": "reached" if reached else "not reached", "reached": reached}
            facts |= {"shortest": shortest, "remaining": last.remaining}
            print_json(facts | {"review": list(map(vars, review.moves))})
        else:
            tokens = domain.notation.tokens(played)
            for index, remark in _mistakes(review, domain.notation.text).items():
                click.echo(f"move {index + 1} ({tokens[index]}) {remark}")
            for line in _unjudged(review):
                click.echo(line)
            click.echo(f"{count}: {standing}.")
            if not reached:
                click.echo(f"From here, {_outlook(last)}. From the start, {words}.")
        pictures.write(
            "HTML",
            lambda: scene_of(played).player(
                "; ".join([standing, *_unjudged(review)]), _mistakes(review, _in_words)
            ),
        )
        pictures.write("SVG", lambda: scene_of(played).animation(standing))
    return 0 if reached else 1


def _outlook(standing: Standing) -> str:
    if standing.remaining is not None:
        return f"the shortest has {standing.remaining}"
    if standing.is_solvable is False:
        return "there is no solution"
    return f"the shortest has at least {standing.lower_bound} (the time limit ran out)"


def _in_words(move: Solution[Any]) -> str:
    return next(scene_of(move).instructions())


def _mistakes(review: Review, write: Callable[[Solution[Any]], str]) -> dict[int, str]:
    """Describe each wasted or fatal move, by its index. `write` writes the better move."""
    remarks = {}
    for index, (move, before) in enumerate(zip(review.moves, review.standings, strict=False)):
        if move.wasted or move.fatal:
            harm = f"wastes {plural(move.wasted, 'move')}" if move.wasted else _FATAL
            better = write(before.other_move) if before.other_move else "stop at the goal"
            remarks[index] = f"{harm}; better: {better}"
    return remarks


def _unjudged(review: Review) -> Iterator[str]:
    first = 1
    for verdict, moves in groupby(move.verdict for move in review.moves):
        last = first + len(list(moves)) - 1
        if verdict == "unjudged":
            span = f"move {first}" if first == last else f"moves {first} to {last}"
            yield f"{span} could not be judged within the time limit"
        first = last + 1
