"""The public functions of the Tower of Hanoi. Each wraps a verb of the engine."""

from collections.abc import Iterable, Iterator
from typing import Any, TypeAlias, Unpack

from fastpuzzle._engine import grading, paths
from fastpuzzle._engine import moves as engine_moves
from fastpuzzle._engine import review as reviewing
from fastpuzzle._engine.domain import Problem, Sampling
from fastpuzzle._engine.solve import solve as solve_problem
from fastpuzzle._io import arrays
from fastpuzzle._model.analysis import Analysis
from fastpuzzle._model.batch import Batch
from fastpuzzle._model.grade import Grade, Grades
from fastpuzzle._model.solution import Position
from fastpuzzle._stacks import distances as spaces
from fastpuzzle._stacks.encoding import Move, Stacks
from fastpuzzle._stacks.keywords import BatchKeywords, Keywords, known
from fastpuzzle._stacks.lists import PositionLike
from fastpuzzle._stacks.pair_generator import PairGenerator
from fastpuzzle.hanoi._domain import HanoiDomain, HanoiSolution
from fastpuzzle.hanoi._parse import USUAL_DISCS, USUAL_PEGS, HanoiOptions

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

GoalLike: TypeAlias = PositionLike | None


def tower(discs: int, pegs: int = 3) -> Stacks:
    """Return the classic start: discs 1 to `discs` on the first peg, bottom disc first."""
    domain = HanoiDomain.of_set(HanoiOptions(discs=discs, pegs=pegs, bottom_first=True))
    return Stacks(domain.position(domain.goal)[::-1], domain.encoding.capacities, True)


def solve(
    start: PositionLike,
    goal: GoalLike = None,
    *,
    previous: HanoiSolution | None = None,
    **keywords: Unpack[Keywords],
) -> HanoiSolution:
    """Find a shortest solution: of those, the first in dictionary order of (from, to).

    Args:
        start: a list of pegs, each a list of discs, or text such as "123//". A disc is a whole
            number, and a larger number is a larger disc.
        goal: any legal position of the same discs; by default, a tower on the last peg.
        previous, keywords: as in `solve_dango`. The sizes show which end of a peg is the top, so
            `bottom_first` is never needed.

    Raises:
        InvalidInputError: a position or an option is faulty.
        LimitError: time ran out, or there are too many discs. The limits are 20 on three pegs,
            13 on four, 11 on five and 10 on six.
    """
    solution: HanoiSolution = solve_problem(_problem(start, goal, keywords), previous)
    return solution


def solve_batch(
    starts: Iterable[PositionLike],
    goal: GoalLike = None,
    *,
    count_solutions: bool = False,
    **keywords: Unpack[BatchKeywords],
) -> Batch[HanoiSolution]:
    """Solve many problems. The arguments are those of `solve` and of `solve_dango_batch`."""
    return arrays.solve_batch(HanoiDomain, starts, locals() | known(keywords, BatchKeywords))


def grade(
    start: PositionLike, moves: Any, goal: GoalLike = None, **keywords: Unpack[Keywords]
) -> Grade:
    """Tell whether moves are legal, whether they arrive, and how far they are from the shortest."""
    return grading.grade(HanoiDomain, start, moves, _options(keywords, goal=goal))


def grade_batch(
    starts: Iterable[PositionLike],
    moves: Iterable[Any] | None = None,
    goal: GoalLike = None,
    *,
    moves_column: str | int | None = None,
    **keywords: Unpack[BatchKeywords],
) -> Grades:
    """Grade moves for each problem. The arguments are those of `solve` and `dango.grade_batch`."""
    return arrays.grade_batch(HanoiDomain, starts, locals() | known(keywords, BatchKeywords))


def review(
    start: PositionLike, moves: Any, goal: GoalLike = None, **keywords: Unpack[Keywords]
) -> list[reviewing.ReviewedMove]:
    """Judge each move of a game: what it wasted, and what was better. See `slide.review`."""
    return reviewing.review(_problem(start, goal, keywords), moves)


def best_moves(
    state: PositionLike, goal: GoalLike = None, **keywords: Unpack[Keywords]
) -> list[Move]:
    """List every (from, to) that begins a shortest solution, in order."""
    return paths.best_moves(_problem(state, goal, keywords))


def count_solutions(
    state: PositionLike, goal: GoalLike = None, **keywords: Unpack[Keywords]
) -> int:
    """Count the shortest solutions. A solved problem has one, with no moves."""
    return paths.count_solutions(_problem(state, goal, keywords))


def all_solutions(
    state: PositionLike, goal: GoalLike = None, **keywords: Unpack[Keywords]
) -> Iterator[HanoiSolution]:
    """Yield the shortest solutions in dictionary order, each found as it is asked for."""
    return paths.all_solutions(_problem(state, goal, keywords))


def is_solvable(state: PositionLike, goal: GoalLike = None, **keywords: Unpack[Keywords]) -> bool:
    """Every legal position can reach every other, so this is true unless it raises an error."""
    domain, start, options = _problem(state, goal, keywords)
    return domain.is_solvable(start, options.limits)


def legal_moves(state: PositionLike, **keywords: Unpack[Keywords]) -> list[Move]:
    """List every (from, to) that can be played, in order."""
    return engine_moves.legal_moves(_problem(state, None, keywords))


def apply(state: PositionLike, moves: Any, **keywords: Unpack[Keywords]) -> Position:
    """Return the position after the moves. An illegal move raises IllegalMoveError."""
    return engine_moves.apply(_problem(state, None, keywords), moves)


def format(state: PositionLike, **keywords: Unpack[Keywords]) -> str:
    """Write a position as one line, such as "123//": top disc first, unless `bottom_first`."""
    domain = HanoiDomain.of_set(_options(keywords), state)
    return domain.text(domain.goal, keywords.get("bottom_first"))


def picture(state: PositionLike, **keywords: Unpack[Keywords]) -> str:
    """Draw a position as a still SVG."""
    domain, start, _ = _problem(state, None, keywords)
    return domain.scene(start, b"").picture()


def generate(
    n: int,
    discs: int = USUAL_DISCS,
    *,
    pegs: int = USUAL_PEGS,
    start: PositionLike | None = None,
    goal: GoalLike = None,
    length: int | range | None = None,
    walk: int | range | None = None,
    unique: bool = False,
    exclude: Iterable[Any] | None = None,
    seed: int | None = None,
    count_solutions: bool = False,
    **keywords: Unpack[Keywords],
) -> list[tuple[Any, ...]]:
    """Return n random problems (start, goal). The arguments are those of `dango.generate`."""
    options = HanoiOptions.of(locals() | known(keywords))
    sampling = Sampling(length, walk, unique, seed, start, exclude=exclude)
    return PairGenerator(HanoiDomain.of_set(options, start), options, sampling).problems(n)


def analyze(
    discs: int = USUAL_DISCS,
    pegs: int = USUAL_PEGS,
    goal: GoalLike = None,
    **keywords: Unpack[Keywords],
) -> Analysis[Stacks]:
    """Count the positions at each distance from the goal, which is by default a tower."""
    options = _options(keywords, discs=discs, pegs=pegs, goal=goal)
    return spaces.analyze(HanoiDomain.of_set(options), options)


def distances(position: PositionLike, **keywords: Unpack[Keywords]) -> spaces.StackDistances:
    """Map every position to its distance from this one. The result's `paths` counts the ways."""
    options = _options(keywords)
    return spaces.StackDistances(HanoiDomain.of_set(options, position), options)


def _options(keywords: Keywords, **more: object) -> HanoiOptions:
    return HanoiOptions.of(known(keywords) | more)


def _problem(start: object, goal: object, keywords: Keywords) -> Problem:
    return HanoiDomain.parse(start, _options(keywords), goal)
