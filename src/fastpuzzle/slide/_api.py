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
from fastpuzzle._model import Bool, Int32, Submission
from fastpuzzle._model.analysis import Analysis
from fastpuzzle._model.batch import Batch
from fastpuzzle._model.docstrings import describe_arguments
from fastpuzzle._model.errors import InvalidInputError, brief
from fastpuzzle._model.options import DEFAULT_TIME_LIMIT, REVIEW_TIME_LIMIT, Ties
from fastpuzzle.slide._domain import SlideDomain, SlideSolution, domain_for
from fastpuzzle.slide._goals import GOAL_NAMES, Goal, GoalName
from fastpuzzle.slide._options import Algorithm, Heuristic, SlideOptions
from fastpuzzle.slide._rules import LETTERS, Grid, Metric, Shape, read_shape
from fastpuzzle.slide._text.goals import unknown_goal
from fastpuzzle.slide._text.labels import Label, labelled_array
from fastpuzzle.slide._text.moves import NotationName
from fastpuzzle.slide._text.parse import BoardLike, read_board

if TYPE_CHECKING:
    from concurrent.futures import Executor

    from narwhals.typing import IntoFrame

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

    If several solutions are shortest, the first in dictionary order is returned. The order is that
    of the blank's directions, U < D < L < R, and then a shorter push before a longer one. So the
    same question always gets the same moves.

    Args:
        state: the board, with 0 for the blank. It may be a list of rows, a flat list, an array, or
            text such as "8 6 7/2 5 4/3 0 1".
        goal: a board, or a name: "last" (blank last), "first" (blank first), "snail" (a clockwise
            spiral), "row" (only the first row) or "fringe" (the first row and column). A board may
            have ? for any tile, and may repeat labels. The default is "last". But if `blank` is a
            number other than 0 or -1, that number keeps its own place.
        shape: (rows, columns). It is needed for a flat board that is not square.
        blank: the label that stands for the blank, such as 8 where tiles count from 0.
        metric: "single" counts each tile that slides as a move. "multi" counts a push of several
            tiles in one line as one move.
        optimal: False accepts a short solution that is not proven shortest, and works for any size.
            Up to 16 cells, the solution is still proven if that is quick.
        effort: with `optimal=False`, how long to look for a short solution, from 0 to 10. The
            default is 5, and each step takes about twice as long. From 9 on, raise `time_limit`
            too. On boards of over 400 cells, 0 is far quicker than 1, but takes up to three times
            the moves.
        ties: "first" returns the first shortest solution. "any" returns whichever is quickest to
            prove, which may differ from call to call. That saves time on hard boards of 17 to 25
            cells.
        build_tables: False uses only the tables that exist already, so the call never waits for a
            build.
        previous: an earlier solution for the same goal. If the board has strayed from it by 20
            moves or fewer, the new solution is no longer than undoing those moves and following the
            old one. It never changes a shortest solution.

    Raises:
        InvalidInputError: the board, the goal or an option is faulty.
        UnsolvableError: no moves lead to the goal.
        LimitError: time ran out, or the board is larger than 100x100. The error's `best` is the
            shortest solution that was found on the way.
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
    states: "Iterable[BoardLike] | IntoFrame",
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
    """Solve many boards. A faulty row does not stop the others; see the batch's `status`.

    Args:
        states: an (n, cells) or (n, rows, columns) array, any iterable of boards, or a series or
            data frame of pandas, polars or Arrow. A frame's column that is named as a keyword, such
            as `metric`, sets it for its row.
        goals: a goal for each row, in place of one `goal` for all.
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
    """Build and load the tables for a shape and a goal now, so that no later call waits for them.

    Large boards have no tables. Hard boards of 17 to 25 cells may still build further ones.

    Args:
        shape: (rows, columns).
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
    """Tell whether the board can reach the goal.

    Half of all boards can. If two tiles are alike, or may both end under a ?, all boards can.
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
) -> list[Label]:
    """List the tiles that can slide: above, below, left and right of the blank, nearest first.

    Args:
        goal: it is needed only if labels repeat, as it tells which labels may.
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
    """Play the moves, and return the board that they lead to.

    Args:
        moves: the tiles to slide, as a list or as text. With a `notation` of "blank" or "tile",
            they are directions such as "R2ULD".
        goal: it is needed only if labels repeat, as it tells which labels may.
        notation: how moves are written. "numbers" names the tiles. "blank" gives the directions in
            which the blank goes, and "tile" those in which the tile goes.

    Raises:
        IllegalMoveError: a move cannot be played. The error's `index` counts the moves before it.
    """
    return engine_moves.apply(_read(state, SlideOptions.of(locals())), moves)


def format(
    state: BoardLike,
    *,
    goal: BoardLike | None = None,
    shape: Shape | None = None,
    blank: Label | None = None,
) -> str:
    """Write the board as one line of text, such as "8 6 7/2 5 4/3 0 1".

    Args:
        goal: it is needed only if labels repeat, as it tells which labels may.
    """
    return read_board(state, SlideOptions.of(locals()).rules.convention).text()


def picture(
    state: BoardLike,
    *,
    goal: BoardLike | None = None,
    shape: Shape | None = None,
    blank: Label | None = None,
) -> str:
    """Draw the board, and return the text of an SVG file.

    Args:
        goal: it sets each tile's colour, and tells which labels may repeat.
    """
    domain, start, _ = _read(state, SlideOptions.of(locals()))
    return domain.scene(start, b"").picture()


def goal(shape: Shape, name: GoalName = "last", *, blank: Label | None = None) -> Grid:
    """Return a named goal as a list of rows.

    Args:
        shape: (rows, columns).
        name: "last", "first", "snail", "row" or "fringe", as for the `goal` of `solve`.
    """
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
) -> list[Label]:
    """List every tile whose slide begins a shortest solution, in the order of `legal_moves`."""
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
    """Count the shortest solutions. A solved board has one, with no moves."""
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
    """Yield the shortest solutions in dictionary order. Each is found when it is asked for."""
    return paths.all_solutions(SlideDomain.parse(state, SlideOptions.of(locals())))


def best_moves_batch(
    states: "Iterable[BoardLike] | IntoFrame",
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
    """Mark the directions that begin a shortest solution, for many boards.

    The result has a row for each board, and the four columns U, D, L and R. A row is all False if
    its board is solved, unsolvable, invalid or out of time. `solve_batch` tells which.

    Args:
        notation: whether the columns are the directions in which the "blank" goes, or the "tile".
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
    moves: Submission,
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
    """Judge an answer: whether it is legal, reaches the goal, and is as short as possible.

    A faulty answer gets a verdict. Only a faulty board, goal or option raises an error. The
    notation is never guessed, so an answer in another notation is "unreadable". Where labels
    repeat, "numbers" also takes the blank's directions as letters.

    Args:
        moves: the answer. It may be a list, text such as "5 6 8" or "Right, Down.", or a model's
            whole reply.
        compact: True says that the answers are directions such as R2U3. They are the blank's,
            unless `notation` is "tile".
        time_limit: the seconds for the search from the start, and again for the search from the
            answer's end. If it is not given, an answer that is no solution gets 0.2 s for each, on
            a board of over 16 cells.
    """
    from fastpuzzle._engine import grading

    return grading.grade(SlideDomain, state, moves, SlideOptions.of(locals()))


def grade_batch(
    states: "Iterable[BoardLike] | IntoFrame",
    moves: Iterable[Submission | None] | None = None,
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
    """Grade an answer for each board. A faulty row does not stop the others.

    Args:
        moves: an answer for each row. Leave it out if a data frame has a column of answers.
        time_limit: as for `grade`, for each row.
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
    """Judge each move of a game: how many moves it wasted, and which move was better.

    Args:
        time_limit: the seconds for each of two passes. The first pass solves the positions from the
            start on, and the second from the end back. A move that neither reaches is "unjudged".

    Raises:
        IllegalMoveError: a move cannot be played. The error's `index` counts the moves before it.
    """
    from fastpuzzle._engine import review as reviewing

    return reviewing.review(SlideDomain.parse(state, SlideOptions.of(locals())), moves)


def estimate(
    states: "BoardLike | Iterable[BoardLike] | IntoFrame",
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
) -> int | Int32:
    """Return a lower bound on the moves that a board needs.

    One board gives an int. Many boards give an array, with -1 for a row that is not a board.

    Args:
        states: one board, or many in any form that `solve_batch` takes.
        heuristic: "misplaced" counts the tiles that are not in their goal cell. "manhattan" adds up
            their distances from it. "linear-conflict" also adds 2 for each tile that must leave its
            goal row or column to let others pass. "pattern" is exact for up to 10 cells, uses the
            tables of `prepare` for up to 25, and is never below "linear-conflict". Only "pattern"
            takes pushes, ? and repeated labels.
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

    The blank's moves are tried up, down, left and right, and never undo the last move. A* takes the
    lowest f, then the lowest h, then the oldest node. The errors are those of `solve`.

    Args:
        goal: "last", "first", "snail", or a board that has no ? and no repeated label.
        algorithm: "bfs" for breadth-first search, "astar" or "idastar".
        heuristic: one of the heuristics of `estimate`. Breadth-first search uses none.
        threads: the most threads for building tables. The search itself has one.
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
) -> NDArray[np.integer[Any] | np.object_]:
    """Return random solvable boards, as an (n, rows, columns) array.

    By default, every solvable board is equally likely. The boards have the labels of the goal.

    Args:
        n: how many boards.
        shape: (rows, columns).
        length: the number of moves in each board's shortest solution. The values of a range are
            used in turn. For up to 12 cells, all boards of that length are equally likely. On
            larger boards that holds only for some lengths, which the manual lists.
        walk: how many random moves lead from the goal to each board. No move undoes the one before.
            The values of a range are used in turn.
        unique: True leaves out repeats. If the boards of one length run out, the other lengths go
            on.
        exclude: boards to leave out, such as those of a test set.
        seed: a whole number that makes the boards the same on every machine. With the same seed, a
            shorter run is the beginning of a longer one.
        time_limit: the seconds for finding each board. None means no limit.

    Raises:
        InvalidInputError: no board has this length, or there are too few for `unique`.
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

    Boards count as one if they differ only in tiles that are alike, or that may end under a ?. With
    such a goal, larger boards are within reach too.

    Args:
        shape: (rows, columns).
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
    """Map every board that can be reached from this one to its distance, for up to 12 cells.

    Args:
        position: the board to measure from, in any form that `solve` takes.
    """
    from fastpuzzle.slide._analyze import BoardDistances

    options = SlideOptions.of(locals())
    origin = read_board(position, options.rules.convention._replace(any_labels=True))
    return BoardDistances(Goal(origin), options.metric, options.limits)


def _read(state: object, options: SlideOptions) -> Problem:
    """Read a board for a verb that solves nothing, and so need not question its blank."""
    tiles, cols, labels = board = read_board(state, options.rules.convention)
    return Problem(domain_for(options, len(tiles), cols, labels), board, options)


describe_arguments(globals())
