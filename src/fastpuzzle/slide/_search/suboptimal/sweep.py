"""Sweeping: solving a band of lines at one side of a board whose tiles are near their goal cells.

A beam looks ahead in a window at the *front*, the band's first unsolved column. Most of its best
path is played, and the window moves on. The beam ranks as it does on a whole board, and so also
improves what lies ahead. On top of that, a tile that holds the front up grows more urgent with each
window, as in guided local search (Voudouris and Tsang 1999).
"""

from itertools import product

import numpy as np

from fastpuzzle._model import Int64
from fastpuzzle._runtime.cancel import CancelToken, now
from fastpuzzle.slide._rules import Metric, blank_steps, longest_push
from fastpuzzle.slide._search.suboptimal.beam import BoardBeam
from fastpuzzle.slide._search.suboptimal.instance import (
    Instance,
    Stage,
    Turn,
    Window,
    extend_path,
    lines_of,
)
from fastpuzzle.slide._search.suboptimal.ranking import Ranking, weights_for, window_ranking

_BAND_ROWS = 3
_ROWS_LEFT = 5  # at least
_WINDOW_COLS = 10
_WINDOW_CELLS = 80
_MAX_WINDOW_ROWS = 14
_COLS_BEHIND = 2
_LOOKAHEAD = 60
_PLAYED = 40
_USUAL_WINDOWS = 3  # at one front; after them, beams widen and their whole paths are played
_MAX_WINDOWS = 16  # at one front

# Scores for each step of distance.
_URGENCY = 8  # of a tile that belongs at the front; it halves with each line from there
_OVERDUE = 32  # more, for each window that a tile holds the front up
_BLANK_URGENCY = 12


def sweep_band(
    instance: Instance, width: int, token: CancelToken, deadline: float, metric: Metric = "single"
) -> Stage:
    """Solve one band. If its front stalls or time runs out, the rest is no smaller than before."""
    turn, depth = _choose_band(instance)
    band = _Band(turn.of(instance), depth, token, deadline, metric)
    solved = band.solve(width)
    rest = band.instance.within((slice(depth * solved, None), slice(None)))
    return Stage(turn.back(bytes(band.codes)), turn.inverse().of(rest), band.nodes)


def _choose_band(instance: Instance) -> tuple[Turn, int]:
    """Choose a short band near the blank. Return the turn that puts it on top, and its depth."""
    blank, options = instance.blank, []
    for turn in map(Turn._make, product((False, True), (1, -1), (1, -1))):
        cells = turn.cells(instance.shape)
        rows, cols = cells.shape
        goal_row = int((cells == instance.goal_blank).argmax()) // cols
        walk = sum(divmod(int((cells == blank).argmax()), cols))
        depth = min(_BAND_ROWS, goal_row - 1, rows - _ROWS_LEFT)
        options.append(((-depth, max(walk, _WINDOW_COLS), cols, walk), turn, depth))
    return min(options)[1:]


class _Band:
    """The top rows of an instance, swept from the left. It moves the tiles in place."""

    def __init__(
        self, instance: Instance, depth: int, token: CancelToken, deadline: float, metric: Metric
    ) -> None:
        self._metric = metric
        self.instance, self.codes, self.nodes = instance, bytearray(), 0
        self._depth, self._token, self._deadline = depth, token, deadline
        self._grid = instance.goal_cells.reshape(instance.shape)
        self._blank = instance.blank
        self._overdue = np.zeros(len(instance.goal_cells), np.int64)  # by goal cell

    def solve(self, width: int) -> bool:
        goal = np.arange(self._depth * self.instance.shape[1]).reshape(self._depth, -1)
        furthest, waited = -1, 0
        while (wrong := self._grid[: self._depth] != goal).any():
            front = int(wrong.any(axis=0).argmax())
            furthest, waited = (front, 0) if front > furthest else (furthest, waited + 1)
            if waited > _MAX_WINDOWS or now() > self._deadline:
                return False
            wanted = goal[wrong[:, front], front]
            self._overdue[wanted] += _OVERDUE
            window = self._window(front, int(wanted[0]))
            self._walk_into(window)
            overtime = max(0, waited + 1 - _USUAL_WINDOWS)
            push = longest_push(self._grid[window].shape, self._metric)
            path = self._look_ahead(self._ranking(window, front), width * (2 + overtime) // 2, push)
            self._play(path if overtime else path[:_PLAYED])
        return True

    def _window(self, front: int, wanted: int) -> Window:
        """Return the window at the front, or further out if the wanted tile must be fetched."""
        rows, cols = self.instance.shape
        length = min(cols, _WINDOW_COLS)
        height = min(rows, _WINDOW_CELLS // length, _MAX_WINDOW_ROWS)
        row, col = divmod(int((self._grid == wanted).argmax()), cols)
        top = max(0, min(row + 2, rows) - height)
        left = max(0, min(max(front - _COLS_BEHIND, col + 2 - length), col - 1, cols - length))
        return slice(top, top + height), slice(left, left + length)

    def _walk_into(self, window: Window) -> None:
        (rows, cols), (row, col) = window, divmod(self._blank, self.instance.shape[1])
        steps = row + 1 - rows.stop, rows.start - row, col + 1 - cols.stop, cols.start - col
        self._play(b"".join(bytes([code]) * count for code, count in enumerate(steps)))

    def _ranking(self, window: Window, front: int) -> Ranking:
        shape, goal_cells = self.instance.shape, self._grid[window]
        goal_row, goal_col = np.divmod(goal_cells.ravel().astype(np.int64), shape[1])
        hole = int((goal_cells == self.instance.goal_blank).argmax())
        weights = weights_for((len(goal_cells), len(goal_cells[0])))
        ranking = window_ranking(shape, window, goal_row, goal_col, hole, weights)

        def from_front(row: Int64, col: Int64) -> Int64:
            return np.maximum(row + 1 - self._depth, 0) + np.maximum(col - front, 0)

        row, col = lines_of(window)
        urgency = (_URGENCY >> from_front(goal_row, goal_col)) + self._overdue[goal_cells.ravel()]
        distance = abs(goal_row[:, None, None] - row) + abs(goal_col[:, None, None] - col)
        extra = urgency[:, None, None] * distance
        extra[hole] = _BLANK_URGENCY * from_front(row, col)
        return ranking.plus(extra)

    def _look_ahead(self, ranking: Ranking, width: int, push: int) -> bytes:
        beam = BoardBeam(ranking, np.arange(len(ranking.place), dtype=np.uint8), width, push)
        beam.deepen(_LOOKAHEAD, self._token, self._deadline)
        self.nodes += beam.nodes
        return beam.path(0)

    def _play(self, codes: bytes) -> None:
        goal_cells, hole = self.instance.goal_cells, self.instance.goal_blank
        for blank, cell in blank_steps(self._blank, self.instance.shape[1], codes):
            goal_cells[blank], goal_cells[cell], self._blank = goal_cells[cell], hole, cell
        extend_path(self.codes, codes)
