"""The public verbs: solving one level or many, the best moves, and the rules."""

from collections.abc import Hashable, Iterable, Iterator, Mapping, Sequence
from functools import partial
from typing import TYPE_CHECKING, Any, TypeAlias

from fastpuzzle._io.detect.frames import Answered, batch_inputs
from fastpuzzle._model.batch import Batch
from fastpuzzle._model.errors import UnsolvableError
from fastpuzzle._model.options import DEFAULT_TIME_LIMIT, Limits, Ties
from fastpuzzle._runtime.cancel import CancelToken
from fastpuzzle._runtime.rows import Progress, RowSource, gather
from fastpuzzle._search.all_paths import ShortestPaths
from fastpuzzle._search.watch import Watch
from fastpuzzle._stacks.encoding import CountFrom, Listed, Move
from fastpuzzle._stacks.lists import PositionLike
from fastpuzzle._stacks.moves import play_moves
from fastpuzzle._stacks.options import DEFAULT_COUNT_FROM
from fastpuzzle.tubes._methods import Attempt, answer_rows
from fastpuzzle.tubes._options import TubesOptions
from fastpuzzle.tubes._paths import paths_of
from fastpuzzle.tubes._previous import check_previous, way_back
from fastpuzzle.tubes._rules import MOVES, Problem, RuleSet, length_of, packed
from fastpuzzle.tubes._solution import TubesSolution
from fastpuzzle.tubes._survey import survey
from fastpuzzle.tubes._text.columns import LevelColumns
from fastpuzzle.tubes._text.forms import write_level
from fastpuzzle.tubes._text.parse import read_level

if TYPE_CHECKING:
    from concurrent.futures import Executor

LevelLike: TypeAlias = PositionLike | Mapping[str, Any]


def solve(
    level: LevelLike,
    *,
    rules: RuleSet | None = None,
    capacity: int | None = None,
    bottom_first: bool | None = None,
    empty: Hashable = None,
    count_from: CountFrom = DEFAULT_COUNT_FROM,
    optimal: bool = True,
    effort: int | None = None,
    ties: Ties = "first",
    time_limit: float | None = DEFAULT_TIME_LIMIT,
    threads: int | None = None,
    previous: TubesSolution | None = None,
) -> TubesSolution:
    """Find a shortest solution of a Ball Sort or Water Sort level.

    A move goes to a tube that has room, and is empty or has the same colour on top. The goal is
    every tube empty, or full of one colour. Of the shortest solutions it returns the first in
    dictionary order of (from, to).

    Args:
        level: a list of tubes, each a list of hashable labels, or text such as "RGRG/GRGR/".
        rules: "ball" moves one ball; "water" pours the top run of one colour, or as much of it as
            fits. There is no default.
        capacity: how many balls a tube holds; by default, the count of the commonest colour.
        bottom_first: whether each tube lists its bottom ball first, or its top ball. It must be
            given unless the level shows it: text split by / has the top ball first, padding lies
            above the balls, and a level that we returned knows its order.
        empty: the label that is no ball, such as a 0 that pads tubes to their height.
        count_from: 0, 1 or "A": the first tube's name in written moves and in pictures. Pairs of
            integers are always indices from 0.
        optimal: False accepts a solution without proof, unless the proof is quick.
        effort: with optimal=False, 0 to 10. Each step takes about twice as long.
        ties: "any" accepts whichever shortest solution is quickest to prove.
        time_limit: seconds of search; None lifts it.
        threads: taken as by the batch, but one level is always searched on one thread.
        previous: an earlier solution of this level. From a position on it or near it, a solution
            without proof is never longer than going back to it and on.

    Raises:
        InvalidInputError: the level or an option is faulty, or the rules are missing.
        UnsolvableError: no moves sort the level.
        LimitError: time or memory ran out, or there are over 24 tubes or 160 balls.
    """
    options = TubesOptions.of(locals())
    return solve_problem(read_level(level, options), options.limits, previous)


def solve_problem(problem: Problem, limits: Limits, previous: Any = None) -> TubesSolution:
    if previous is not None:
        check_previous(previous, problem)
    token = CancelToken()
    attempt = Attempt(problem, limits, token)
    with Watch(token, limits.time_limit, lambda: attempt.lower_bound, (), length_of) as watch:
        attempt.on_best = partial(setattr, watch, "best_so_far")
        attempt.run()
    if previous is not None and not attempt.is_settled:
        attempt.offer(way_back(problem, previous))
    return attempt.solution()


def solve_batch(
    levels: Iterable[LevelLike],
    *,
    rules: RuleSet | None = None,
    columns: str | Sequence[str | int] | None = None,
    progress: Progress | None = None,
    executor: "Executor | None" = None,
    in_flight: int | None = None,
    capacity: int | None = None,
    bottom_first: bool | None = None,
    empty: Hashable = None,
    count_from: CountFrom = DEFAULT_COUNT_FROM,
    optimal: bool = True,
    effort: int | None = None,
    ties: Ties = "first",
    time_limit: float | None = DEFAULT_TIME_LIMIT,
    threads: int | None = None,
) -> Batch[TubesSolution]:
    """Solve many levels. One bad row never stops the rest: see the batch's `status`.

    Args:
        levels: any iterable of levels, or a series or data frame of pandas, polars or Arrow. A
            frame's column that is named as a keyword, such as `rules`, sets it for its row.
        columns: the data frame's column of levels.
        progress: called as `progress(done, total)` from the calling thread.
        executor: runs the chunks in place of local threads, such as Dask's `get_executor()`.
        in_flight: how many chunks may be with the executor at once.

    The other arguments are those of `solve`; `time_limit` is for each row.
    """
    options = TubesOptions.of(locals())
    options, source = open_batch(levels, columns, options)
    work = partial(answer_rows, options)
    return Batch(gather(work, source, options.threads, progress, executor, in_flight))


def open_batch(
    levels: Iterable[LevelLike],
    columns: str | Sequence[str | int] | None,
    options: TubesOptions,
    answers: Answered | None = None,
) -> tuple[TubesOptions, RowSource]:
    source = RowSource(batch_inputs(levels, None, columns, LevelColumns(options), answers))
    return survey(source.sample(), options), source


def is_solvable(
    level: LevelLike,
    *,
    rules: RuleSet | None = None,
    capacity: int | None = None,
    bottom_first: bool | None = None,
    empty: Hashable = None,
    count_from: CountFrom = DEFAULT_COUNT_FROM,
    time_limit: float | None = DEFAULT_TIME_LIMIT,
    threads: int | None = None,
) -> bool:
    """Whether the level can be sorted. That is the same under both rules, so they may be left out.

    It needs a search, though a far smaller one than `solve`, and so may raise LimitError.
    """
    options = TubesOptions.of(locals())
    return has_solution(_read_with_any_rules(level, options), options.limits)


def has_solution(problem: Problem, limits: Limits) -> bool:
    poured = problem._replace(setup=problem.setup._replace(rules="water"))  # in fewer moves
    try:
        Attempt(poured, limits, CancelToken()).check_solvable()
    except UnsolvableError:
        return False
    return True


def legal_moves(
    level: LevelLike,
    *,
    rules: RuleSet | None = None,
    capacity: int | None = None,
    bottom_first: bool | None = None,
    empty: Hashable = None,
    count_from: CountFrom = DEFAULT_COUNT_FROM,
) -> list[Move]:
    """Every (from, to) that can be played, in order. They are the same under both rules."""
    setup, start = _read_with_any_rules(level, TubesOptions.of(locals()))
    return setup.legal_moves(start)


def apply(
    level: LevelLike,
    moves: str | Iterable[Sequence[int] | str],
    *,
    rules: RuleSet | None = None,
    capacity: int | None = None,
    bottom_first: bool | None = None,
    empty: Hashable = None,
    count_from: CountFrom = DEFAULT_COUNT_FROM,
) -> Listed:
    """The position after the moves. An illegal move raises IllegalMoveError, with its `index`."""
    setup, start = read_level(level, TubesOptions.of(locals()))
    return setup.rack.listed(play_moves(setup, start, moves).checked_end())


def format(
    level: LevelLike,
    *,
    rules: RuleSet | None = None,
    capacity: int | None = None,
    bottom_first: bool | None = None,
    empty: Hashable = None,
    count_from: CountFrom = DEFAULT_COUNT_FROM,
) -> str:
    """The level as one line of text that reads back, such as "RGRG/GRGR/".

    The top ball comes first unless `bottom_first` is true. The rules make no difference.
    """
    setup, start = _read_with_any_rules(level, TubesOptions.of(locals()))
    return write_level(setup.rack._replace(bottom_first=bool(bottom_first)).listed(start))


def picture(
    level: LevelLike,
    *,
    rules: RuleSet | None = None,
    capacity: int | None = None,
    bottom_first: bool | None = None,
    empty: Hashable = None,
    count_from: CountFrom = DEFAULT_COUNT_FROM,
) -> str:
    """The level as a still SVG: of water under those rules, and otherwise of balls."""
    from fastpuzzle.tubes._picture import tubes_scene

    problem = _read_with_any_rules(level, TubesOptions.of(locals()))
    return tubes_scene(problem, []).picture()


def _read_with_any_rules(level: object, options: TubesOptions) -> Problem:
    return read_level(level, options if options.rules else options.replace(rules="ball"))


def best_moves(
    level: LevelLike,
    *,
    rules: RuleSet | None = None,
    capacity: int | None = None,
    bottom_first: bool | None = None,
    empty: Hashable = None,
    count_from: CountFrom = DEFAULT_COUNT_FROM,
    time_limit: float | None = DEFAULT_TIME_LIMIT,
    threads: int | None = None,
) -> list[Move]:
    """Every (from, to) that begins a shortest solution, in order."""
    options = TubesOptions.of(locals())
    paths = _paths(read_level(level, options), options.limits)
    return [MOVES[code] for code in paths.first_moves()]


def solutions_of(problem: Problem, limits: Limits) -> Iterator[TubesSolution]:
    paths = _paths(problem, limits)
    return (TubesSolution(problem, packed(p), True, len(p), 0) for p in paths)


def _paths(problem: Problem, limits: Limits) -> ShortestPaths[bytes]:
    return paths_of(problem, solve_problem(problem, limits._replace(ties="first")), limits)
