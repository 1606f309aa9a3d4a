"""Grading answers to Ball Sort and Water Sort levels."""

from collections.abc import Hashable, Iterable, Sequence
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
from fastpuzzle._stacks.options import DEFAULT_COUNT_FROM
from fastpuzzle.tubes._api import LevelLike, open_batch
from fastpuzzle.tubes._methods import answer_problem, read_row
from fastpuzzle.tubes._options import TubesOptions
from fastpuzzle.tubes._rules import Problem, RuleSet
from fastpuzzle.tubes._solution import Problems
from fastpuzzle.tubes._text.parse import read_level

if TYPE_CHECKING:
    from concurrent.futures import Executor


def grade(
    level: LevelLike,
    moves: str | Iterable[Sequence[int] | str],
    *,
    rules: RuleSet | None = None,
    capacity: int | None = None,
    bottom_first: bool | None = None,
    empty: Hashable = None,
    count_from: CountFrom = DEFAULT_COUNT_FROM,
    time_limit: float | None = DEFAULT_TIME_LIMIT,
    threads: int | None = None,
) -> Grade:
    """Whether an answer is legal, whether it sorts the level, and how far it is from the shortest.

    Args:
        moves: pairs (from, to), or text such as "0to2 1->0", perhaps as a numbered list. Text
            names the tubes from `count_from`, and pairs of integers are indices from 0.
        time_limit: for the search from the start, and again for that from the answer's end. If it
            is not given, an answer that is no solution gets 0.2 s for each.

    The other arguments are those of `solve`. Only a faulty level or option raises an error.
    """
    options = TubesOptions.of(locals())
    read_level(level, options)
    return grade_answer(level, moves, options)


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
    capacity: int | None = None,
    bottom_first: bool | None = None,
    empty: Hashable = None,
    count_from: CountFrom = DEFAULT_COUNT_FROM,
    time_limit: float | None = DEFAULT_TIME_LIMIT,
    threads: int | None = None,
) -> Grades:
    """Grade an answer for each level. One bad row never stops the rest.

    Without `moves`, `levels` is a data frame that has them in `moves_column`, by default "moves".
    The other arguments are those of `grade` and `solve_batch`.
    """
    options = TubesOptions.of(locals())
    options, source = open_batch(levels, columns, options, Answered(moves, moves_column))
    work = grader(METHODS, source.sample(), options)
    return Grades(gather(work, source, options.threads, progress, executor, in_flight))


def grade_answer(level: object, moves: object, options: TubesOptions) -> Grade:
    row = one_answer(level, moves)
    return grade_one(grader(METHODS, row, options), row, options.threads)


def _read_rows(rows: Rows, options: RowOptions[TubesOptions], results: ResultBuffer) -> Problems:
    return Problems([read_row(rows, row, options, results) for row in range(len(rows))])


def _game_of(problem: Problem) -> Game:
    return Game(*problem, problem.setup.is_sorted)


METHODS = Methods(_read_rows, answer_problem, _game_of)
