"""The shortest way back onto an earlier solution, and then along it to the goal.

The Manhattan distance from the board to each position on the path changes by one tile's step a
move, so one pass over the moves finds the few positions that may be near. Only those are searched.
"""

import math

import numpy as np

from fastpuzzle._model import Int32, UInt16
from fastpuzzle._runtime.cancel import CancelToken
from fastpuzzle._search import ida
from fastpuzzle.slide._bulk import slid_tiles
from fastpuzzle.slide._rules import STEPS, Board, ends_of_moves, undone
from fastpuzzle.slide._search.ida.tiers import manhattan_kernel
from fastpuzzle.slide._search.variants.boundaries import boundary_kernel
from fastpuzzle.slide._variant import Variant, numbered

FURTHEST = 20  # moves off the path
_MAX_WORK = 10_000_000  # in nodes
_WORK_OF_A_START = 50  # for each cell


def rejoined(
    start: Board,
    first: Board,
    codes: bytes,
    goal: Board,
    variant: Variant | None,
    token: CancelToken,
) -> bytes | None:
    """Return the shortest way to the goal that joins an earlier solution within FURTHEST moves.

    The earlier solution has these `codes`, and leads from `first` to `goal`.
    """
    if variant:
        return _rejoined_in(variant, start, first, codes, goal, token)
    path = _Trail(first, codes)
    tiles = np.array(start.tiles)
    estimates = path.distances_from(tiles)
    near = np.flatnonzero(estimates <= FURTHEST)
    best, length = None, len(codes) + FURTHEST + 1
    for index in near[np.argsort(estimates[near] - near, kind="stable")].tolist():
        rest = len(codes) - index
        if estimates[index] + rest >= length:
            break
        token.check()
        cell_of = path.cells_after(index)
        kernel = manhattan_kernel(start.shape, int(cell_of[0]), token, ida.UNLIMITED)
        ceiling = min(FURTHEST, length - rest - 1)
        way_back = ida.solve([kernel], cell_of[tiles], math.inf, ceiling=ceiling).codes
        if way_back is not None:
            best, length = way_back + codes[index:], len(way_back) + rest
    return best


def _rejoined_in(
    variant: Variant, start: Board, first: Board, codes: bytes, goal: Board, token: CancelToken
) -> bytes | None:
    """Do the work of `rejoined` for a variant.

    Grid boundaries give a weak bound, so this tries the nearest ways back first, until its work is
    spent. It searches from the path to the board, where only the classes of the tiles must agree.
    """
    cells = len(start.tiles)
    class_of = np.array(variant.classes)[np.argsort(goal.tiles)]
    classes = numbered(class_of[list(start.tiles)].tolist(), 0)
    board_as_goal = Variant(start.shape, classes, frozenset(), variant.metric)
    goal_of = np.argsort(start.tiles).astype(np.uint16)
    estimates = boundary_kernel(board_as_goal, token, 0).bounds_along(
        goal_of[list(first.tiles)], codes
    )
    rests = np.append(ends_of_moves(codes, variant.metric)[::-1].cumsum()[::-1], 0)
    path, best, length, work = _Trail(first, codes), None, math.inf, _MAX_WORK
    for moves in range(FURTHEST + 1):
        for index in np.flatnonzero(estimates <= moves)[::-1].tolist():
            if moves + rests[index] >= length or work <= 0:
                break
            goal_cells = goal_of[path.cells_after(index).argsort()]
            kernel = boundary_kernel(board_as_goal, token, work)
            attempt = ida.solve([kernel], goal_cells, math.inf, moves, moves)
            work -= attempt.nodes + _WORK_OF_A_START * cells
            if attempt.codes is not None:
                best, length = undone(attempt.codes) + codes[index:], moves + rests[index]
    return best


class _Trail:
    """Move i slides the tile `slid[i]` from the cell `blanks[i + 1]` to `blanks[i]`."""

    def __init__(self, start: Board, codes: bytes) -> None:
        self._cols = start.cols
        steps = np.array([down * start.cols + right for down, right in STEPS], np.int16)
        self._blanks = _totals(start.tiles.index(0), steps[np.frombuffer(codes, np.uint8)])
        self._slid = np.fromiter(slid_tiles(start.tiles, start.cols, codes), np.uint16, len(codes))
        self._first_cells = np.argsort(start.tiles).astype(np.uint16)
        self._index, self._cells = 0, self._first_cells.copy()

    def distances_from(self, tiles: np.ndarray) -> Int32:
        """Return the Manhattan distance between the board and each position on the path."""
        cells = np.arange(len(tiles), dtype=np.int16)
        first, changes = 0, np.zeros(len(self._slid), np.int16)
        for line_of_cell in np.divmod(cells, np.int16(self._cols)):  # rows, then columns
            line_of_tile = line_of_cell[np.argsort(tiles)]
            first += int(abs(line_of_cell[self._first_cells] - line_of_tile)[1:].sum())
            lines, wanted = line_of_cell[self._blanks], line_of_tile[self._slid]
            changes += abs(lines[:-1] - wanted) - abs(lines[1:] - wanted)
        return _totals(first, changes)

    def cells_after(self, index: int) -> UInt16:
        """Return each tile's cell after `index` moves. The array is valid until the next call."""
        if index >= self._index:
            between = slice(self._index, index)
            self._cells[self._slid[between]] = self._blanks[:-1][between]
        else:
            between = slice(index, self._index)
            self._cells[self._slid[between][::-1].copy()] = self._blanks[1:][between][::-1].copy()
        self._index, self._cells[0] = index, self._blanks[index]
        return self._cells


def _totals(first: int, changes: np.ndarray) -> Int32:
    totals = np.empty(len(changes) + 1, np.int32)
    totals[0], totals[1:] = first, changes
    return np.cumsum(totals, out=totals)
