"""The public functions of dango. Each wraps a verb of the engine."""

from collections.abc import Hashable, Iterable, Iterator, Sequence
from typing import TYPE_CHECKING, Any

from fastpuzzle._engine import paths
from fastpuzzle._engine.domain import Problem, Sampling
from fastpuzzle._engine.moves import apply as apply_moves
from fastpuzzle._engine.solve import solve as solve_problem
from fastpuzzle._io import arrays
from fastpuzzle._model.analysis import Analysis
from fastpuzzle._model.batch import Batch
from fastpuzzle._model.errors import InvalidInputError
from fastpuzzle._model.options import DEFAULT_TIME_LIMIT, REVIEW_TIME_LIMIT, Ties
from fastpuzzle._model.solution import Position
from fastpuzzle._runtime.row_source import Progress
from fastpuzzle._stacks.encoding import CountFrom, Move
from fastpuzzle._stacks.lists import PositionLike
from fastpuzzle._stacks.options import DEFAULT_COUNT_FROM
from fastpuzzle.dango._domain import DangoDomain, DangoSolution
from fastpuzzle.dango._options import DEFAULT_BALLS, DEFAULT_SKEWERS, DangoOptions, SkewerOptions
from fastpuzzle.dango._rules import MAX_BALLS

if TYPE_CHECKING:
    from concurrent.futures import Executor

    from fastpuzzle._engine.review import ReviewedMove
    from fastpuzzle._model.grade import Grade, Grades
    from fastpuzzle._stacks.distances import StackDistances

__all__ = [
    "DangoSolution",
    "all_solutions",
    "analyze",
    "apply",
    "best_moves",
    "count_solutions",
    "distances",
    "format",
    "generate",
    "grade",
    "grade_batch",
    "is_solvable",
    "legal_moves",
    "picture",
    "review",
    "solve",
    "solve_batch",
]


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
        previous: an earlier solution for the same goal. It never changes the result. If time runs
            out near it, the error's `best` returns to the old solution and follows it.

    Raises:
        InvalidInputError: a position or an option is faulty.
        UnsolvableError: no moves lead to the goal.
        LimitError: time ran out, or there are over 16 skewers or 64 balls.
    """
    solution: DangoSolution = solve_problem(
        DangoDomain.parse(start, SkewerOptions.of(locals()), goal), previous
    )
    return solution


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
    return arrays.solve_batch(DangoDomain, starts, locals())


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
    domain, start, options = DangoDomain.parse(state, SkewerOptions.of(locals()), goal)
    return domain.is_solvable(start, options.limits)


def legal_moves(
    state: PositionLike,
    *,
    capacity: int | Sequence[int] | None = None,
    bottom_first: bool | None = None,
    empty: Hashable = None,
    count_from: CountFrom = DEFAULT_COUNT_FROM,
) -> list[Move]:
    """Every (from, to) that can be played, in order. The order of the balls makes no difference."""
    domain = DangoDomain.at(
        state, SkewerOptions.of(locals() | {"bottom_first": bottom_first or False})
    )
    return domain.legal_moves(domain.goal)


def apply(
    state: PositionLike,
    moves: str | Iterable[Sequence[int] | str],
    *,
    capacity: int | Sequence[int] | None = None,
    bottom_first: bool | None = None,
    empty: Hashable = None,
    count_from: CountFrom = DEFAULT_COUNT_FROM,
) -> Position:
    """The position after the moves. An illegal move raises IllegalMoveError, with its `index`."""
    options = SkewerOptions.of(locals())
    domain = DangoDomain.at(state, options)
    return apply_moves(Problem(domain, domain.goal, options), moves)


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
        domain = DangoDomain.at(state, options)
    except InvalidInputError:
        if capacity is not None:
            raise
        domain = DangoDomain.at(state, options.replace(capacity=MAX_BALLS))
    return domain.text(domain.goal, bottom_first)


def picture(
    state: PositionLike,
    *,
    capacity: int | Sequence[int] | None = None,
    bottom_first: bool | None = None,
    empty: Hashable = None,
    count_from: CountFrom = DEFAULT_COUNT_FROM,
) -> str:
    """The position as a still SVG. Positions of the same balls and skewers have the same size."""
    domain = DangoDomain.at(state, SkewerOptions.of(locals()))
    return domain.scene(domain.goal, b"").picture()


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
    return paths.best_moves(DangoDomain.parse(state, SkewerOptions.of(locals()), goal))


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
    return paths.count_solutions(DangoDomain.parse(state, SkewerOptions.of(locals()), goal))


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
    return paths.all_solutions(DangoDomain.parse(state, SkewerOptions.of(locals()), goal))


def grade(
    start: PositionLike,
    moves: str | Iterable[Sequence[int] | str],
    goal: PositionLike,
    *,
    capacity: int | Sequence[int] | None = None,
    bottom_first: bool | None = None,
    empty: Hashable = None,
    count_from: CountFrom = DEFAULT_COUNT_FROM,
    time_limit: float | None = DEFAULT_TIME_LIMIT,
    threads: int | None = None,
) -> "Grade":
    """Whether an answer is legal, whether it arrives, and how far it is from the shortest.

    Args:
        moves: pairs (from, to), or text such as "0to2 1->0", perhaps as a numbered list. Text
            names the skewers from `count_from`, and pairs of integers are indices from 0.
        time_limit: for the search from the start, and again for that from the answer's end. If it
            is not given, an answer that is no solution gets 0.2 s for each.

    The other arguments are those of `solve`. Only a faulty position or option raises an error.
    """
    from fastpuzzle._engine import grading

    return grading.grade(DangoDomain, start, moves, DangoOptions.of(locals()))


def grade_batch(
    starts: Iterable[PositionLike],
    moves: Iterable[Any] | None = None,
    goal: PositionLike | None = None,
    *,
    goals: Iterable[PositionLike] | None = None,
    columns: str | Sequence[str | int] | None = None,
    moves_column: str | int | None = None,
    progress: Progress | None = None,
    executor: "Executor | None" = None,
    in_flight: int | None = None,
    capacity: int | Sequence[int] | None = None,
    bottom_first: bool | None = None,
    empty: Hashable = None,
    count_from: CountFrom = DEFAULT_COUNT_FROM,
    time_limit: float | None = DEFAULT_TIME_LIMIT,
    threads: int | None = None,
) -> "Grades":
    """Grade an answer for each problem. One bad row never stops the rest.

    Without `moves`, `starts` is a data frame that has them in `moves_column`, by default "moves".
    The other arguments are those of `grade` and `solve_batch`.
    """
    return arrays.grade_batch(DangoDomain, starts, locals())


def review(
    start: PositionLike,
    moves: str | Iterable[Sequence[int] | str],
    goal: PositionLike,
    *,
    capacity: int | Sequence[int] | None = None,
    bottom_first: bool | None = None,
    empty: Hashable = None,
    count_from: CountFrom = DEFAULT_COUNT_FROM,
    time_limit: float | None = REVIEW_TIME_LIMIT,
    threads: int | None = None,
) -> "list[ReviewedMove]":
    """Judge each move of a game: what it wasted, and what was better.

    The moves are read as by `apply`. `slide.review` describes `time_limit`.
    """
    from fastpuzzle._engine import review as reviewing

    return reviewing.review(DangoDomain.parse(start, DangoOptions.of(locals())), moves)


def generate(
    n: int,
    balls: str | Iterable[Hashable] = DEFAULT_BALLS,
    *,
    skewers: int = DEFAULT_SKEWERS,
    start: PositionLike | None = None,
    goal: PositionLike | None = None,
    length: int | range | None = None,
    walk: int | range | None = None,
    unique: bool = False,
    exclude: Iterable[Any] | None = None,
    seed: int | None = None,
    count_solutions: bool = False,
    capacity: int | Sequence[int] | None = None,
    bottom_first: bool | None = None,
    empty: Hashable = None,
    time_limit: float | None = DEFAULT_TIME_LIMIT,
    threads: int | None = None,
) -> list[tuple[Any, ...]]:
    """n solvable problems (start, goal), by default uniformly random.

    Each position knows its order and its capacity, so `solve` needs no option for it.

    Args:
        start, goal: fix one end, which then also settles the balls and the skewers.
        length: every shortest solution has exactly so many moves; the values of a range take
            turns. Problems are uniform for up to 30,000 positions, or 200 million with one end
            fixed; otherwise they lie on the shortest solutions of random walks.
        walk: the ends are so many random moves apart, none undoing the last. The values of a range
            take turns.
        unique: no problem comes twice, even with its colours exchanged. A length that runs out
            leaves its turns to the others.
        exclude: pairs (start, goal) to leave out, with their recoloured copies. Where one end is
            fixed, the other end alone will do.
        seed: gives the same problems anywhere, and a shorter run is a prefix of a longer one.
        count_solutions: each problem has a third item: its number of shortest solutions.

    Raises:
        InvalidInputError: no problem has this length, or too few for `unique`.
        LimitError: such problems are too rare to find.
    """
    from fastpuzzle.dango._analyze import DangoGenerator

    options = DangoOptions.of(locals())
    sampling = Sampling(length, walk, unique, seed, start, exclude=exclude)
    return DangoGenerator(DangoDomain.of_set(options, start), options, sampling).problems(n)


def analyze(
    balls: str | Iterable[Hashable] = DEFAULT_BALLS,
    *,
    skewers: int = DEFAULT_SKEWERS,
    capacity: int | Sequence[int] | None = None,
    bottom_first: bool | None = None,
    empty: Hashable = None,
    time_limit: float | None = DEFAULT_TIME_LIMIT,
    threads: int | None = None,
) -> Analysis[tuple[Position, Position]]:
    """Count the ordered pairs of positions at each distance, for up to 200 million positions."""
    from fastpuzzle.dango import _analyze

    options = DangoOptions.of(locals())
    return _analyze.analyze(DangoDomain.of_set(options), options)


def distances(
    position: PositionLike,
    *,
    capacity: int | Sequence[int] | None = None,
    bottom_first: bool | None = None,
    empty: Hashable = None,
    time_limit: float | None = DEFAULT_TIME_LIMIT,
    threads: int | None = None,
) -> "StackDistances":
    """Every position that this one reaches, mapped to its distance; `paths` counts the ways."""
    from fastpuzzle._stacks.distances import StackDistances

    domain = DangoDomain.at(position, options := SkewerOptions.of(locals()))
    _, capacities, order, _ = domain.encoding
    return StackDistances(domain, options.replace(capacity=capacities, bottom_first=order))
