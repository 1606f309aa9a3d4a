"""What boards look like in a table, for finding their columns."""

import math
from collections import Counter
from collections.abc import Sequence

from fastpuzzle._shared.errors import PuzzleError
from fastpuzzle.slide._board import Shape
from fastpuzzle.slide._cells import MOST_CELLS, cell_number
from fastpuzzle.slide._parse import read_tiles

_MOST_LEADING_COLUMNS = 32
_MOST_CELLS_TRIED = 50_000


class BoardColumns:
    noun = "board"
    needs_goal = False
    has_capacity = False

    def __init__(self, shape: Shape | None) -> None:
        self._shape = shape

    def is_position(self, cell: object) -> bool:
        try:
            read_tiles(cell, self._shape, nine_digits=True)
        except PuzzleError:
            return False
        return True

    def is_attempt(self, text: str) -> bool:
        digits = sum(map(str.isdigit, text))
        return digits >= 3 and digits > 2 * sum(map(str.isalpha, text))

    def spreads(self, rows: Sequence[Sequence[object]]) -> list[range]:
        """Runs of columns that hold a board's cells: one if it is clear which, else several.

        Any number of cells counts, so that part of a 3x4 board is never taken for a 3x3 one.
        """
        found: Counter[range] = Counter()
        for row in rows[: max(1, _MOST_CELLS_TRIED // max(1, *map(len, rows), 1))]:
            found.update(self._spreads_in(row))
        if not found:
            return []
        usual = {run: count for run, count in found.items() if 2 * count >= max(found.values())}
        best = max((len(run), count) for run, count in usual.items())
        return [run for run, count in usual.items() if (len(run), count) == best]

    def _spreads_in(self, row: Sequence[object]) -> list[range]:
        numbers = [cell_number(cell) for cell in row[: MOST_CELLS + _MOST_LEADING_COLUMNS]]
        runs = []
        for first in range(min(len(numbers), _MOST_LEADING_COLUMNS)):
            seen: set[int] = set()
            highest = 0
            for end, number in enumerate(numbers[first:], first + 1):
                if number is None or number < -1 or max(number, 0) in seen:
                    break
                seen.add(max(number, 0))
                highest = max(highest, number)
                size = end - first
                if size >= 4 and highest == size - (0 in seen):
                    # An empty cell at either end may be only a spare separator.
                    loose = any(
                        isinstance(c, str) and not c.strip() for c in (row[first], row[end - 1])
                    )
                    if self._fits(size) or not (loose or self._shape):
                        runs.append(range(first, end))
        return runs

    def _fits(self, cells: int) -> bool:
        if self._shape is not None:
            return cells == self._shape[0] * self._shape[1]
        return math.isqrt(cells) ** 2 == cells
