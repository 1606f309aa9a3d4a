"""The terms of the beam's score, and which weight each takes. It is a guess, and no lower bound.

A tile's *offset* leads from its cell to its goal cell. A board's score is a sum over:

- tiles, by their offsets, how near a wall their cells and goal cells are, and how far their goal
  cells are from the goal's blank;
- two tiles in neighbouring cells, by their offsets, and likewise two with neighbouring goal cells.
  The blank and a wall count as tiles with an offset of their own;
- any two tiles, by how their cells lie to each other and how their goal cells do. These *crossings*
  are a graded kind of linear conflict (Hansson, Mayer and Yung 1992).

Terms that turn or mirror into each other share a weight, and none knows the board's shape or goal.
The functions here give indices into the weights, where weight 0 is always zero.
"""

from functools import cache
from itertools import product
from typing import NamedTuple

import numpy as np

from fastpuzzle._model import Int64
from fastpuzzle.slide._rules import STEPS, Shape

UNIT = 64  # the score of about one move

OFFSET_REACH = 2  # longer ones are clipped, here and below
APART_REACH = 3
_PLACE_REACH = 3
_WALL_REACH = 2
_REMOTENESS_CLASSES = 8
_OFFSETS = 2 * OFFSET_REACH + 1  # on one axis

SIDES = (*STEPS, (-1, -1), (1, 1), (-1, 1), (1, -1))  # in pairs of opposites

IN_PLACE, BLANK, WALL, UNSEEN = 12, 25, 26, 27  # offset codes
NOT_APART = 24
_CODES = 32  # OFFSET_CODES in scores.pxd

DISTANCE, SQUARED_DISTANCE = 1, 2  # weights that are multiplied by these, the latter in eighths


class Terms(NamedTuple):
    offset: Int64  # [rows to go][columns to go]
    by_wall: Int64  # [of its cell, of its goal cell][vertical wall code][horizontal one]
    remote_tile: Int64  # [remoteness of its goal cell][distance, up to 3]
    remote_blank: Int64  # [remoteness]
    neighbours: Int64  # [by cell, by goal cell][side][offset code][the neighbour's]
    crossings: Int64  # [code of how the cells lie][of how the goal cells lie]
    size: int


def vector_code(down: Int64, right: Int64, reach: int) -> Int64:
    """Numbers the vectors in reading order, once they are clipped to the reach."""
    return (_clipped(down, reach) + reach) * (2 * reach + 1) + (_clipped(right, reach) + reach)


def remoteness(distance: Int64) -> Int64:
    """The class of a distance from the goal's blank."""
    return np.minimum((distance + 1) // 2, _REMOTENESS_CLASSES - 1)


def offset_term(down: Int64, right: Int64) -> Int64:
    return terms().offset[np.minimum(abs(down), _PLACE_REACH), np.minimum(abs(right), _PLACE_REACH)]


def wall_terms(
    cell: tuple[Int64, Int64], goal_cell: tuple[Int64, Int64], shape: Shape
) -> list[Int64]:
    """Return the terms of tiles near walls, given the rows and columns of cells and goal cells."""
    down, right = goal_cell[0] - cell[0], goal_cell[1] - cell[1]
    index = terms()
    return [
        index.by_wall[0, _wall_code(cell[0], down, shape[0]), _wall_code(cell[1], right, shape[1])],
        index.by_wall[
            1, _wall_code(goal_cell[0], down, shape[0]), _wall_code(goal_cell[1], right, shape[1])
        ],
    ]


def _wall_code(line: Int64, offset: Int64, lines: int) -> Int64:
    """Encode, on one axis, the distance to the nearer wall and the offset away from that wall."""
    return _wall_codes(lines)[line, _clipped(offset, OFFSET_REACH)]


@cache
def _wall_codes(lines: int) -> Int64:
    """[line][offset], where a negative offset counts from the end."""
    line = np.arange(lines)[:, None]
    offset = np.roll(np.arange(_OFFSETS) - OFFSET_REACH, -OFFSET_REACH)
    room = np.minimum(np.minimum(line, line[::-1]), _WALL_REACH)
    away = np.where(line <= line[::-1], offset, -offset)
    codes: Int64 = room * _OFFSETS + np.where(room < _WALL_REACH, away, abs(away)) + OFFSET_REACH
    return codes


def _clipped(steps: Int64, reach: int) -> Int64:
    return np.minimum(np.maximum(steps, -reach), reach)  # quicker than `clip` on small arrays


@cache
def terms() -> Terms:
    size = SQUARED_DISTANCE + 1

    def numbered(orbits: Int64) -> Int64:
        """Gives each orbit the next free weight, and a negative one weight 0."""
        nonlocal size
        kinds = np.flatnonzero(np.bincount(orbits[orbits >= 0]))
        first, size = size, size + len(kinds)
        return np.where(orbits < 0, 0, first + kinds.searchsorted(orbits))

    down, right = np.indices((_PLACE_REACH + 1,) * 2)
    remote, distance = np.indices((_REMOTENESS_CLASSES, 4))
    by_wall, neighbours = _wall_orbits(), _neighbour_orbits()
    return Terms(
        offset=numbered(np.where(down + right, _unordered(down, right), -1)),
        by_wall=np.array([numbered(by_wall), numbered(by_wall)]),
        remote_tile=numbered(np.where(distance, 4 * remote + distance, -1)),
        remote_blank=numbered(np.arange(_REMOTENESS_CLASSES)),
        neighbours=np.array([numbered(neighbours), numbered(neighbours)]),
        crossings=numbered(_crossing_orbits()),
        size=size,
    )


def _unordered(first: Int64, second: Int64) -> Int64:
    pairs: Int64 = np.maximum(first, second) * len(first) + np.minimum(first, second)
    return pairs


def _wall_orbits() -> Int64:
    down, right = np.indices(((_WALL_REACH + 1) * _OFFSETS,) * 2)
    is_near = np.minimum(down, right) < _WALL_REACH * _OFFSETS
    is_placed = (down % _OFFSETS == OFFSET_REACH) & (right % _OFFSETS == OFFSET_REACH)
    return np.where(is_near & ~is_placed, _unordered(down, right), -1)


def _neighbour_orbits() -> Int64:
    side, own, other = np.indices((len(SIDES), _CODES, _CODES))
    images = np.min(
        [
            (sides[side] * _CODES + codes[own]) * _CODES + codes[other]
            for codes, sides in zip(_images(OFFSET_REACH, _CODES), _side_images(), strict=True)
        ],
        axis=0,
    )
    orbits = np.minimum(images, images[side ^ 1, other, own])  # as the neighbour sees it
    is_still = ((own == IN_PLACE) | (own == WALL)) & ((other == IN_PLACE) | (other == WALL))
    return np.where(is_still | (np.maximum(own, other) >= UNSEEN), -1, orbits)


def _crossing_orbits() -> Int64:
    count = 2 * NOT_APART + 1
    cells, goal_cells = np.indices((count, count))
    images = [codes[cells] * count + codes[goal_cells] for codes in _images(APART_REACH, count)]
    is_unused = (cells == goal_cells) | (cells == NOT_APART) | (goal_cells == NOT_APART)
    return np.where(is_unused, -1, np.min(images, axis=0))


def _turned(down: Int64, right: Int64) -> list[tuple[Int64, Int64]]:
    """Return a vector's image under each of the eight symmetries of a square."""
    return [
        (first_sign * first, second_sign * second)
        for first, second in ((down, right), (right, down))
        for first_sign, second_sign in product((1, -1), repeat=2)
    ]


def _images(reach: int, codes: int) -> list[Int64]:
    """What each symmetry makes of the codes. Those past the vectors stay."""
    down, right = np.indices((2 * reach + 1,) * 2).reshape(2, -1) - reach
    rest = np.arange(len(down), codes)
    return [np.append(vector_code(*image, reach), rest) for image in _turned(down, right)]


def _side_images() -> list[Int64]:
    return [
        np.array([SIDES.index(step) for step in zip(*image, strict=True)])
        for image in _turned(*np.array(SIDES).T)
    ]
