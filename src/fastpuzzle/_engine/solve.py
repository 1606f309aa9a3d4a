"""Solving one problem. A single call also reports progress, which a batch's row does not."""

from contextlib import nullcontext
from functools import cache
from typing import Any

from fastpuzzle._engine.domain import Problem
from fastpuzzle._model.errors import (
    InvalidInputError,
    LimitError,
    UnsolvableError,
    brief,
    out_of_memory,
)
from fastpuzzle._model.options import Limits
from fastpuzzle._model.solution import Path, Solution
from fastpuzzle._runtime.threads import ThreadPool
from fastpuzzle._search.watch import Fallback, Watch


def solve(
    problem: Problem,
    previous: Any = None,
    limits: Limits | None = None,
    pool: ThreadPool | None = None,
) -> Any:
    """Solve the problem of a single call. The limits are by default those of its options.

    A long search reports its progress, and a LimitError has the best solution so far.
    """
    domain, start, options = problem
    if previous is not None:
        if not isinstance(previous, domain.solution_type):
            raise InvalidInputError(
                f"previous must be a solution as solve_{domain.name} returns it, which knows its "
                f"start, not {brief(previous)}"
            )
        domain.check_previous(start, previous)
    if (codes := domain.look_up(start)) is not None:
        return domain.solution_type(domain, start, codes)
    limits = limits or options.limits
    with nullcontext(pool) if pool else ThreadPool(limits.threads) as pool:
        try:
            return problem.solution(watched_path(problem, limits, pool, previous))
        except UnsolvableError as error:
            raise UnsolvableError(str(error) or domain.explain_unsolvable(start)) from None


def or_best(problem: Problem, limits: Limits, previous: Solution[Any] | None = None) -> Any:
    """Solve a problem. If the search meets a limit, its best solution so far will do."""
    try:
        return solve(problem, previous, limits)
    except LimitError as error:
        if error.best is None:
            raise
        return error.best


def suggest(problem: Problem, previous: Solution[Any] | None = None) -> Any:
    """Find a solution quickly, as for a hint. It is shortest if that is cheap to prove."""
    return or_best(problem, problem.domain.limits_for_hints(problem.options.limits), previous)


def find_path(
    problem: Problem, limits: Limits, pool: ThreadPool, watch: Watch | None = None
) -> Path:
    """Raises LimitError or UnsolvableError. The latter has no message if that would take work."""
    domain, start, _ = problem
    if (codes := domain.look_up(start)) is not None:
        return Path(codes)
    if reason := domain.why_unsolvable(start):
        raise UnsolvableError(reason)
    try:
        watch = watch or Watch(pool.token, limits.time_limit, domain.length)
        return domain.search(start, limits, pool, watch)
    except MemoryError:
        raise out_of_memory() from None


def watched_path(
    problem: Problem, limits: Limits, pool: ThreadPool, previous: Solution[Any] | None = None
) -> Path:
    """As `find_path`, but it reports progress, and a LimitError has the best solution so far."""
    domain, start, _ = problem

    @cache
    def rejoined() -> bytes | None:
        return None if previous is None else domain.rejoin(start, previous, pool.token)

    def with_bound(codes: bytes, nodes: int, bound: int) -> Path:
        return Path(codes, nodes, None if domain.length(codes) == bound else bound)

    watch = Watch(pool.token, limits.time_limit, domain.length)
    watch.add([Fallback(lambda _deadline: rejoined())])
    try:
        with watch:
            path = find_path(problem, limits, pool, watch)
    except LimitError as error:
        if (best := watch.best()) is not None:
            path = with_bound(best, watch.nodes, error.lower_bound)
            if not limits.optimal:
                return path
            error.best = problem.solution(path)
        raise
    if path.lower_bound is None:
        return path
    # Of equally long paths the first is taken, so that hints keep to their way. What was found
    # only to be shown counts only if time ran out, as the clock has then decided the moves anyway.
    found = [rejoined(), path.codes, watch.best_so_far if watch.is_overdue else None]
    best = min((codes for codes in found if codes is not None), key=domain.length)
    return path if best == path.codes else with_bound(best, path.nodes, path.lower_bound)
