"""Solving one dango problem, or many."""

from collections.abc import Hashable, Iterable, Sequence
from functools import partial
from typing import TYPE_CHECKING

from fastpuzzle._shared.checks import DefaultNumber, is_given
from fastpuzzle._shared.crew import Crew
from fastpuzzle._shared.errors import InvalidInputError, UnsolvableError, warn
from fastpuzzle._shared.frames import batch_inputs
from fastpuzzle._shared.results import Batch
from fastpuzzle._shared.rows import Progress, RowSource, gather
from fastpuzzle.dango._columns import SkewerColumns
from fastpuzzle.dango._methods import answer_rows, shortest_path
from fastpuzzle.dango._options import Options, check_options
from fastpuzzle.dango._parse import SkewersLike
from fastpuzzle.dango._problem import Problem, why_unsolvable
from fastpuzzle.dango._problems import describe_unsolvable
from fastpuzzle.dango._solution import DangoSolution
from fastpuzzle.dango._survey import doubts_of_rows, read_asked_problem

if TYPE_CHECKING:
    from concurrent.futures import Executor

_DEFAULT_CAPACITY = DefaultNumber(3)


def solve(
    start: SkewersLike,
    goal: SkewersLike,
    *,
    capacity: int | Sequence[int] = 3,
    bottom_first: bool = False,
    empty: Hashable = None,
    time_limit: float | None = 60.0,
    threads: int | None = None,
) -> DangoSolution:
    """Find a shortest solution of a dango puzzle.

    A move takes the top ball of one skewer to any other that has room. Of the shortest solutions
    it returns the first in dictionary order of (from, to).

    Args:
        start: a list of skewers, each a list of hashable labels, or text such as "123/321/".
        goal: the position to reach.
        capacity: one height for all skewers, or one for each.
        bottom_first: each skewer lists its bottom ball first, not its top ball.
        empty: the label that is no ball, such as a 0 that pads skewers to their height.
        time_limit: seconds of search; None lifts it.
        threads: taken for symmetry with the batch; one problem is searched on one thread.

    Raises:
        InvalidInputError: a position or an option is faulty.
        UnsolvableError: no moves lead to the goal.
        LimitError: time ran out, or there are over 16 skewers or 64 balls.
    """
    options = check_options(capacity, bottom_first, time_limit, threads, empty)
    return solve_problem(read_asked_problem(start, goal, options.rules), options)


def solve_problem(problem: Problem, options: Options) -> DangoSolution:
    if why_unsolvable(problem):
        raise UnsolvableError(describe_unsolvable(problem))
    codes, nodes = shortest_path(problem, Crew(1), options.time_limit)
    return DangoSolution(problem, codes, True, len(codes), nodes)


def solve_batch(
    starts: Iterable[SkewersLike],
    goal: SkewersLike | None = None,
    *,
    goals: Iterable[SkewersLike] | None = None,
    columns: str | Sequence[str | int] | None = None,
    progress: Progress | None = None,
    executor: "Executor | None" = None,
    in_flight: int | None = None,
    capacity: int | Sequence[int] = _DEFAULT_CAPACITY,
    bottom_first: bool = False,
    empty: Hashable = None,
    time_limit: float | None = 60.0,
    threads: int | None = None,
) -> Batch[DangoSolution]:
    """Solve many problems. One bad row never stops the rest: see the batch's `status`.

    Args:
        starts: any iterable of positions, or a pandas Series or DataFrame.
        goal: one goal for all rows.
        goals: one goal for each row, instead.
        columns: the DataFrame's column of starts, or its columns of starts and goals.
        progress: called as `progress(done, total)` from the calling thread.
        executor: runs the chunks in place of local threads, such as Dask's `get_executor()`.
        in_flight: how many chunks may be with the executor at once.

    The other arguments are those of `solve`; `time_limit` is for each row.
    """
    options = check_options(capacity, bottom_first, time_limit, threads, empty)._replace(goal=goal)
    inputs = batch_inputs(starts, goals, columns, SkewerColumns(goal is None and goals is None))
    if (goal is None) == (inputs.goals is None):
        raise InvalidInputError("give either one goal for all rows or goals, one for each")
    source = RowSource(inputs)
    for doubt in doubts_of_rows(source.sample(), options, is_given(capacity)):
        warn(doubt)
    work = partial(answer_rows, options)
    return Batch(gather(work, source, options.threads, progress, executor, in_flight))
