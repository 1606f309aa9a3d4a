"""Every shortest solution of a board, and every move that begins one."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import ExitStack
from functools import partial
from itertools import product
from typing import TYPE_CHECKING, Any, TypeAlias

import numpy as np

from fastpuzzle._model import Bool
from fastpuzzle._model.batch import Rows
from fastpuzzle._model.errors import NO_PROOF, LimitError
from fastpuzzle._model.options import DEFAULT_TIME_LIMIT, Limits
from fastpuzzle._runtime.results import ResultBuffer, TimeSlice
from fastpuzzle._runtime.rows import Progress, gather
from fastpuzzle._runtime.threads import ThreadPool
from fastpuzzle._search.all_paths import Path, ShortestPaths
from fastpuzzle.slide._api import open_batch, read_start, solve_board
from fastpuzzle.slide._batch import read_problems
from fastpuzzle.slide._goals import goal_of
from fastpuzzle.slide._methods import run_of, solvable_runs
from fastpuzzle.slide._options import SlideOptions
from fastpuzzle.slide._rules import (
    LONGEST_SIDE,
    Board,
    Metric,
    Shape,
    blank_steps,
    longest_push,
    neighbour_table,
    pushes_from,
    runs_of,
)
from fastpuzzle.slide._search.methods import have_lengths, path_within, solve_runs
from fastpuzzle.slide._search.run import Run
from fastpuzzle.slide._solution import SlideSolution, problem_of
from fastpuzzle.slide._text.labels import Label
from fastpuzzle.slide._text.parse import BoardLike

if TYPE_CHECKING:
    from concurrent.futures import Executor

_Homes: TypeAlias = tuple[int, ...]


def best_moves(
    state: BoardLike,
    goal: BoardLike | None = None,
    *,
    shape: Shape | None = None,
    blank: Label | None = None,
    metric: Metric = "single",
    time_limit: float | None = DEFAULT_TIME_LIMIT,
    threads: int | None = None,
    build_tables: bool = True,
) -> list[Any]:
    """Every tile whose slide begins a shortest solution, in the order of `legal_moves`."""
    options = SlideOptions.of(locals())
    start = read_start(state, options)
    with ThreadPool(options.threads) as pool:
        moves = _paths(start, options, pool).first_moves()
    return start.labelled([start.tiles[start.after(_codes([m])).tiles.index(0)] for m in moves])


def count_solutions(
    state: BoardLike,
    goal: BoardLike | None = None,
    *,
    shape: Shape | None = None,
    blank: Label | None = None,
    metric: Metric = "single",
    time_limit: float | None = DEFAULT_TIME_LIMIT,
    threads: int | None = None,
    build_tables: bool = True,
) -> int:
    """How many shortest solutions there are. A solved board has one, with no moves."""
    options = SlideOptions.of(locals())
    with ThreadPool(options.threads) as pool:
        return _paths(read_start(state, options), options, pool).count()


def all_solutions(
    state: BoardLike,
    goal: BoardLike | None = None,
    *,
    shape: Shape | None = None,
    blank: Label | None = None,
    metric: Metric = "single",
    time_limit: float | None = DEFAULT_TIME_LIMIT,
    threads: int | None = None,
    build_tables: bool = True,
) -> Iterator[SlideSolution]:
    """The shortest solutions in dictionary order, each found as it is asked for."""
    options = SlideOptions.of(locals())
    return solutions_of(read_start(state, options), options)


def solutions_of(start: Board, options: SlideOptions) -> Iterator[SlideSolution]:
    """The first is found at once, so that a fault is raised here. The pool ends with the last."""
    problem = problem_of(start, goal_of(start, options.rules.goal), options.metric)

    def each(paths: ShortestPaths[_Homes], closing_pool: ExitStack) -> Iterator[SlideSolution]:
        with closing_pool:
            yield from (SlideSolution(problem, _codes(path), True, len(path), 0) for path in paths)

    with ExitStack() as stack:
        pool = stack.enter_context(ThreadPool(options.threads))
        return each(_paths(start, options, pool), stack.pop_all())


def best_moves_batch(
    states: Iterable[BoardLike],
    goal: BoardLike | None = None,
    *,
    goals: Iterable[BoardLike] | None = None,
    columns: str | Sequence[str | int] | None = None,
    progress: Progress | None = None,
    executor: "Executor | None" = None,
    in_flight: int | None = None,
    shape: Shape | None = None,
    blank: Label | None = None,
    metric: Metric = "single",
    time_limit: float | None = DEFAULT_TIME_LIMIT,
    threads: int | None = None,
    build_tables: bool = True,
) -> Bool:
    """An (n, 4) mask: whether the blank's going U, D, L or R begins a shortest solution.

    A row is all False if it is solved, unsolvable, invalid or out of time; `solve_batch`, whose
    arguments these are, tells which.
    """
    options = SlideOptions.of(locals())
    options, source = open_batch(states, goals, columns, options)
    work = partial(_mask_rows, options)
    masks = gather(work, source, options.threads, progress, executor, in_flight)
    return np.concatenate([np.empty((0, 4), np.bool_), *masks])


def _moves(codes: bytes, metric: Metric) -> Path:
    """A move's number is its direction times LONGEST_SIDE, plus its steps."""
    return [run[0] * LONGEST_SIDE + len(run) for run in runs_of(codes, metric)]


def _codes(moves: Path) -> bytes:
    return b"".join(bytes([move // LONGEST_SIDE]) * (move % LONGEST_SIDE) for move in moves)


class _Explorer:
    def __init__(self, run: Run, limits: Limits, pool: ThreadPool) -> None:
        self._run, self._limits, self._pool = run, limits, pool

    def steps(self, state: _Homes) -> Iterator[tuple[int, _Homes]]:
        run, blank = self._run, state.index(self._run.goal_blank)
        for code, steps, _ in pushes_from(run.shape, blank, longest_push(run.shape, run.metric)):
            homes = list(state)
            for before, after in blank_steps(blank, run.shape[1], bytes([code]) * steps):
                homes[before], homes[after] = homes[after], homes[before]
            yield code * LONGEST_SIDE + steps, tuple(homes)

    def path_within(self, state: _Homes, length: int, deadline: float) -> Path | None:
        run = self._run._replace(homes=np.array([state], np.uint16), limits=self._limits)
        codes = path_within(run, length, self._pool, deadline)
        return None if codes is None else _moves(codes, run.metric)


def _paths(start: Board, options: SlideOptions, pool: ThreadPool) -> ShortestPaths[_Homes]:
    rules, limits = options.rules, options.limits
    try:
        first = solve_board(start, rules, limits, pool)
    except LimitError as error:  # these verbs cannot do without a proof
        error.args = (str(error).removesuffix(f", or {NO_PROOF}"),)
        raise
    run = run_of(start, goal_of(start, rules.goal), rules.metric)
    explorer, homes = _Explorer(run, limits, pool), tuple(run.homes[0].tolist())
    return ShortestPaths(explorer, homes, first, limits.time_limit, _moves(first.codes, run.metric))


def _mask_rows(options: SlideOptions, rows: Rows, pool: ThreadPool, time_slice: TimeSlice) -> Bool:
    results = ResultBuffer(len(rows), time_slice)
    problems = read_problems(rows, options, results)
    # A mask needs the first shortest solution, whatever method a row asks for.
    runs = [
        run._replace(limits=run.limits._replace(optimal=True, ties="first"))
        for run in solvable_runs(problems, results)
    ]
    solve_runs(runs, results, pool)
    answers = results.close(problems)

    first_codes = np.full(len(rows), 4, np.uint8)
    moving = np.flatnonzero(answers.lengths > 0)
    first_codes[moving] = answers.codes[answers.offsets[moving]]
    mask: Bool = first_codes[:, None] == np.arange(4)
    for code, run in product(range(1, 4), runs):
        children = run
        for _ in range(longest_push(run.shape, run.metric)):
            children = _after_step(children, code, (first_codes < code) & ~mask[:, code])
            if not len(children.rows):
                break
            verdicts = have_lengths(children, answers.lengths[children.rows] - 1, pool)
            mask[children.rows, code] = verdicts > 0
            halted = children.rows[verdicts < 0]
            mask[halted], first_codes[halted] = False, 4
    return mask[: len(answers)]


def _after_step(run: Run, code: int, is_wanted: Bool) -> Run:
    """The boards after this step, for the wanted rows where it is legal."""
    blanks = (run.homes == run.goal_blank).argmax(axis=1)
    cells = neighbour_table(run.shape)[blanks, code]
    chosen = (cells >= 0) & is_wanted[run.rows]
    homes, each = run.homes[chosen], np.arange(chosen.sum())
    homes[each, blanks[chosen]] = homes[each, cells[chosen]]
    homes[each, cells[chosen]] = run.goal_blank
    return run._replace(rows=run.rows[chosen], homes=homes)
