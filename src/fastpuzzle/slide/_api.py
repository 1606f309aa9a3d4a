"""The public functions of sliding puzzles. Each wraps a verb of the engine.

What one board does not need is imported only when it is called for, to keep a first call short.
"""

from collections.abc import Iterable, Iterator, Sequence
from functools import partial
from typing import TYPE_CHECKING, Any, Literal

import numpy as np
from numpy.typing import NDArray

from fastpuzzle._engine import moves as engine_moves
from fastpuzzle._engine import paths
from fastpuzzle._engine.domain import Problem, Sampling
from fastpuzzle._engine.solve import solve as solve_problem
from fastpuzzle._model import Bool
from fastpuzzle._model.analysis import Analysis
from fastpuzzle._model.batch import Batch
from fastpuzzle._model.errors import InvalidInputError, brief
from fastpuzzle._model.options import DEFAULT_TIME_LIMIT, REVIEW_TIME_LIMIT, Ties
from fastpuzzle.slide._domain import SlideDomain, SlideSolution, domain_for
from fastpuzzle.slide._goals import GOAL_NAMES, Goal
from fastpuzzle.slide._options import Algorithm, Heuristic, SlideOptions
from fastpuzzle.slide._rules import LETTERS, Grid, Metric, Shape, read_shape
from fastpuzzle.slide._text.goals import unknown_goal
from fastpuzzle.slide._text.labels import Label, labelled_array
from fastpuzzle.slide._text.moves import NotationName
from fastpuzzle.slide._text.parse import BoardLike, read_board

if TYPE_CHECKING:
    from concurrent.futures import Executor

    from fastpuzzle._engine.review import ReviewedMove
    from fastpuzzle._model.grade import Grade, Grades
    from fastpuzzle._runtime.row_source import Progress
    from fastpuzzle.slide._analyze import BoardDistances
    from fastpuzzle.slide._courses import SearchResult

__all__ = [
    "SlideSolution",
    "all_solutions",
    "analyze",
    "apply",
    "best_moves",
    "best_moves_batch",
    "count_solutions",
    "distances",
    "estimate",
    "format",
    "generate",
    "goal",
    "grade",
    "grade_batch",
    "is_solvable",
    "legal_moves",
    "picture",
    "prepare",
    "review",
    "search",
    "solve",
    "solve_batch",
]


def solve(
    state: BoardLike,
    goal: BoardLike | None = None,
    *,
    shape: Shape | None = None,
    blank: Label | None = None,
    metric: Metric = "single",
    optimal: bool = True,
    effort: int | None = None,
    ties: Ties = "first",
    time_limit: float | None = DEFAULT_TIME_LIMIT,
    threads: int | None = None,
    build_tables: bool = True,
    previous: SlideSolution | None = None,
) -> SlideSolution:
    """Find a shortest solution of a sliding-tile puzzle.

    Of the shortest solutions it returns the first in dictionary order, with the blank's
    directions ordered U < D < L < R, and a shorter push before a longer one. So the same question
    always gets the same moves.

    Args:
        state: rows, a flat list, an array or text such as "8 6 7/2 5 4/3 0 1"; 0 is the blank.
        goal: "last" (blank last), "first" (blank first), "snail" (a clockwise spiral), "row"
            (only the first row), "fringe" (the first row and column) or a board. That may have ?
            for any tile, and may repeat labels that the state repeats too. The default is "last",
            but a `blank` that is a number other than 0 or -1 then keeps its own place.
        shape: (rows, cols), for a flat board that is not square.
        blank: the label that is the blank, such as 8 where tiles count from 0. The named goals
            put the other labels, which may be letters or words, in ascending order.
        metric: "multi" counts a push of several tiles in one line as one move.
        optimal: False accepts a short solution that is not proven shortest, for any size.
        effort: with `optimal=False`, from 0 (quickest) to 10 (shortest); the default is 5.
        ties: "any" accepts whichever shortest solution is quickest to prove, which may differ
            from call to call. It pays on hard boards of 17 to 25 cells.
        time_limit: seconds of search, table building aside; None lifts it.
        threads: the default is the cores that this process may use.
        build_tables: False uses only the pattern databases that exist already.
        previous: an earlier solution for the same goal. If the board has strayed from it by
            20 moves or fewer, the new solution is no longer than undoing those moves and following
            the old one. Pass the latest each time, and hints cannot go round in circles. It never
            changes a shortest solution.

    Raises:
        InvalidInputError: the state, the goal or an option is faulty.
        UnsolvableError: no moves lead to the goal.
        LimitError: time ran out, or the board is larger than 100x100. Its `best` is the
            shortest solution found on the way.
    """
    arguments = {  # locals() would add a tenth to the time of a 3x3 solution
        "goal": goal,
        "shape": shape,
        "blank": blank,
        "metric": metric,
        "optimal": optimal,
        "effort": effort,
        "ties": ties,
        "time_limit": time_limit,
        "threads": threads,
        "build_tables": build_tables,
    }
    problem = SlideDomain.parse(state, SlideOptions.of(arguments))
    solution: SlideSolution = solve_problem(problem, previous)
    return solution


def solve_batch(
    states: Iterable[BoardLike],
    goal: BoardLike | None = None,
    *,
    goals: Iterable[BoardLike] | None = None,
    columns: str | Sequence[str | int] | None = None,
    progress: "Progress | None" = None,
    executor: "Executor | None" = None,
    in_flight: int | None = None,
    shape: Shape | None = None,
    blank: Label | None = None,
    metric: Metric = "single",
    optimal: bool = True,
    effort: int | None = None,
    ties: Ties = "first",
    time_limit: float | None = DEFAULT_TIME_LIMIT,
    threads: int | None = None,
    build_tables: bool = True,
) -> Batch[SlideSolution]:
    """Solve many boards. One bad row never stops the rest: see the batch's `status`.

    Args:
        states: an (n, cells) or (n, rows, cols) array, any iterable of boards, or a series or
            data frame of pandas, polars or Arrow. A frame's column that is named as a keyword,
            such as `metric`, sets it for its row.
        goal: one goal for all rows.
        goals: one goal for each row, instead.
        columns: the data frame's column of boards, or its columns of cells.
        progress: called as `progress(done, total)` from the calling thread.
        executor: runs the chunks in place of local threads, such as Dask's `get_executor()`.
        in_flight: how many chunks may be with the executor at once.

    The other arguments are those of `solve`; `time_limit` is for each row.
    """
    from fastpuzzle._io import arrays

    return arrays.solve_batch(SlideDomain, states, locals())


def prepare(
    shape: Shape,
    goal: BoardLike | None = None,
    *,
    blank: Label | None = None,
    metric: Metric = "single",
    threads: int | None = None,
) -> None:
    """Build and load the tables for this shape and goal now, rather than when work calls for them.

    Large boards have none. Hard boards of 17 to 25 cells may still build further ones.
    """
    options = SlideOptions.of(locals() | {"shape": read_shape(shape)})
    SlideDomain.without_start(options).prepare_tables(options.limits)


def is_solvable(
    state: BoardLike,
    goal: BoardLike | None = None,
    *,
    shape: Shape | None = None,
    blank: Label | None = None,
) -> bool:
    """Whether the board can reach the goal.

    Half of all boards can, and parity tells which. If two tiles stand in for each other, all can.
    """
    domain, start, options = _read(state, SlideOptions.of(locals()))
    return domain.is_solvable(start, options.limits)


def legal_moves(
    state: BoardLike,
    *,
    goal: BoardLike | None = None,
    shape: Shape | None = None,
    blank: Label | None = None,
    metric: Metric = "single",
) -> list[Any]:
    """The tiles that can slide: those above, below, left and right of the blank, nearest first.

    Here and in `apply` and `format`, the goal only tells which labels may repeat.
    """
    return engine_moves.legal_moves(_read(state, SlideOptions.of(locals())))


def apply(
    state: BoardLike,
    moves: str | Iterable[int | str],
    *,
    goal: BoardLike | None = None,
    shape: Shape | None = None,
    blank: Label | None = None,
    metric: Metric = "single",
    notation: NotationName = "numbers",
) -> Grid:
    """The board after the moves. An illegal move raises IllegalMoveError, with its `index`.

    Moves are tiles, or directions such as "R2ULD" with the notation "blank" or "tile".
    """
    return engine_moves.apply(_read(state, SlideOptions.of(locals())), moves)


def format(
    state: BoardLike,
    *,
    goal: BoardLike | None = None,
    shape: Shape | None = None,
    blank: Label | None = None,
) -> str:
    """The board as one line of text that reads back, such as "8 6 7/2 5 4/3 0 1"."""
    return read_board(state, SlideOptions.of(locals()).rules.convention).text()


def picture(
    state: BoardLike,
    *,
    goal: BoardLike | None = None,
    shape: Shape | None = None,
    blank: Label | None = None,
) -> str:
    """The board as a still SVG. The goal tells which labels may repeat, and each tile's colour."""
    domain, start, _ = _read(state, SlideOptions.of(locals()))
    return domain.scene(start, b"").picture()


def goal(shape: Shape, name: str = "last", *, blank: Label | None = None) -> Grid:
    """The goal "last", "first", "snail", "row" or "fringe" for this shape."""
    if name not in GOAL_NAMES:
        raise unknown_goal(name)
    return SlideOptions(goal=name, blank=blank).rules.goal_in(read_shape(shape)).grid()


def best_moves(
    state: BoardLike,
    goal: BoardLike | None = None,
    *,
    shape: Shape | None = None,
    blank: Label | None = None,
    metric: Metric = "single",
    time_limit: float | None = DEFAULT_TIME_LIMIT,
    threads: int | None = None,
    build_tables: bool = True,
) -> list[Any]:
    """Every tile whose slide begins a shortest solution, in the order of `legal_moves`."""
    return paths.best_moves(SlideDomain.parse(state, SlideOptions.of(locals())))


def count_solutions(
    state: BoardLike,
    goal: BoardLike | None = None,
    *,
    shape: Shape | None = None,
    blank: Label | None = None,
    metric: Metric = "single",
    time_limit: float | None = DEFAULT_TIME_LIMIT,
    threads: int | None = None,
    build_tables: bool = True,
) -> int:
    """How many shortest solutions there are. A solved board has one, with no moves."""
    return paths.count_solutions(SlideDomain.parse(state, SlideOptions.of(locals())))


def all_solutions(
    state: BoardLike,
    goal: BoardLike | None = None,
    *,
    shape: Shape | None = None,
    blank: Label | None = None,
    metric: Metric = "single",
    time_limit: float | None = DEFAULT_TIME_LIMIT,
    threads: int | None = None,
    build_tables: bool = True,
) -> Iterator[SlideSolution]:
    """The shortest solutions in dictionary order, each found as it is asked for."""
    return paths.all_solutions(SlideDomain.parse(state, SlideOptions.of(locals())))


def best_moves_batch(
    states: Iterable[BoardLike],
    goal: BoardLike | None = None,
    *,
    goals: Iterable[BoardLike] | None = None,
    columns: str | Sequence[str | int] | None = None,
    progress: "Progress | None" = None,
    executor: "Executor | None" = None,
    in_flight: int | None = None,
    shape: Shape | None = None,
    blank: Label | None = None,
    metric: Metric = "single",
    notation: Literal["blank", "tile"] = "blank",
    time_limit: float | None = DEFAULT_TIME_LIMIT,
    threads: int | None = None,
    build_tables: bool = True,
) -> Bool:
    """An (n, 4) mask: whether the direction U, D, L or R begins a shortest solution.

    `notation` says whether that is where the "blank" goes, or where the "tile" goes.
    A row is all False if it is solved, unsolvable, invalid or out of time; `solve_batch`, whose
    arguments these are, tells which.
    """
    from fastpuzzle._io import arrays
    from fastpuzzle.slide._masks import mask_rows

    if not isinstance(notation, str) or notation not in LETTERS:
        raise InvalidInputError(f'notation must be "blank" or "tile", not {brief(notation)}')
    masks = arrays.map_chunks(SlideDomain, states, locals(), lambda _, own: partial(mask_rows, own))
    by_code = np.concatenate([np.empty((0, 4), np.bool_), *masks])
    return by_code.take([LETTERS[notation].index(letter) for letter in b"UDLR"], axis=1)


def grade(
    state: BoardLike,
    moves: str | Iterable[int | str],
    goal: BoardLike | None = None,
    *,
    notation: NotationName = "numbers",
    compact: bool = False,
    shape: Shape | None = None,
    blank: Label | None = None,
    metric: Metric = "single",
    time_limit: float | None = DEFAULT_TIME_LIMIT,
    threads: int | None = None,
    build_tables: bool = True,
) -> "Grade":
    """Whether an answer is legal, whether it arrives, and how far it is from the shortest.

    Args:
        moves: a list, or text such as "5 6 8", "Right, Down.", arrows or a numbered list.
        notation: "numbers" for tiles, or directions of the "blank" or of the "tile". It is never
            guessed: an answer in another is "unreadable". Where labels repeat, "numbers" also
            takes the blank's directions as letters, which is how `solve_file` writes such moves.
        compact: the answers are directions, as `solve_file` writes them with this keyword.
        time_limit: for the search from the start, and again for that from the answer's end. If it
            is not given, a board of over 16 cells whose answer is no solution gets 0.2 s for each.

    The other arguments are those of `solve`. Only a faulty state, goal or option raises an error.
    """
    from fastpuzzle._engine import grading

    return grading.grade(SlideDomain, state, moves, SlideOptions.of(locals()))


def grade_batch(
    states: Iterable[BoardLike],
    moves: Iterable[Any] | None = None,
    goal: BoardLike | None = None,
    *,
    goals: Iterable[BoardLike] | None = None,
    columns: str | Sequence[str | int] | None = None,
    moves_column: str | int | None = None,
    progress: "Progress | None" = None,
    executor: "Executor | None" = None,
    in_flight: int | None = None,
    notation: NotationName = "numbers",
    compact: bool = False,
    shape: Shape | None = None,
    blank: Label | None = None,
    metric: Metric = "single",
    time_limit: float | None = DEFAULT_TIME_LIMIT,
    threads: int | None = None,
    build_tables: bool = True,
) -> "Grades":
    """Grade an answer for each board. One bad row never stops the rest.

    Without `moves`, `states` is a data frame that has them in `moves_column`, by default "moves".
    The other arguments are those of `grade` and `solve_batch`.
    """
    from fastpuzzle._io import arrays

    return arrays.grade_batch(SlideDomain, states, locals())


def review(
    state: BoardLike,
    moves: str | Iterable[int | str],
    goal: BoardLike | None = None,
    *,
    notation: NotationName = "numbers",
    shape: Shape | None = None,
    blank: Label | None = None,
    metric: Metric = "single",
    time_limit: float | None = REVIEW_TIME_LIMIT,
    threads: int | None = None,
    build_tables: bool = True,
) -> "list[ReviewedMove]":
    """Judge each move of a game: what it wasted, and what was better. They are read as by `apply`.

    The positions are solved from the start on, and then from the end back. Each of those passes
    has the `time_limit`. A move that neither reaches has the verdict "unjudged".
    """
    from fastpuzzle._engine import review as reviewing

    return reviewing.review(SlideDomain.parse(state, SlideOptions.of(locals())), moves)


def estimate(
    states: BoardLike | Iterable[BoardLike],
    goal: BoardLike | None = None,
    *,
    heuristic: Heuristic = "pattern",
    goals: Iterable[BoardLike] | None = None,
    columns: str | Sequence[str | int] | None = None,
    progress: "Progress | None" = None,
    shape: Shape | None = None,
    blank: Label | None = None,
    metric: Metric = "single",
    threads: int | None = None,
) -> Any:
    """For each board, a number of moves that no solution goes below. One board gives an int.

    A row that is not a board gets -1; `solve_batch` tells why.

    Args:
        heuristic: "misplaced" counts the tiles that are not home, and "manhattan" their steps from
            home. "linear-conflict" adds two for each tile that must leave its home row or column
            to let others pass. "pattern" builds and uses the strongest tables for the goal;
            up to 10 cells it is exact. Only "pattern" takes pushes, ? and
            repeated labels.

    The other arguments are those of `solve_batch`.
    """
    import fastpuzzle.slide._estimate as estimating

    return estimating.estimate(states, locals())


def search(
    state: BoardLike,
    goal: BoardLike | None = None,
    *,
    algorithm: Algorithm = "astar",
    heuristic: Heuristic = "manhattan",
    shape: Shape | None = None,
    blank: Label | None = None,
    time_limit: float | None = DEFAULT_TIME_LIMIT,
    threads: int | None = None,
) -> "SearchResult":
    """Solve a board by a textbook search, and count its nodes. `solve` is far quicker.

    The blank's moves are tried up, down, left and right, and never undo the last move. A* takes
    the lowest f, then the lowest h, then the oldest node. docs/courses.md has all the rules.

    Args:
        algorithm: "bfs" for breadth-first search, "astar" or "idastar".
        heuristic: one of those of `estimate`. Breadth-first search uses none.
        threads: for building tables. The search itself has one thread.

    The other arguments and the errors are those of `solve`.
    """
    from fastpuzzle.slide import _courses

    return _courses.search(
        SlideDomain.parse(state, SlideOptions.of(locals())), algorithm, heuristic
    )


def generate(
    n: int,
    shape: Shape = (3, 3),
    *,
    goal: BoardLike | None = None,
    blank: Label | None = None,
    metric: Metric = "single",
    length: int | range | None = None,
    walk: int | range | None = None,
    unique: bool = False,
    exclude: Iterable[BoardLike] | None = None,
    seed: int | None = None,
    time_limit: float | None = DEFAULT_TIME_LIMIT,
    threads: int | None = None,
) -> NDArray[Any]:
    """An (n, rows, cols) array of solvable boards, by default uniformly random.

    Args:
        goal, blank, metric: as in `solve`. The boards have their labels, as objects for words.
        length: every board's shortest solution has exactly so many moves; the values of a
            range take turns. Boards are uniform for up to 12 cells. In the plain puzzle they are
            also uniform for short lengths, and for common ones on up to 16 cells. Otherwise they
            are taken from the shortest solutions of random walks, so some are likelier than others.
        walk: every board is so many random moves from the goal, none undoing the last. The values
            of a range take turns.
        unique: no board comes twice. A length that runs out leaves its turns to the others.
        exclude: boards to leave out, such as those of a training set.
        seed: gives the same boards anywhere, and a shorter run is a prefix of a longer one.
        time_limit: for finding each board.

    Raises:
        InvalidInputError: no board has this length, or too few for `unique`.
        LimitError: such boards are too rare to find.
    """
    from fastpuzzle.slide._generate import random_tiles

    options = SlideOptions.of(locals())
    target = options.rules.goal_in(read_shape(shape))
    sampling = Sampling(length, walk, unique, seed, exclude=exclude)
    boards, _ = random_tiles(n, target, options, sampling)
    return labelled_array(boards, target.board.labels).reshape(n, *target.board.shape)


def analyze(
    shape: Shape,
    *,
    goal: BoardLike | None = None,
    blank: Label | None = None,
    metric: Metric = "single",
    time_limit: float | None = DEFAULT_TIME_LIMIT,
    threads: int | None = None,
) -> Analysis[Grid]:
    """Count the boards at each distance from the goal, for up to 12 cells.

    Boards that differ only in tiles that stand in for each other count as one. With such a goal,
    larger boards are within reach too.
    """
    from fastpuzzle.slide import _analyze

    options = SlideOptions.of(locals())
    return _analyze.analyze(
        options.rules.goal_in(read_shape(shape)), options.metric, options.limits
    )


def distances(
    position: BoardLike,
    *,
    shape: Shape | None = None,
    blank: Label | None = None,
    metric: Metric = "single",
    time_limit: float | None = DEFAULT_TIME_LIMIT,
    threads: int | None = None,
) -> "BoardDistances":
    """Every board that this one reaches, mapped to its distance, for up to 12 cells."""
    from fastpuzzle.slide._analyze import BoardDistances

    options = SlideOptions.of(locals())
    origin = read_board(position, options.rules.convention._replace(any_labels=True))
    return BoardDistances(Goal(origin), options.metric, options.limits)


def _read(state: object, options: SlideOptions) -> Problem:
    """Read a board for a verb that solves nothing, and so need not question its blank."""
    tiles, cols, labels = board = read_board(state, options.rules.convention)
    return Problem(domain_for(options, len(tiles), cols, labels), board, options)
