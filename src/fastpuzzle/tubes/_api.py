"""The public functions of Ball Sort and Water Sort. Each wraps a verb of the engine."""

from collections.abc import Hashable, Iterable, Iterator, Mapping, Sequence
from typing import TYPE_CHECKING, TypeAlias, cast

from fastpuzzle._engine import paths
from fastpuzzle._engine.domain import Sampling
from fastpuzzle._engine.moves import apply as apply_moves
from fastpuzzle._engine.solve import solve as solve_problem
from fastpuzzle._io import arrays
from fastpuzzle._model import Submission
from fastpuzzle._model.advice import Advice
from fastpuzzle._model.batch import Batch
from fastpuzzle._model.docstrings import describe_arguments
from fastpuzzle._model.options import DEFAULT_TIME_LIMIT, REVIEW_TIME_LIMIT, Ties
from fastpuzzle._runtime.row_source import Progress
from fastpuzzle._stacks.encoding import CountFrom, Move, Stacks
from fastpuzzle._stacks.lists import PositionLike
from fastpuzzle._stacks.options import DEFAULT_COUNT_FROM
from fastpuzzle.tubes._domain import TubesDomain, TubesSolution
from fastpuzzle.tubes._options import DEFAULT_COLOURS, DEFAULT_SPARE, TubesOptions
from fastpuzzle.tubes._rules import Level, RuleSet, TubesLevel
from fastpuzzle.tubes._text.forms import write_level, write_object
from fastpuzzle.tubes._text.parse import read_level

if TYPE_CHECKING:
    from concurrent.futures import Executor

    from narwhals.typing import IntoFrame

    from fastpuzzle._engine.review import ReviewedMove
    from fastpuzzle._model.grade import Grade, Grades

__all__ = [
    "TubesLevel",
    "TubesSolution",
    "advise",
    "all_solutions",
    "apply",
    "best_moves",
    "count_solutions",
    "difficulty",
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

LevelLike: TypeAlias = PositionLike | Mapping[str, object]


def solve(
    level: LevelLike,
    *,
    rules: RuleSet | None = None,
    capacity: int | Sequence[int] | None = None,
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

    A move goes to a tube that has room, and that is empty or has the same colour on top. At the
    goal, every tube is empty or full of one colour. If several solutions are shortest, the first in
    dictionary order of (from, to) is returned.

    Args:
        level: a list of tubes, each a list of balls, or text such as "RGRG/GRGR/". A ball is any
            hashable label. A dict with the key "tubes" will do too.
        rules: "ball" if a move takes one ball. "water" if it pours the top run of one colour, or as
            much of it as fits. There is no default, but a level from `generate` knows its rules.
        capacity: how many balls a tube holds. The default is the count of the commonest colour. It
            may be a height for each tube. If the heights differ, each colour must end together in
            one tube that it fills.
        bottom_first: True if each tube lists its bottom ball first, and False if its top ball. It
            must be given unless the level shows it. Text that is split by / has the top ball first.
        empty: a label that stands for no ball, such as a 0 that pads each tube to its height.
        count_from: the name of the first tube in written moves and in pictures: 0, 1 or "A". Pairs
            of integers are always indices from 0.
        optimal: False accepts a solution that is not proven shortest, unless the proof is quick.
        effort: with `optimal=False`, how long to look for a short solution, from 0 to 10. The
            default is 5, and each step takes about twice as long.
        ties: "first" returns the first shortest solution. "any" returns whichever is quickest to
            prove, which saves time only on hard levels.
        previous: an earlier solution of this level. If the position is near it, a solution without
            proof is no longer than going back to the old solution and following it.

    Raises:
        InvalidInputError: the level or an option is faulty, or the rules are missing. It is also
            raised if the colours of hidden balls are not certain; `advise` takes such a level.
        UnsolvableError: no moves sort the level.
        LimitError: time or memory ran out, or there are over 24 tubes or 160 balls.
    """
    solution: TubesSolution = solve_problem(
        TubesDomain.parse(level, TubesOptions.of(locals())), previous
    )
    return solution


def solve_batch(
    levels: "Iterable[LevelLike] | IntoFrame",
    *,
    rules: RuleSet | None = None,
    columns: str | Sequence[str | int] | None = None,
    progress: Progress | None = None,
    executor: "Executor | None" = None,
    in_flight: int | None = None,
    capacity: int | Sequence[int] | None = None,
    bottom_first: bool | None = None,
    empty: Hashable = None,
    count_from: CountFrom = DEFAULT_COUNT_FROM,
    optimal: bool = True,
    effort: int | None = None,
    ties: Ties = "first",
    time_limit: float | None = DEFAULT_TIME_LIMIT,
    threads: int | None = None,
) -> Batch[TubesSolution]:
    """Solve many levels. A faulty row does not stop the others; see the batch's `status`.

    Args:
        levels: any iterable of levels, or a series or data frame of pandas, polars or Arrow. A
            frame's column that is named as a keyword, such as `rules`, sets it for its row.
    """
    return arrays.solve_batch(TubesDomain, levels, locals())


def is_solvable(
    level: LevelLike,
    *,
    rules: RuleSet | None = None,
    capacity: int | Sequence[int] | None = None,
    bottom_first: bool | None = None,
    empty: Hashable = None,
    count_from: CountFrom = DEFAULT_COUNT_FROM,
    time_limit: float | None = DEFAULT_TIME_LIMIT,
    threads: int | None = None,
) -> bool:
    """Tell whether the level can be sorted. That is the same under both rules, so none are needed.

    Raises:
        LimitError: time or memory ran out. The search is far smaller than that of `solve`.
    """
    domain, start, options = _with_any_rules(level, TubesOptions.of(locals()))
    return domain.is_solvable(start, options.limits)


def legal_moves(
    level: LevelLike,
    *,
    rules: RuleSet | None = None,
    capacity: int | Sequence[int] | None = None,
    bottom_first: bool | None = None,
    empty: Hashable = None,
    count_from: CountFrom = DEFAULT_COUNT_FROM,
) -> list[Move]:
    """List every move (from, to) that can be played, in order. No rules are needed."""
    domain, start, _ = _with_any_rules(level, TubesOptions.of(locals()))
    return domain.legal_moves(start)


def apply(
    level: LevelLike,
    moves: str | Iterable[Sequence[int] | str],
    *,
    rules: RuleSet | None = None,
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
    return cast(Stacks, apply_moves(TubesDomain.parse(level, TubesOptions.of(locals())), moves))


def format(
    level: LevelLike,
    *,
    rules: RuleSet | None = None,
    capacity: int | Sequence[int] | None = None,
    bottom_first: bool | None = None,
    empty: Hashable = None,
    count_from: CountFrom = DEFAULT_COUNT_FROM,
) -> str:
    """Write the level as one line of text, such as "RGRG/GRGR/". No rules are needed.

    The text lists top balls first, unless `bottom_first` is True. If the tubes differ in capacity,
    the text is a JSON object that states the capacities.
    """
    domain, start, _ = _with_any_rules(level, TubesOptions.of(locals()))
    tubes = domain.encoding._replace(bottom_first=bool(bottom_first)).listed(start)
    return write_level(tubes) if isinstance(domain.capacity, int) else write_object(tubes)


def picture(
    level: LevelLike,
    *,
    rules: RuleSet | None = None,
    capacity: int | Sequence[int] | None = None,
    bottom_first: bool | None = None,
    empty: Hashable = None,
    count_from: CountFrom = DEFAULT_COUNT_FROM,
) -> str:
    """Draw the level, and return the text of an SVG file.

    The picture shows water under water rules, and otherwise balls.
    """
    domain, start, _ = _with_any_rules(level, TubesOptions.of(locals()))
    return domain.scene(start, b"").picture()


def best_moves(
    level: LevelLike,
    *,
    rules: RuleSet | None = None,
    capacity: int | Sequence[int] | None = None,
    bottom_first: bool | None = None,
    empty: Hashable = None,
    count_from: CountFrom = DEFAULT_COUNT_FROM,
    time_limit: float | None = DEFAULT_TIME_LIMIT,
    threads: int | None = None,
) -> list[Move]:
    """List every move (from, to) that begins a shortest solution, in order."""
    return paths.best_moves(TubesDomain.parse(level, TubesOptions.of(locals())))


def count_solutions(
    level: LevelLike,
    *,
    rules: RuleSet | None = None,
    capacity: int | Sequence[int] | None = None,
    bottom_first: bool | None = None,
    empty: Hashable = None,
    count_from: CountFrom = DEFAULT_COUNT_FROM,
    time_limit: float | None = DEFAULT_TIME_LIMIT,
    threads: int | None = None,
) -> int:
    """Count the shortest solutions. A solved position has one, with no moves."""
    return paths.count_solutions(TubesDomain.parse(level, TubesOptions.of(locals())))


def all_solutions(
    level: LevelLike,
    *,
    rules: RuleSet | None = None,
    capacity: int | Sequence[int] | None = None,
    bottom_first: bool | None = None,
    empty: Hashable = None,
    count_from: CountFrom = DEFAULT_COUNT_FROM,
    time_limit: float | None = DEFAULT_TIME_LIMIT,
    threads: int | None = None,
) -> Iterator[TubesSolution]:
    """Yield the shortest solutions in dictionary order. Each is found when it is asked for."""
    return paths.all_solutions(TubesDomain.parse(level, TubesOptions.of(locals())))


def grade(
    level: LevelLike,
    moves: Submission,
    *,
    rules: RuleSet | None = None,
    capacity: int | Sequence[int] | None = None,
    bottom_first: bool | None = None,
    empty: Hashable = None,
    count_from: CountFrom = DEFAULT_COUNT_FROM,
    time_limit: float | None = DEFAULT_TIME_LIMIT,
    threads: int | None = None,
) -> "Grade":
    """Judge an answer: whether it is legal, reaches the goal, and is as short as possible.

    A faulty answer gets a verdict. Only a faulty level or option raises an error.

    Args:
        moves: the answer. It may be pairs (from, to), text such as "0to2 1->0", or a model's whole
            reply.
        time_limit: the seconds for the search from the start, and again for the search from the
            answer's end. If it is not given, an answer that is no solution gets 0.2 s for each.
    """
    from fastpuzzle._engine import grading

    return grading.grade(TubesDomain, level, moves, TubesOptions.of(locals()))


def grade_batch(
    levels: "Iterable[LevelLike] | IntoFrame",
    moves: Iterable[Submission | None] | None = None,
    *,
    rules: RuleSet | None = None,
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
    """Grade an answer for each level. A faulty row does not stop the others.

    Args:
        moves: an answer for each row. Leave it out if a data frame has a column of answers.
        time_limit: as for `grade`, for each row.
    """
    return arrays.grade_batch(TubesDomain, levels, locals())


def review(
    level: LevelLike,
    moves: str | Iterable[Sequence[int] | str],
    *,
    rules: RuleSet | None = None,
    capacity: int | Sequence[int] | None = None,
    bottom_first: bool | None = None,
    empty: Hashable = None,
    count_from: CountFrom = DEFAULT_COUNT_FROM,
    time_limit: float | None = REVIEW_TIME_LIMIT,
    threads: int | None = None,
) -> "list[ReviewedMove]":
    """Judge each move of a game: how many moves it wasted, and whether it lost the level.

    Args:
        time_limit: the seconds for each of two passes. The first pass solves the positions from the
            start on, and the second from the end back. A move that neither reaches is "unjudged".

    Raises:
        IllegalMoveError: a move cannot be played. The error's `index` counts the moves before it.
    """
    from fastpuzzle._engine import review as reviewing

    return reviewing.review(TubesDomain.parse(level, TubesOptions.of(locals())), moves)


def advise(
    level: LevelLike,
    *,
    rules: RuleSet | None = None,
    capacity: int | Sequence[int] | None = None,
    bottom_first: bool | None = None,
    empty: Hashable = None,
    count_from: CountFrom = DEFAULT_COUNT_FROM,
    seed: int | None = 0,
    time_limit: float | None = DEFAULT_TIME_LIMIT,
    threads: int | None = None,
) -> Advice:
    """Choose the next moves in a level with hidden balls, up to the first that uncovers one.

    The hidden balls are given colours at random, in 200 ways. The chosen moves keep the level
    solvable in the most of those ways.

    Args:
        level: the level, with "?" for each hidden ball.
        seed: a whole number for the random colours. The same level and seed give the same advice.

    Raises:
        UnsolvableError: it is proven that the level has no solution, whatever is hidden.
        LimitError: time ran out.
    """
    return TubesDomain.advise(level, TubesOptions.of(locals()), seed)[1]


def difficulty(
    level: LevelLike,
    *,
    rules: RuleSet | None = None,
    capacity: int | Sequence[int] | None = None,
    bottom_first: bool | None = None,
    empty: Hashable = None,
    count_from: CountFrom = DEFAULT_COUNT_FROM,
) -> float:
    """Rate a level from 0 to 1: the share of 500 simple random plays that get stuck.

    Each play moves a random top run onto its own colour, or else into an empty tube. It never looks
    ahead. The figure is the same on every call, and under both rules. It has not been checked
    against people.
    """
    from fastpuzzle.tubes._generate import difficulty_of

    domain, start, _ = _with_any_rules(level, TubesOptions.of(locals()))
    return difficulty_of(Level(domain.encoding, domain.rules, start))


def generate(
    n: int,
    colours: int | str | Iterable[Hashable] = DEFAULT_COLOURS,
    *,
    capacity: int | Sequence[int] = 4,
    spare: int = DEFAULT_SPARE,
    rules: RuleSet | None = None,
    length: int | range | None = None,
    unique: bool = False,
    exclude: Iterable[LevelLike] | None = None,
    seed: int | None = None,
    difficulty: bool = False,
    bottom_first: bool = False,
    empty: Hashable = None,
    time_limit: float | None = DEFAULT_TIME_LIMIT,
    threads: int | None = None,
) -> list[TubesLevel]:
    """Return random solvable levels. Each has its `par`, the length of a shortest solution.

    A level has a full tube for each colour, and then the empty tubes.

    Args:
        n: how many levels.
        colours: the labels of the colours, or their number. They are then named from A on.
        capacity: one height for all tubes, or a height for each, with the empty tubes last.
        spare: the number of empty tubes.
        rules: "ball" or "water", by which the par is counted. There is no default.
        length: the par. The values of a range are used in turn. If random deals can have that par,
            every level with it is equally likely. A lower par comes from sorted tubes with a few
            balls swapped.
        unique: True leaves out repeats. A copy with its tubes reordered or its colours exchanged is
            a repeat too. If the levels of one length run out, the other lengths go on.
        exclude: levels to leave out, with the copies that `unique` would take for repeats.
        seed: a whole number that makes the levels the same on every machine. With the same seed, a
            shorter run is the beginning of a longer one.
        difficulty: True gives each level its `difficulty`, as the function of that name measures
            it.
        bottom_first: True lists each tube's bottom ball first, and False its top ball.
        empty: the label that pads the levels of `exclude`. The new levels have no padding.
        time_limit: the seconds for finding each level. None means no limit.

    Raises:
        InvalidInputError: an option is faulty, or the rules are missing.
        LimitError: such levels are too rare to find, or too hard to prove in time.
    """
    from fastpuzzle.tubes._generate import random_levels

    sampling = Sampling(length, unique=unique, seed=seed, difficulty=difficulty, exclude=exclude)
    return random_levels(n, TubesOptions.of(locals()), sampling)


def _with_any_rules(
    level: object, options: TubesOptions
) -> tuple[TubesDomain, bytes, TubesOptions]:
    """Read a level for a verb whose result is the same under both rules."""
    encoding, rules, start = read_level(
        level, options if options.rules else options.replace(rules="ball")
    )
    return TubesDomain(encoding, rules), start, options


describe_arguments(globals())
