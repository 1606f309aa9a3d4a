"""A checked board, and the named goals."""

import math
import re
from collections.abc import Iterator, Sequence
from functools import lru_cache
from typing import NamedTuple, TypeAlias

from fastpuzzle._shared.checks import whole_number
from fastpuzzle._shared.errors import InvalidInputError, LimitError, brief

Shape: TypeAlias = tuple[int, int]
Grid: TypeAlias = list[list[int]]

LONGEST_SIDE = 100
GOAL_NAMES = ("last", "first", "snail")


class Board(NamedTuple):
    """Tiles in reading order, 0 for the blank. `cols` is 0 until a flat board gets its shape."""

    tiles: tuple[int, ...]
    cols: int

    @property
    def shape(self) -> Shape:
        return len(self.tiles) // self.cols, self.cols

    def grid(self) -> Grid:
        return as_grid(self.tiles, self.cols)

    def text(self) -> str:
        return "/".join(" ".join(map(str, row)) for row in self.grid())

    def neighbours(self) -> dict[int, int]:
        """The cell that the blank goes to, for each direction in which it can move."""
        return neighbour_cells(self.shape, self.tiles.index(0))

    def moved(self, code: int) -> "Board":
        tiles = list(self.tiles)
        blank, cell = tiles.index(0), self.neighbours()[code]
        tiles[blank], tiles[cell] = tiles[cell], 0
        return Board(tuple(tiles), self.cols)


def as_grid(tiles: Sequence[int], cols: int) -> Grid:
    return [list(tiles[first : first + cols]) for first in range(0, len(tiles), cols)]


def neighbour_cells(shape: Shape, cell: int) -> dict[int, int]:
    rows, cols = shape
    row, col = divmod(cell, cols)
    steps = [(row > 0, -cols), (row < rows - 1, cols), (col > 0, -1), (col < cols - 1, 1)]
    return {code: cell + step for code, (inside, step) in enumerate(steps) if inside}


def blank_steps(blank: int, cols: int, codes: bytes) -> Iterator[tuple[int, int]]:
    """The blank's cell before and after each of these legal moves."""
    for code in codes:
        cell = blank + (-cols, cols, -1, 1)[code]
        yield blank, cell
        blank = cell


def shape_text(shape: Shape) -> str:
    return f"{shape[0]}x{shape[1]}"


def check_size(rows: int, cols: int) -> Shape:
    if min(rows, cols) < 2:
        raise InvalidInputError(f"the board is {rows}x{cols}; the smallest is 2x2")
    if max(rows, cols) > LONGEST_SIDE:
        raise LimitError(f"the board is {brief(rows)}x{brief(cols)}; the limit is 100x100")
    return rows, cols


def read_shape(shape: object) -> Shape:
    """From (rows, cols), "3x4", or one number for a square."""
    sides = shape
    if isinstance(shape, str):
        if match := re.fullmatch(r"\s*(\d{1,9})\s*(?:[xX×*,]\s*(\d{1,9})\s*)?", shape):
            sides = int(match[1]), int(match[2] or match[1])
    elif hasattr(shape, "tolist"):
        sides = shape.tolist()
    if isinstance(sides, int):
        sides = sides, sides
    if not isinstance(sides, tuple | list) or len(sides) != 2:
        raise InvalidInputError(f"shape must be (rows, cols) or like 3x4, not {brief(shape)}")
    return check_size(whole_number("rows", sides[0]), whole_number("cols", sides[1]))


def flat_shape(cells: int, shape: Shape | None) -> Shape:
    """The shape of a board that was given without rows."""
    if shape is not None:
        if cells != shape[0] * shape[1]:
            raise InvalidInputError(
                f"{cells} cells do not fill a {shape_text(shape)} board, "
                f"which has {shape[0] * shape[1]}"
            )
        return shape
    side = math.isqrt(cells)
    if side * side != cells or side < 2:
        raise InvalidInputError(
            f"the number of cells is {cells}, which makes no square board; if none is missing or "
            "extra, split the rows with / or give the shape (--shape ROWSxCOLS)"
        )
    return check_size(side, side)


@lru_cache(maxsize=64)
def named_goal(name: str, rows: int, cols: int) -> Board:
    cells = rows * cols
    if name == "first":
        return Board(tuple(range(cells)), cols)
    if name == "last":
        return Board((*range(1, cells), 0), cols)
    tiles = [0] * cells
    remaining = as_grid(range(cells), cols)
    tile = 0
    while remaining:
        for cell in remaining[0]:
            tile += 1
            tiles[cell] = tile % cells
        remaining = [list(column) for column in zip(*remaining[1:], strict=True)][::-1]
    return Board(tuple(tiles), cols)


def goal_for(goal: str | Board, rows: int, cols: int) -> Board:
    """The goal as a board of this shape."""
    if isinstance(goal, str):
        return named_goal(goal, rows, cols)
    if len(goal.tiles) != rows * cols or goal.cols not in (0, cols):
        size = f"is {shape_text(goal.shape)}" if goal.cols else f"has {len(goal.tiles)} cells"
        raise InvalidInputError(f"the board is {rows}x{cols} but the goal {size}")
    return goal if goal.cols else Board(goal.tiles, cols)


def describe_goal(goal: Board) -> str:
    text = goal.text()
    text = text if len(text) <= 100 else text[:96] + " ..."
    for name in GOAL_NAMES:
        if named_goal(name, *goal.shape) == goal:
            return f"'{name}' ({text})"
    return text
