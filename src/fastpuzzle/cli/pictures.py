"""The files of `--svg`, `--html` and `--cards`."""

import os
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from functools import partial
from typing import TYPE_CHECKING

import click

from fastpuzzle._model.puzzle import Puzzle
from fastpuzzle._model.solution import scene_of
from fastpuzzle.cli.arguments import writing
from fastpuzzle.cli.moves import or_best, verdict_of

if TYPE_CHECKING:
    from fastpuzzle._io.destination import Write

MAX_CARDS = 1000


class PictureFiles:
    def __init__(self) -> None:
        self.opened: dict[str, tuple[ExitStack, Write]] = {}

    def write(self, kind: str, draw: Callable[[], str]) -> None:
        """If that kind is wanted. The file is then in place, whatever fails later."""
        if kind in self.opened:
            stack, write = self.opened[kind]
            write(draw().encode())
            stack.close()


@contextmanager
def picture_files(svg: str | None, html: str | None) -> Iterator[PictureFiles]:
    """They are checked on entry, before the work."""
    refuse_one_name(svg, html)
    files = PictureFiles()
    with ExitStack() as every:
        for kind, name in (("SVG", svg), ("HTML", html)):
            if name is not None:
                from fastpuzzle._io.formats import check_picture_name

                check_picture_name(name, kind)
                stack = every.enter_context(ExitStack())
                files.opened[kind] = stack, stack.enter_context(writing(_as_file(name)))
        yield files


def refuse_one_name(first: str | None, second: str | None) -> None:
    if first is not None and second is not None:
        paths = {os.path.normcase(os.path.realpath(name)) for name in (first, second)}
        if len(paths) == 1:
            raise click.UsageError(f"two outputs cannot both go to {first}")


def _as_file(name: str) -> str:
    """Standard output has the command's text."""
    return "./-" if name == "-" else name


def sheet_of_cards(puzzle: Puzzle, rows: list[dict[str, str]], are_rated: bool) -> str:
    """`are_rated` problems were solved when they were generated, so a proof is within reach."""
    from fastpuzzle._draw.html import Card, cards

    dealt, notes = [], []
    for row in rows:
        question = puzzle.ask_generated(row)
        solution = or_best(
            partial(question.solve if are_rated else question.suggest, question.start)
        )
        dealt.append(Card(scene_of(solution), verdict_of(solution), question.written(solution)))
        notes = question.explain_moves()
    return cards(dealt, notes)
