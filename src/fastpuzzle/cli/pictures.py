"""The files of `--svg`, `--html` and `--cards`."""

import os
from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack, contextmanager

import click

from fastpuzzle._engine.domain import Problem
from fastpuzzle._engine.solve import or_best, suggest
from fastpuzzle._model.solution import scene_of
from fastpuzzle.cli.arguments import writing
from fastpuzzle.cli.moves import verdict_of

MAX_CARDS = 1000


@contextmanager
def picture_files(
    svg: str | None, html: str | None
) -> Iterator[Callable[[str, Callable[[], str]], None]]:
    """Open the files that are wanted, so that they are checked before the work."""
    refuse_one_name(svg, html)
    opened: dict[str, tuple[ExitStack, Callable[[bytes], None]]] = {}

    def write_picture(kind: str, draw: Callable[[], str]) -> None:
        """Write this kind of file, if it is wanted. It is then in place, whatever fails later."""
        if kind in opened:
            stack, write = opened[kind]
            write(draw().encode())
            stack.close()

    with ExitStack() as every:
        for kind, name in (("SVG", svg), ("HTML", html)):
            if name is not None:
                from fastpuzzle._io.formats import check_picture_name

                check_picture_name(name, kind)
                stack = every.enter_context(ExitStack())
                file = "./-" if name == "-" else name  # standard output has the command's text
                opened[kind] = stack, stack.enter_context(writing(file))
        yield write_picture


def refuse_one_name(first: str | None, second: str | None) -> None:
    if first is not None and second is not None:
        paths = {os.path.normcase(os.path.realpath(name)) for name in (first, second)}
        if len(paths) == 1:
            raise click.UsageError(f"two outputs cannot both go to {first}")


def sheet_of_cards(problems: Iterable[Problem], are_rated: bool) -> str:
    """`are_rated` problems were solved when they were generated, so a proof is within reach."""
    from fastpuzzle._draw.html import Card, cards

    dealt, notes = [], []
    for problem in problems:
        solution = or_best(problem, problem.options.limits) if are_rated else suggest(problem)
        notation = problem.domain.notation
        dealt.append(Card(scene_of(solution), verdict_of(solution), notation.text(solution)))
        notes = notation.explain()
    return cards(dealt, notes)
