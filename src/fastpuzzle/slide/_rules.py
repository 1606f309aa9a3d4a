"""The rules of sliding puzzles: boards, moves and what they cost. Kernels use _rules.pxd."""

import math
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import compress, groupby
from typing import Any, Literal, NamedTuple, TypeAlias, get_args

import numpy as np
from numpy.typing import NDArray

from fastpuzzle._model import Bool, Int64, UInt8, UInt16
from fastpuzzle._model.checks import whole_number
from fastpuzzle._model.errors import InvalidInputError, LimitError, brief
from fastpuzzle.slide._bulk import slid_tiles

Shape: TypeAlias = tuple[int, int]
Grid: TypeAlias = list[list[Any]]
# What the caller calls the blank, then each tile in ascending order: numbers, or else words.
Labels: TypeAlias = tuple[Any, ...]
Metric: TypeAlias = Literal["single", "multi"]  # whether a move slides one tile, or pushes a line

METRICS: tuple[Metric, ...] = get_args(Metric)
LONGEST_SIDE = 100
# A move's code is the blank's direction, U, D, L or R. This is what each adds to its (row, column).
STEPS = ((-1, 0), (1, 0), (0, -1), (0, 1))
REVERSE = bytes([1, 0, 3, 2]).ljust(256)
# The letter for each code, by what is said to move.
LETTERS = {"blank": b"UDLR", "tile": b"DURL"}

_RUN = re.compile(r"(.)\1+")


class Board(NamedTuple):
    """Tiles in reading order, 0 for the blank. `cols` is 0 until a flat board gets its shape.

    Whatever the caller calls them, the tiles are 1 to n-1 here. `labels` is None if they agree.
    Tiles with one label are numbered as they come.
    """

    tiles: tuple[int, ...]
    cols: int
    labels: Labels | None = None

    @property
    def shape(self) -> Shape:
        return len(self.tiles) // self.cols, self.cols

    @property
    def all_labels(self) -> Labels:
        return self.labels or tuple(range(len(self.tiles)))

    @property
    def repeated_labels(self) -> frozenset[Any]:
        return frozenset() if self.labels is None else _repeated(self.labels)

    def has_shape(self, given: Shape | None) -> bool:
        """Whether it has rows of its own, or as many cells as the given shape or a square."""
        return self.cols > 0 or fits(len(self.tiles), given)

    def labelled(self, tiles: list[int]) -> list[Any]:
        return tiles if self.labels is None else [self.labels[tile] for tile in tiles]

    def cells(self) -> list[Any]:
        """The labels in reading order."""
        return self.labelled(list(self.tiles))

    def grid(self) -> Grid:
        return as_grid(self.cells(), self.cols)

    def text(self) -> str:
        return grid_text(self.grid())

    def after(self, codes: bytes) -> "Board":
        """Return the board after these steps, which must be legal."""
        tiles = list(self.tiles)
        for blank, cell in blank_steps(tiles.index(0), self.cols, codes):
            tiles[blank], tiles[cell] = tiles[cell], 0
        return Board(tuple(tiles), self.cols, self.labels)


@lru_cache(maxsize=64)
def _repeated(labels: Labels) -> frozenset[Any]:
    return frozenset(label for label, times in Counter(labels).items() if times > 1)


def grid_text(grid: Grid) -> str:
    return "/".join(" ".join(map(label_text, row)) for row in grid)


def label_text(label: object) -> str:
    """A blank that was written as nothing at all becomes a sign that reads back."""
    return ("" if label is None else str(label).strip()) or "_"


def as_grid(tiles: Sequence[Any], cols: int) -> Grid:
    return [list(tiles[first : first + cols]) for first in range(0, len(tiles), cols)]


def neighbour_cells(shape: Shape, cell: int) -> dict[int, int]:
    """Give the blank's cell after each legal step from this cell, by the step's code."""
    return {code: beside for code, _, beside in pushes_from(shape, cell, 1)}


@lru_cache(maxsize=16)
def neighbour_table(shape: Shape) -> Int64:
    """Tabulate the blank's cell after each move, by [cell, code]. An illegal move has -1."""
    beside = (neighbour_cells(shape, cell) for cell in range(shape[0] * shape[1]))
    return np.array([[cells.get(code, -1) for code in range(4)] for cells in beside], np.int64)


def steps_from_home(goal_cells: UInt16, shape: Shape) -> NDArray[np.int16]:
    """Give each cell of each board the Manhattan distance of the tile that stands there."""
    row_of, col_of = np.divmod(np.arange(shape[0] * shape[1], dtype=np.int16), np.int16(shape[1]))
    steps: NDArray[np.int16] = abs(row_of[goal_cells] - row_of) + abs(col_of[goal_cells] - col_of)
    return steps


def mean_steps(side: int) -> float:
    """Return a random tile's mean distance from its goal cell, along a side of this length."""
    return (side * side - 1) / (3 * side)


def blank_steps(blank: int, cols: int, codes: bytes) -> Iterator[tuple[int, int]]:
    """The blank's cell before and after each of these legal moves."""
    steps = [down * cols + right for down, right in STEPS]
    for code in codes:
        yield blank, (blank := blank + steps[code])


@lru_cache(maxsize=256)
def pushes_from(shape: Shape, cell: int, longest: int) -> list[tuple[int, int, int]]:
    """Each push of up to so many tiles, in order: its direction, its steps and the blank's cell."""
    row, col = divmod(cell, shape[1])
    rooms = row, shape[0] - 1 - row, col, shape[1] - 1 - col
    return [
        (code, steps, cell + steps * (down * shape[1] + right))
        for code, (down, right) in enumerate(STEPS)
        for steps in range(1, min(rooms[code], longest) + 1)
    ]


def longest_push(shape: Shape, metric: Metric) -> int:
    return max(shape) - 1 if metric == "multi" else 1


def ends_of_moves(codes: bytes | UInt8, metric: Metric) -> Bool:
    """Whether each step is the last of a move. Steps in one direction make one push."""
    steps = np.frombuffer(codes, np.uint8)
    ends = np.ones(len(steps), np.bool_)
    if metric == "multi":
        ends[:-1] = steps[:-1] != steps[1:]
    return ends


def runs_of(codes: bytes, metric: Metric) -> list[bytes]:
    """Split codes into the steps of each move."""
    if metric == "single":
        return [codes[step : step + 1] for step in range(len(codes))]
    return [bytes(run) for _, run in groupby(codes)]


def length_of(codes: bytes, metric: Metric) -> int:
    return len(codes) if metric == "single" else int(np.count_nonzero(ends_of_moves(codes, metric)))


def slid_labels(start: Board, codes: bytes, metric: Metric) -> list[Any]:
    """List the tile that each move slides. For a push, that is its furthest tile."""
    slid = slid_tiles(start.tiles, start.cols, codes)
    if metric == "multi":
        slid = list(compress(slid, ends_of_moves(codes, metric)))
    return start.labelled(slid)


def undone(codes: bytes) -> bytes:
    return codes[::-1].translate(REVERSE)


def directions(codes: bytes, of: str, compact: bool = False) -> str:
    """Write steps as the directions of the "blank" or of the "tile"."""
    letters = codes.translate(LETTERS[of].ljust(256)).decode()
    return _RUN.sub(lambda run: f"{run[1]}{len(run[0])}", letters) if compact else letters


def shape_text(shape: Shape) -> str:
    return f"{shape[0]}x{shape[1]}"


def check_size(rows: int, cols: int) -> Shape:
    if min(rows, cols) < 2:
        raise InvalidInputError(f"the board is {rows}x{cols}; the smallest is 2x2")
    if max(rows, cols) > LONGEST_SIDE:
        raise LimitError(f"the board is {brief(rows)}x{brief(cols)}; the limit is 100x100")
    return rows, cols


def read_shape(shape: object) -> Shape:
    """Read a shape from (rows, cols), from "3x4", or from one number for a square."""
    sides = shape
    if isinstance(shape, str):
        if match := re.fullmatch(r"\s*[(\[]?(\d{1,9})\s*(?:[xX×*,]\s*(\d{1,9})[)\]]?\s*)?", shape):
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
        count = almost_square(cells) or "which makes no square board"
        raise InvalidInputError(
            f"the number of cells is {cells}, {count}; if none is missing or extra, split the "
            "rows with / or give the shape (--shape ROWSxCOLS)"
        )
    return check_size(side, side)


def almost_square(cells: int) -> str | None:
    """Describe a count of cells that is one more or one less than a square board's."""
    side = math.isqrt(cells + 1)
    miss = {1: "and one number more", -1: "less one cell"}.get(cells - side * side)
    return f"which is a {side}x{side} board {miss}" if miss and side > 1 else None


def fits(cells: int, shape: Shape | None) -> bool:
    """Whether a flat board of so many cells has a shape."""
    return cells == (shape[0] * shape[1] if shape else math.isqrt(cells) ** 2)
