"""`solve` and `replay`, for any puzzle."""

import json
import sys
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from typing import Any

import click

from fastpuzzle._model.errors import (
    InvalidInputError,
    LimitError,
    PuzzleError,
    UnsolvableError,
    illegal_move,
    plural,
    status_of,
)
from fastpuzzle._model.puzzle import Moves, Position, Question
from fastpuzzle._model.solution import scene_of
from fastpuzzle._model.text import LONGEST_MOVES
from fastpuzzle.cli.arguments import text_of
from fastpuzzle.cli.moves import show_solution, show_steps
from fastpuzzle.cli.pictures import picture_files
from fastpuzzle.cli.previous import read_previous
from fastpuzzle.cli.terminal import is_terminal, reporting, show


def print_json(facts: dict[str, Any]) -> None:
    click.echo(json.dumps(facts))


def solve(
    ask: Callable[[dict[str, Any]], Question],
    steps: bool,
    every: bool,
    previous: str | None,
    as_json: bool,
    svg: str | None,
    html: str | None,
    **options: Any,
) -> None:
    """`ask` is given the options that are not those of `arguments.solving`."""
    with reporting() as reporter, ExitStack() as stack:
        with _errors_as_json(as_json) as facts:
            if every and previous is not None:
                raise InvalidInputError(
                    "--all lists shortest solutions, so --previous cannot apply"
                )
            question = ask(options)
            facts |= question.facts()
            earlier = None if previous is None else read_previous(question, previous)
            pictures = stack.enter_context(picture_files(svg, html))
            if question.is_easily_misread and is_terminal(sys.stdout) and not (as_json or steps):
                show(question.draw(question.start, beside_goal=True))
                click.echo()
            reporter.suggests_no_proof = bool(options.get("optimal")) and not every
            try:
                solutions = question.all_solutions() if every else iter(())
                if as_json:
                    solutions = iter(list(solutions))
                solution = next(solutions, None) or question.solve(question.start, earlier)
            except LimitError as error:
                if error.best:  # but no SVG, which scripts may take for a sign of success
                    pictures.write("HTML", error.best.html)
                # Scripts take `length` and `moves` for the answer, so this has a key of its own.
                if error.best and as_json:
                    facts["best"] = _as_facts(question, error.best, steps)
                elif error.best:
                    show_solution(question, error.best, steps)
                raise
        pictures.write("HTML", solution.html)
        if as_json:
            facts |= _as_facts(question, solution, steps)
            if every:
                facts["solutions"] = [facts["moves"], *map(question.listed, solutions)]
            print_json(facts)
        else:
            show_solution(question, solution, steps, offers_help=not (every or html))
            if every:
                _show_others(question, solutions)
        pictures.write("SVG", solution.svg)  # last, as it may be too large


def _show_others(question: Question, solutions: Iterator[Moves]) -> None:
    count = 1
    for other in solutions:
        click.echo(question.written(other))
        count += 1
    click.echo(plural(count, "shortest solution"))


def _as_facts(question: Question, solution: Moves, steps: bool) -> dict[str, Any]:
    return {
        "status": "optimal" if solution.optimal else "unproven",
        "length": len(solution),
        "moves": question.listed(solution),
        "lower_bound": solution.lower_bound,
        "nodes": solution.nodes,
    } | ({"states": solution.states()} if steps else {})


def replay(
    ask: Callable[[dict[str, Any]], Question],
    moves: str,
    as_json: bool,
    svg: str | None,
    html: str | None,
    **options: Any,
) -> int:
    """`moves` is the argument, which may name a file."""
    with reporting(), ExitStack() as stack:
        with _errors_as_json(as_json) as facts:
            text = text_of(moves, LONGEST_MOVES)
            question = ask(options)
            pictures = stack.enter_context(picture_files(svg, html))
            played, why_illegal = question.follow(question.start, text)
            facts |= question.facts() | {"length": len(played), "moves": question.listed(played)}
            if as_json:
                facts["states"] = played.states()
                end = facts["states"][-1]
            else:
                click.echo("\n".join(question.heading()))
                end = show_steps(question, played)
            if why_illegal:
                raise illegal_move(len(played), why_illegal)
        reached = question.is_goal(end)
        shortest, words = _shortest(question, question.start)
        remaining, rest = _shortest(question, end)
        count = plural(len(played), "move")
        standing = "the goal is not reached"
        if reached and shortest == len(played):
            standing = "the goal is reached, by a shortest solution"
        elif reached:
            extra = "" if shortest is None else f", {len(played) - shortest} more than needed"
            standing = f"the goal is reached{extra}; {words}"
        if as_json:
            facts |= {"status": "reached" if reached else "not reached", "reached": reached}
            print_json(facts | {"shortest": shortest, "remaining": remaining})
        else:
            click.echo(f"{count}: {standing}.")
            if not reached:
                click.echo(f"From here, {rest}. From the start, {words}.")
        pictures.write("HTML", lambda: scene_of(played).player(standing))
        pictures.write("SVG", lambda: scene_of(played).animation(standing))
    return 0 if reached else 1


def _shortest(question: Question, position: Position) -> tuple[int | None, str]:
    try:
        length = len(question.solve(position))
    except UnsolvableError:
        return None, "there is no solution"
    except LimitError as error:
        return None, f"the shortest has at least {error.lower_bound} (the time limit ran out)"
    return length, f"the shortest has {length}"


@contextmanager
def _errors_as_json(wanted: bool) -> Iterator[dict[str, Any]]:
    """A script that asked for JSON gets JSON, whatever the status: the facts so far."""
    facts: dict[str, Any] = {"status": None, "length": None, "moves": None, "goal": None}
    try:
        yield facts
    except PuzzleError as error:
        if wanted:
            facts |= {"status": status_of(error), "message": str(error)}
            if isinstance(error, LimitError):
                facts |= {"lower_bound": error.lower_bound, "best": facts.get("best")}
            print_json(facts)
        raise
