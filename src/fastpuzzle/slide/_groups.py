"""A chunk of rows, read into arrays. A group's rows share their shape, labels and options."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from contextlib import suppress
from functools import lru_cache
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from fastpuzzle._model import Bool, Int64, UInt16
from fastpuzzle._model.column import TextColumn
from fastpuzzle._model.errors import InvalidInputError, PuzzleError, as_puzzle_error, brief
from fastpuzzle._model.results import UNSOLVABLE
from fastpuzzle._model.row_options import RowOptions
from fastpuzzle._model.rows import Column, Rows
from fastpuzzle._runtime.results import ResultBuffer
from fastpuzzle.slide import _bulk
from fastpuzzle.slide._goals import WHOLE_GOAL_NAMES, Goal, goal_of, named_goal
from fastpuzzle.slide._options import Rules, SlideOptions, vouched_for
from fastpuzzle.slide._rules import Board, Labels, Metric, Shape, flat_shape
from fastpuzzle.slide._search.run import Run
from fastpuzzle.slide._text.goals import read_goal
from fastpuzzle.slide._text.labels import Convention, numbered_labels
from fastpuzzle.slide._text.parse import read_board
from fastpuzzle.slide._variant import distinct_tiles

# Reading in bulk reserves room for every row, as if all had one shape.
_MAX_BULK_CELLS = 1 << 22
_LONGEST_KEPT_GOAL = 1000

_read_goal_text = lru_cache(maxsize=64)(read_goal)


class Group(NamedTuple):
    """Checked boards of one shape. `goals` has one row for all, or one for each.

    Only goals that are one board each can differ within a group.
    """

    shape: Shape
    rows: Int64  # ascending
    boards: UInt16
    goals: UInt16
    labels: Labels | None = None
    open_cells: frozenset[int] = frozenset()
    metric: Metric = "single"
    options: SlideOptions = SlideOptions()  # a pickle leaves them out

    def goal(self, index: int = 0) -> Goal:
        return Goal(self.board(self.goals[index if len(self.goals) > 1 else 0]), self.open_cells)

    def board(self, tiles: UInt16) -> Board:
        return Board(tuple(tiles.tolist()), self.shape[1], self.labels)

    def only(self, chosen: Bool) -> "Group":
        if chosen.all():
            return self
        goals = self.goals[chosen] if len(self.goals) > 1 else self.goals
        return self._replace(rows=self.rows[chosen], boards=self.boards[chosen], goals=goals)


def read_groups(
    rows: Rows, options: RowOptions[SlideOptions], results: ResultBuffer
) -> list[Group]:
    """Rows that are not problems are marked in the results, and are in no group."""
    groups: list[Group] = []
    distinct, numbers = options
    for number, own in enumerate(distinct):
        members = np.flatnonzero(numbers == number).astype(np.int64, copy=False)
        if isinstance(own, PuzzleError):
            for row in members.tolist():
                results.fail(row, own)
            continue
        if clean := _read_in_bulk(rows.take(members), own.rules):
            groups.append(clean._replace(rows=members[clean.rows], options=own))
            members = np.delete(members, clean.rows)
        groups += _read_one_by_one(rows, members.tolist(), own, results)
    return groups


def _read_in_bulk(rows: Rows, rules: Rules) -> Group | None:
    """Read the clean boards that have the shape of the chunk's first, and the expected labels."""
    convention = rules.convention
    shape = first_shape(rows.starts, convention)
    if shape is None or convention.repeats:
        return None
    if len(rows) * (cells := shape[0] * shape[1]) > _MAX_BULK_CELLS:
        return None
    labels = numbered_labels(cells, convention.blank)
    if convention.usual and len(convention.usual) == cells:
        labels = None if convention.usual == tuple(range(cells)) else convention.usual
    if labels and not all(label in range(-1, cells + 1) for label in labels):
        return None
    exact = labels or (None if convention.blank is None else tuple(range(cells)))
    flat_fits = convention.shape is not None or shape[0] == shape[1]
    boards, clean = _read_column(rows.starts, shape, flat_fits, exact)
    open_cells: frozenset[int] = frozenset()
    if rows.goals is not None:
        goals, clean_goals = _read_column(rows.goals, shape, True, exact)
        for name, named in _rows_with_named_goals(rows.goals, np.flatnonzero(~clean_goals)):
            goals[named], clean_goals[named] = named_goal(name, *shape).board.tiles, True
        clean &= clean_goals
        goals = goals[clean]
    else:
        try:
            goal = goal_of(Board(tuple(range(cells)), shape[1], labels), rules.goal)
        except PuzzleError:
            return None
        goals, open_cells = np.array([goal.board.tiles], np.uint16), goal.open_cells
    kept = np.flatnonzero(clean).astype(np.int64, copy=False)
    if not len(kept):
        return None
    boards = boards if clean.all() else boards[clean]
    return Group(shape, kept, boards, goals, labels, open_cells, rules.metric)


def _rows_with_named_goals(goals: Column, rows: Int64) -> Iterator[tuple[str, Int64]]:
    if isinstance(goals, TextColumn):
        texts = goals.take(rows)
    else:
        values = (goals[row] for row in rows.tolist())
        texts = TextColumn.of(
            [v if type(v) is str and v in WHOLE_GOAL_NAMES else "" for v in values]
        )
    numbers, first_rows = texts.distinct()
    for number, first_row in enumerate(first_rows.tolist()):
        if texts[first_row] in WHOLE_GOAL_NAMES:
            yield texts[first_row], rows[numbers == number]


def first_shape(starts: Column, convention: Convention) -> Shape | None:
    if convention.shape is not None:
        return convention.shape
    if isinstance(starts, np.ndarray) and starts.ndim == 2 and starts.dtype.kind in "iuf":
        try:
            return flat_shape(starts.shape[1], None)
        except PuzzleError:
            return None
    for start in starts[:8]:
        with suppress(Exception):  # the error is reported when the row is solved
            return read_board(start, convention).shape
    return None


def _read_column(
    column: Column, shape: Shape, flat_fits: bool, labels: Labels | None
) -> tuple[UInt16, Bool]:
    """With `labels`, which are numbers from -1 to n, only boards of exactly those are clean."""
    cells = shape[0] * shape[1]
    if isinstance(column, np.ndarray) and column.ndim == 1 and column.dtype == object:
        column = column.tolist()
    if isinstance(column, list) and all(type(item) is np.ndarray for item in column):
        column = np.stack(column) if len({(a.shape, a.dtype) for a in column}) == 1 else column
    if isinstance(column, np.ndarray):
        fits = column.shape[1:] == shape or (flat_fits and column.shape[1:] == (cells,))
        if fits and column.dtype.kind in "iuf":
            return _read_numbers(column.reshape(len(column), cells), labels)
        column = column.tolist() if column.dtype.kind in "iuOUT" else [None] * len(column)
    boards, clean = _bulk.read_clean_boards(column, *shape, flat_fits)
    return (boards, clean) if labels is None else _read_numbers(boards, labels)


def _read_numbers(numbers: NDArray[Any], labels: Labels | None) -> tuple[UInt16, Bool]:
    cells = numbers.shape[1]
    stray = cells + 2
    if numbers.dtype.kind == "f" or numbers.dtype == np.uint64:
        # Whatever the cast would change must stay out of range.
        numbers = np.where(numbers != numbers, stray if labels else 0, numbers)
        whole = (numbers == np.round(numbers)) & (np.abs(numbers) <= cells)
        numbers = np.where(whole, numbers, stray)
    numbers = np.require(numbers, np.int64, ["C", "A"])
    if labels is not None:
        tile_of = np.full(stray + 2, stray, np.int64)  # -2 and -1 index its end
        tile_of[list(labels)] = np.arange(cells)
        numbers = tile_of[numbers.clip(-2, cells + 1)]
    return _bulk.read_clean_array(numbers)


def _read_one_by_one(
    rows: Rows, wanted: list[int], options: SlideOptions, results: ResultBuffer
) -> Iterator[Group]:
    kinds = defaultdict(list)
    for row in wanted:
        try:
            start, goal = _read_row(rows, row, options.rules)
        except Exception as error:
            results.fail(row, as_puzzle_error(error))
        else:
            kind = start.shape, start.labels, None if goal.is_one_board else goal
            kinds[kind].append((row, start.tiles, goal.board.tiles))
    for (shape, labels, shared), members in kinds.items():
        indices, boards, goals = zip(*members, strict=True)
        yield Group(
            shape,
            np.array(indices, np.int64),
            np.array(boards, np.uint16),
            np.array(goals[:1] if rows.goals is None or shared else goals, np.uint16),
            labels,
            shared.open_cells if shared else frozenset(),
            options.metric,
            options,
        )


def _read_row(rows: Rows, row: int, rules: Rules) -> tuple[Board, Goal]:
    convention, goal = rules.convention, rules.goal
    if rows.goals is None:
        start = read_board(rows.starts[row], convention)
    else:
        start, goal = _read_pair(rows.starts[row], rows.goals[row], convention)
        if not isinstance(goal, str):
            return start, goal_of(start, goal)
        if start.labels is not None:
            start = read_board(rows.starts[row], convention)
    if convention.usual and len(convention.usual) == len(start.tiles):
        _check_labels_are_usual(start.all_labels[1:], convention.usual[1:])
    return start, goal_of(start, goal)


def _read_pair(start: object, goal: object, convention: Convention) -> tuple[Board, str | Goal]:
    """The start goes first, for its shape, unless only the goal's repeated labels make it one."""
    read = _read_goal_text if type(goal) is str and len(goal) < _LONGEST_KEPT_GOAL else read_goal
    try:
        board = read_board(start, convention._replace(any_labels=True))
    except InvalidInputError as error:
        try:
            vouched = vouched_for(convention, read(goal, convention))
        except PuzzleError:
            raise error from None
        if not vouched.repeats:
            raise
        board = read_board(start, vouched)
    return board, read(goal, convention._replace(shape=board.shape))


def _check_labels_are_usual(tiles: Labels, usual: Labels) -> None:
    """One slip turns 1 to 8 into 0 to 7, or one word into another."""
    if tiles != usual and len(strays := set(tiles) - set(usual)) == 1:
        raise InvalidInputError(
            f"this board has the tile {brief(*strays)} where most others have "
            f"{brief(*set(usual) - set(tiles))}; if that is no slip, solve it apart from them"
        )


def solvable_runs(groups: Iterable[Group], results: ResultBuffer) -> list[Run]:
    """Relabel the boards for the searches. Unsolvable rows are marked in the results."""
    return [run for group in groups if len(group.rows) for run in _runs_of(group, results)]


def _runs_of(group: Group, results: ResultBuffer) -> Iterator[Run]:
    goal_cells, goal_blanks = _bulk.relabel_all(group.boards, group.goals, group.shape[1])
    shared = group.goal().variant("single") if group.labels or group.open_cells else None
    if shared and shared.ignores_parity:
        goal_blanks[:] = shared.goal_blank

    def run(goal_blank: int, chosen: Bool | slice) -> Run:
        variant = shared and shared._replace(metric=group.metric)
        if not shared and group.metric != "single":
            variant = distinct_tiles(group.shape, goal_blank, group.metric)
        rows, limits = group.rows[chosen], group.options.limits
        return Run(group.shape, goal_blank, rows, goal_cells[chosen], variant, limits)

    lowest, highest = int(goal_blanks.min()), int(goal_blanks.max())
    if lowest == highest >= 0:
        yield run(lowest, slice(None))
        return
    results.status[group.rows[goal_blanks < 0]] = UNSOLVABLE
    for goal_blank in np.flatnonzero(np.bincount(goal_blanks + 1)[1:]).tolist():
        yield run(goal_blank, goal_blanks == goal_blank)


def run_of(start: Board, goal: Goal, metric: Metric) -> Run:
    """Make the run of one board that can reach its goal, as row 0."""
    goal_cells = np.frombuffer(
        _bulk.relabel(start.tiles, goal.board.tiles, start.cols)[0], np.uint16
    )
    goal_blank, variant = goal.board.tiles.index(0), goal.variant(metric)
    return Run(start.shape, goal_blank, np.zeros(1, np.int64), goal_cells[None].copy(), variant)
