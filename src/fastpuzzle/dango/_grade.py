"""Grading answers to dango problems."""

from collections.abc import Hashable, Iterable, Sequence
from functools import partial
from operator import eq
from typing import TYPE_CHECKING, Any

from fastpuzzle._io.detect.frames import Answered
from fastpuzzle._model.batch import Rows
from fastpuzzle._model.grade import Grade, Grades
from fastpuzzle._model.options import DEFAULT_TIME_LIMIT
from fastpuzzle._model.row_options import RowOptions
from fastpuzzle._runtime.results import ResultBuffer
from fastpuzzle._runtime.rows import Progress, gather
from fastpuzzle._search.grading import grade_one, one_answer
from fastpuzzle._stacks.encoding import CountFrom
from fastpuzzle._stacks.grading import Game, Methods, grader
from fastpuzzle._stacks.lists import PositionLike
from fastpuzzle._stacks.options import DEFAULT_COUNT_FROM
from fastpuzzle.dango._api import open_batch
from fastpuzzle.dango._methods import answer_problem
from fastpuzzle.dango._options import DangoOptions
from fastpuzzle.dango._reading import read_problems
from fastpuzzle.dango._rules import Problem
from fastpuzzle.dango._solution import Problems
from fastpuzzle.dango._text.parse import read_problem

if TYPE_CHECKING:
    from concurrent.futures import Executor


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
) -> Grade:
    """Whether an answer is legal, whether it arrives, and how far it is from the shortest.

    Args:
        moves: pairs (from, to), or text such as "0to2 1->0", perhaps as a numbered list. Text
            names the skewers from `count_from`, and pairs of integers are indices from 0.
        time_limit: for the search from the start, and again for that from the answer's end. If it
            is not given, an answer that is no solution gets 0.2 s for each.

    The other arguments are those of `solve`. Only a faulty position or option raises an error.
    """
    options = DangoOptions.of(locals())
    read_problem(start, goal, options)
    return grade_answer(start, moves, options)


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
) -> Grades:
    """Grade an answer for each problem. One bad row never stops the rest.

    Without `moves`, `starts` is a data frame that has them in `moves_column`, by default "moves".
    The other arguments are those of `grade` and `solve_batch`.
    """
    options = DangoOptions.of(locals())
    options, source = open_batch(starts, goals, columns, options, Answered(moves, moves_column))
    work = grader(METHODS, source.sample(), options)
    return Grades(gather(work, source, options.threads, progress, executor, in_flight))


def grade_answer(start: object, moves: object, options: DangoOptions) -> Grade:
    row = one_answer(start, moves)
    return grade_one(grader(METHODS, row, options), row, options.threads)


def _read_rows(rows: Rows, options: RowOptions[DangoOptions], results: ResultBuffer) -> Problems:
    return read_problems(rows, options, results)[0]


def _game_of(problem: Problem) -> Game:
    return Game(problem.setup, problem.start, partial(eq, problem.goal))


METHODS = Methods(_read_rows, answer_problem, _game_of)
