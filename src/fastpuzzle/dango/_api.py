"""The public functions of dango. Each wraps a verb of the engine."""

from collections.abc import Hashable, Iterable, Iterator, Sequence
from typing import TYPE_CHECKING, Any, cast

from fastpuzzle._engine import paths
from fastpuzzle._engine.domain import Problem, Sampling
from fastpuzzle._engine.moves import apply as apply_moves
from fastpuzzle._engine.solve import solve as solve_problem
from fastpuzzle._io import arrays
from fastpuzzle._model import Submission
from fastpuzzle._model.analysis import Analysis
from fastpuzzle._model.batch import Batch
from fastpuzzle._model.docstrings import describe_arguments
from fastpuzzle._model.errors import InvalidInputError
from fastpuzzle._model.options import DEFAULT_TIME_LIMIT, REVIEW_TIME_LIMIT, Ties
from fastpuzzle._runtime.row_source import Progress
from fastpuzzle._stacks.encoding import CountFrom, Move, Stacks
from fastpuzzle._stacks.lists import PositionLike
from fastpuzzle._stacks.options import DEFAULT_COUNT_FROM
from fastpuzzle.dango._domain import DangoDomain, DangoSolution
from fastpuzzle.dango._options import DEFAULT_BALLS, DEFAULT_SKEWERS, DangoOptions, SkewerOptions
from fastpuzzle.dango._rules import MAX_BALLS

if TYPE_CHECKING:
    from concurrent.futures import Executor

    from narwhals.typing import IntoFrame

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
    """Find a shortest solution of a dango puzzle, or of a Tower of London problem.

    A move takes the top ball of one skewer to any other skewer that has room. If several solutions
    are shortest, the first in dictionary order of (from, to) is returned.

    Args:
        start: a list of skewers, each a list of balls, or text such as "123/321/". A ball is any
            hashable label.
        goal: the position to reach.
        capacity: how many balls a skewer holds: one number for all, or one for each. It must be
            given unless the position shows it, or has six balls on three skewers. The default there
            is 3.
        bottom_first: True if each skewer lists its bottom ball first, and False if its top ball.
            Lists need it, except for six balls on three skewers of three. Those, and text, have the
            top ball first by default.
        empty: a label that stands for no ball, such as a 0 that pads each skewer to its height.
        count_from: the name of the first skewer in written moves and in pictures: 0, 1 or "A".
            Pairs of integers are always indices from 0.
        ties: "first" or "any". It makes no difference here, as the first solution is found as
            quickly.
        previous: an earlier solution for the same goal. It never changes the result. If time runs
            out near it, the error's `best` goes back to the old solution and follows it.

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
    starts: "Iterable[PositionLike] | IntoFrame",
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
    """Solve many problems. A faulty row does not stop the others; see the batch's `status`.

    Args:
        starts: any iterable of positions, or a series or data frame of pandas, polars or Arrow. A
            frame's column that is named as a keyword, such as `capacity`, sets it for its row.
        goal: one goal for all rows.
        goals: a goal for each row, in place of `goal`.
        count_solutions: True also counts each row's shortest solutions, for the batch's
            `shortest_paths`.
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
    """Tell whether the position can reach the goal. This needs no search.

    Args:
        state: a position, in any form that `solve` takes.
    """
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
    """List every move (from, to) that can be played, in order."""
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
) -> Stacks:
    """Play the moves, and return the position that they lead to.

    Args:
        moves: pairs (from, to), or text such as "0to2 1to0".

    Raises:
        IllegalMoveError: a move cannot be played. The error's `index` counts the moves before it.
    """
    options = SkewerOptions.of(locals())
    domain = DangoDomain.at(state, options)
    return cast(Stacks, apply_moves(Problem(domain, domain.goal, options), moves))


def format(
    state: PositionLike,
    *,
    capacity: int | Sequence[int] | None = None,
    bottom_first: bool | None = None,
    empty: Hashable = None,
    count_from: CountFrom = DEFAULT_COUNT_FROM,
) -> str:
    """Write the position as one line of text, such as "123/321/".

    The text lists top balls first, unless `bottom_first` is True. The heights are checked only if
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
    """Draw the position, and return the text of an SVG file.

    Positions with the same balls and skewers get pictures of the same size.
    """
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
    """List every move (from, to) that begins a shortest solution, in order."""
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
    """Count the shortest solutions. A solved position has one, with no moves."""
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
    """Yield the shortest solutions in dictionary order. Each is found when it is asked for."""
    return paths.all_solutions(DangoDomain.parse(state, SkewerOptions.of(locals()), goal))


def grade(
    start: PositionLike,
    moves: Submission,
    goal: PositionLike,
    *,
    capacity: int | Sequence[int] | None = None,
    bottom_first: bool | None = None,
    empty: Hashable = None,
    count_from: CountFrom = DEFAULT_COUNT_FROM,
    time_limit: float | None = DEFAULT_TIME_LIMIT,
    threads: int | None = None,
) -> "Grade":
    """Judge an answer: whether it is legal, reaches the goal, and is as short as possible.

    A faulty answer gets a verdict. Only a faulty position or option raises an error.

    Args:
        moves: the answer. It may be pairs (from, to), text such as "0to2 1->0", or a model's whole
            reply.
        time_limit: the seconds for the search from the start, and again for the search from the
            answer's end. If it is not given, an answer that is no solution gets 0.2 s for each.
    """
    from fastpuzzle._engine import grading

    return grading.grade(DangoDomain, start, moves, DangoOptions.of(locals()))


def grade_batch(
    starts: "Iterable[PositionLike] | IntoFrame",
    moves: Iterable[Submission | None] | None = None,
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
    """Grade an answer for each problem. A faulty row does not stop the others.

    Args:
        moves: an answer for each row. Leave it out if a data frame has a column of answers.
        time_limit: as for `grade`, for each row.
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
    """Judge each move of a game: how many moves it wasted, and which move was better.

    Args:
        time_limit: the seconds for each of two passes. The first pass solves the positions from the
            start on, and the second from the end back. A move that neither reaches is "unjudged".

    Raises:
        IllegalMoveError: a move cannot be played. The error's `index` counts the moves before it.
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
    exclude: Iterable[tuple[PositionLike, PositionLike] | PositionLike] | None = None,
    seed: int | None = None,
    count_solutions: bool = False,
    capacity: int | Sequence[int] | None = None,
    bottom_first: bool | None = None,
    empty: Hashable = None,
    time_limit: float | None = DEFAULT_TIME_LIMIT,
    threads: int | None = None,
) -> list[tuple[Any, ...]]:
    """Return random solvable problems, as pairs (start, goal).

    By default, the problems are uniformly random. Each position knows its order and its capacity,
    so `solve` needs no option for it.

    Args:
        n: how many problems.
        balls: the labels of all balls, as a list or as text such as "RGB".
        skewers: the number of skewers, unless `capacity` has a height for each.
        start: one start for all problems. It then also sets the balls and the skewers.
        goal: one goal for all problems. It then also sets the balls and the skewers.
        length: the number of moves in each problem's shortest solution. The values of a range are
            used in turn. All problems of that length are equally likely for up to 30,000 positions,
            or 200 million if one end is fixed.
        unique: True leaves out repeats. A copy with its colours exchanged is a repeat too. If the
            problems of one length run out, the other lengths go on.
        exclude: pairs (start, goal) to leave out, with their recoloured copies. If one end is
            fixed, the other end alone will do.
        bottom_first: True lists each skewer's bottom ball first, and False its top ball.
        walk: how many random moves lead from the goal to the start. No move undoes the one before.
            The values of a range are used in turn.
        seed: a whole number that makes the problems the same on every machine. With the same seed,
            a shorter run is the beginning of a longer one.
        count_solutions: True gives each problem a third item, its number of shortest solutions.
        time_limit: the seconds for finding each problem. None means no limit.

    Raises:
        InvalidInputError: no problem has this length, or there are too few for `unique`.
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
) -> Analysis[tuple[Stacks, Stacks]]:
    """Count the problems (start, goal) of each length, for up to 200 million positions.

    A set of over about 100,000 positions needs a longer `time_limit`, unless it is very symmetric.

    Args:
        bottom_first: True lists each skewer's bottom ball first, and False its top ball.
    """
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
    """Map every position that can be reached from this one to its distance.

    The result's `paths(position)` counts the shortest paths to a position.

    Args:
        position: the position to measure from, in any form that `solve` takes.
    """
    from fastpuzzle._stacks.distances import StackDistances

    domain = DangoDomain.at(position, options := SkewerOptions.of(locals()))
    _, capacities, order, _ = domain.encoding
    return StackDistances(domain, options.replace(capacity=capacities, bottom_first=order))


describe_arguments(globals())
