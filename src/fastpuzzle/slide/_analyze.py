"""Whole spaces of small boards."""

from collections.abc import Iterator

import numpy as np

from fastpuzzle._analysis import Analysis, Distances, Frozen, layers
from fastpuzzle._core import BoardSpace, Search
from fastpuzzle._shared.arrays import UInt16, UInt32
from fastpuzzle._shared.crew import Crew
from fastpuzzle._shared.errors import LimitError
from fastpuzzle.slide._board import Board, Grid, Shape, goal_for, read_shape, shape_text
from fastpuzzle.slide._bulk import relabel, write_boards
from fastpuzzle.slide._options import check_options
from fastpuzzle.slide._parse import BoardLike, read_board
from fastpuzzle.slide._whole_table import search_from_goal

MOST_ANALYZED_CELLS = 12


class BoardNumbering:
    """The ranks of the boards that can reach one origin."""

    def __init__(self, origin: Board) -> None:
        if len(origin.tiles) > MOST_ANALYZED_CELLS:
            raise LimitError(
                f"a {shape_text(origin.shape)} board has too many positions to visit; "
                f"the limit is {MOST_ANALYZED_CELLS} cells"
            )
        self._origin = origin
        self._space = BoardSpace(*origin.shape, origin.tiles.index(0))

    def search(self) -> Search:
        return search_from_goal(*self._origin.shape, self._origin.tiles.index(0), False)

    def rank(self, position: object) -> int | None:
        board = read_board(position, self._origin.shape)
        homes, goal_blank = relabel(board.tiles, self._origin.tiles, board.cols)
        return None if goal_blank < 0 else self._space.rank(np.frombuffer(homes, np.uint16))

    def tiles(self, ranks: UInt32) -> UInt16:
        return np.array(self._origin.tiles, np.uint16)[self._space.unrank(ranks)]

    def grids(self, ranks: UInt32) -> list[Grid]:
        grids: list[Grid] = self.tiles(ranks).reshape(-1, *self._origin.shape).tolist()
        return grids

    def positions(self, ranks: UInt32) -> list[Frozen]:
        return [tuple(map(tuple, grid)) for grid in self.grids(ranks)]


class BoardDistances(Distances):
    def __init__(self, origin: Board, crew: Crew, time_limit: float) -> None:
        self._boards, self._cols = BoardNumbering(origin), origin.cols
        super().__init__(self._boards.search(), self._boards, crew, time_limit)

    def table(self) -> Iterator[list[list[str]]]:
        """The rows of a CSV file, header first, some at a time."""
        yield [["board", "distance"]]
        for depth, ranks in self._slabs():
            yield [
                [text, str(depth)] for text in write_boards(self._boards.tiles(ranks), self._cols)
            ]


def analyze(
    shape: Shape,
    *,
    goal: BoardLike = "last",
    time_limit: float | None = 60.0,
    threads: int | None = None,
) -> Analysis[Grid]:
    """Count the boards at each distance from the goal, for up to 12 cells."""
    size = read_shape(shape)
    options = check_options(goal, size, time_limit=time_limit, threads=threads)
    numbering = BoardNumbering(goal_for(options.goal, *size))
    search = numbering.search()
    for _ in layers(search, Crew(options.threads), options.time_limit):
        if sum(search.counts) == search.space.size:
            break
    hardest = numbering.grids(search.frontier())
    return Analysis(search.space.size, search.counts, 1, hardest.copy)


def distances(
    position: BoardLike,
    *,
    shape: Shape | None = None,
    time_limit: float | None = 60.0,
    threads: int | None = None,
) -> BoardDistances:
    """Every board that this one reaches, mapped to its distance, for up to 12 cells."""
    options = check_options(shape=shape, time_limit=time_limit, threads=threads)
    origin = read_board(position, options.shape)
    return BoardDistances(origin, Crew(options.threads), options.time_limit)
