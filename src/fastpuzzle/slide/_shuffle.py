"""Shuffling boards, many at once: uniformly, or by random walks from the goal."""

from collections import Counter
from collections.abc import Sequence

import numpy as np

from fastpuzzle._model import Int64, UInt16
from fastpuzzle._search.sampling import STEPS_BETWEEN_CHECKS, CounterRandom, Deadline
from fastpuzzle.slide._bulk import relabel_all
from fastpuzzle.slide._goals import Goal
from fastpuzzle.slide._rules import Metric, neighbour_table
from fastpuzzle.slide._variant import arrangements, numbered

_ASIDE = -(1 << 20)  # the first of the draws that no walk uses


class Shuffler:
    """Its boards are rows of tiles, one for each stream. The labels of its `goal` are numbers."""

    def __init__(self, goal: Goal, metric: Metric, random: CounterRandom) -> None:
        board = goal.board
        numbers = numbered(board.all_labels, board.all_labels[0])
        labels = numbers if board.repeated_labels else None
        self.goal = goal._replace(board=board._replace(labels=labels))
        self.metric, self.variant, self.random = metric, self.goal.variant(metric), random
        self._numbers, self._tiles = np.array(numbers, np.uint16), np.array(board.tiles, np.uint16)
        self._ignores_parity = self.variant is not None and self.variant.ignores_parity

    @property
    def solvable_count(self) -> int:
        """Or a number that is too large to matter."""
        counts = list(Counter(self._numbers.tolist()).values())
        return arrangements(counts[:20]) // (1 if self._ignores_parity else 2)

    @property
    def spare_tiles(self) -> list[int]:
        """Those that the goal does not ask for."""
        board, open_cells = self.goal
        tiles = (board.tiles[cell] for cell in open_cells)
        return sorted(t for t in tiles if t and board.all_labels[t] not in board.repeated_labels)

    def identity(self, board: UInt16) -> bytes:
        return self._numbers[board].tobytes()

    def shuffled(self, streams: range) -> UInt16:
        cells = len(self._tiles)
        boards = self._permuted(np.arange(cells, dtype=np.uint16), range(cells), streams, 0)
        if not self._ignores_parity:
            # Swapping two tiles pairs each unsolvable board with one solvable board.
            goal_blanks = relabel_all(boards, self._tiles[None], self.goal.board.cols)[1]
            stuck = np.flatnonzero(goal_blanks < 0)
            first = np.where((boards[stuck, :2] == 0).any(axis=1), 2, 0)
            _swap(boards, stuck, first, first + 1)
        return boards

    def with_spares_shuffled(self, boards: UInt16, streams: range) -> UInt16:
        tiles = np.arange(len(self._tiles), dtype=np.uint16)
        new_tiles = self._permuted(tiles, self.spare_tiles, streams, _ASIDE)
        return np.take_along_axis(new_tiles, boards.astype(np.int64), axis=1)

    def walked(self, walks: range, time_limit: float, streams: range) -> UInt16:
        """Walk from random boards that meet the goal. The streams take the `walks` in turn."""
        boards = self._permuted(self._tiles, sorted(self.goal.open_cells), streams, _ASIDE)
        blanks, deadline = boards.argmin(axis=1), Deadline(time_limit)
        move = self._step if self.metric == "single" else self._push
        before = np.full(len(streams), -1)
        ends, turns = boards.copy(), len(walks)
        for draw in range(max(walks[0], walks[-1])):
            before, blanks = blanks, move(boards, before, blanks, streams, draw)
            if draw + 1 in walks:
                arrived = slice((walks.index(draw + 1) - streams.start) % turns, None, turns)
                ends[arrived] = boards[arrived]
            if not (draw + 1) % STEPS_BETWEEN_CHECKS:
                deadline.check_walk(len(streams))
        return ends

    def _step(
        self, boards: UInt16, before: Int64, blanks: Int64, streams: range, draw: int
    ) -> Int64:
        """Any but the one that undoes the last. Returns the blanks' cells."""
        each, choices = np.arange(len(streams)), neighbour_table(self.goal.board.shape)[blanks]
        allowed = ((choices >= 0) & (choices != before[:, None])).cumsum(axis=1)
        picks = self.random.below(allowed[:, -1], streams, draw)
        cells: Int64 = choices[each, (allowed > picks[:, None]).argmax(axis=1)]
        _swap(boards, each, blanks, cells)
        return cells

    def _push(
        self, boards: UInt16, before: Int64, blanks: Int64, streams: range, draw: int
    ) -> Int64:
        """As `_step`, for any push across the last."""
        rows, cols = self.goal.board.shape
        row, col = np.divmod(blanks, cols)
        vertical = (rows - 1) * ((before < 0) | (before // cols == row))
        horizontal = (cols - 1) * ((before < 0) | (before // cols != row))
        picks = self.random.below(vertical + horizontal, streams, draw)
        is_vertical = picks < vertical
        line, own = np.where(is_vertical, picks, picks - vertical), np.where(is_vertical, row, col)
        offset, stride = line + (line >= own) - own, np.where(is_vertical, cols, 1)
        for step in range(max(rows, cols) - 1):
            cells = blanks + np.sign(offset) * stride * (step < abs(offset))
            _swap(boards, np.arange(len(streams)), blanks, cells)
            blanks = cells
        return blanks

    def _permuted(self, row: UInt16, places: Sequence[int], streams: range, first: int) -> UInt16:
        """Copies of the row, with these places shuffled by the draws from `first` on."""
        rows, each = np.tile(row, (len(streams), 1)), np.arange(len(streams))
        choices = np.array(places, np.int64)
        for index in range(1, len(places)):
            picks = self.random.below(index + 1, streams, first + index)
            _swap(rows, each, places[index], choices[picks])
        return rows


def _swap(boards: UInt16, rows: Int64, cells: Int64 | int, others: Int64) -> None:
    boards[rows, cells], boards[rows, others] = boards[rows, others], boards[rows, cells]
