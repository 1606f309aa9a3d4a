"""Solving one board, or many."""

from collections.abc import Iterable, Sequence
from functools import partial
from operator import eq
from typing import TYPE_CHECKING

from fastpuzzle._shared.checks import is_given
from fastpuzzle._shared.crew import Crew
from fastpuzzle._shared.errors import InvalidInputError, UnsolvableError, warn
from fastpuzzle._shared.results import Batch
from fastpuzzle._shared.rows import Progress, Rows, RowSource, gather
from fastpuzzle.slide._board import DEFAULT_GOAL, Board, Shape, goal_for, goal_of, read_shape
from fastpuzzle.slide._bulk import relabel
from fastpuzzle.slide._labels import Label
from fastpuzzle.slide._methods import answer_board, answer_rows
from fastpuzzle.slide._options import Options, check_options
from fastpuzzle.slide._parse import BoardLike, read_board
from fastpuzzle.slide._problems import why_unsolvable
from fastpuzzle.slide._solution import SlideSolution
from fastpuzzle.slide._whole_table import MOST_TABLED_CELLS, whole_table

if TYPE_CHECKING:
    from concurrent.futures import Executor


def solve(
    state: BoardLike,
    goal: BoardLike = "last",
    *,
    shape: Shape | None = None,
    blank: Label | None = None,
    optimal: bool = True,
    effort: int | None = None,
    time_limit: float | None = 60.0,
    threads: int | None = None,
    build_tables: bool = True,
) -> SlideSolution:
    """Find a shortest solution of a sliding-tile puzzle.

    Of the shortest solutions it returns the first in dictionary order, with the blank's
    directions ordered U < D < L < R. So the same question always gets the same moves.

    Args:
        state: rows, a flat list, an array or text such as "8 6 7/2 5 4/3 0 1"; 0 is the blank.
        goal: "last" (blank last), "first" (blank first), "snail" (a clockwise spiral) or a board.
        shape: (rows, cols), for a flat board that is not square.
        blank: the label that is the blank, such as 8 where tiles count from 0. The named goals
            put the other labels, which may be letters or words, in ascending order.
        optimal: False accepts a short solution that is not proven shortest, for any size.
        effort: with `optimal=False`, from 0 (quickest) to 10 (shortest); the default is 5.
        time_limit: seconds of search, table building aside; None lifts it.
        threads: the default is the cores that this process may use.
        build_tables: False uses only the pattern tables that exist already.

    Raises:
        InvalidInputError: the state, the goal or an option is faulty.
        UnsolvableError: no moves lead to the goal.
        LimitError: time ran out, or the board is larger than 100x100.
    """
    options = check_options(goal, shape, optimal, effort, time_limit, threads, build_tables, blank)
    return solve_board(read_start(state, options), options)


def read_start(state: object, options: Options) -> Board:
    """One board, with a warning if it seems to have another blank."""
    start = read_board(state, options.convention)
    # A small board shows too little, and any board must have many tiles in order from 0.
    cells = len(start.tiles)
    if cells > MOST_TABLED_CELLS and 4 * sum(map(eq, start.tiles, range(cells))) >= cells:
        from fastpuzzle.slide._survey import Survey

        if options.goal != "first" and (doubt := Survey(Rows([state]), options).doubt_of_blank()):
            warn(doubt)
    return start


def solve_board(start: Board, options: Options) -> SlideSolution:
    tiles, cols, _ = start
    goal = goal_of(start, options.goal)
    homes, goal_blank = relabel(tiles, goal.tiles, cols)
    if goal_blank < 0:
        raise UnsolvableError(why_unsolvable(goal))
    if len(tiles) <= MOST_TABLED_CELLS:
        codes = whole_table(len(tiles) // cols, cols, goal_blank).board_path(homes)
        return SlideSolution((start, goal), codes, True, len(codes), 0)
    return answer_board(start, goal, options)


def solve_batch(
    states: Iterable[BoardLike],
    goal: BoardLike = DEFAULT_GOAL,
    *,
    goals: Iterable[BoardLike] | None = None,
    columns: str | Sequence[str | int] | None = None,
    progress: Progress | None = None,
    executor: "Executor | None" = None,
    in_flight: int | None = None,
    shape: Shape | None = None,
    blank: Label | None = None,
    optimal: bool = True,
    effort: int | None = None,
    time_limit: float | None = 60.0,
    threads: int | None = None,
    build_tables: bool = True,
) -> Batch[SlideSolution]:
    """Solve many boards. One bad row never stops the rest: see the batch's `status`.

    Args:
        states: an (n, cells) or (n, rows, cols) array, any iterable of boards, or a pandas
            Series or DataFrame.
        goal: one goal for all rows.
        goals: one goal for each row, instead.
        columns: the DataFrame's column of boards, or its columns of cells.
        progress: called as `progress(done, total)` from the calling thread.
        executor: runs the chunks in place of local threads, such as Dask's `get_executor()`.
        in_flight: how many chunks may be with the executor at once.

    The other arguments are those of `solve`; `time_limit` is for each row.
    """
    options = check_options(goal, shape, optimal, effort, time_limit, threads, build_tables, blank)
    options, source = open_batch(states, goals, columns, options, is_given(goal))
    work = partial(answer_rows, options)
    return Batch(gather(work, source, options.threads, progress, executor, in_flight))


def open_batch(
    states: Iterable[BoardLike],
    goals: Iterable[BoardLike] | None,
    columns: str | Sequence[str | int] | None,
    options: Options,
    goal_given: bool,
) -> tuple[Options, RowSource]:
    # Loaded here, to keep the import short.
    from fastpuzzle._shared.frames import batch_inputs
    from fastpuzzle.slide._columns import BoardColumns
    from fastpuzzle.slide._survey import Survey

    inputs = batch_inputs(states, goals, columns, BoardColumns(options.convention))
    if inputs.goals is not None and goal_given:
        if goals is None or options.goal != "last":
            raise InvalidInputError("give one goal for all rows or a goal for each, not both")
        warn('goal="last" is not used, as goals gives each row its own')
    source = RowSource(inputs)
    survey = Survey(source.sample(), options)
    if doubt := survey.doubt_of_blank():
        warn(doubt)
    return survey.options, source


def prepare(
    shape: Shape,
    goal: BoardLike = "last",
    *,
    blank: Label | None = None,
    threads: int | None = None,
) -> None:
    """Build and load the tables for this shape and goal now, rather than when work calls for them.

    Boards of over 25 cells have none.
    """
    from fastpuzzle.slide._exact.ladder import ladder_for

    size = read_shape(shape)
    options = check_options(goal, size, threads=threads, blank=blank)
    goal_blank = goal_for(options.goal, *size).tiles.index(0)
    if size[0] * size[1] <= MOST_TABLED_CELLS:
        whole_table(*size, goal_blank)
    else:
        ladder_for(size, goal_blank).prepare(Crew(options.threads))
