"""The public verbs: solving one problem or many, all shortest solutions, and the rules."""

from collections.abc import Hashable, Iterable, Iterator, Sequence
from functools import partial
from typing import TYPE_CHECKING, Any

import numpy as np

from fastpuzzle._io.detect.frames import Answered, batch_inputs
from fastpuzzle._model.batch import Batch
from fastpuzzle._model.errors import (
    InvalidInputError,
    LimitError,
    UnsolvableError,
)
from fastpuzzle._model.options import DEFAULT_TIME_LIMIT, Limits, Ties
from fastpuzzle._runtime.rows import Progress, RowSource, gather
from fastpuzzle._runtime.threads import ThreadPool
from fastpuzzle._search.all_paths import ShortestPaths
from fastpuzzle._search.watch import Fallback, Watch
from fastpuzzle._stacks.encoding import CountFrom, Listed, Move
from fastpuzzle._stacks.lists import PositionLike
from fastpuzzle._stacks.moves import play_moves
from fastpuzzle._stacks.options import DEFAULT_COUNT_FROM
from fastpuzzle.dango._methods import known_path, searched_path
from fastpuzzle.dango._options import DangoOptions, SkewerOptions
from fastpuzzle.dango._paths import answer_and_count, paths_of
from fastpuzzle.dango._previous import check_previous, way_back
from fastpuzzle.dango._rules import MAX_BALLS, MOVES, Problem, why_unsolvable
from fastpuzzle.dango._solution import DangoSolution, describe_unsolvable
from fastpuzzle.dango._survey import survey
from fastpuzzle.dango._text.parse import read_position, read_problem
from fastpuzzle.dango._text.skewers import SkewerColumns, write_position

if TYPE_CHECKING:
    from concurrent.futures import Executor


def solve(
    start: PositionLike,
    goal: PositionLike,
    *,
    capacity: int | Sequence[int] | None = None,
    bottom_first: bool | None = None,
    empty: Hashable = None,
    count_from: CountFrom = DEFAULT_COUNT_FROM,
    ties: Ties = "first",
    time_limit: float | None = DEFAULT_TIME_LIMIT,
    threads: int | None = None,
    previous: DangoSolution | None = None,
) -> DangoSolution:
    """Find a shortest solution of a dango puzzle.

    A move takes the top ball of one skewer to any other that has room. Of the shortest solutions
    it returns the first in dictionary order of (from, to).

    Args:
        start: a list of skewers, each a list of hashable labels, or text such as "123/321/".
        goal: the position to reach.
        capacity: one height for all skewers, or one for each. Only the dango game's own set, six
            balls on three skewers, has a default: 3.
        bottom_first: whether each skewer lists its bottom ball first, or its top ball. It must be
            given for lists, except those of the game's own set. Text has the top ball first.
        empty: the label that is no ball, such as a 0 that pads skewers to their height. The
            padding then shows the capacity and the order, as a position that we returned does.
        count_from: 0, 1 or "A": the first skewer's name in written moves and in pictures. Pairs
            of integers are always indices from 0.
        ties: "any" accepts any shortest solution. For dango, the first is found as quickly.
        time_limit: seconds of search; None lifts it.
        threads: taken as by the batch, but one problem is always searched on one thread.
        previous: an earlier solution for the same goal. It never changes the result; if time runs
            out on it or near it, the way back to it and on is the error's `best`.

    Raises:
        InvalidInputError: a position or an option is faulty.
        UnsolvableError: no moves lead to the goal.
        LimitError: time ran out, or there are over 16 skewers or 64 balls.
    """
    options = SkewerOptions.of(locals())
    return solve_problem(read_problem(start, goal, options), options.limits, previous)


def solve_problem(problem: Problem, limits: Limits, previous: Any = None) -> DangoSolution:
    if previous is not None:
        check_previous(previous, problem)
    if why_unsolvable(problem):
        raise UnsolvableError(describe_unsolvable(problem))
    codes, nodes = known_path(problem) or _watched_search(problem, limits.time_limit, previous)
    return DangoSolution(problem, codes, True, len(codes), nodes)


def _watched_search(
    problem: Problem, time_limit: float, previous: DangoSolution | None
) -> tuple[bytes, int]:
    bound = np.zeros(1, np.int32)
    fallbacks = [] if previous is None else [Fallback(lambda _: way_back(problem, previous))]
    with ThreadPool(1) as pool, Watch(pool.token, time_limit, bound.item, fallbacks) as watch:
        try:
            return searched_path(problem, pool, time_limit, bound)
        except LimitError as error:
            if (best := watch.best()) is not None:
                error.best = DangoSolution(problem, best, False, error.lower_bound, 0)
            raise


def solve_batch(
    starts: Iterable[PositionLike],
    goal: PositionLike | None = None,
    *,
    goals: Iterable[PositionLike] | None = None,
    columns: str | Sequence[str | int] | None = None,
    progress: Progress | None = None,
    executor: "Executor | None" = None,
    in_flight: int | None = None,
    capacity: int | Sequence[int] | None = None,
    bottom_first: bool | None = None,
    empty: Hashable = None,
    count_from: CountFrom = DEFAULT_COUNT_FROM,
    ties: Ties = "first",
    count_solutions: bool = False,
    time_limit: float | None = DEFAULT_TIME_LIMIT,
    threads: int | None = None,
) -> Batch[DangoSolution]:
    """Solve many problems. One bad row never stops the rest: see the batch's `status`.

    Args:
        starts: any iterable of positions, or a series or data frame of pandas, polars or Arrow.
            A frame's column that is named as a keyword, such as `capacity`, sets it for its row.
        goal: one goal for all rows.
        goals: one goal for each row, instead.
        columns: the data frame's column of starts, or its columns of starts and goals.
        progress: called as `progress(done, total)` from the calling thread.
        executor: runs the chunks in place of local threads, such as Dask's `get_executor()`.
        in_flight: how many chunks may be with the executor at once.
        count_solutions: also count each row's shortest solutions, for `shortest_paths`.

    The other arguments are those of `solve`; `time_limit` is for each row.
    """
    options = DangoOptions.of(locals())
    options, source = open_batch(starts, goals, columns, options)
    work = partial(answer_and_count, options)
    return Batch(gather(work, source, options.threads, progress, executor, in_flight))


def open_batch(
    starts: Iterable[PositionLike],
    goals: Iterable[PositionLike] | None,
    columns: str | Sequence[str | int] | None,
    options: DangoOptions,
    answers: Answered | None = None,
) -> tuple[DangoOptions, RowSource]:
    appearance = SkewerColumns(options, has_goals=goals is not None)
    source = RowSource(batch_inputs(starts, goals, columns, appearance, answers))
    return survey(source.sample(), options), source


def is_solvable(
    state: PositionLike,
    goal: PositionLike,
    *,
    capacity: int | Sequence[int] | None = None,
    bottom_first: bool | None = None,
    empty: Hashable = None,
    count_from: CountFrom = DEFAULT_COUNT_FROM,
    time_limit: float | None = DEFAULT_TIME_LIMIT,
    threads: int | None = None,
) -> bool:
    """Whether the state can reach the goal. It needs no search, so the limits never bind."""
    options = SkewerOptions.of(locals())
    return not why_unsolvable(read_problem(state, goal, options))


def legal_moves(
    state: PositionLike,
    *,
    capacity: int | Sequence[int] | None = None,
    bottom_first: bool | None = None,
    empty: Hashable = None,
    count_from: CountFrom = DEFAULT_COUNT_FROM,
) -> list[Move]:
    """Every (from, to) that can be played, in order. The order of the balls makes no difference."""
    options = SkewerOptions.of(locals() | {"bottom_first": bottom_first or False})
    setup, position = read_position(state, options)
    return setup.legal_moves(position)


def apply(
    state: PositionLike,
    moves: str | Iterable[Sequence[int] | str],
    *,
    capacity: int | Sequence[int] | None = None,
    bottom_first: bool | None = None,
    empty: Hashable = None,
    count_from: CountFrom = DEFAULT_COUNT_FROM,
) -> Listed:
    """The position after the moves. An illegal move raises IllegalMoveError, with its `index`."""
    setup, position = read_position(state, SkewerOptions.of(locals()))
    return setup.listed(play_moves(setup, position, moves).checked_end())


def format(
    state: PositionLike,
    *,
    capacity: int | Sequence[int] | None = None,
    bottom_first: bool | None = None,
    empty: Hashable = None,
    count_from: CountFrom = DEFAULT_COUNT_FROM,
) -> str:
    """The position as one line of text that reads back, such as "123/321/".

    The top ball comes first unless `bottom_first` is true. The heights are checked only if
    `capacity` is given.
    """
    options = SkewerOptions.of(locals())
    try:
        setup, position = read_position(state, options)
    except InvalidInputError:
        if capacity is not None:
            raise
        setup, position = read_position(state, options.replace(capacity=MAX_BALLS))
    return write_position(setup._replace(bottom_first=bool(bottom_first)).listed(position))


def picture(
    state: PositionLike,
    *,
    capacity: int | Sequence[int] | None = None,
    bottom_first: bool | None = None,
    empty: Hashable = None,
    count_from: CountFrom = DEFAULT_COUNT_FROM,
) -> str:
    """The position as a still SVG. Positions of the same balls and skewers have the same size."""
    from fastpuzzle.dango._picture import skewers_scene

    setup, position = read_position(state, SkewerOptions.of(locals()))
    return skewers_scene(Problem(setup, position, position), []).picture()


def best_moves(
    state: PositionLike,
    goal: PositionLike,
    *,
    capacity: int | Sequence[int] | None = None,
    bottom_first: bool | None = None,
    empty: Hashable = None,
    count_from: CountFrom = DEFAULT_COUNT_FROM,
    time_limit: float | None = DEFAULT_TIME_LIMIT,
    threads: int | None = None,
) -> list[Move]:
    """Every (from, to) that begins a shortest solution, in order."""
    options = SkewerOptions.of(locals())
    paths = all_paths(read_problem(state, goal, options), options.limits)
    return [MOVES[code] for code in paths.first_moves()]


def count_solutions(
    state: PositionLike,
    goal: PositionLike,
    *,
    capacity: int | Sequence[int] | None = None,
    bottom_first: bool | None = None,
    empty: Hashable = None,
    count_from: CountFrom = DEFAULT_COUNT_FROM,
    time_limit: float | None = DEFAULT_TIME_LIMIT,
    threads: int | None = None,
) -> int:
    """How many shortest solutions there are. A solved problem has one, with no moves."""
    options = SkewerOptions.of(locals())
    paths = all_paths(read_problem(state, goal, options), options.limits)
    return paths.count()


def all_solutions(
    state: PositionLike,
    goal: PositionLike,
    *,
    capacity: int | Sequence[int] | None = None,
    bottom_first: bool | None = None,
    empty: Hashable = None,
    count_from: CountFrom = DEFAULT_COUNT_FROM,
    time_limit: float | None = DEFAULT_TIME_LIMIT,
    threads: int | None = None,
) -> Iterator[DangoSolution]:
    """The shortest solutions in dictionary order, each found as it is asked for."""
    options = SkewerOptions.of(locals())
    return solutions_of(read_problem(state, goal, options), options.limits)


def solutions_of(problem: Problem, limits: Limits) -> Iterator[DangoSolution]:
    paths = map(bytes, all_paths(problem, limits))
    return (DangoSolution(problem, path, True, len(path), 0) for path in paths)


def all_paths(problem: Problem, limits: Limits) -> ShortestPaths[bytes]:
    return paths_of(problem, solve_problem(problem, limits), limits, ThreadPool(1))
