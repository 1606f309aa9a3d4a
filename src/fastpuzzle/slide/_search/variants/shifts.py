"""What each move does to an abstract state. states.pxd has the layout of a state.

A *symmetry* is an array of the board's cells, turned or mirrored. States follow its reading order.
"""

from collections.abc import Iterator
from itertools import accumulate
from typing import NamedTuple

import numpy as np

from fastpuzzle._model import Int64, UInt64
from fastpuzzle.slide._rules import REVERSE, Shape, pushes_from


class MoveTable(NamedTuple):
    """The search's moves. Those that may follow one move, or start from one root, are adjacent."""

    rows: UInt64  # each a ShiftMove of search.pyx
    firsts: list[Int64]  # [symmetry][cell]: where a root's moves begin, and the last cell's end
    max_children: int  # from one node


def shift(before: int, after: int, cols: int, is_push: bool) -> list[int]:
    """Return the fields of the Shift that moves the blank between two cells of a symmetry."""
    moved = passed = 0
    low, high = sorted((before, after))
    if low // cols != high // cols:
        # Going up, the first tile of each stretch of `cols` passes the rest; going down, the last.
        for first in range(low, high, cols):
            moved |= 3 << 2 * (first if after < before else first + cols - 1)
        passed = (4**high - 4**low) & ~moved
    sign = 1 if after < before else -1
    turns = [sign * 2 * (cols - 1) % 64, -sign * 2 % 64]
    return [2**64 - 1 - moved - passed, moved, passed, *turns, after // cols if is_push else after]


def table_shifts(shape: Shape, is_push: bool) -> tuple[UInt64, Int64, int]:
    """Return the builder's shifts, where those from each place begin, and the size of a line."""
    rows, cols = shape
    by_cell = [
        [
            shift(cell, target, cols, is_push)
            for code, _, target in pushes_from(shape, cell, rows if is_push else 1)
            if code < 2 or not is_push
        ]
        for cell in range(rows * cols)
    ]
    firsts = np.array([0, *accumulate(map(len, by_cell))], np.int64)
    shifts = np.array([each for shifts in by_cell for each in shifts], np.uint64)
    return (shifts, firsts[::cols].copy(), rows - 1) if is_push else (shifts, firsts, 1)


def search_moves(shape: Shape, symmetries: list[Int64]) -> MoveTable:
    """List the search's moves. Pushes have two symmetries: vertical first, and then horizontal."""
    is_push, cells = len(symmetries) > 1, range(shape[0] * shape[1])
    positions = [symmetry.ravel().argsort().tolist() for symmetry in symmetries]

    def allowed(cell: int, barred: int) -> Iterator[tuple[int, int, int]]:
        """`barred` is an axis for pushes, and else a direction, or none from 4 on."""
        for code, steps, target in pushes_from(shape, cell, max(shape) if is_push else 1):
            if (code // 2 if is_push else code) != barred:
                yield code, steps, target

    roots = [1, 0] if is_push else [4]
    lists = {
        (barred, cell): list(allowed(cell, barred))
        for barred in dict.fromkeys([*roots, *range(2 if is_push else 4)])
        for cell in cells
    }
    ends = dict(zip(lists, accumulate(map(len, lists.values())), strict=True))
    spans = {key: (end - len(lists[key]), end) for key, end in ends.items()}
    rows = []
    for (_, cell), moves in lists.items():
        for code, steps, target in moves:
            symmetry = is_push and code < 2  # that of the next move
            before, after = positions[symmetry][cell], positions[symmetry][target]
            onward = spans[code // 2 if is_push else REVERSE[code], target]
            rows.append(
                [
                    *shift(before, after, symmetries[symmetry].shape[1], is_push),
                    code,
                    steps,
                    *onward,
                ]
            )
    firsts = [[spans[barred, 0][0], *(ends[barred, cell] for cell in cells)] for barred in roots]
    max_children = max(map(len, lists.values()))
    return MoveTable(
        np.array(rows, np.uint64), [np.array(first, np.int64) for first in firsts], max_children
    )
