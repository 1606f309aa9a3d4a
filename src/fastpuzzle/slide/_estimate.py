"""Lower bounds on the moves that boards need, found without a search."""

from collections.abc import Iterable, Sequence, Sized
from functools import partial
from itertools import chain, islice
from typing import Any, Literal, TypeAlias, get_args

import numpy as np

from fastpuzzle._model import Int32
from fastpuzzle._model.batch import Rows
from fastpuzzle._model.errors import InvalidInputError, PuzzleError, brief
from fastpuzzle._runtime.results import ResultBuffer, TimeSlice
from fastpuzzle._runtime.rows import Progress, gather
from fastpuzzle._runtime.threads import ThreadPool
from fastpuzzle.slide._api import open_batch
from fastpuzzle.slide._batch import Group, read_problems
from fastpuzzle.slide._bulk import relabel_all
from fastpuzzle.slide._goals import goal_of
from fastpuzzle.slide._methods import solvable_runs
from fastpuzzle.slide._options import Rules, SlideOptions
from fastpuzzle.slide._rules import Metric, Shape, steps_from_home
from fastpuzzle.slide._search.methods import linear_conflict_bounds, table_bounds
from fastpuzzle.slide._text.cells import MAX_CELLS
from fastpuzzle.slide._text.labels import Label, share_of_tiles
from fastpuzzle.slide._text.parse import BoardLike, read_board

Heuristic: TypeAlias = Literal["pattern", "misplaced", "manhattan", "linear-conflict"]

_LEAST_SHARE_OF_A_BOARD = 0.75


def estimate(
    states: BoardLike | Iterable[BoardLike],
    goal: BoardLike | None = None,
    *,
    heuristic: Heuristic = "pattern",
    goals: Iterable[BoardLike] | None = None,
    columns: str | Sequence[str | int] | None = None,
    progress: Progress | None = None,
    shape: Shape | None = None,
    blank: Label | None = None,
    metric: Metric = "single",
    threads: int | None = None,
) -> Any:
    """For each board, a number of moves that no solution goes below. One board gives an int.

    A row that is not a board gets -1; `solve_batch` tells why.

    Args:
        heuristic: "misplaced" counts the tiles that are not home, and "manhattan" their steps from
            home. "linear-conflict" adds two for each tile that must leave its home row or column
            to let others pass. "pattern" builds and uses the strongest tables for the goal;
            up to 10 cells it is exact. Only "pattern" takes pushes, ? and
            repeated labels.

    The other arguments are those of `solve_batch`.
    """
    if not isinstance(heuristic, str) or heuristic not in get_args(Heuristic):
        names = ", ".join(f'"{name}"' for name in get_args(Heuristic))
        raise InvalidInputError(f"heuristic must be one of {names}, not {brief(heuristic)}")
    options = SlideOptions.of(locals())
    is_one = goals is None and _is_one_board(states, options.rules)
    boards: Any = [states] if is_one else states
    options, source = open_batch(boards, goals, columns, options)
    work = partial(_estimate_rows, options, heuristic)
    parts = gather(work, source, options.threads, progress, None, None)
    estimates = np.concatenate([np.empty(0, np.int32), *parts])
    return int(estimates[0]) if is_one else estimates


def _is_one_board(states: object, rules: Rules) -> bool:
    """A board has one blank, so its rows or cells are never all boards themselves."""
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
    """Whether its rows together have most of one board's tiles, as no batch's have."""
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
    problems = read_problems(rows, options, results)
    values = np.full(len(rows), -1, np.int32)
    for group in problems.groups:
        values[group.rows] = _without_tables(group, heuristic, pool)
    for run in solvable_runs(problems, results) if heuristic == "pattern" else ():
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
    homes = relabel_all(group.boards, group.goals, group.shape[1])[0]
    if heuristic == "manhattan":
        return (steps_from_home(homes, group.shape) * (group.boards > 0)).sum(axis=1)
    goal_blanks = np.broadcast_to(group.goals.argmin(axis=1), len(homes))
    return linear_conflict_bounds(homes, group.shape, goal_blanks, pool)
