"""The public functions of the Tower of Hanoi. Each wraps a verb of the engine."""

from collections.abc import Hashable, Iterable, Iterator, Sequence
from concurrent.futures import Executor
from typing import TYPE_CHECKING, Any, cast

from fastpuzzle._engine import grading, paths
from fastpuzzle._engine import moves as engine_moves
from fastpuzzle._engine import review as reviewing
from fastpuzzle._engine.domain import Sampling
from fastpuzzle._engine.solve import solve as solve_problem
from fastpuzzle._io import arrays
from fastpuzzle._model import Submission
from fastpuzzle._model.analysis import Analysis
from fastpuzzle._model.batch import Batch
from fastpuzzle._model.docstrings import describe_arguments
from fastpuzzle._model.grade import Grade, Grades
from fastpuzzle._model.options import DEFAULT_TIME_LIMIT, REVIEW_TIME_LIMIT, Ties
from fastpuzzle._runtime.row_source import Progress
from fastpuzzle._stacks import distances as spaces
from fastpuzzle._stacks.encoding import CountFrom, Move, Stacks
from fastpuzzle._stacks.lists import PositionLike
from fastpuzzle._stacks.options import DEFAULT_COUNT_FROM
from fastpuzzle._stacks.pair_generator import PairGenerator
from fastpuzzle.hanoi._domain import HanoiDomain, HanoiSolution
from fastpuzzle.hanoi._parse import USUAL_DISCS, USUAL_PEGS, HanoiOptions

if TYPE_CHECKING:
    from narwhals.typing import IntoFrame

__all__ = [
    "HanoiSolution",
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
    "tower",
]


def tower(discs: int, pegs: int = 3) -> Stacks:
    """Return the classic start: all discs on the first peg, listed from the bottom up.

    Args:
        discs: the number of discs. They are numbered from 1.
        pegs: the number of pegs, from 3 to 6.
    """
    domain = HanoiDomain.of_set(HanoiOptions(discs=discs, pegs=pegs, bottom_first=True))
    return Stacks(domain.position(domain.goal)[::-1], domain.encoding.capacities, True)


def solve(
    start: PositionLike,
    goal: PositionLike | None = None,
    *,
    bottom_first: bool | None = None,
    empty: Hashable = None,
    count_from: CountFrom = DEFAULT_COUNT_FROM,
    ties: Ties = "first",
    time_limit: float | None = DEFAULT_TIME_LIMIT,
    threads: int | None = None,
    previous: HanoiSolution | None = None,
) -> HanoiSolution:
    """Find a shortest solution of a Tower of Hanoi problem.

    A move takes the top disc of one peg to an empty peg, or onto a larger disc. If several
    solutions are shortest, the first in dictionary order of (from, to) is returned.

    Args:
        start: a list of pegs, each a list of discs, or text such as "123//". A disc is a whole
            number, and a larger number is a larger disc.
        goal: any legal position of the same discs. The default is a tower on the last peg.
        bottom_first: True if each peg lists its bottom disc first, and False if its top disc. It is
            never needed, as the sizes show the order.
        empty: a label that stands for no disc, such as a 0 that pads each peg to its height.
        count_from: the name of the first peg in written moves and in pictures: 0, 1 or "A". Pairs
            of integers are always indices from 0.
        ties: "first" or "any". It makes no difference here, as the first solution is found as
            quickly.
        previous: an earlier solution for the same goal. It never changes the result.

    Raises:
        InvalidInputError: a position or an option is faulty.
        LimitError: time ran out, or there are too many discs. The limits are 20 on three pegs, 13
            on four, 11 on five and 10 on six.
    """
    solution: HanoiSolution = solve_problem(
        HanoiDomain.parse(start, HanoiOptions.of(locals())), previous
    )
    return solution


def solve_batch(
    starts: "Iterable[PositionLike] | IntoFrame",
    goal: PositionLike | None = None,
    *,
    goals: Iterable[PositionLike] | None = None,
    columns: str | Sequence[str | int] | None = None,
    progress: Progress | None = None,
    executor: Executor | None = None,
    in_flight: int | None = None,
    bottom_first: bool | None = None,
    empty: Hashable = None,
    count_from: CountFrom = DEFAULT_COUNT_FROM,
    ties: Ties = "first",
    count_solutions: bool = False,
    time_limit: float | None = DEFAULT_TIME_LIMIT,
    threads: int | None = None,
) -> Batch[HanoiSolution]:
    """Solve many problems. A faulty row does not stop the others; see the batch's `status`.

    Args:
        starts: any iterable of positions, or a series or data frame of pandas, polars or Arrow. A
            frame's column that is named as a keyword, such as `count_from`, sets it for its row.
        goal: one goal for all rows.
        goals: a goal for each row, in place of `goal`.
        count_solutions: True also counts each row's shortest solutions, for the batch's
            `shortest_paths`.
    """
    return arrays.solve_batch(HanoiDomain, starts, locals())


def is_solvable(
    state: PositionLike,
    goal: PositionLike | None = None,
    *,
    bottom_first: bool | None = None,
    empty: Hashable = None,
    count_from: CountFrom = DEFAULT_COUNT_FROM,
    time_limit: float | None = DEFAULT_TIME_LIMIT,
    threads: int | None = None,
) -> bool:
    """Return True for any legal position, as each can reach every other.

    Args:
        state: a position, in any form that `solve` takes.

    Raises:
        InvalidInputError: a position is not legal.
    """
    domain, start, options = HanoiDomain.parse(state, HanoiOptions.of(locals()))
    return domain.is_solvable(start, options.limits)


def legal_moves(
    state: PositionLike,
    *,
    bottom_first: bool | None = None,
    empty: Hashable = None,
    count_from: CountFrom = DEFAULT_COUNT_FROM,
) -> list[Move]:
    """List every move (from, to) that can be played, in order."""
    return engine_moves.legal_moves(HanoiDomain.parse(state, HanoiOptions.of(locals())))


def apply(
    state: PositionLike,
    moves: str | Iterable[Sequence[int] | str],
    *,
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
    return cast(
        Stacks, engine_moves.apply(HanoiDomain.parse(state, HanoiOptions.of(locals())), moves)
    )


def format(
    state: PositionLike,
    *,
    bottom_first: bool | None = None,
    empty: Hashable = None,
    count_from: CountFrom = DEFAULT_COUNT_FROM,
) -> str:
    """Write the position as one line of text, such as "123//".

    The text lists top discs first, unless `bottom_first` is True.
    """
    domain = HanoiDomain.of_set(HanoiOptions.of(locals()), state)
    return domain.text(domain.goal, bottom_first)


def picture(
    state: PositionLike,
    *,
    bottom_first: bool | None = None,
    empty: Hashable = None,
    count_from: CountFrom = DEFAULT_COUNT_FROM,
) -> str:
    """Draw the position, and return the text of an SVG file."""
    domain, start, _ = HanoiDomain.parse(state, HanoiOptions.of(locals()))
    return domain.scene(start, b"").picture()


def best_moves(
    state: PositionLike,
    goal: PositionLike | None = None,
    *,
    bottom_first: bool | None = None,
    empty: Hashable = None,
    count_from: CountFrom = DEFAULT_COUNT_FROM,
    time_limit: float | None = DEFAULT_TIME_LIMIT,
    threads: int | None = None,
) -> list[Move]:
    """List every move (from, to) that begins a shortest solution, in order."""
    return paths.best_moves(HanoiDomain.parse(state, HanoiOptions.of(locals())))


def count_solutions(
    state: PositionLike,
    goal: PositionLike | None = None,
    *,
    bottom_first: bool | None = None,
    empty: Hashable = None,
    count_from: CountFrom = DEFAULT_COUNT_FROM,
    time_limit: float | None = DEFAULT_TIME_LIMIT,
    threads: int | None = None,
) -> int:
    """Count the shortest solutions. A solved position has one, with no moves."""
    return paths.count_solutions(HanoiDomain.parse(state, HanoiOptions.of(locals())))


def all_solutions(
    state: PositionLike,
    goal: PositionLike | None = None,
    *,
    bottom_first: bool | None = None,
    empty: Hashable = None,
    count_from: CountFrom = DEFAULT_COUNT_FROM,
    time_limit: float | None = DEFAULT_TIME_LIMIT,
    threads: int | None = None,
) -> Iterator[HanoiSolution]:
    """Yield the shortest solutions in dictionary order. Each is found when it is asked for."""
    return paths.all_solutions(HanoiDomain.parse(state, HanoiOptions.of(locals())))


def grade(
    start: PositionLike,
    moves: Submission,
    goal: PositionLike | None = None,
    *,
    bottom_first: bool | None = None,
    empty: Hashable = None,
    count_from: CountFrom = DEFAULT_COUNT_FROM,
    time_limit: float | None = DEFAULT_TIME_LIMIT,
    threads: int | None = None,
) -> Grade:
    """Judge an answer: whether it is legal, reaches the goal, and is as short as possible.

    A faulty answer gets a verdict. Only a faulty position or option raises an error.

    Args:
        moves: the answer. It may be pairs (from, to), text such as "0to2 1->0", or a model's whole
            reply.
        time_limit: the seconds for the search from the start, and again for the search from the
            answer's end. If it is not given, an answer that is no solution gets 0.2 s for each.
    """
    return grading.grade(HanoiDomain, start, moves, HanoiOptions.of(locals()))


def grade_batch(
    starts: "Iterable[PositionLike] | IntoFrame",
    moves: Iterable[Submission | None] | None = None,
    goal: PositionLike | None = None,
    *,
    goals: Iterable[PositionLike] | None = None,
    columns: str | Sequence[str | int] | None = None,
    moves_column: str | int | None = None,
    progress: Progress | None = None,
    executor: Executor | None = None,
    in_flight: int | None = None,
    bottom_first: bool | None = None,
    empty: Hashable = None,
    count_from: CountFrom = DEFAULT_COUNT_FROM,
    time_limit: float | None = DEFAULT_TIME_LIMIT,
    threads: int | None = None,
) -> Grades:
    """Grade an answer for each problem. A faulty row does not stop the others.

    Args:
        moves: an answer for each row. Leave it out if a data frame has a column of answers.
        time_limit: as for `grade`, for each row.
    """
    return arrays.grade_batch(HanoiDomain, starts, locals())


def review(
    start: PositionLike,
    moves: str | Iterable[Sequence[int] | str],
    goal: PositionLike | None = None,
    *,
    bottom_first: bool | None = None,
    empty: Hashable = None,
    count_from: CountFrom = DEFAULT_COUNT_FROM,
    time_limit: float | None = REVIEW_TIME_LIMIT,
    threads: int | None = None,
) -> list[reviewing.ReviewedMove]:
    """Judge each move of a game: how many moves it wasted, and which move was better.

    Args:
        time_limit: the seconds for each of two passes. The first pass solves the positions from the
            start on, and the second from the end back. A move that neither reaches is "unjudged".

    Raises:
        IllegalMoveError: a move cannot be played. The error's `index` counts the moves before it.
    """
    return reviewing.review(HanoiDomain.parse(start, HanoiOptions.of(locals())), moves)


def generate(
    n: int,
    discs: int = USUAL_DISCS,
    *,
    pegs: int = USUAL_PEGS,
    start: PositionLike | None = None,
    goal: PositionLike | None = None,
    length: int | range | None = None,
    walk: int | range | None = None,
    unique: bool = False,
    exclude: Iterable[tuple[PositionLike, PositionLike] | PositionLike] | None = None,
    seed: int | None = None,
    count_solutions: bool = False,
    bottom_first: bool | None = None,
    empty: Hashable = None,
    time_limit: float | None = DEFAULT_TIME_LIMIT,
    threads: int | None = None,
) -> list[tuple[Any, ...]]:
    """Return random problems, as pairs (start, goal). By default, all are equally likely.

    Args:
        n: how many problems.
        start: one start for all problems. It then also sets the discs and the pegs.
        goal: one goal for all problems. It then also sets the discs and the pegs.
        length: the number of moves in each problem's shortest solution. The values of a range are
            used in turn. All problems of that length are equally likely for up to 1,100 positions,
            or 2 million if one end is fixed.
        unique: True leaves out repeats. If the problems of one length run out, the other lengths go
            on.
        exclude: pairs (start, goal) to leave out. If one end is fixed, the other end alone will do.
        bottom_first: True lists each peg's bottom disc first, and False its top disc.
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
    options = HanoiOptions.of(locals())
    sampling = Sampling(length, walk, unique, seed, start, exclude=exclude)
    return PairGenerator(HanoiDomain.of_set(options, start), options, sampling).problems(n)


def analyze(
    discs: int = USUAL_DISCS,
    pegs: int = USUAL_PEGS,
    goal: PositionLike | None = None,
    *,
    bottom_first: bool | None = None,
    empty: Hashable = None,
    time_limit: float | None = DEFAULT_TIME_LIMIT,
    threads: int | None = None,
) -> Analysis[Stacks]:
    """Count the positions at each distance from the goal."""
    options = HanoiOptions.of(locals())
    return spaces.analyze(HanoiDomain.of_set(options), options)


def distances(
    position: PositionLike,
    *,
    bottom_first: bool | None = None,
    empty: Hashable = None,
    time_limit: float | None = DEFAULT_TIME_LIMIT,
    threads: int | None = None,
) -> spaces.StackDistances:
    """Map every position to its distance from this one.

    The result's `paths(position)` counts the shortest paths to a position.

    Args:
        position: the position to measure from, in any form that `solve` takes.
    """
    options = HanoiOptions.of(locals())
    return spaces.StackDistances(HanoiDomain.of_set(options, position), options)


describe_arguments(globals())
