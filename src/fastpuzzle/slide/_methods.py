"""Which method answers which board."""

import math
from collections.abc import Callable, Iterable, Iterator
from functools import partial
from itertools import pairwise
from operator import attrgetter

import numpy as np
from numpy.typing import NDArray

from fastpuzzle._core import BoardSpace, Search
from fastpuzzle._model import Bool, Int32
from fastpuzzle._model.batch import PENDING, UNSOLVABLE, Answers, Rows
from fastpuzzle._model.errors import out_of_memory
from fastpuzzle._model.options import Limits
from fastpuzzle._runtime.memory import LRUCache
from fastpuzzle._runtime.results import Lease, ResultBuffer
from fastpuzzle._runtime.threads import Lock, ThreadPool
from fastpuzzle.slide._bulk import relabel, relabel_all
from fastpuzzle.slide._goals import Goal
from fastpuzzle.slide._options import SlideOptions
from fastpuzzle.slide._problems import Group, Problems, Run, read_problems
from fastpuzzle.slide._rules import Board, Metric, mean_steps, steps_from_home
from fastpuzzle.slide._solution import SlideSolution
from fastpuzzle.slide._variant import distinct_tiles

MOST_TABLED_CELLS = 10

_FEWEST_HOPELESS_CELLS = 24
_HOPELESS_SHARE = 0.9  # of a random board's Manhattan distance

_tables: LRUCache[tuple[int, int, int], Search] = LRUCache(96 << 20)
_building = Lock()


def answer_rows(
    options: SlideOptions, rows: Rows, pool: ThreadPool, lease: Lease
) -> Answers[SlideSolution]:
    """The runner's work: read a chunk and solve it."""
    results = ResultBuffer(len(rows), lease)
    problems = read_problems(rows, options, results)
    solve_runs(solvable_runs(problems, results), results, pool)
    return results.close(problems)


def solve_runs(runs: Iterable[Run], results: ResultBuffer, pool: ThreadPool) -> None:
    searches = []
    for run in runs:
        if not has_whole_table(run):
            searches.append(run)
            continue
        try:
            whole_table(*run.shape, run.goal_blank).answer_boards(run.homes, run.rows, results)
        except MemoryError:
            for row in run.rows[results.status[run.rows] == PENDING].tolist():
                results.fail(row, out_of_memory())
    if not searches:
        return
    for run in _in_row_order(searches):
        solve_run = _method_for(run)
        while len(run.rows) and results.may_begin(run.first_row):
            try:
                solve_run(run, run.limits, results, pool)
                break
            except MemoryError:
                failed = int((results.status[run.rows] == PENDING).argmax())
                results.fail(run.rows[failed], out_of_memory())
                run = run.part(failed + 1)


def has_whole_table(run: Run) -> bool:
    return run.variant is None and run.homes.shape[1] <= MOST_TABLED_CELLS


def _method_for(run: Run) -> Callable[[Run, Limits, ResultBuffer, ThreadPool], None]:
    """The search kernels load only when a board needs them, which keeps the import short."""
    needs_proof = run.limits.optimal
    if run.variant is not None:
        from fastpuzzle.slide._coloured.methods import is_small

        needs_proof |= is_small(run.variant)
    if needs_proof:
        from fastpuzzle.slide._kernels import solve_shortest

        return solve_shortest
    from fastpuzzle.slide._suboptimal.solve import solve_suboptimally

    return solve_suboptimally


def look_hopeless(group: Group) -> bool:
    """Whether any is large, solvable and well shuffled, so that its proof may run out of time."""
    (rows, cols), limits = group.shape, group.options.limits
    if not limits.optimal or limits.time_limit == math.inf:
        return False
    if rows * cols < _FEWEST_HOPELESS_CELLS or not group.goal().is_one_board:
        return False
    homes, goal_blanks = relabel_all(group.boards, group.goals, cols)
    distances = steps_from_home(homes, group.shape)
    at_random = mean_steps(rows) + mean_steps(cols)
    return bool((distances.mean(axis=1)[goal_blanks >= 0] >= _HOPELESS_SHARE * at_random).any())


def have_lengths(run: Run, lengths: Int32, pool: ThreadPool) -> NDArray[np.int8]:
    """As `ida.have_lengths`, by the best method for the boards."""
    if has_whole_table(run):
        distances = whole_table(*run.shape, run.goal_blank).board_distances(run.homes)
        return np.equal(distances, lengths).astype(np.int8)
    from fastpuzzle._search import ida
    from fastpuzzle.slide._kernels import kernels_for

    return ida.have_lengths(
        kernels_for(run, run.limits, pool), run.homes, run.limits.time_limit, lengths
    )


def solvable_runs(problems: Problems, results: ResultBuffer) -> list[Run]:
    """Unsolvable rows are marked in the results."""
    return [run for group in problems.groups for run in _runs_of(group, results)]


def _runs_of(group: Group, results: ResultBuffer) -> Iterator[Run]:
    homes, goal_blanks = relabel_all(group.boards, group.goals, group.shape[1])
    shared = group.goal().variant("single") if group.labels or group.open_cells else None
    if shared and shared.ignores_parity:
        goal_blanks[:] = shared.goal_blank

    def run(goal_blank: int, chosen: Bool | slice) -> Run:
        variant = shared and shared._replace(metric=group.metric)
        if not shared and group.metric != "single":
            variant = distinct_tiles(group.shape, goal_blank, group.metric)
        rows, limits = group.rows[chosen], group.options.limits
        return Run(group.shape, goal_blank, rows, homes[chosen], variant, limits)

    lowest, highest = int(goal_blanks.min()), int(goal_blanks.max())
    if lowest == highest >= 0:
        yield run(lowest, slice(None))
        return
    results.status[group.rows[goal_blanks < 0]] = UNSOLVABLE
    for goal_blank in np.flatnonzero(np.bincount(goal_blanks + 1)[1:]).tolist():
        yield run(goal_blank, goal_blanks == goal_blank)


def run_of(start: Board, goal: Goal, metric: Metric) -> Run:
    """For one board that can reach its goal, as row 0."""
    homes = np.frombuffer(relabel(start.tiles, goal.board.tiles, start.cols)[0], np.uint16)
    goal_blank, variant = goal.board.tiles.index(0), goal.variant(metric)
    return Run(start.shape, goal_blank, np.zeros(1, np.int64), homes[None].copy(), variant)


def _in_row_order(runs: list[Run]) -> list[Run]:
    """Cut runs where they interleave, so that a chunk cut short throws no answer away."""
    if len(runs) == 1:
        return runs
    all_rows = np.sort(np.concatenate([run.rows for run in runs]))
    parts = []
    for run in runs:
        gaps = np.flatnonzero(np.diff(all_rows.searchsorted(run.rows)) > 1) + 1
        parts += [run.part(*span) for span in pairwise([0, *gaps.tolist(), len(run.rows)])]
    return sorted(parts, key=attrgetter("first_row"))


def search_from_goal(space: BoardSpace, cells: int, keep_parents: bool) -> Search:
    return Search(space, space.rank(np.arange(cells, dtype=np.uint16)), keep_parents)


def whole_table(rows: int, cols: int, goal_blank: int) -> Search:
    """A search from the goal that has reached every board."""
    key = rows, cols, goal_blank
    return _tables.get(key) or _tables.built_once(key, _building, partial(_build_table, *key))


def _build_table(rows: int, cols: int, goal_blank: int, pool: ThreadPool) -> tuple[Search, int]:
    table = search_from_goal(BoardSpace(rows, cols, goal_blank), rows * cols, keep_parents=True)
    while not table.finished:
        table.advance(pool, math.inf)
    return table, 5 * table.space.size
