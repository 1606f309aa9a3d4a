"""Moves on standard output: laid out for a person at a terminal, and plain for a pipe."""

import shutil
import sys
from collections.abc import Iterator
from typing import Any

import click

from fastpuzzle._engine.domain import Problem
from fastpuzzle._model.errors import plural
from fastpuzzle._model.solution import Solution, scene_of, standing_of
from fastpuzzle.cli.terminal import is_terminal, show, tell

_MAX_UNGROUPED = 20
_GROUP = 5


def verdict_of(solution: Solution[Any]) -> str:
    status = "optimal" if solution.optimal else standing_of(solution)
    return f"{plural(len(solution), 'move')} ({status})"


def show_solution(
    problem: Problem, solution: Solution[Any], steps: bool, offers_help: bool = False
) -> None:
    notation = problem.domain.notation
    click.echo("\n".join(problem.domain.heading()))
    if steps:
        show_steps(problem, solution)
    click.echo(verdict_of(solution))
    written = notation.text(solution)
    if len(solution) <= _MAX_UNGROUPED or not is_terminal(sys.stdout):
        click.echo(written)
        return
    words = notation.tokens(solution)
    # Compact directions, such as R2U3, have no word for each move.
    has_words = "".join(words).replace(" ", "") == written.replace(" ", "")
    click.echo("\n".join(_numbered_lines(words)) if has_words else written)
    if offers_help and not steps:
        tell("note: to follow it move by move, add --steps, or --html FILE for a player")


def show_steps(problem: Problem, moves: Solution[Any]) -> None:
    domain, start, _ = problem
    is_for_person = is_terminal(sys.stdout)
    words = scene_of(moves).instructions() if is_for_person else domain.notation.tokens(moves)
    titles = ["start", *(f"move {n}: {word}" for n, word in enumerate(words, 1))]
    for title, state in zip(titles, domain.walk(start, moves.codes), strict=True):
        click.echo(f"\n{title}")
        show(domain.draw(state))
    click.echo()


def _numbered_lines(words: list[str]) -> Iterator[str]:
    """Number the moves, two groups to a line if there is room. `plain_moves` reads them back."""
    from rich.cells import cell_len

    width, digits = max(map(cell_len, words)), len(str(len(words)))
    cells = [" " * (width - cell_len(word)) + word for word in words]
    groups = [" ".join(cells[first : first + _GROUP]) for first in range(0, len(cells), _GROUP)]
    needed = len("moves -: ") + 2 * digits + 2 * _GROUP * (width + 1) + 1
    on_a_line = 2 if needed <= shutil.get_terminal_size().columns else 1
    for group in range(0, len(groups), on_a_line):
        span = f"{group * _GROUP + 1}-{min(len(words), (group + on_a_line) * _GROUP)}"
        yield f"moves {span:>{2 * digits + 1}}: {'   '.join(groups[group : group + on_a_line])}"
