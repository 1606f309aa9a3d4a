"""Every shortest solution of a dango problem, and every move that begins one."""

from collections.abc import Hashable, Iterator, Sequence

from fastpuzzle._shared.crew import Crew
from fastpuzzle._shared.paths import ShortestPaths
from fastpuzzle.dango._methods import path_within
from fastpuzzle.dango._options import Options, check_options
from fastpuzzle.dango._parse import SkewersLike
from fastpuzzle.dango._problem import Move, Problem
from fastpuzzle.dango._solution import DangoSolution
from fastpuzzle.dango._solve import solve_problem
from fastpuzzle.dango._survey import read_asked_problem


def best_moves(
    state: SkewersLike,
    goal: SkewersLike,
    *,
    capacity: int | Sequence[int] = 3,
    bottom_first: bool = False,
    empty: Hashable = None,
    time_limit: float | None = 60.0,
    threads: int | None = None,
) -> list[Move]:
    """Every (from, to) that begins a shortest solution, in order."""
    options = check_options(capacity, bottom_first, time_limit, threads, empty)
    paths = _paths(read_asked_problem(state, goal, options.rules), options)
    return [divmod(code, 16) for code in paths.first_moves()]


def count_solutions(
    state: SkewersLike,
    goal: SkewersLike,
    *,
    capacity: int | Sequence[int] = 3,
    bottom_first: bool = False,
    empty: Hashable = None,
    time_limit: float | None = 60.0,
    threads: int | None = None,
) -> int:
    """How many shortest solutions there are. A solved problem has one, with no moves."""
    options = check_options(capacity, bottom_first, time_limit, threads, empty)
    paths = _paths(read_asked_problem(state, goal, options.rules), options)
    return paths.count()


def all_solutions(
    state: SkewersLike,
    goal: SkewersLike,
    *,
    capacity: int | Sequence[int] = 3,
    bottom_first: bool = False,
    empty: Hashable = None,
    time_limit: float | None = 60.0,
    threads: int | None = None,
) -> Iterator[DangoSolution]:
    """The shortest solutions in dictionary order, each found as it is asked for."""
    options = check_options(capacity, bottom_first, time_limit, threads, empty)
    return solutions_of(read_asked_problem(state, goal, options.rules), options)


def solutions_of(problem: Problem, options: Options) -> Iterator[DangoSolution]:
    return (DangoSolution(problem, path, True, len(path), 0) for path in _paths(problem, options))


class _Explorer:
    def __init__(self, problem: Problem) -> None:
        self._problem, self._crew = problem, Crew(1)

    def steps(self, state: bytes) -> Iterator[tuple[int, bytes]]:
        setup = self._problem.setup
        codes = (16 * source + target for source, target in setup.legal_moves(state))
        return ((code, setup.moved(state, code)) for code in codes)

    def path_within(self, state: bytes, length: int, deadline: float) -> bytes | None:
        return path_within(self._problem._replace(start=state), length, self._crew, deadline)


def _paths(problem: Problem, options: Options) -> ShortestPaths[bytes]:
    first = solve_problem(problem, options).codes
    return ShortestPaths(_Explorer(problem), problem.start, first, options.time_limit)
