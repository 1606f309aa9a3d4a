"""Whole spaces of small boards."""

import numpy as np

from fastpuzzle._core import BoardSpace, Search
from fastpuzzle._engine.domain import Listing
from fastpuzzle._model import UInt8, UInt16, UInt32
from fastpuzzle._model.analysis import Analysis, Distances, Frozen
from fastpuzzle._model.errors import LimitError
from fastpuzzle._model.options import Limits
from fastpuzzle._runtime.threads import ThreadPool
from fastpuzzle._search.analysis import analysis_of
from fastpuzzle.slide._goals import Goal, goal_of
from fastpuzzle.slide._groups import run_of
from fastpuzzle.slide._options import vouched_for
from fastpuzzle.slide._rules import Grid, Metric, shape_text
from fastpuzzle.slide._search.small import search_from_goal
from fastpuzzle.slide._search.variants.small import search_from_goals
from fastpuzzle.slide._search.variants.space import MAX_CELLS, VariantSpace
from fastpuzzle.slide._text.labels import Convention, board_texts, cell_label, labelled_array
from fastpuzzle.slide._text.parse import read_board

MAX_ANALYZED_CELLS = 12
_MAX_BOARDS = 520_000_000  # where tiles stand in for each other; the 4x4 fringe has 519 million


class BoardNumbering:
    """The ranks of the boards that can reach one goal.

    Boards that differ only in interchangeable tiles count as one board, which has those tiles in
    ascending order.

    Attributes:
        size: how many boards there are.
    """

    def __init__(self, goal: Goal, metric: Metric = "single") -> None:
        self._goal, self._origin, self._variant = goal, goal.board, goal.variant(metric)
        variant, board = self._variant, goal.board
        self._space: BoardSpace | VariantSpace
        if (
            variant
            and variant.has_several_goals
            and len(board.tiles) <= MAX_CELLS
            and variant.size <= _MAX_BOARDS
        ):
            self._space = VariantSpace(variant)
            self.size = variant.size // (1 if variant.ignores_parity else 2)
        elif len(board.tiles) <= MAX_ANALYZED_CELLS:
            self._space = BoardSpace(*board.shape, board.tiles.index(0), metric == "multi")
            self.size = self._space.size
        else:
            alike = f", or {_MAX_BOARDS:,} positions of up to {MAX_CELLS} cells"
            raise LimitError(
                f"a {shape_text(board.shape)} board has too many positions to visit; "
                f"the limit is {MAX_ANALYZED_CELLS} cells{'' if goal.is_one_board else alike}"
            )

    def search(self) -> Search:
        if isinstance(self._space, VariantSpace):
            assert self._variant is not None
            return search_from_goals(self._space, self._variant)
        return search_from_goal(self._space, len(self._origin.tiles), keep_parents=False)

    def rank(self, position: object) -> int | None:
        origin = self._origin
        blank = cell_label(origin.labels[0]) if origin.labels else None
        board = read_board(position, vouched_for(Convention(origin.shape, blank), self._goal))
        if not (goal := goal_of(board, self._goal)).can_be_reached_by(board):
            return None
        [goal_cells] = run_of(board, goal, "single").goal_cells
        if isinstance(self._space, BoardSpace):
            return self._space.rank(goal_cells)
        return int(self._space.ranks(self._classes[goal_cells][None])[0])

    def tiles(self, ranks: UInt32) -> UInt16:
        goal = np.array(self._origin.tiles, np.uint16)
        if isinstance(self._space, BoardSpace):
            return goal[self._space.unrank(ranks)]
        by_class = self._space.unrank(ranks).argsort(axis=1, kind="stable")
        boards = np.empty(by_class.shape, np.uint16)
        np.put_along_axis(boards, by_class, goal[np.lexsort((goal, self._classes))], axis=1)
        return boards

    @property
    def _classes(self) -> UInt8:
        assert self._variant is not None
        return np.array(self._variant.classes, np.uint8)

    def grids(self, ranks: UInt32) -> list[Grid]:
        boards = labelled_array(self.tiles(ranks), self._origin.labels)
        grids: list[Grid] = boards.reshape(-1, *self._origin.shape).tolist()
        return grids

    def texts(self, ranks: UInt32) -> list[str]:
        return board_texts(self.tiles(ranks), self._origin.cols, self._origin.labels)

    def positions(self, ranks: UInt32) -> list[Frozen]:
        return [tuple(map(tuple, grid)) for grid in self.grids(ranks)]


class BoardDistances(Distances):
    def __init__(self, goal: Goal, metric: Metric, limits: Limits) -> None:
        self._boards = BoardNumbering(goal, metric)
        search = self._boards.search()
        with ThreadPool(limits.threads) as pool:
            numbers = search.layer_numbers(pool, limits.time_limit)
        super().__init__(self._boards, numbers, search.counts)

    def table(self) -> Listing:
        """List every board with its distance."""
        yield [["board", "distance"]]
        for depth, ranks in self._batches():
            yield [[text, str(depth)] for text in self._boards.texts(ranks)]


def analyze(goal: Goal, metric: Metric, limits: Limits) -> Analysis[Grid]:
    numbering = BoardNumbering(goal, metric)
    return analysis_of(numbering.search(), numbering.size, numbering.grids, limits)
