"""Lower bounds on the moves that boards need, found without a search."""

from collections.abc import Sized
from functools import partial
from itertools import chain, islice
from typing import Any

import numpy as np

from fastpuzzle._model import Int32
from fastpuzzle._model.errors import InvalidInputError, PuzzleError
from fastpuzzle._model.row_options import options_of_rows
from fastpuzzle._model.rows import Rows
from fastpuzzle._runtime.results import ResultBuffer, TimeSlice
from fastpuzzle._runtime.threads import ThreadPool
from fastpuzzle._search import ida
from fastpuzzle.slide._bulk import relabel, relabel_all
from fastpuzzle.slide._domain import SlideDomain, domain_for
from fastpuzzle.slide._groups import Group, read_groups, solvable_runs
from fastpuzzle.slide._options import HEURISTIC, Rules, SlideOptions
from fastpuzzle.slide._rules import Board
from fastpuzzle.slide._search.methods import heuristic_kernels, table_bounds
from fastpuzzle.slide._text.cells import MAX_CELLS
from fastpuzzle.slide._text.labels import share_of_tiles
from fastpuzzle.slide._text.parse import read_board

_LEAST_SHARE_OF_A_BOARD = 0.75


def estimate(states: Any, arguments: dict[str, Any]) -> int | Int32:
    """Estimate one board or many. `arguments` are those of the public function, by name."""
    heuristic = HEURISTIC.check("heuristic", arguments["heuristic"])
    options = SlideOptions.of(arguments)
    board = _as_one_board(states, options.rules) if arguments["goals"] is None else None
    if board is None:
        return _estimate_batch(states, arguments, heuristic)
    goal = domain_for(options, len(board.tiles), board.cols, board.labels).goal
    if goal.variant(options.metric):
        return int(_estimate_batch([states], arguments, heuristic)[0])
    with ThreadPool(options.threads) as pool:
        return _estimate_one(board, goal.board, heuristic, pool)


def _estimate_batch(states: Any, arguments: dict[str, Any], heuristic: str) -> Int32:
    from fastpuzzle._io import arrays

    parts = arrays.map_chunks(
        SlideDomain, states, arguments, lambda _, own: partial(_estimate_rows, own, heuristic)
    )
    return np.concatenate([np.empty(0, np.int32), *parts])


def _as_one_board(states: object, rules: Rules) -> Board | None:
    """Read one board, or return None for many. It has one blank, so its rows are never boards."""
    if isinstance(states, str | int):
        return read_board(states, rules.convention)
    if isinstance(states, list | tuple | np.ndarray) and _may_be_one_board(states):
        try:
            return read_board(states, rules.convention)
        except PuzzleError:
            if _is_faulty_grid(states):
                raise
    return None


def _estimate_one(board: Board, goal: Board, heuristic: str, pool: ThreadPool) -> int:
    """Estimate one board of the plain puzzle, without the cost of setting up a batch."""
    goal_cells, goal_blank = relabel(board.tiles, goal.tiles, board.cols)
    if goal_blank < 0 and heuristic == "pattern":  # the tables have no unsolvable board
        heuristic = "linear-conflict"
    kernels = heuristic_kernels(heuristic, board.shape, goal.tiles.index(0), pool)
    states = np.ndarray((1, len(board.tiles)), np.uint16, goal_cells)
    return max(ida.heuristics(kernel, states).item() for kernel in kernels)


def _may_be_one_board(states: Sized) -> bool:
    return getattr(states, "ndim", 1) in (1, 2) and 1 < len(states) <= MAX_CELLS


def _is_faulty_grid(rows: Any) -> bool:
    """Tell whether the rows together have most of one board's tiles, as no batch does."""
    if not all(
        isinstance(row, list | tuple | np.ndarray) and np.ndim(row[:1]) == 1 for row in rows
    ):
        return False
    cells = list(islice(chain.from_iterable(rows), MAX_CELLS + 1))
    return len(cells) <= MAX_CELLS and share_of_tiles(cells) >= _LEAST_SHARE_OF_A_BOARD


def _estimate_rows(
    options: SlideOptions, heuristic: str, rows: Rows, pool: ThreadPool, _time_slice: TimeSlice
) -> Int32:
    results = ResultBuffer(len(rows))
    groups = read_groups(rows, options_of_rows(rows, options), results)
    values = np.full(len(rows), -1, np.int32)
    for group in groups:
        values[group.rows] = _without_tables(group, heuristic, pool)
    for run in solvable_runs(groups, results) if heuristic == "pattern" else ():
        values[run.rows] = np.maximum(values[run.rows], table_bounds(run, pool))
    return values


def _without_tables(group: Group, heuristic: str, pool: ThreadPool) -> Any:
    if group.goal().variant(group.metric) is not None:
        if heuristic == "pattern":
            return 0
        raise InvalidInputError(
            f'"{heuristic}" needs single moves, and a goal without ? or repeated labels; '
            'use heuristic="pattern"'
        )
    if heuristic == "misplaced":  # this is quicker than relabelling the boards for a kernel
        return np.count_nonzero((group.boards != group.goals) & (group.boards > 0), axis=1)
    goal_cells = relabel_all(group.boards, group.goals, group.shape[1])[0]
    goal_blanks = np.broadcast_to(group.goals.argmin(axis=1), len(goal_cells))
    name = "linear-conflict" if heuristic == "pattern" else heuristic
    values = np.empty(len(goal_cells), np.int32)
    for goal_blank in np.unique(goal_blanks).tolist():
        [kernel] = heuristic_kernels(name, group.shape, goal_blank, pool)
        rows = goal_blanks == goal_blank
        values[rows] = ida.heuristics(kernel, goal_cells[rows])
    return values
