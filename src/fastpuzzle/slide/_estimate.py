"""Lower bounds on the moves that boards need, found without a search."""

from collections.abc import Sized
from itertools import chain, islice
from typing import Any

import numpy as np

from fastpuzzle._model import Int32
from fastpuzzle._model.errors import InvalidInputError, PuzzleError
from fastpuzzle._model.row_options import options_of_rows
from fastpuzzle._model.rows import Rows
from fastpuzzle._runtime.results import ResultBuffer, TimeSlice
from fastpuzzle._runtime.threads import ThreadPool
from fastpuzzle.slide._bulk import relabel_all
from fastpuzzle.slide._goals import goal_of
from fastpuzzle.slide._groups import Group, read_groups, solvable_runs
from fastpuzzle.slide._options import Rules, SlideOptions
from fastpuzzle.slide._rules import steps_from_home
from fastpuzzle.slide._search.methods import linear_conflict_bounds, table_bounds
from fastpuzzle.slide._text.cells import MAX_CELLS
from fastpuzzle.slide._text.labels import share_of_tiles
from fastpuzzle.slide._text.parse import read_board

_LEAST_SHARE_OF_A_BOARD = 0.75


def is_one_board(states: object, rules: Rules) -> bool:
    """Tell one board from many. It has one blank, so its rows are never all boards themselves."""
    start = None
    if isinstance(states, str | int):
        start = read_board(states, rules.convention)
    elif isinstance(states, list | tuple | np.ndarray) and _may_be_one_board(states):
        try:
            start = read_board(states, rules.convention)
        except PuzzleError:
            if _is_faulty_grid(states):
                raise
    return start is not None and bool(goal_of(start, rules.goal))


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


def estimate_rows(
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
    if heuristic == "misplaced":
        return np.count_nonzero((group.boards != group.goals) & (group.boards > 0), axis=1)
    goal_cells = relabel_all(group.boards, group.goals, group.shape[1])[0]
    if heuristic == "manhattan":
        return (steps_from_home(goal_cells, group.shape) * (group.boards > 0)).sum(axis=1)
    goal_blanks = np.broadcast_to(group.goals.argmin(axis=1), len(goal_cells))
    return linear_conflict_bounds(goal_cells, group.shape, goal_blanks, pool)
