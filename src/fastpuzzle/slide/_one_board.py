"""The search for one board that someone waits for, with the solutions that it can fall back on."""

from collections.abc import Iterator
from functools import cache, partial

from fastpuzzle._model.batch import LIMIT, OPTIMAL
from fastpuzzle._model.errors import LimitError
from fastpuzzle._model.options import DEFAULT_EFFORT, Limits
from fastpuzzle._runtime.cancel import now
from fastpuzzle._runtime.results import ResultBuffer
from fastpuzzle._runtime.threads import ThreadPool
from fastpuzzle._search.watch import Fallback, Watch, is_shown
from fastpuzzle.slide._goals import Goal
from fastpuzzle.slide._methods import run_of, solve_runs
from fastpuzzle.slide._problems import Problems, Run
from fastpuzzle.slide._rules import Board, Metric, length_of
from fastpuzzle.slide._solution import SlideSolution, problem_of

# Each comes so late that, where a proof is within reach, it takes about a tenth of the time so far.
_SECONDS_BEFORE_EFFORT = {2: 1.5, DEFAULT_EFFORT: 6.0}
_MOST_INSTANT_CELLS = 900  # a solution of these is quick enough to be found after the time is up


def answer_board(
    start: Board,
    goal: Goal,
    metric: Metric,
    limits: Limits,
    pool: ThreadPool,
    previous: SlideSolution | None,
) -> SlideSolution:
    """The board is solvable, and `previous` is checked."""
    run, results = run_of(start, goal, metric), ResultBuffer(1)
    length = partial(length_of, metric=metric)
    bound = partial(results.lower_bound, 0)
    fallbacks = _fallbacks(start, run, limits, pool, previous)
    shown_bound = bound if limits.optimal else cache(partial(_estimate, run, pool))
    with Watch(pool.token, limits.time_limit, shown_bound, fallbacks, length) as watch:
        solve_runs([run._replace(limits=limits)], results, pool)
    answers, problem = results.close(Problems([])), problem_of(start, goal, metric)

    def solution(codes: bytes, optimal: bool = False) -> SlideSolution:
        return SlideSolution(problem, codes, optimal, bound(), int(answers.nodes[0]))

    if (status := answers.status[0]) == OPTIMAL:
        return solution(answers.codes.tobytes(), optimal=True)
    if status == LIMIT:
        best = watch.best()
        raise LimitError(answers.message(0), bound(), None if best is None else solution(best))
    # Of equally long ones the first is taken, so hints keep to their way. What was found only to
    # be shown counts only where the clock has decided the moves anyway.
    found = [_rejoined(start, previous, pool), answers.codes.tobytes()]
    found += [watch.best_so_far] if watch.is_overdue else []
    return solution(min((codes for codes in found if codes is not None), key=length))


def _fallbacks(
    start: Board, run: Run, limits: Limits, pool: ThreadPool, previous: SlideSolution | None
) -> Iterator[Fallback]:
    yield Fallback(lambda _deadline: _rejoined(start, previous, pool))
    if limits.optimal or (limits.effort and is_shown()):
        yield Fallback(partial(_without_proof, run, limits, pool, 0))
    if limits.optimal:
        for effort, seconds in _SECONDS_BEFORE_EFFORT.items():
            yield Fallback(partial(_without_proof, run, limits, pool, effort), seconds)


def _rejoined(start: Board, previous: SlideSolution | None, pool: ThreadPool) -> bytes | None:
    if previous is None:
        return None
    from fastpuzzle.slide._previous import rejoined

    return rejoined(start, previous, pool.token)


def _without_proof(
    run: Run, limits: Limits, pool: ThreadPool, effort: int, deadline: float
) -> bytes | None:
    from fastpuzzle.slide._ida.tiers import MOST_PDB_CELLS
    from fastpuzzle.slide._suboptimal.solve import solve_run_without_proof

    [homes] = run.homes
    if len(homes) > _MOST_INSTANT_CELLS and now() > deadline:
        return None
    if len(homes) <= MOST_PDB_CELLS or not limits.optimal:  # the search has the other threads
        pool = ThreadPool(1, pool.token)
    return solve_run_without_proof(run, effort, pool, deadline)[0]


def _estimate(run: Run, pool: ThreadPool) -> int:
    """The bound that needs no search."""
    from fastpuzzle._search import ida
    from fastpuzzle.slide._kernels import kernel_without_tables

    kernel = kernel_without_tables(run, pool.token, ida.UNLIMITED)
    return int(ida.heuristics(kernel, run.homes)[0])
