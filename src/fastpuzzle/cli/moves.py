"""Moves on standard output: laid out for a person at a terminal, and plain for a pipe."""

import shutil
import sys
from collections.abc import Callable, Iterator

import click

from fastpuzzle._model.errors import LimitError, plural
from fastpuzzle._model.puzzle import Moves, Position, Question
from fastpuzzle._model.solution import scene_of, standing_of
from fastpuzzle.cli.terminal import is_terminal, show, tell

_MAX_UNGROUPED = 20
_GROUP = 5


def or_best(solve: Callable[[], Moves]) -> Moves:
    """At a limit, the best solution so far will do."""
    try:
        return solve()
    except LimitError as error:
        if error.best is None:
            raise
        return error.best


def verdict_of(solution: Moves) -> str:
    status = "optimal" if solution.optimal else standing_of(solution)
    return f"{plural(len(solution), 'move')} ({status})"


def show_solution(
    question: Question, solution: Moves, steps: bool, offers_help: bool = False
) -> None:
    click.echo("\n".join(question.heading()))
    if steps:
        show_steps(question, solution)
    click.echo(verdict_of(solution))
    written = question.written(solution)
    if len(solution) <= _MAX_UNGROUPED or not is_terminal(sys.stdout):
        click.echo(written)
        return
    words = question.words(solution)
    # Compact directions, such as R2U3, have no word for each move.
    has_words = "".join(words).replace(" ", "") == written.replace(" ", "")
    click.echo("\n".join(_numbered_lines(words)) if has_words else written)
    if offers_help and not steps:
        tell("note: to follow it move by move, add --steps, or --html FILE for a player")


def show_steps(question: Question, moves: Moves) -> Position:
    """Returns the last position."""
    words = scene_of(moves).instructions() if is_terminal(sys.stdout) else question.words(moves)
    titles = ["start", *(f"move {n}: {word}" for n, word in enumerate(words, 1))]
    for title, position in zip(titles, moves.walk(), strict=True):
        click.echo(f"\n{title}")
        show(question.draw(position))
    click.echo()
    return position


def _numbered_lines(words: list[str]) -> Iterator[str]:
    """Two groups to a line, or one where the terminal is too narrow. `plain_moves` reads them."""
    from rich.cells import cell_len

    width, digits = max(map(cell_len, words)), len(str(len(words)))
    cells = [" " * (width - cell_len(word)) + word for word in words]
    groups = [" ".join(cells[first : first + _GROUP]) for first in range(0, len(cells), _GROUP)]
    needed = len("moves -: ") + 2 * digits + 2 * _GROUP * (width + 1) + 1
    on_a_line = 2 if needed <= shutil.get_terminal_size().columns else 1
    for group in range(0, len(groups), on_a_line):
        span = f"{group * _GROUP + 1}-{min(len(words), (group + on_a_line) * _GROUP)}"
        yield f"moves {span:>{2 * digits + 1}}: {'   '.join(groups[group : group + on_a_line])}"
