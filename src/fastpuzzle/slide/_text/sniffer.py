"""The sniffer for boards: it tells `_io/detect` which cells and columns of a table hold them."""

import math
import re
from collections import Counter
from collections.abc import Iterator, Sequence

from fastpuzzle._model.errors import PuzzleError
from fastpuzzle.slide._goals import ANY_TILE, GOAL_NAMES, Goal
from fastpuzzle.slide._options import SlideOptions
from fastpuzzle.slide._rules import Shape, fits
from fastpuzzle.slide._text.boards import malformed_score
from fastpuzzle.slide._text.cells import MAX_CELLS
from fastpuzzle.slide._text.goals import read_goal
from fastpuzzle.slide._text.labels import (
    cell_label,
    is_run,
    is_word,
    share_of_tiles,
    strays_from_alphabet,
    tile_numbers,
)
from fastpuzzle.slide._text.parse import read_tiles

_NUMBER = re.compile(r"(?<![\w.-])-?[0-9]+(?![\w.-])")
_MAX_LEADING_COLUMNS = 32
_MAX_CELLS_TRIED = 50_000
_MALFORMED_WEIGHT = 0.9  # so that a malformed board never counts as much as a valid one


class BoardSniffer:
    noun = "board"
    needs_goal = False
    is_exacting = False
    has_grids = True

    def __init__(self, options: SlideOptions) -> None:
        self.options = options
        self._convention = options.rules.convention._replace(nine_digits=True)
        self.shape: Shape | None = options.shape

    def is_position(self, cell: object) -> bool:
        try:
            board = read_tiles(cell, self._convention)
        except Exception:  # a frame's cell may be any object
            return isinstance(cell, str) and cell.count(ANY_TILE) > 1 and self._is_goal(cell)
        if board.labels is None or is_run(board.labels):
            return True
        # With arbitrary labels, any part of a board is a board too. So more evidence is needed.
        tiles = board.labels[1:]
        are_words = len(tiles) > 3 and is_word(tiles[0]) and strays_from_alphabet(tiles) is None
        return board.has_shape(self.shape) and (are_words or self._convention.any_labels)

    def score(self, text: str) -> float:
        return (
            1 if self.is_position(text) else _MALFORMED_WEIGHT * malformed_score(text, self.shape)
        )

    def is_attempt(self, text: str) -> bool:
        digits = sum(map(str.isdigit, text))
        if digits >= 3 and digits > 2 * sum(map(str.isalpha, text)):
            return True
        return (digits >= 3 or "_" in text) and malformed_score(text, self.shape) > 0

    def may_be_goal(self, start: object, cell: object) -> bool:
        """Whether the cell names a goal, or is a board of the start's size, perhaps malformed."""
        if isinstance(cell, str) and cell.strip().lower() in GOAL_NAMES:
            return True
        if (cells := self._cell_count(start)) is None:
            return False
        if self.is_position(cell):
            return self._cell_count(cell) == cells
        return isinstance(cell, str | list) and malformed_score(str(cell), (1, cells)) > 0

    def spreads(self, rows: Sequence[Sequence[object]]) -> list[range]:
        """Find the runs of columns that hold a board's cells. Several mean that it is unclear.

        A run may have any number of cells, so that part of a 3x4 board is never taken for a 3x3
        one. Nor is part of a malformed board ever taken for a smaller one.
        """
        valid: Counter[range] = Counter()
        malformed: Counter[range] = Counter()
        rows = rows[: max(1, _MAX_CELLS_TRIED // max(1, *map(len, rows), 1))]
        max_numbers = 0
        for row in rows:
            numbers = self._numbers(row[: MAX_CELLS + _MAX_LEADING_COLUMNS])
            written = sum(len(_NUMBER.findall(c)) if isinstance(c, str) else 1 for c in row[:32])
            max_numbers = max(max_numbers, written)
            runs = self._boards_in(row, numbers)
            larger = self._malformed_runs(numbers, max(map(len, runs), default=0))
            valid.update([] if larger else runs)
            malformed.update(larger)
        # Four numbers among many make a 2x2 board by chance.
        chance = max(2, len(rows) // 2) if max_numbers > 8 else 0
        found = {run: count for run, count in valid.items() if len(run) > 4 or count > chance}
        found = found or {run: n for run, n in malformed.items() if 2 * n >= len(rows) - 1}
        usual = {run: count for run, count in found.items() if 2 * count >= max(found.values())}
        best = max(((len(run), count) for run, count in usual.items()), default=None)
        return [run for run, count in usual.items() if (len(run), count) == best]

    def _cell_count(self, board: object) -> int | None:
        try:
            return len(read_tiles(board, self._convention._replace(is_goal=True)).tiles)
        except Exception:  # a frame's cell may be any object
            return None

    def _is_goal(self, text: str) -> bool:
        """Whether the text is a goal with open cells. Words need rows, or "what? why?" would do."""
        try:
            goal = read_goal(text, self._convention)
        except PuzzleError:
            return False
        assert isinstance(goal, Goal)
        is_numeric = isinstance(goal.board.all_labels[1], int)
        has_tiles = len(goal.open_cells) < len(goal.board.tiles)
        return (
            has_tiles and goal.board.has_shape(self.shape) and (is_numeric or goal.board.cols > 0)
        )

    def _numbers(self, row: Sequence[object]) -> list[int | None]:
        """Each cell's number. A named blank becomes -1, unless it is one of 0 to n."""
        numbers, blank = tile_numbers(row), self._convention.blank
        if blank is None or (isinstance(blank, int) and 0 <= blank <= len(row)):
            return numbers
        return [-1 if cell_label(c) == blank else n for c, n in zip(row, numbers, strict=True)]

    def _boards_in(self, row: Sequence[object], numbers: list[int | None]) -> list[range]:
        """The runs of columns in which this row has a valid board."""
        runs = list(self._valid_runs(row, numbers))
        if not runs:
            are_labels = len(row) > 3 and None not in map(cell_label, row)
            return [range(len(row))] if are_labels and self.is_position(list(row)) else []
        # Tiles count from 0 only where they cannot count from 1.
        from_1 = [run for run in runs if not {0, -1} <= set(numbers[run.start : run.stop])]
        return from_1 if max(map(len, from_1), default=0) == max(map(len, runs)) else runs

    def _valid_runs(self, row: Sequence[object], numbers: list[int | None]) -> Iterator[range]:
        """Yield the runs that hold 0 to n-1, 1 to n, or -1 with either, in any order."""
        for first in range(min(len(numbers), _MAX_LEADING_COLUMNS)):
            seen: set[int] = set()
            highest = 0
            for end, number in enumerate(numbers[first:], first + 1):
                if number is None or number < -1 or number in seen:
                    break
                seen.add(number)
                highest = max(highest, number)
                size = end - first
                if size >= 4 and highest == size - (0 in seen) - (-1 in seen):
                    # An empty cell at either end may be only a spare separator.
                    loose = any(
                        isinstance(c, str) and not c.strip() for c in (row[first], row[end - 1])
                    )
                    # Beside 0, -1 is more often a missing value than a blank.
                    loose |= {0, -1} <= seen
                    if fits(size, self.shape) or not (loose or self.shape):
                        yield range(first, end)

    def _malformed_runs(self, numbers: list[int | None], longest_valid: int) -> list[range]:
        """The runs that come nearest to a board that is much larger than any valid one."""
        side = math.isqrt(len(numbers))
        sizes = [math.prod(self.shape)] if self.shape else [side**2, (side - 1) ** 2]
        cells = [False if number is None else number for number in numbers]
        for size in sizes:
            if size < max(6, longest_valid + 3):
                continue
            firsts = range(min(len(cells) - size + 1, _MAX_LEADING_COLUMNS, 1 + 2000 // size))
            shares = {first: share_of_tiles(cells[first : first + size]) for first in firsts}
            best = max(shares.values(), default=0)
            if round(best * size) >= size - 1 - size // 16:
                return [range(first, first + size) for first in firsts if shares[first] == best]
        return []
