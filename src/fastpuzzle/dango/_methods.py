"""Which method answers which problem. All give the same moves."""

from typing import NamedTuple

from fastpuzzle._core import Search, answer_positions
from fastpuzzle._model import Int32
from fastpuzzle._model.batch import UNSOLVABLE, Answers, Rows
from fastpuzzle._model.errors import PuzzleError, out_of_memory, out_of_time
from fastpuzzle._model.options import Limits
from fastpuzzle._model.row_options import RowOptions
from fastpuzzle._runtime.cancel import now
from fastpuzzle._runtime.memory import LRUCache
from fastpuzzle._runtime.results import Lease, ResultBuffer
from fastpuzzle._runtime.rows import admitted_rows
from fastpuzzle._runtime.threads import ThreadPool
from fastpuzzle._search import ida
from fastpuzzle.dango._goal_table import MOST_TABLED_STATES, existing_table, new_table
from fastpuzzle.dango._ida import DangoKernel
from fastpuzzle.dango._options import DangoOptions
from fastpuzzle.dango._reading import ReadRows, read_problems
from fastpuzzle.dango._rules import BallSet, Problem, why_unsolvable
from fastpuzzle.dango._solution import DangoSolution, Problems

_ALWAYS_TABLED_STATES = 5_000
_NODES_PER_TABLED_STATE = 2
_NODES_PER_START = 100  # what setting a search up costs

# IDA* is used until it has cost as much, for one goal, as a whole table would.
_nodes_spent: LRUCache[tuple[bytes, bytes], int] = LRUCache(10_000)


class Path(NamedTuple):
    codes: bytes
    nodes: int


def shortest_path(problem: Problem, pool: ThreadPool, time_limit: float) -> Path:
    """The first shortest path of a solvable problem. Raises LimitError."""
    return known_path(problem) or searched_path(problem, pool, time_limit)


def known_path(problem: Problem) -> Path | None:
    """That path, if it needs no search."""
    setup, start, goal = problem
    if start == goal:
        return Path(b"", 0)
    table = existing_table(setup.ball_set(goal), goal)
    return Path(found, 0) if table and isinstance(found := table.look_up(start), bytes) else None


def searched_path(
    problem: Problem, pool: ThreadPool, time_limit: float, bound: Int32 | None = None
) -> Path:
    """That path, if it does. `bound` is as for `ida.solve`."""
    try:
        return _searched_path(problem, pool, time_limit, bound)
    except MemoryError:
        raise out_of_memory() from None


def _searched_path(
    problem: Problem, pool: ThreadPool, time_limit: float, bound: Int32 | None
) -> Path:
    setup, start, goal = problem
    balls = setup.ball_set(goal)
    deadline = now() + time_limit
    codes, nodes, lower_bound = None, 0, 0
    if budget := _search_budget(balls, goal):
        codes, lower_bound, nodes, _ = ida.solve(
            [_kernel(problem, pool, budget)], start, time_limit, bound=bound
        )
        key = balls.capacities, goal
        _nodes_spent.put(key, (_nodes_spent.get(key) or 0) + nodes + _NODES_PER_START, 1)
    if codes is None and nodes >= budget:
        if table := existing_table(balls, goal) or new_table(balls, goal):
            size = table.size
            found = table.grow_to(start, pool, deadline)
            if isinstance(found, int):
                raise out_of_time(time_limit, max(lower_bound, found))
            return Path(found, nodes + table.size - size)
        left = max(0, deadline - now())
        codes, lower_bound, more, _ = ida.solve(
            [_kernel(problem, pool)], start, left, lower_bound, bound=bound
        )
        nodes += more
    if codes is None:
        raise out_of_time(time_limit, lower_bound)
    return Path(codes, nodes)


def path_within(problem: Problem, length: int, pool: ThreadPool, deadline: float) -> bytes | None:
    """The first path of this length, given that none is shorter. Raises TimeoutError."""
    table = existing_table(problem.setup.ball_set(problem.goal), problem.goal)
    found = table.look_up(problem.start) if table else 0
    if isinstance(found, bytes):
        return found if len(found) == length else None
    if found > length:
        return None
    return ida.path_within([_kernel(problem, pool)], problem.start, length, deadline)


def _kernel(problem: Problem, pool: ThreadPool, budget: int = ida.UNLIMITED) -> DangoKernel:
    capacities = problem.setup.ball_set(problem.goal).capacities
    return DangoKernel(pool.token, budget, capacities, problem.goal)


def _search_budget(balls: BallSet, goal: bytes) -> int:
    if balls.states > MOST_TABLED_STATES:
        return ida.UNLIMITED
    if balls.states <= _ALWAYS_TABLED_STATES:
        return 0
    spent = _nodes_spent.get((balls.capacities, goal)) or 0
    return max(0, _NODES_PER_TABLED_STATE * balls.states - spent)


def answer_rows(
    options: RowOptions[DangoOptions], rows: Rows, pool: ThreadPool, lease: Lease
) -> Answers[DangoSolution]:
    """Read a chunk and solve it."""
    results = ResultBuffer(len(rows), lease)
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
            if table := existing_table(setup.ball_set(goal), goal):
                searches[number] = table.search
    answer_positions(searches, goal_of_row, reading.positions, results)
