"""Which method answers which problem. All give the same moves."""

from fastpuzzle._core import Search, answer_positions
from fastpuzzle._model.batch import UNSOLVABLE, Results, Rows
from fastpuzzle._model.errors import PuzzleError, out_of_memory
from fastpuzzle._model.options import Limits
from fastpuzzle._model.row_options import RowOptions
from fastpuzzle._runtime.results import ResultBuffer, TimeSlice
from fastpuzzle._runtime.rows import admitted_rows
from fastpuzzle._runtime.threads import ThreadPool
from fastpuzzle.dango import _search
from fastpuzzle.dango._options import DangoOptions
from fastpuzzle.dango._reading import ReadRows, read_problems
from fastpuzzle.dango._rules import Problem, why_unsolvable
from fastpuzzle.dango._solution import DangoSolution, Problems


def known_path(problem):
    setup, start, goal = problem
    found = _search.look_up(setup.ball_set(goal), start, goal)
    return (found, 0) if isinstance(found, bytes) else None


def searched_path(problem, pool, time_limit, bound=None):
    try:
        return _search.shortest_path(
            problem.setup.ball_set(problem.goal), *problem[1:], pool, time_limit, bound
        )
    except MemoryError:
        raise out_of_memory() from None


def shortest_path(problem, pool, time_limit):
    return known_path(problem) or searched_path(problem, pool, time_limit)


def path_within(problem, *rest):
    return _search.path_within(problem.setup.ball_set(problem.goal), *problem[1:], *rest)


def answer_rows(
    options: RowOptions[DangoOptions], rows: Rows, pool: ThreadPool, time_slice: TimeSlice
) -> Results[DangoSolution]:
    """Read a chunk and solve it."""
    results = ResultBuffer(len(rows), time_slice)
    problems, reading = read_problems(rows, options, results)
    _answer_from_tables(problems, reading, results)
    for row in admitted_rows(results, pool.token):
        answer_problem(problems.problem(row), row, options.of_row(row).limits, results, pool)
    return results.close(problems)


def answer_problem(
    problem: Problem, row: int, limits: Limits, results: ResultBuffer, pool: ThreadPool
) -> None:
    try:
        if why_unsolvable(problem):
            results.status[row] = UNSOLVABLE
        else:
            results.record(row, *shortest_path(problem, pool, limits.time_limit))
    except PuzzleError as error:
        results.fail(row, error)


def _answer_from_tables(problems: Problems, reading: ReadRows, results: ResultBuffer) -> None:
    """The clean rows whose starts the tables of their goals already reach."""
    goal_of_row, first_rows = reading.goals.distinct()
    searches: list[Search | None] = [None] * len(first_rows)
    for number, row in enumerate(first_rows.tolist()):
        if reading.goals.starts[row] < reading.goals.ends[row]:
            setup, _, goal = problems.problem(row)
            searches[number] = _search.search_so_far(setup.ball_set(goal), goal)
    answer_positions(searches, goal_of_row, reading.positions, results)
