"""The tables with which the beam scores a whole board, or a window of a larger one."""

import os
from functools import cache, lru_cache
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from fastpuzzle._model import Int32, Int64, UInt8, UInt32
from fastpuzzle.slide._rules import Shape
from fastpuzzle.slide._search.suboptimal import terms
from fastpuzzle.slide._search.suboptimal.instance import Window, lines_of
from fastpuzzle.slide._search.suboptimal.terms import APART_REACH, OFFSET_REACH, vector_code
from fastpuzzle.slide._variant import Variant

MAX_BEAM_CELLS = 254  # tiles are bytes, and two more stand for the outside

_BAND_LINES = 2 * APART_REACH  # a step changes its crossings only with the tiles in so many lines
_ROW = 64  # of `crossings`


class Ranking(NamedTuple):
    """The tables that score one board or window. scores.pxd has the layout of each."""

    hole: int  # the tile that stands for the blank
    # By goal cell: the tile that stands for all of its class. For the blank's, it is the tile whose
    # cells the blank may end in. A window has no goal, and so has None.
    goal: UInt8 | None
    place: Int32
    offset_code: UInt8
    beside_cell: UInt8
    beside_goal: UInt8
    neighbours: NDArray[np.int16]
    goals_apart: UInt8
    band: UInt32
    crossings: NDArray[np.int16]
    legal: UInt8
    outside_codes: tuple[int, int] = (terms.WALL, terms.UNSEEN)

    def plus(self, extra: Int64) -> "Ranking":
        """Return this ranking with an extra score for each tile in each cell."""
        return self._replace(place=self.place + extra.reshape(self.place.shape).astype(np.int32))


class Weights:
    """One set of weights, spread out into the tables that serve every board."""

    def __init__(self, values: Int64) -> None:
        self.values = values
        self.neighbours = values[terms.terms().neighbours].astype(np.int16)
        # Row (along, across) is for the other tile's cell, seen from the moving tile's first one.
        along, across = np.indices((_BAND_LINES, 2 * APART_REACH + 1)) - APART_REACH
        pairs = values[terms.terms().crossings]
        self.crossings = np.zeros((3, *along.shape, _ROW), np.int16)
        for axis, (before, after) in enumerate(
            [((along + 1, across), (along, across)), ((across, along + 1), (across, along))]
        ):
            self.crossings[axis, ..., : len(pairs)] = (
                pairs[vector_code(*after, APART_REACH)] - pairs[vector_code(*before, APART_REACH)]
            )

    def of_offsets(self, down: Int64, right: Int64) -> Int64:
        """Score tiles by their offsets alone."""
        scores: Int64 = (
            self.values[terms.DISTANCE] * (abs(down) + abs(right))
            + self.values[terms.SQUARED_DISTANCE] * (down**2 + right**2) // 8
            + self.values[terms.offset_term(down, right)]
        )
        return scores


@cache
def fitted_weights() -> dict[str, Weights]:
    """Read the weights for each kind of board. tools/fit_ranking.py makes the file."""
    # pathlib would take longer to import than a first hint does to find.
    path = os.path.join(os.path.dirname(__file__), "weights.txt")  # noqa: PTH118, PTH120
    with open(path, encoding="ascii") as file:  # noqa: PTH123
        blocks = file.read().split("\n\n")[1:]
    return {kind: Weights(np.array(numbers, np.int64)) for kind, *numbers in map(str.split, blocks)}


def weights_for(shape: Shape) -> Weights:
    cells = shape[0] * shape[1]
    if max(shape) >= 3 * min(shape):
        return fitted_weights()["thin"]
    return fitted_weights()["small" if cells <= 30 else "medium" if cells <= 64 else "large"]


@lru_cache(maxsize=32)
def board_ranking(shape: Shape, goal_blank: int, weights: Weights) -> Ranking:
    """Rank a whole board, whose tiles are numbered by their goal cells."""
    row, col = np.divmod(np.arange(shape[0] * shape[1]), shape[1])
    whole = slice(0, shape[0]), slice(0, shape[1])
    ranking = window_ranking(shape, whole, row, col, goal_blank, weights)
    remote = terms.remoteness(abs(row - row[goal_blank]) + abs(col - col[goal_blank]))
    distance = np.minimum(abs(row[:, None] - row) + abs(col[:, None] - col), 3)
    extra = weights.values[terms.terms().remote_tile[remote[:, None], distance]]
    extra[goal_blank] = weights.values[terms.terms().remote_blank[remote]]
    return ranking.plus(extra)._replace(goal=np.arange(len(row), dtype=np.uint8))


@lru_cache(maxsize=8)
def alike_ranking(variant: Variant) -> Ranking:
    """Rank a variant's board.

    A tile with others in its class scores only its distance from the nearest cell of that class.
    A tile that the goal does not ask for scores nothing.
    """
    weights, hole = weights_for(variant.shape), variant.goal_blank
    ranking = board_ranking(variant.shape, hole, weights)
    classes, cells = np.array(variant.classes), len(variant.classes)
    goal = (classes[:, None] == classes).argmax(axis=1).astype(np.uint8)
    is_alike, is_spare = np.bincount(classes)[classes] > 1, ~np.isin(classes, variant.wanted())
    is_spare[hole] = False
    row, col = np.divmod(np.arange(cells), variant.shape[1])
    distance = abs(row[:, None] - row) + abs(col[:, None] - col)
    place = ranking.place.reshape(cells, cells).copy()
    for tile in np.unique(goal[is_alike]):
        place[tile] = terms.UNIT * distance[goal == tile].min(axis=0) * ~is_spare[tile]
    if variant.blank_is_free and (is_spare & is_alike).any():
        place[hole], goal[hole] = 0, goal[is_spare][0]
    offset_code, goals_apart = ranking.offset_code.copy(), ranking.goals_apart.copy()
    offset_code[is_alike] = terms.UNSEEN
    goals_apart[is_alike] = goals_apart[:, is_alike] = terms.NOT_APART
    beside_goal = ranking.beside_goal.copy()
    beside_goal[is_alike] = beside_goal[np.append(is_alike, [False] * 2)[beside_goal]] = cells + 1
    return ranking._replace(
        goal=goal,
        place=place,
        offset_code=offset_code,
        beside_goal=beside_goal,
        goals_apart=goals_apart,
    )


def window_ranking(
    shape: Shape, window: Window, goal_row: Int64, goal_col: Int64, hole: int, weights: Weights
) -> Ranking:
    """Rank a window of a board of this shape. The tiles' goal cells may lie outside it."""
    (row, col), cells = lines_of(window), len(goal_row)
    goal_cells = goal_row[:, None, None], goal_col[:, None, None]
    down, right = goal_cells[0] - row, goal_cells[1] - col
    place = weights.of_offsets(down, right)
    for index in terms.wall_terms((row, col), goal_cells, shape):
        place += weights.values.take(index)
    offset_code = vector_code(down, right, OFFSET_REACH)
    apart = vector_code(goal_row - goal_row[:, None], goal_col - goal_col[:, None], APART_REACH)
    place[hole], offset_code[hole], apart[:, hole] = 0, terms.BLANK, terms.NOT_APART
    beside_cell = _beside(row.repeat(len(col)), np.tile(col, len(row)), shape)
    return Ranking(
        hole=hole,
        goal=None,
        place=place.astype(np.int32),
        offset_code=offset_code.astype(np.uint8),
        beside_cell=beside_cell,
        beside_goal=_beside(goal_row, goal_col, shape),
        neighbours=weights.neighbours,
        goals_apart=apart.astype(np.uint8),
        band=_band((len(row), len(col))),
        crossings=weights.crossings,
        legal=np.packbits(beside_cell[:, :4] < cells, axis=1, bitorder="little"),
    )


def _beside(row: Int64, col: Int64, shape: Shape) -> UInt8:
    """[place][side]: which of the places is there, else the number for a wall or the unseen."""
    grid = np.full((shape[0] + 2, shape[1] + 2), len(row), np.uint8)
    grid[1:-1, 1:-1] = len(row) + 1
    stride = shape[1] + 2
    places = (row + 1) * stride + col + 1
    grid.put(places, np.arange(len(row)))
    return grid.take(places[:, None] + [down * stride + right for down, right in terms.SIDES])


@lru_cache(maxsize=64)
def _band(shape: Shape) -> UInt32:
    """[axis][cell]: the cells whose tiles a step down or right from this one may cross.

    All lists have one even length. They are filled up with entries for a row of zeros.
    """
    cell = np.arange(shape[0] * shape[1])
    row, col = np.divmod(cell, shape[1])
    down, right = row - row[:, None], col - col[:, None]
    along, across = np.array([down, right]) + APART_REACH - 1, np.array([right, down])
    width = 2 * APART_REACH + 1
    line = np.arange(2)[:, None, None] * _BAND_LINES + along
    inside = (along >= 0) & (along < _BAND_LINES)
    rows = np.where(inside, line, 2 * _BAND_LINES) * width
    rows += inside * (across.clip(-APART_REACH, APART_REACH) + APART_REACH)
    entries = np.sort(rows * _ROW << 8 | cell, axis=2)
    entries = np.append(entries, np.full((2, len(cell), 1), 2 * _BAND_LINES * width * _ROW << 8), 2)
    length = (int(inside.sum(axis=2).max()) + 1) // 2 * 2
    return np.ascontiguousarray(entries[..., :length], np.uint32)
