"""A chunk of rows, read into arrays with one group for each shape."""

from collections import defaultdict
from collections.abc import Iterator
from functools import cached_property, lru_cache
from typing import NamedTuple

import numpy as np

from fastpuzzle._shared.arrays import Bool, Int64, UInt8, UInt16
from fastpuzzle._shared.errors import PuzzleError
from fastpuzzle._shared.ledger import Ledger
from fastpuzzle._shared.rows import Column, Rows
from fastpuzzle.slide import _bulk
from fastpuzzle.slide._board import (
    GOAL_NAMES,
    Board,
    Shape,
    describe_goal,
    flat_shape,
    goal_for,
    named_goal,
)
from fastpuzzle.slide._options import Options
from fastpuzzle.slide._parse import read_board, read_goal
from fastpuzzle.slide._solution import LETTERS, SlideSolution

# Reading in bulk reserves room for every row, as if all had one shape.
_MOST_BULK_CELLS = 1 << 22


class Group(NamedTuple):
    """Checked boards of one shape. `goals` has one row for all, or one for each."""

    shape: Shape
    rows: Int64  # ascending
    boards: UInt16
    goals: UInt16


@lru_cache(maxsize=16)
def why_unsolvable(goal: Board) -> str:
    # A board that cannot reach this goal can reach just those that this goal cannot.
    others = (named_goal(name, *goal.shape) for name in GOAL_NAMES)
    reachable = [
        repr(name)
        for name, other in zip(GOAL_NAMES, others, strict=True)
        if _bulk.relabel(goal.tiles, other.tiles, goal.cols)[1] < 0
    ]
    return (
        f"the board cannot reach the goal {describe_goal(goal)}; "
        "two tiles may be swapped, or another goal may be meant"
    ) + (f" (it can reach {' or '.join(reachable)})" if reachable else "")


class Problems:
    def __init__(self, groups: list[Group]) -> None:
        self.groups = groups

    def solution(
        self, row: int, codes: bytes, optimal: bool, bound: int, nodes: int
    ) -> SlideSolution:
        group, index = self._locate(row)
        start = Board(tuple(group.boards[index].tolist()), group.shape[1])
        return SlideSolution((start, _goal_of(group, index)), codes, optimal, bound, nodes)

    def why_unsolvable(self, row: int) -> str:
        return self._reason_for_all_rows or why_unsolvable(_goal_of(*self._locate(row)))

    @cached_property
    def _reason_for_all_rows(self) -> str | None:
        """Where they share one goal, no row need be located."""
        if len(self.groups) == 1 and len(self.groups[0].goals) == 1:
            return why_unsolvable(_goal_of(self.groups[0], 0))
        return None

    def write_moves(self, codes: UInt8, offsets: Int64, notation: str) -> list[str]:
        texts = [""] * (len(offsets) - 1)
        for shape, rows, boards, _ in self.groups:
            _bulk.write_moves(boards, shape[1], rows, codes, offsets, LETTERS.get(notation), texts)
        return texts

    def _locate(self, row: int) -> tuple[Group, int]:
        for group in self.groups:
            index = int(group.rows.searchsorted(row))
            if index < len(group.rows) and group.rows[index] == row:
                return group, index
        raise IndexError(row)


def read_problems(rows: Rows, options: Options, ledger: Ledger) -> Problems:
    """Rows that are not problems are marked in the ledger, and are in no group."""
    groups = []
    unread = np.ones(len(rows), np.bool_)
    if clean := _read_in_bulk(rows, options):
        groups.append(clean)
        unread[clean.rows] = False
    if unread.any():
        groups.extend(_read_one_by_one(rows, np.flatnonzero(unread).tolist(), options, ledger))
    return Problems(groups)


def _goal_of(group: Group, index: int) -> Board:
    tiles = group.goals[index if len(group.goals) > 1 else 0]
    return Board(tuple(tiles.tolist()), group.shape[1])


def _read_in_bulk(rows: Rows, options: Options) -> Group | None:
    """The clean boards that have the shape of the chunk's first."""
    shape = _first_shape(rows.starts, options)
    if shape is None or len(rows) * shape[0] * shape[1] > _MOST_BULK_CELLS:
        return None
    flat_fits = options.shape is not None or shape[0] == shape[1]
    boards, clean = _read_column(rows.starts, shape, flat_fits)
    if rows.goals is not None:
        goals, clean_goals = _read_column(rows.goals, shape, True)
        clean &= clean_goals
        goals = goals[clean]
    else:
        try:
            goals = np.array([goal_for(options.goal, *shape).tiles], np.uint16)
        except PuzzleError:
            return None
    kept = np.flatnonzero(clean).astype(np.int64, copy=False)
    return (
        Group(shape, kept, boards if clean.all() else boards[clean], goals) if len(kept) else None
    )


def _first_shape(starts: Column, options: Options) -> Shape | None:
    if options.shape is not None:
        return options.shape
    if isinstance(starts, np.ndarray) and starts.ndim == 2 and starts.dtype.kind in "iuf":
        try:
            return flat_shape(starts.shape[1], None)
        except PuzzleError:
            return None
    for start in starts[:8]:
        try:
            return read_board(start, None, options.nine_digits).shape
        except PuzzleError:
            continue
    return None


def _read_column(column: Column, shape: Shape, flat_fits: bool) -> tuple[UInt16, Bool]:
    cells = shape[0] * shape[1]
    if isinstance(column, list):
        if not all(type(item) is np.ndarray for item in column) or (
            len({(item.shape, item.dtype) for item in column}) > 1
        ):
            return _bulk.read_clean_boards(column, *shape, flat_fits)
        column = np.stack(column)
    fits = column.shape[1:] == shape or (flat_fits and column.shape[1:] == (cells,))
    if fits and column.dtype.kind in "iuf":
        numbers = column.reshape(len(column), cells)
        if column.dtype.kind == "f" or column.dtype == np.uint64:
            # Whatever the cast would change must stay out of range.
            numbers = np.where(numbers != numbers, 0, numbers)
            whole = (numbers == np.round(numbers)) & (np.abs(numbers) <= cells)
            numbers = np.where(whole, numbers, cells + 2)
        return _bulk.read_clean_array(np.require(numbers, np.int64, ["C", "A"]))
    values = column.tolist() if column.dtype.kind in "iuOUT" else [None] * len(column)
    return _bulk.read_clean_boards(values, *shape, flat_fits)


def _read_one_by_one(
    rows: Rows, wanted: list[int], options: Options, ledger: Ledger
) -> Iterator[Group]:
    by_shape = defaultdict(list)
    for row in wanted:
        try:
            start = read_board(rows.starts[row], options.shape, options.nine_digits)
            goal = options.goal
            if rows.goals is not None:
                goal = read_goal(rows.goals[row], start.shape, options.nine_digits)
            tiles = goal_for(goal, *start.shape).tiles
        except PuzzleError as error:
            ledger.fail(row, error)
        else:
            by_shape[start.shape].append((row, start.tiles, tiles))
    for shape, members in by_shape.items():
        indices, boards, goals = zip(*members, strict=True)
        yield Group(
            shape,
            np.array(indices, np.int64),
            np.array(boards, np.uint16),
            np.array(goals[:1] if rows.goals is None else goals, np.uint16),
        )
