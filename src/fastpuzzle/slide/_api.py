"""The public verbs: solving one board or many, and those that need no search."""

from collections.abc import Iterable, Sequence
from contextlib import nullcontext
from functools import partial
from operator import eq
from typing import TYPE_CHECKING, Any

from fastpuzzle._model.batch import Batch, Rows
from fastpuzzle._model.errors import UnsolvableError, illegal_move
from fastpuzzle._model.options import DEFAULT_TIME_LIMIT, Limits, Ties
from fastpuzzle._runtime.rows import Progress, RowSource, gather
from fastpuzzle._runtime.threads import ThreadPool
from fastpuzzle.slide._bulk import relabel
from fastpuzzle.slide._goals import GOAL_NAMES, goal_of, why_unsolvable
from fastpuzzle.slide._methods import answer_rows, run_of
from fastpuzzle.slide._one_board import answer_board
from fastpuzzle.slide._options import Rules, SlideOptions
from fastpuzzle.slide._rules import (
    Board,
    Grid,
    Metric,
    Shape,
    longest_push,
    pushes_from,
    read_shape,
)
from fastpuzzle.slide._search.methods import prepare_tables
from fastpuzzle.slide._search.small import MAX_TABLED_CELLS, whole_table
from fastpuzzle.slide._solution import SlideSolution
from fastpuzzle.slide._text.goals import unknown_goal
from fastpuzzle.slide._text.labels import Label
from fastpuzzle.slide._text.moves import Notation, play_moves
from fastpuzzle.slide._text.parse import BoardLike, read_board

if TYPE_CHECKING:
    from concurrent.futures import Executor

    from fastpuzzle._io.detect.frames import Answered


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
        previous: an earlier solution for the same goal. From a board on it, or up to 20 moves off
            it, the result is never longer than going back to it and on. Pass the latest each
            time, and hints cannot go round in circles. It never changes a shortest solution.

    Raises:
        InvalidInputError: the state, the goal or an option is faulty.
        UnsolvableError: no moves lead to the goal.
        LimitError: time ran out, or the board is larger than 100x100. Its `best` is the
            shortest solution found on the way.
    """
    options = SlideOptions.of(locals())
    return solve_board(read_start(state, options), options.rules, options.limits, None, previous)


def read_start(state: object, options: SlideOptions) -> Board:
    """One board. It is refused if it plainly has another blank than the default."""
    start = read_board(state, options.rules.convention)
    # A small board shows too little, and any board must have many tiles in order from 0.
    cells = len(start.tiles)
    if cells > MAX_TABLED_CELLS and 4 * sum(map(eq, start.tiles, range(cells))) >= cells:
        from fastpuzzle.slide._survey import survey

        if options.blank is None and options.rules.goal != "first":
            survey(Rows([state]), options)
    return start


def solve_board(
    start: Board,
    rules: Rules,
    limits: Limits,
    pool: ThreadPool | None = None,
    previous: Any = None,
) -> SlideSolution:
    tiles, cols, _ = start
    goal, metric = goal_of(start, rules.goal), rules.metric
    if previous is not None:
        from fastpuzzle.slide._previous import check_previous

        check_previous(previous, goal, metric)
    homes, goal_blank = relabel(tiles, goal.board.tiles, cols)
    if goal_blank < 0 and not goal.can_be_reached_by(start):
        raise UnsolvableError(why_unsolvable(goal))
    if len(tiles) <= MAX_TABLED_CELLS and metric == "single" and goal.is_one_board:
        codes = whole_table(len(tiles) // cols, cols, goal_blank).board_path(homes)
        return SlideSolution((start, goal.board), codes, True, len(codes), 0)
    with nullcontext(pool) if pool else ThreadPool(limits.threads) as pool:
        return answer_board(start, goal, metric, limits, pool, previous)


def solve_batch(
    states: Iterable[BoardLike],
    goal: BoardLike | None = None,
    *,
    goals: Iterable[BoardLike] | None = None,
    columns: str | Sequence[str | int] | None = None,
    progress: Progress | None = None,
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
    options = SlideOptions.of(locals())
    options, source = open_batch(states, goals, columns, options)
    work = partial(answer_rows, options)
    return Batch(gather(work, source, options.threads, progress, executor, in_flight))


def open_batch(
    states: Iterable[BoardLike],
    goals: Iterable[BoardLike] | None,
    columns: str | Sequence[str | int] | None,
    options: SlideOptions,
    answers: "Answered | None" = None,
) -> tuple[SlideOptions, RowSource]:
    # Loaded here, to keep the import short.
    from fastpuzzle._io.detect.frames import batch_inputs
    from fastpuzzle.slide._survey import survey
    from fastpuzzle.slide._text.columns import BoardColumns

    source = RowSource(batch_inputs(states, goals, columns, BoardColumns(options), answers))
    return survey(source.sample(), options).options, source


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
    options = SlideOptions.of(locals())
    target = options.rules.goal_in(read_shape(shape))
    with ThreadPool(options.threads) as pool:
        prepare_tables(run_of(target.board, target, options.metric), pool)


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
    rules = SlideOptions.of(locals()).rules
    board = read_board(state, rules.convention)
    return goal_of(board, rules.goal).can_be_reached_by(board)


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
    rules = SlideOptions.of(locals()).rules
    board = read_board(state, rules.convention)
    pushes = pushes_from(board.shape, board.tiles.index(0), longest_push(board.shape, rules.metric))
    return board.labelled([board.tiles[cell] for _, _, cell in pushes])


def apply(
    state: BoardLike,
    moves: str | Iterable[int | str],
    *,
    goal: BoardLike | None = None,
    shape: Shape | None = None,
    blank: Label | None = None,
    metric: Metric = "single",
    notation: Notation = "numbers",
) -> Grid:
    """The board after the moves. An illegal move raises IllegalMoveError, with its `index`.

    Moves are tiles, or directions such as "R2ULD" with the notation "blank" or "tile".
    """
    options = SlideOptions.of(locals())
    start = read_board(state, options.rules.convention)
    played = play_moves(start, moves, options.notation, options.metric)
    if played.why_illegal:
        raise illegal_move(played.moves, played.why_illegal)
    return played.end.grid()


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
    from fastpuzzle.slide._picture import BoardScene

    rules = SlideOptions.of(locals()).rules
    board = read_board(state, rules.convention)
    return BoardScene(board, goal_of(board, rules.goal)).picture()


def goal(shape: Shape, name: str = "last", *, blank: Label | None = None) -> Grid:
    """The goal "last", "first", "snail", "row" or "fringe" for this shape."""
    if name not in GOAL_NAMES:
        raise unknown_goal(name)
    return SlideOptions(goal=name, blank=blank).rules.goal_in(read_shape(shape)).grid()
