"""The work of `solve`, `advise` and `compare`."""

import json
import sys
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import asdict
from typing import Any

import click

from fastpuzzle._engine.domain import Problem
from fastpuzzle._engine.moves import unproven
from fastpuzzle._engine.paths import all_solutions
from fastpuzzle._engine.solve import solve as solve_problem
from fastpuzzle._model.advice import Advice
from fastpuzzle._model.errors import (
    InvalidInputError,
    LimitError,
    PuzzleError,
    plural,
    status_of,
)
from fastpuzzle._model.solution import Solution
from fastpuzzle.cli.moves import show_solution
from fastpuzzle.cli.pictures import picture_files
from fastpuzzle.cli.previous import read_previous
from fastpuzzle.cli.terminal import is_terminal, reporting, show

_NOT_WITH_ALL = "--all lists shortest solutions, so {} cannot apply"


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
        with errors_as_json(as_json) as facts:
            if every and previous is not None:
                raise InvalidInputError(_NOT_WITH_ALL.format("--previous"))
            domain, start, options = problem = read()
            facts |= problem.facts()
            earlier = None if previous is None else read_previous(problem, previous)
            write_picture = stack.enter_context(picture_files(svg, html))
            is_drawn = domain.usage.is_easily_misread and not (as_json or steps)
            if is_drawn and is_terminal(sys.stdout):
                show(domain.draw(start, beside_goal=True))
                click.echo()
            if every and not options.limits.optimal:
                raise InvalidInputError(_NOT_WITH_ALL.format("--no-optimal"))
            reporter.suggests_no_proof = getattr(options, "optimal", False) and not every
            try:
                solutions = all_solutions(problem) if every else iter(())
                if as_json:
                    solutions = iter(list(solutions))
                solution = next(solutions, None) or solve_problem(problem, earlier)
            except LimitError as error:
                if error.best:  # but no SVG, which scripts may take for a sign of success
                    write_picture("HTML", error.best.html)
                # Scripts take `length` and `moves` for the answer, so this has a key of its own.
                if error.best and as_json:
                    facts["best"] = _results_of(problem, error.best, steps)
                elif error.best:
                    show_solution(problem, error.best, steps)
                raise
        write_picture("HTML", solution.html)
        if as_json:
            facts |= _results_of(problem, solution, steps)
            if every:
                facts["solutions"] = [facts["moves"], *map(domain.notation.as_json, solutions)]
            print_json(facts)
        else:
            show_solution(problem, solution, steps, offers_help=not (every or html))
            if every:
                _show_others(problem, solutions)
        write_picture("SVG", solution.svg)  # last, as it may be too large


def _show_others(problem: Problem, solutions: Iterator[Solution[Any]]) -> None:
    count = 1
    for other in solutions:
        click.echo(problem.domain.notation.text(other))
        count += 1
    click.echo(plural(count, "shortest solution"))


def _results_of(problem: Problem, solution: Solution[Any], steps: bool) -> dict[str, Any]:
    return {
        "status": "optimal" if solution.optimal else "unproven",
        "length": len(solution),
        "moves": problem.domain.notation.as_json(solution),
        "lower_bound": solution.lower_bound,
        "nodes": solution.nodes,
    } | ({"states": solution.states()} if steps else {})


def advise(read: Callable[[], tuple[Problem, Advice]], as_json: bool) -> None:
    with reporting(), errors_as_json(as_json):
        problem, advice = read()
    domain, start, _ = problem
    if as_json:
        print_json({"status": "advised"} | problem.facts() | asdict(advice))
        return
    if is_terminal(sys.stdout):
        show(domain.draw(start))
        click.echo()
    click.echo("\n".join(domain.heading()))
    count = plural(len(advice.moves), "move")
    aim = "the goal" if advice.uncovers is None else "the next hidden ball; then ask again"
    click.echo(f"{count} to {aim}")
    click.echo(f"chance: {advice.chance:.1%} of the sampled fillings stay solvable")
    click.echo(domain.notation.text(unproven(problem, domain.encode(advice.moves))))


def compare(read: Callable[[], Problem], as_json: bool) -> None:
    with reporting(), errors_as_json(as_json):
        domain, start, options = problem = read()
        rows = domain.compare(start, options)
        if as_json:
            print_json({"status": "compared"} | problem.facts() | {"searches": list(rows)})
            return
        names = "length", "expanded", "nodes", "frontier"
        for number, row in enumerate(rows):
            if not number:
                click.echo(domain.heading()[0])
                click.echo(f"{'algorithm':11}{'heuristic':15}" + "".join(f"{n:>14}" for n in names))
            limit = row.get("message", "").partition(";")[0]
            counts = f"  {limit}" if limit else "".join(f"{row[name]:>14,}" for name in names)
            click.echo(f"{row['algorithm']:11}{row['heuristic'] or '-':15}{counts}")


@contextmanager
def errors_as_json(wanted: bool) -> Iterator[dict[str, Any]]:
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
