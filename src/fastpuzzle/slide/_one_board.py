"""The search for one board that someone waits for, with the solutions that it can fall back on."""

from collections.abc import Iterator
from functools import cache, partial

from fastpuzzle._model.batch import LIMIT, OPTIMAL
from fastpuzzle._model.errors import LimitError
from fastpuzzle._model.options import Limits
from fastpuzzle._runtime.results import ResultBuffer
from fastpuzzle._runtime.threads import ThreadPool
from fastpuzzle._search.watch import Fallback, Watch
from fastpuzzle.slide._batch import Problems
from fastpuzzle.slide._goals import Goal
from fastpuzzle.slide._methods import run_of
from fastpuzzle.slide._rules import Board, Metric, length_of
from fastpuzzle.slide._search.methods import fallbacks_for, quick_bound, solve_runs
from fastpuzzle.slide._search.run import Run
from fastpuzzle.slide._solution import SlideSolution, problem_of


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
    shown_bound = bound if limits.optimal else cache(partial(quick_bound, run, pool))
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
    yield from fallbacks_for(run._replace(limits=limits), pool)


def _rejoined(start: Board, previous: SlideSolution | None, pool: ThreadPool) -> bytes | None:
    if previous is None:
        return None
    from fastpuzzle.slide._search.rejoin import rejoined

    return rejoined(
        start,
        previous._problem[0],
        previous.codes,
        previous._problem[1],
        previous._goal.variant(previous.metric),
        pool.token,
    )
