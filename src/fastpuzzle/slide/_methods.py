"""Which method answers which board."""

import math
from collections.abc import Iterator

import numpy as np

from fastpuzzle._model import Bool
from fastpuzzle._model.batch import UNSOLVABLE, Results, Rows
from fastpuzzle._runtime.results import ResultBuffer, TimeSlice
from fastpuzzle._runtime.threads import ThreadPool
from fastpuzzle.slide._batch import Group, Problems, read_problems
from fastpuzzle.slide._bulk import relabel, relabel_all
from fastpuzzle.slide._goals import Goal
from fastpuzzle.slide._options import SlideOptions
from fastpuzzle.slide._rules import Board, Metric, mean_steps, steps_from_home
from fastpuzzle.slide._search.methods import solve_runs
from fastpuzzle.slide._search.run import Run
from fastpuzzle.slide._solution import SlideSolution
from fastpuzzle.slide._variant import distinct_tiles

_MIN_HOPELESS_CELLS = 24
_HOPELESS_SHARE = 0.9  # of a random board's Manhattan distance


def answer_rows(
    options: SlideOptions, rows: Rows, pool: ThreadPool, time_slice: TimeSlice
) -> Results[SlideSolution]:
    """The runner's work: read a chunk and solve it."""
    results = ResultBuffer(len(rows), time_slice)
    problems = read_problems(rows, options, results)
    solve_runs(solvable_runs(problems, results), results, pool)
    return results.close(problems)


def look_hopeless(group: Group) -> bool:
    """Whether any is large, solvable and well shuffled, so that its proof may run out of time."""
    (rows, cols), limits = group.shape, group.options.limits
    if not limits.optimal or limits.time_limit == math.inf:
        return False
    if rows * cols < _MIN_HOPELESS_CELLS or not group.goal().is_one_board:
        return False
    homes, goal_blanks = relabel_all(group.boards, group.goals, cols)
    distances = steps_from_home(homes, group.shape)
    at_random = mean_steps(rows) + mean_steps(cols)
    return bool((distances.mean(axis=1)[goal_blanks >= 0] >= _HOPELESS_SHARE * at_random).any())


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
