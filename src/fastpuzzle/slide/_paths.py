"""Every shortest solution of a board, and every move that begins one."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import ExitStack
from functools import partial
from typing import TYPE_CHECKING, Any

import numpy as np

from fastpuzzle._model import Bool, UInt8
from fastpuzzle._model.batch import Rows
from fastpuzzle._model.options import DEFAULT_TIME_LIMIT, Limits, check_limits, is_given
from fastpuzzle._runtime.results import Lease, ResultBuffer
from fastpuzzle._runtime.rows import Progress, gather
from fastpuzzle._runtime.threads import ThreadPool
from fastpuzzle._search import ida
from fastpuzzle._search.all_paths import ShortestPaths
from fastpuzzle.slide._api import open_batch, read_start, solve_board
from fastpuzzle.slide._bulk import relabel
from fastpuzzle.slide._ida.tiers import tiers_for
from fastpuzzle.slide._methods import (
    MOST_TABLED_CELLS,
    have_lengths,
    solvable_runs,
    solve_runs,
    whole_table,
)
from fastpuzzle.slide._options import Rules, check_rules
from fastpuzzle.slide._problems import Run, read_problems
from fastpuzzle.slide._rules import DEFAULT_GOAL, Board, Shape, goal_of, neighbour_table
from fastpuzzle.slide._solution import SlideSolution
from fastpuzzle.slide._text.labels import Label
from fastpuzzle.slide._text.parse import BoardLike

if TYPE_CHECKING:
    from concurrent.futures import Executor


def best_moves(
    state: BoardLike,
    goal: BoardLike = "last",
    *,
    shape: Shape | None = None,
    blank: Label | None = None,
    time_limit: float | None = DEFAULT_TIME_LIMIT,
    threads: int | None = None,
    build_tables: bool = True,
) -> list[Any]:
    """Every tile whose slide begins a shortest solution, in the order of `legal_moves`."""
    rules = check_rules(goal, shape, blank)
    limits = check_limits(time_limit, threads, build_tables=build_tables)
    start = read_start(state, rules)
    with ThreadPool(limits.threads) as pool:
        codes = _paths(start, rules, limits, pool).first_moves()
    return start.labelled([start.tiles[start.neighbours()[code]] for code in codes])


def count_solutions(
    state: BoardLike,
    goal: BoardLike = "last",
    *,
    shape: Shape | None = None,
    blank: Label | None = None,
    time_limit: float | None = DEFAULT_TIME_LIMIT,
    threads: int | None = None,
    build_tables: bool = True,
) -> int:
    """How many shortest solutions there are. A solved board has one, with no moves."""
    rules = check_rules(goal, shape, blank)
    limits = check_limits(time_limit, threads, build_tables=build_tables)
    with ThreadPool(limits.threads) as pool:
        return _paths(read_start(state, rules), rules, limits, pool).count()


def all_solutions(
    state: BoardLike,
    goal: BoardLike = "last",
    *,
    shape: Shape | None = None,
    blank: Label | None = None,
    time_limit: float | None = DEFAULT_TIME_LIMIT,
    threads: int | None = None,
    build_tables: bool = True,
) -> Iterator[SlideSolution]:
    """The shortest solutions in dictionary order, each found as it is asked for."""
    rules = check_rules(goal, shape, blank)
    limits = check_limits(time_limit, threads, build_tables=build_tables)
    return solutions_of(read_start(state, rules), rules, limits)


def solutions_of(start: Board, rules: Rules, limits: Limits) -> Iterator[SlideSolution]:
    """The first is found at once, so that a fault is raised here. The pool ends with the last."""
    problem = start, goal_of(start, rules.goal)

    def each(paths: ShortestPaths[Board], closing_pool: ExitStack) -> Iterator[SlideSolution]:
        with closing_pool:
            yield from (SlideSolution(problem, path, True, len(path), 0) for path in paths)

    with ExitStack() as stack:
        pool = stack.enter_context(ThreadPool(limits.threads))
        return each(_paths(start, rules, limits, pool), stack.pop_all())


def best_moves_batch(
    states: Iterable[BoardLike],
    goal: BoardLike = DEFAULT_GOAL,
    *,
    goals: Iterable[BoardLike] | None = None,
    columns: str | Sequence[str | int] | None = None,
    progress: Progress | None = None,
    executor: "Executor | None" = None,
    in_flight: int | None = None,
    shape: Shape | None = None,
    blank: Label | None = None,
    time_limit: float | None = DEFAULT_TIME_LIMIT,
    threads: int | None = None,
    build_tables: bool = True,
) -> Bool:
    """An (n, 4) mask: whether the blank's going U, D, L or R begins a shortest solution.

    A row is all False if it is solved, unsolvable, invalid or out of time; `solve_batch`, whose
    arguments these are, tells which.
    """
    rules = check_rules(goal, shape, blank)
    limits = check_limits(time_limit, threads, build_tables=build_tables)
    rules, source = open_batch(states, goals, columns, rules, is_given(goal))
    work = partial(_mask_rows, rules, limits)
    masks = gather(work, source, limits.threads, progress, executor, in_flight)
    return np.concatenate([np.empty((0, 4), np.bool_), *masks])


class _Explorer:
    def __init__(self, goal: Board, limits: Limits, pool: ThreadPool) -> None:
        self._goal, self._limits, self._pool = goal, limits, pool

    def steps(self, state: Board) -> Iterator[tuple[int, Board]]:
        return ((code, state.moved(code)) for code in state.neighbours())

    def path_within(self, state: Board, length: int, deadline: float) -> bytes | None:
        homes, goal_blank = relabel(state.tiles, self._goal.tiles, state.cols)
        if len(state.tiles) <= MOST_TABLED_CELLS:
            codes = whole_table(*state.shape, goal_blank).board_path(homes)
            return codes if len(codes) == length else None
        kernels = tiers_for(state.shape, goal_blank).kernels(self._limits, self._pool)
        return ida.path_within(kernels, np.frombuffer(homes, np.uint16), length, deadline)


def _paths(start: Board, rules: Rules, limits: Limits, pool: ThreadPool) -> ShortestPaths[Board]:
    first = solve_board(start, rules, limits, pool)
    explorer = _Explorer(goal_of(start, rules.goal), limits, pool)
    return ShortestPaths(explorer, start, first, limits.time_limit)


def _mask_rows(rules: Rules, limits: Limits, rows: Rows, pool: ThreadPool, lease: Lease) -> Bool:
    results = ResultBuffer(len(rows), lease)
    problems = read_problems(rows, rules, results)
    runs = solvable_runs(problems, results)
    solve_runs(runs, limits, results, pool)
    answers = results.close(problems)

    first_codes = np.full(len(rows), 4, np.uint8)
    moving = np.flatnonzero(answers.lengths > 0)
    first_codes[moving] = answers.codes[answers.offsets[moving]]
    mask: Bool = first_codes[:, None] == np.arange(4)
    for code in range(1, 4):
        for run in runs:
            if len((children := _after_move(run, code, first_codes)).rows):
                lengths = answers.lengths[children.rows] - 1
                verdicts = have_lengths(children, lengths, limits, pool)
                mask[children.rows, code] = verdicts > 0
                halted = children.rows[verdicts < 0]
                mask[halted], first_codes[halted] = False, 4
    return mask[: len(answers)]


def _after_move(run: Run, code: int, first_codes: UInt8) -> Run:
    """The boards after this move, for the rows where it is legal and later than the first."""
    blanks = (run.homes == run.goal_blank).argmax(axis=1)
    cells = neighbour_table(run.shape)[blanks, code]
    chosen = (cells >= 0) & (first_codes[run.rows] < code)
    homes, each = run.homes[chosen], np.arange(chosen.sum())
    homes[each, blanks[chosen]] = homes[each, cells[chosen]]
    homes[each, cells[chosen]] = run.goal_blank
    return run._replace(rows=run.rows[chosen], homes=homes)
