"""The public functions of Ball Sort and Water Sort. Each wraps a verb of the engine."""

from collections.abc import Hashable, Iterable, Mapping, Sequence
from typing import TYPE_CHECKING, Any, TypeAlias

from fastpuzzle._engine import paths
from fastpuzzle._engine.domain import Sampling
from fastpuzzle._engine.moves import apply as apply_moves
from fastpuzzle._engine.solve import solve as solve_problem
from fastpuzzle._io import arrays
from fastpuzzle._model.advice import Advice
from fastpuzzle._model.batch import Batch
from fastpuzzle._model.options import DEFAULT_TIME_LIMIT, REVIEW_TIME_LIMIT, Ties
from fastpuzzle._model.solution import Position
from fastpuzzle._runtime.row_source import Progress
from fastpuzzle._stacks.encoding import CountFrom, Move
from fastpuzzle._stacks.lists import PositionLike
from fastpuzzle._stacks.options import DEFAULT_COUNT_FROM
from fastpuzzle.tubes._domain import TubesDomain, TubesSolution
from fastpuzzle.tubes._options import DEFAULT_COLOURS, DEFAULT_SPARE, TubesOptions
from fastpuzzle.tubes._rules import Level, RuleSet, TubesLevel
from fastpuzzle.tubes._text.forms import write_level, write_object
from fastpuzzle.tubes._text.parse import read_level

if TYPE_CHECKING:
    from concurrent.futures import Executor

    from fastpuzzle._engine.review import ReviewedMove
    from fastpuzzle._model.grade import Grade, Grades

__all__ = [
    "TubesLevel",
    "TubesSolution",
    "advise",
    "apply",
    "best_moves",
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

LevelLike: TypeAlias = PositionLike | Mapping[str, Any]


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

    A move goes to a tube that has room, and is empty or has the same colour on top. The goal is
    every tube empty, or full of one colour. Of the shortest solutions it returns the first in
    dictionary order of (from, to).

    Args:
        level: a list of tubes, each a list of hashable labels, or text such as "RGRG/GRGR/".
        rules: "ball" moves one ball; "water" pours the top run of one colour, or as much of it as
            fits. There is no default.
        capacity: how many balls a tube holds; by default, the count of the commonest colour. It
            may be a height for each tube. If those differ, each colour must end together in one
            tube that it fills.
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
        previous: an earlier solution of this level. If the position is near it, a solution
            without proof is no longer than returning to the old solution and following it.

    Raises:
        InvalidInputError: the level or an option is faulty, or the rules are missing. Or the level
            has hidden balls, written "?", whose colours the counts leave open; see `advise`.
        UnsolvableError: no moves sort the level.
        LimitError: time or memory ran out, or there are over 24 tubes or 160 balls.
    """
    solution: TubesSolution = solve_problem(
        TubesDomain.parse(level, TubesOptions.of(locals())), previous
    )
    return solution


def solve_batch(
    levels: Iterable[LevelLike],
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
    """Whether the level can be sorted. That is the same under both rules, so they may be left out.

    It needs a search, though a far smaller one than `solve`, and so may raise LimitError.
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
    """Every (from, to) that can be played, in order. They are the same under both rules."""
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
) -> Position:
    """The position after the moves. An illegal move raises IllegalMoveError, with its `index`."""
    return apply_moves(TubesDomain.parse(level, TubesOptions.of(locals())), moves)


def format(
    level: LevelLike,
    *,
    rules: RuleSet | None = None,
    capacity: int | Sequence[int] | None = None,
    bottom_first: bool | None = None,
    empty: Hashable = None,
    count_from: CountFrom = DEFAULT_COUNT_FROM,
) -> str:
    """The level as one line of text that reads back, such as "RGRG/GRGR/".

    The top ball comes first unless `bottom_first` is true. The rules make no difference. If the
    tubes differ in capacity, the text is a JSON object that states the capacities.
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
    """The level as a still SVG: of water under those rules, and otherwise of balls."""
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
    """Every (from, to) that begins a shortest solution, in order."""
    return paths.best_moves(TubesDomain.parse(level, TubesOptions.of(locals())))


def grade(
    level: LevelLike,
    moves: str | Iterable[Sequence[int] | str],
    *,
    rules: RuleSet | None = None,
    capacity: int | Sequence[int] | None = None,
    bottom_first: bool | None = None,
    empty: Hashable = None,
    count_from: CountFrom = DEFAULT_COUNT_FROM,
    time_limit: float | None = DEFAULT_TIME_LIMIT,
    threads: int | None = None,
) -> "Grade":
    """Whether an answer is legal, whether it sorts the level, and how far it is from the shortest.

    Args:
        moves: pairs (from, to), or text such as "0to2 1->0", perhaps as a numbered list. Text
            names the tubes from `count_from`, and pairs of integers are indices from 0.
        time_limit: for the search from the start, and again for that from the answer's end. If it
            is not given, an answer that is no solution gets 0.2 s for each.

    The other arguments are those of `solve`. Only a faulty level or option raises an error.
    """
    from fastpuzzle._engine import grading

    return grading.grade(TubesDomain, level, moves, TubesOptions.of(locals()))


def grade_batch(
    levels: Iterable[LevelLike],
    moves: Iterable[Any] | None = None,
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
    """Grade an answer for each level. One bad row never stops the rest.

    Without `moves`, `levels` is a data frame that has them in `moves_column`, by default "moves".
    The other arguments are those of `grade` and `solve_batch`.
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
    """Judge each move of a game: what it wasted, and whether it made the level unsolvable.

    The moves are read as by `apply`. `slide.review` describes `time_limit`.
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
    """Choose the moves up to the next hidden ball that is uncovered. Write "?" for each such ball.

    The moves keep the most of 200 random fillings of the hidden balls solvable. The same level and
    `seed` give the same advice. The other arguments are those of `solve`.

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
    """The share of 500 seeded plays by a simple policy that get stuck, from 0 to 1.

    The policy moves a random top run onto its own colour, or else into an empty tube. It never
    looks ahead, and plays alike under both rules. It has not been checked against people.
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
    time_limit: float | None = DEFAULT_TIME_LIMIT,
    threads: int | None = None,
) -> list[TubesLevel]:
    """n solvable levels, each with its proven `par`: a full tube for each colour, then the spare.

    Args:
        colours: how many, named from A on; or their labels.
        capacity: one height for all tubes, or a height for each. The spare tubes come last.
        spare: the number of empty tubes.
        rules: "ball" or "water", for the par. There is no default.
        length: the par, or a range whose values take turns. If random deals can have a par,
            every level with that par is equally likely. A lower par comes from sorted tubes with a
            few balls swapped.
        unique: no level comes twice, in any order of its tubes or with its colours exchanged. Once
            the levels of one length run out, the other lengths of a range go on.
        exclude: levels to leave out, with the copies that `unique` would take for repeats.
        seed: gives the same levels anywhere, and a shorter run is a prefix of a longer one.
        difficulty: each level gets its `difficulty`, as the function of that name measures it.
        time_limit: for finding each level.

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
