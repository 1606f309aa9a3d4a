"""Playing people's answers, for any puzzle whose moves are (from, to)."""

import re
from collections.abc import Callable, Iterable
from functools import partial
from typing import Any, NamedTuple

from fastpuzzle._model.batch import MOVES_COLUMN, Rows
from fastpuzzle._model.errors import AmbiguousInputError, illegal_move
from fastpuzzle._model.grade import Graded
from fastpuzzle._model.options import Limits
from fastpuzzle._model.prose import FILLERS, check_has_moves, check_present, items_of, without
from fastpuzzle._model.row_options import RowOptions, options_of_rows
from fastpuzzle._runtime.results import ResultBuffer, TimeSlice
from fastpuzzle._runtime.rows import admitted_rows
from fastpuzzle._runtime.threads import ThreadPool
from fastpuzzle._search.grading import Grader, Replays, brief_limits, judge
from fastpuzzle._stacks.encoding import CountFrom, Move
from fastpuzzle._stacks.moves import Mover, play_moves, read_moves
from fastpuzzle._stacks.options import StackOptions
from fastpuzzle._stacks.survey import ROWS_JUDGED

_MIN_TELLING_MOVES = 3
_FILLERS = FILLERS | {"pour", "tube", "bottle", "skewer", "peg"}
_TO = re.compile(r"\b(?:into|onto)\b|[-=]+>|[➡⇒⟶]", re.IGNORECASE)
_FROM = re.compile(
    r"\bfrom (?=(?:[0-9]+|[a-z]) ?to)", re.IGNORECASE
)  # as "1 from 0" goes the other way


class Game(NamedTuple):
    mover: Mover
    start: bytes
    is_goal: Callable[[bytes], bool]

    def is_solved_by(self, moves: list[Move]) -> bool:
        played = play_moves(self.mover, self.start, moves)
        return not played.why_illegal and self.is_goal(played.end)


class Methods(NamedTuple):
    """What a puzzle grades with. Its problems are named tuples with a `start`."""

    read_rows: Callable[[Rows, RowOptions[Any], ResultBuffer], Any]  # gives its `Problems`
    answer_problem: Callable[[Any, int, Limits, ResultBuffer, ThreadPool], object]
    game_of: Callable[[Any], Game]


def grader(methods: Methods, sample: Rows, options: StackOptions) -> Grader:
    """It refuses answers that plainly count their stacks from 1, unless `count_from` is given."""
    if MOVES_COLUMN in sample.options and "count_from" not in (*options.given, *sample.options):
        _check_counting(methods, sample[:ROWS_JUDGED], options)
    return partial(_grade_rows, methods, options.replace(ties="any"))


def _check_counting(methods: Methods, sample: Rows, options: StackOptions) -> None:
    """No answer names stack 0 or is a solution, but some are solutions when counted from 1."""
    sample, answers = sample.without_answers()
    problems = methods.read_rows(
        sample, options_of_rows(sample, options), ResultBuffer(len(sample))
    )
    solving_moves = 0
    for problem, answer in zip(problems.first(len(sample)), answers, strict=True):
        if problem is None or (game := methods.game_of(problem)).mover.count_from:
            continue
        try:
            moves, from_1 = _read_answer(answer, 0), _read_answer(answer, 1)
        except Exception:  # the row's own turn names the fault
            continue
        if moves and (min(map(min, moves)) == 0 or game.is_solved_by(moves)):
            return
        solving_moves += len(from_1) * game.is_solved_by(from_1)
    if solving_moves >= _MIN_TELLING_MOVES:
        raise AmbiguousInputError(
            "the answers seem to count from 1; give --count-from 1 (count_from=1 in Python), "
            "or --count-from 0"
        )


def _grade_rows(
    methods: Methods, options: StackOptions, rows: Rows, pool: ThreadPool, time_slice: TimeSlice
) -> Graded:
    rows, answers = rows.without_answers()
    own, results = options_of_rows(rows, options), ResultBuffer(len(rows), time_slice)
    problems = methods.read_rows(rows, own, results)
    replays, ends = Replays(len(rows)), {}
    for row in admitted_rows(results, pool.token):
        problem, row_options = problems.problem(row), own.of_row(row)
        end = _replay(methods.game_of(problem), answers[row], row, replays)
        ends[row] = problem._replace(start=end), brief_limits(row_options)
        # Only a solution's verdict needs the search to finish.
        is_solution = replays.has_arrived[row] and replays.illegal_at[row] < 0
        limits = row_options.limits if is_solution else ends[row][1]
        methods.answer_problem(problem, row, limits, results, pool)

    def solve_ends(results: ResultBuffer) -> None:
        for row in admitted_rows(results, pool.token):
            from_end, limits = ends[row]
            methods.answer_problem(from_end, row, limits, results, pool)

    return judge(results.close(problems), replays, solve_ends, time_slice)


def _replay(game: Game, answer: object, row: int, replays: Replays) -> bytes:
    """Record what the answer does. Returns the position where its legal moves end."""
    replays.has_problem[row] = True
    try:
        moves = _read_answer(answer, game.mover.count_from)
    except Exception as error:
        replays.blame(row, error)
        return game.start
    played = play_moves(game.mover, game.start, moves)
    replays.lengths[row], replays.has_arrived[row] = len(moves), game.is_goal(played.end)
    if played.why_illegal:
        replays.illegal_at[row] = len(played.moves)
        replays.blame(row, illegal_move(len(played.moves), played.why_illegal))
    return played.end


def _read_answer(answer: object, count_from: CountFrom) -> list[Move]:
    check_present(answer)
    if isinstance(answer, str):
        answer = [answer]
    if not isinstance(answer, Iterable) or not getattr(answer, "ndim", 1):
        return list(read_moves(answer, count_from))
    moves: list[Move] = []
    for part in answer:
        moves += _read_text(part, count_from) if isinstance(part, str) else read_moves([part], 0)
    return moves


def _read_text(text: str, count_from: CountFrom) -> list[Move]:
    items = [" ".join(_TO.sub(" to ", without(_FILLERS, i)).split()) for i in items_of(text, 2)]
    moves = list(read_moves((_FROM.sub("", item) for item in items), count_from))
    check_has_moves(text, moves)
    return moves
