"""The work of `solve` and `replay`."""

import json
import sys
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from typing import Any

import click

from fastpuzzle._engine.domain import Problem
from fastpuzzle._engine.moves import unproven
from fastpuzzle._engine.paths import all_solutions
from fastpuzzle._engine.solve import solve as solve_problem
from fastpuzzle._model.errors import (
    InvalidInputError,
    LimitError,
    PuzzleError,
    UnsolvableError,
    illegal_move,
    plural,
    status_of,
)
from fastpuzzle._model.solution import Solution, scene_of
from fastpuzzle._model.text import LONGEST_MOVES
from fastpuzzle.cli.arguments import text_of
from fastpuzzle.cli.moves import show_solution, show_steps
from fastpuzzle.cli.pictures import picture_files
from fastpuzzle.cli.previous import read_previous
from fastpuzzle.cli.terminal import is_terminal, reporting, show


def print_json(facts: dict[str, Any]) -> None:
    click.echo(json.dumps(facts))


def solve(
    read: Callable[[], Problem],
    steps: bool,
    every: bool,
    previous: str | None,
    as_json: bool,
    svg: str | None,
    html: str | None,
) -> None:
    """`read` gives the problem. It is called here, so that its error can be told in JSON."""
    with reporting() as reporter, ExitStack() as stack:
        with _errors_as_json(as_json) as facts:
            if every and previous is not None:
                raise InvalidInputError(
                    "--all lists shortest solutions, so --previous cannot apply"
                )
            domain, start, options = problem = read()
            facts |= _facts_of(problem)
            earlier = None if previous is None else read_previous(problem, previous)
            pictures = stack.enter_context(picture_files(svg, html))
            is_drawn = domain.usage.is_easily_misread and not (as_json or steps)
            if is_drawn and is_terminal(sys.stdout):
                show(domain.draw(start, beside_goal=True))
                click.echo()
            if every and not options.limits.optimal:
                raise InvalidInputError(
                    "--all lists shortest solutions, so --no-optimal cannot apply"
                )
            reporter.suggests_no_proof = getattr(options, "optimal", False) and not every
            try:
                solutions = all_solutions(problem) if every else iter(())
                if as_json:
                    solutions = iter(list(solutions))
                solution = next(solutions, None) or solve_problem(problem, earlier)
            except LimitError as error:
                if error.best:  # but no SVG, which scripts may take for a sign of success
                    pictures.write("HTML", error.best.html)
                # Scripts take `length` and `moves` for the answer, so this has a key of its own.
                if error.best and as_json:
                    facts["best"] = _results_of(problem, error.best, steps)
                elif error.best:
                    show_solution(problem, error.best, steps)
                raise
        pictures.write("HTML", solution.html)
        if as_json:
            facts |= _results_of(problem, solution, steps)
            if every:
                facts["solutions"] = [facts["moves"], *map(domain.notation.as_json, solutions)]
            print_json(facts)
        else:
            show_solution(problem, solution, steps, offers_help=not (every or html))
            if every:
                _show_others(problem, solutions)
        pictures.write("SVG", solution.svg)  # last, as it may be too large


def _show_others(problem: Problem, solutions: Iterator[Solution[Any]]) -> None:
    count = 1
    for other in solutions:
        click.echo(problem.domain.notation.text(other))
        count += 1
    click.echo(plural(count, "shortest solution"))


def _facts_of(problem: Problem) -> dict[str, Any]:
    return {"start": problem.domain.position(problem.start)} | problem.domain.facts()


def _results_of(problem: Problem, solution: Solution[Any], steps: bool) -> dict[str, Any]:
    return {
        "status": "optimal" if solution.optimal else "unproven",
        "length": len(solution),
        "moves": problem.domain.notation.as_json(solution),
        "lower_bound": solution.lower_bound,
        "nodes": solution.nodes,
    } | ({"states": solution.states()} if steps else {})


def replay(
    read: Callable[[], Problem],
    moves: str,
    as_json: bool,
    svg: str | None,
    html: str | None,
) -> int:
    """`read` gives the problem, and `moves` is the argument, which may name a file."""
    with reporting(), ExitStack() as stack:
        with _errors_as_json(as_json) as facts:
            text = text_of(moves, LONGEST_MOVES)
            domain, start, _ = problem = read()
            pictures = stack.enter_context(picture_files(svg, html))
            codes, _, end, why_illegal, _ = domain.notation.play_typed(start, text)
            played = unproven(problem, codes)
            facts |= _facts_of(problem)
            facts |= {"length": len(played), "moves": domain.notation.as_json(played)}
            if as_json:
                facts["states"] = played.states()
            else:
                click.echo("\n".join(domain.heading()))
                show_steps(problem, played)
            if why_illegal:
                raise illegal_move(len(played), why_illegal)
        reached = domain.is_goal(end)
        shortest, words = _shortest(problem)
        remaining, rest = _shortest(problem._replace(start=end))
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


def _shortest(problem: Problem) -> tuple[int | None, str]:
    """Return the length of the shortest solution if it is found, and words for the outcome."""
    try:
        length = len(solve_problem(problem))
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
