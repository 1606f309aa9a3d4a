"""From cells as they were written to checked tiles."""

import math
import numbers
import re
from collections import Counter
from collections.abc import Sequence

import numpy as np

from fastpuzzle._shared.errors import InvalidInputError, LimitError, brief
from fastpuzzle._shared.text import plain
from fastpuzzle.slide._board import LONGEST_SIDE, Board, check_size

MOST_CELLS = LONGEST_SIDE**2

_BLANK_WORDS = frozenset({"", "x", "_", ".", "*", "none", "nan", "null", "<na>"})
_WHOLE = re.compile(r"([+-]?[0-9]{1,18})(?:\.0*)?")
_SCIENTIFIC = re.compile(r"[0-9](\.[0-9]{1,20})?e\+0{0,2}[0-3]")  # as numpy.savetxt writes


def cell_number(cell: object) -> int | None:
    """The number in a cell, 0 for a sign that means the blank, or None if it is neither."""
    if isinstance(cell, str):
        if len(cell) > 100:
            return None
        word = plain(cell).strip().lower()
        if match := _WHOLE.fullmatch(word):
            return int(match[1])
        if _SCIENTIFIC.fullmatch(word):
            return cell_number(float(word))
        return 0 if word in _BLANK_WORDS else None
    if isinstance(cell, bool | np.bool_ | np.timedelta64):
        return None
    if isinstance(cell, numbers.Integral):
        return int(cell)
    if isinstance(cell, float | np.floating):
        return 0 if math.isnan(cell) else int(cell) if float(cell).is_integer() else None
    return 0 if cell is None or type(cell).__name__ == "NAType" else None


def check_count(cells: int) -> None:
    if cells > MOST_CELLS:
        raise LimitError(f"the board has over {MOST_CELLS:,} cells; the limit is 100x100")


def board_from_rows(rows: Sequence[Sequence[object]]) -> Board:
    width = len(rows[0])
    check_count(max(len(rows), width))
    for index, row in enumerate(rows):
        if len(row) != width:
            raise InvalidInputError(
                f"the rows are ragged: row {index + 1} has {len(row)} cells but row 1 has {width}"
            )
    check_size(len(rows), width)
    return board_from_cells([cell for row in rows for cell in row], width)


def board_from_cells(cells: Sequence[object], cols: int = 0) -> Board:
    count = len(cells)
    check_count(count)

    def place(index: int) -> str:
        if cols:
            return f"row {index // cols + 1}, column {index % cols + 1}"
        return f"cell {index + 1}"

    tiles = []
    for index, cell in enumerate(cells):
        number = cell_number(cell)
        if number is None:
            raise InvalidInputError(
                f"{place(index)} holds {brief(cell)} ({type(cell).__name__}), "
                "which is neither a whole number nor a blank (0, x or _)"
            )
        tiles.append(0 if number in (-1, count) else number)
    if count < 4:
        raise InvalidInputError(f"a board needs at least 4 cells (2x2), but this has {count}")
    for index, tile in enumerate(tiles):
        if not 0 <= tile < count:
            raise InvalidInputError(
                f"tile {brief(tile)} at {place(index)} is out of range: {count} cells hold "
                f"the tiles 1 to {count - 1} and a blank"
            )
    if len(set(tiles)) < count:
        raise InvalidInputError(_describe_repeat(tiles))
    return Board(tuple(tiles), cols)


def _describe_repeat(tiles: list[int]) -> str:
    seen = Counter(tiles)
    repeated, times = seen.most_common(1)[0]
    missing = next(tile for tile in range(len(tiles)) if tile not in seen)
    surplus = f"duplicate tile {repeated} appears {times} times"
    if repeated == 0:
        surplus = f"there are {times} blanks (0, -1, {len(tiles)} and an empty cell each mean one)"
    return f"{surplus}, and " + (f"tile {missing} is missing" if missing else "there is no blank")
