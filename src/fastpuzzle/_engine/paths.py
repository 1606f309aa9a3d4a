"""The verbs about all shortest solutions of one problem."""

from collections.abc import Iterator
from contextlib import ExitStack
from typing import Any

from fastpuzzle._engine.domain import Problem
from fastpuzzle._engine.moves import as_user_moves
from fastpuzzle._engine.solve import solve
from fastpuzzle._model.errors import NO_PROOF, LimitError
from fastpuzzle._model.solution import Path, Solution
from fastpuzzle._runtime.threads import ThreadPool
from fastpuzzle._search.all_paths import ShortestPaths


def best_moves(problem: Problem) -> list[Any]:
    with ThreadPool(problem.options.threads) as pool:
        return as_user_moves(problem, shortest_paths(problem, pool).first_moves())


def count_solutions(problem: Problem) -> int:
    with ThreadPool(problem.options.threads) as pool:
        return shortest_paths(problem, pool).count()


def all_solutions(problem: Problem) -> Iterator[Any]:
    """The first solution is found at once, so that an error is raised by this call."""

    def each(paths: ShortestPaths[Any, Any], closing_pool: ExitStack) -> Iterator[Any]:
        with closing_pool:
            yield from (problem.solution(Path(problem.domain.encode(path))) for path in paths)

    with ExitStack() as stack:
        pool = stack.enter_context(ThreadPool(problem.options.threads))
        return each(shortest_paths(problem, pool), stack.pop_all())


def shortest_paths(
    problem: Problem, pool: ThreadPool, first: Solution[Any] | None = None
) -> ShortestPaths[Any, Any]:
    """`first` is the first shortest solution, if that is known already."""
    explorer = _DomainExplorer(problem, pool)
    try:
        first = first or solve(problem, None, explorer.limits, pool)
    except LimitError as error:  # these verbs cannot do without a proof
        error.args = (str(error).removesuffix(f", or {NO_PROOF}"),)
        raise
    moves = problem.domain.decode(first.codes)
    return ShortestPaths(explorer, problem.start, moves, first, explorer.limits.time_limit)


class _DomainExplorer:
    def __init__(self, problem: Problem, pool: ThreadPool) -> None:
        self._domain, self._pool = problem.domain, pool
        self.legal_moves, self.after = problem.domain.legal_moves, problem.domain.after
        self.limits = problem.options.limits._replace(ties="first")

    def path_within(self, state: Any, length: int, deadline: float) -> list[Any] | None:
        self._pool.token.check()
        codes = self._domain.path_within(state, length, self.limits, self._pool, deadline)
        return None if codes is None else self._domain.decode(codes)
