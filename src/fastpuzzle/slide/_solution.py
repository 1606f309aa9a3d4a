"""A solution of a sliding-tile puzzle."""

import re
from collections.abc import Iterator
from itertools import compress
from typing import Any, Literal, TypeAlias

from fastpuzzle._model.checks import flag
from fastpuzzle._model.errors import InvalidInputError, brief
from fastpuzzle._model.scene import Scene
from fastpuzzle._model.solution import Solution
from fastpuzzle.slide._bulk import slid_tiles
from fastpuzzle.slide._goals import Goal
from fastpuzzle.slide._rules import (
    Board,
    Grid,
    Metric,
    as_grid,
    blank_steps,
    ends_of_moves,
    length_of,
)

# The start and the goal's board. Unless both are as usual, the open cells and the metric follow.
Problem: TypeAlias = tuple[Board, Board] | tuple[Board, Board, frozenset[int], Metric]

# The letter for each code, by what is said to move.
LETTERS = {"blank": b"UDLR", "tile": b"DURL"}

_RUN = re.compile(r"(.)\1+")


def problem_of(start: Board, goal: Goal, metric: Metric) -> Problem:
    if metric == "single" and not goal.open_cells:
        return start, goal.board
    return start, goal.board, goal.open_cells, metric


class SlideSolution(Solution[Any, Grid, Problem]):
    """Each move is the tile to slide into the blank, by its number or other label.

    In the multi-tile metric it is the furthest tile of a push.
    """

    __module__ = "fastpuzzle"
    __slots__ = ()

    @property
    def moves(self) -> list[Any]:
        start = self._problem[0]
        slid = slid_tiles(start.tiles, start.cols, self._codes)
        if self.metric == "multi":
            slid = list(compress(slid, ends_of_moves(self._codes, "multi")))
        return start.labelled(slid)

    @property
    def metric(self) -> Metric:
        """Whether a move is that of a "single" tile, or a "multi"-tile push."""
        return "single" if len(self._problem) == 2 else self._problem[3]

    @property
    def start(self) -> Grid:
        return self._problem[0].grid()

    @property
    def goal(self) -> Grid:
        start = self._problem[0]
        return (start.after(self._codes) if self._goal.open_cells else self._problem[1]).grid()

    def walk(self) -> Iterator[Grid]:
        start = self._problem[0]
        cells = start.cells()
        yield as_grid(cells, start.cols)
        steps = blank_steps(start.tiles.index(0), start.cols, self._codes)
        for (blank, cell), is_end in zip(
            steps, ends_of_moves(self._codes, self.metric), strict=True
        ):
            cells[blank], cells[cell] = cells[cell], cells[blank]
            if is_end:
                yield as_grid(cells, start.cols)

    def _scene(self) -> Scene:
        from fastpuzzle.slide._picture import BoardScene

        return BoardScene(self._problem[0], self._goal, self._codes, self.metric)

    def directions(self, of: Literal["blank", "tile"], compact: bool = False) -> str:
        """The steps as U, D, L and R: where the "blank" goes, or where the "tile" goes.

        `compact` writes RRUUU as R2U3.
        """
        if not isinstance(of, str) or of not in LETTERS:
            raise InvalidInputError(f'directions are of the "blank" or the "tile", not {brief(of)}')
        return directions(self._codes, of, flag("compact", compact))

    def __len__(self) -> int:
        return len(self._codes) if len(self._problem) == 2 else length_of(self._codes, self.metric)

    @property
    def _goal(self) -> Goal:
        return Goal(self._problem[1], frozenset() if len(self._problem) == 2 else self._problem[2])

    def _problem_as_data(self) -> Any:
        return [*map(tuple, self._problem[:2]), *self._problem[2:]]

    @staticmethod
    def _problem_from(data: Any) -> Problem:
        start, goal = Board(*data[0]), Board(*data[1])
        return (start, goal) if len(data) == 2 else (start, goal, data[2], data[3])

    @staticmethod
    def _problems_from(data: Any) -> Any:
        from fastpuzzle.slide._batch import Group, Problems

        return Problems([Group(*group) for group in data])


class Format1Board(Board):
    """In pickles of format 1. Protocols 0 and 1 bypass `__new__`, and leave it a field short."""

    __slots__ = ()
    labels = property(lambda self: tuple(self)[2])

    def __new__(cls, *fields: Any) -> Any:
        return Board(*fields)

    def __iter__(self) -> Iterator[Any]:
        return iter(Board(*self[:]))

    def __eq__(self, other: object) -> bool:
        return tuple(self) == other

    def __hash__(self) -> int:
        return hash(tuple(self))


def directions(codes: bytes, of: str, compact: bool = False) -> str:
    letters = codes.translate(LETTERS[of].ljust(256)).decode()
    return _RUN.sub(lambda run: f"{run[1]}{len(run[0])}", letters) if compact else letters
