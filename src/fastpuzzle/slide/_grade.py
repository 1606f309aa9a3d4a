"""Grading answers to sliding puzzles."""

import math
from collections.abc import Iterable, Sequence
from contextlib import suppress
from functools import partial
from typing import TYPE_CHECKING, Any

import numpy as np

from fastpuzzle._model import Bool, Int32, Int64, UInt16
from fastpuzzle._model.batch import PENDING, Column, Rows
from fastpuzzle._model.column import TextColumn
from fastpuzzle._model.errors import InvalidInputError, illegal_move
from fastpuzzle._model.grade import Grade, Graded, Grades
from fastpuzzle._model.options import DEFAULT_TIME_LIMIT
from fastpuzzle._runtime.cancel import CancelToken
from fastpuzzle._runtime.results import ResultBuffer, TimeSlice
from fastpuzzle._runtime.rows import Progress, gather
from fastpuzzle._runtime.threads import ThreadPool
from fastpuzzle._search.grading import Grader, Replays, brief_limits, grade_one, judge, one_answer
from fastpuzzle.slide._api import open_batch, read_start
from fastpuzzle.slide._batch import Group, Problems, read_problems
from fastpuzzle.slide._goals import goal_of
from fastpuzzle.slide._methods import solvable_runs
from fastpuzzle.slide._options import SlideOptions
from fastpuzzle.slide._replay import play_clean_answers
from fastpuzzle.slide._rules import Metric, Shape
from fastpuzzle.slide._search.methods import solve_runs
from fastpuzzle.slide._search.run import Run
from fastpuzzle.slide._solution import SlideSolution
from fastpuzzle.slide._text.answers import tidied
from fastpuzzle.slide._text.labels import Label
from fastpuzzle.slide._text.moves import (
    Notation,
    are_direction_letters,
    count_moves,
    play_moves,
    why_illegal,
)
from fastpuzzle.slide._text.parse import BoardLike
from fastpuzzle.slide._variant import numbered

if TYPE_CHECKING:
    from concurrent.futures import Executor

_NOT_CLEAN = "?"
_MAX_QUICK_CELLS = 16  # every search on such a board is short


def grade(
    state: BoardLike,
    moves: str | Iterable[int | str],
    goal: BoardLike | None = None,
    *,
    notation: Notation = "numbers",
    compact: bool = False,
    shape: Shape | None = None,
    blank: Label | None = None,
    metric: Metric = "single",
    time_limit: float | None = DEFAULT_TIME_LIMIT,
    threads: int | None = None,
    build_tables: bool = True,
) -> Grade:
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
    options = SlideOptions.of(locals())
    goal_of(read_start(state, options), options.rules.goal)
    return grade_one(grader(options), one_answer(state, moves), options.threads)


def grade_batch(
    states: Iterable[BoardLike],
    moves: Iterable[Any] | None = None,
    goal: BoardLike | None = None,
    *,
    goals: Iterable[BoardLike] | None = None,
    columns: str | Sequence[str | int] | None = None,
    moves_column: str | int | None = None,
    progress: Progress | None = None,
    executor: "Executor | None" = None,
    in_flight: int | None = None,
    notation: Notation = "numbers",
    compact: bool = False,
    shape: Shape | None = None,
    blank: Label | None = None,
    metric: Metric = "single",
    time_limit: float | None = DEFAULT_TIME_LIMIT,
    threads: int | None = None,
    build_tables: bool = True,
) -> Grades:
    """Grade an answer for each board. One bad row never stops the rest.

    Without `moves`, `states` is a data frame that has them in `moves_column`, by default "moves".
    The other arguments are those of `grade` and `solve_batch`.
    """
    from fastpuzzle._io.detect.frames import Answered

    options = SlideOptions.of(locals())
    answers = Answered(moves, moves_column)
    options, source = open_batch(states, goals, columns, options, answers)
    return Grades(gather(grader(options), source, options.threads, progress, executor, in_flight))


def grader(options: SlideOptions) -> Grader:
    return partial(_grade_rows, options.replace(ties="any"))


def _grade_rows(
    options: SlideOptions, rows: Rows, pool: ThreadPool, time_slice: TimeSlice
) -> Graded:
    rows, answers = rows.without_answers()
    results = ResultBuffer(len(rows), time_slice)
    problems = read_problems(rows, options, results)
    runs = []
    for group in problems.groups:
        is_solution = np.ones(len(group.rows), np.bool_)
        if _may_take_long(group):  # only a solution's verdict needs the search to finish
            trial = Replays(len(rows))
            _Replay(group, answers, trial).run(pool.token)
            is_solution = (trial.has_arrived & (trial.illegal_at < 0))[group.rows]
        runs += _runs(group.only(is_solution), results, is_needed=True)
        runs += _runs(group.only(~is_solution), results, is_needed=False)
    solve_runs(runs, results, pool)
    starts = results.close(problems)

    replays = Replays(len(starts))
    groups = (group.only(group.rows < len(starts)) for group in problems.groups)
    ends = [_Replay(group, answers, replays).run(pool.token) for group in groups if len(group.rows)]

    def solve_ends(results: ResultBuffer) -> None:
        pending = (group.only(results.status[group.rows] == PENDING) for group in ends)
        runs = [run for group in pending for run in _runs(group, results, is_needed=False)]
        solve_runs(runs, results, pool)

    return judge(starts, replays, solve_ends, time_slice)


def _may_take_long(group: Group) -> bool:
    return math.prod(group.shape) > _MAX_QUICK_CELLS


def _runs(group: Group, results: ResultBuffer, is_needed: bool) -> list[Run]:
    """`is_needed` says whether the verdicts depend on these searches."""
    runs = solvable_runs(Problems([group]), results) if len(group.rows) else []
    if is_needed or not _may_take_long(group):
        return runs
    return [run._replace(limits=brief_limits(group.options)) for run in runs]


class _Replay:
    """One group's answers. Clean ones are played in bulk, and so are those that tidying cleans."""

    def __init__(self, group: Group, answers: Column, replays: Replays) -> None:
        self._group, self._answers, self._replays = group, answers, replays
        self._notation = group.options.directions or "numbers"
        self._labels_repeat = bool(group.goal().board.repeated_labels)
        self._ends: UInt16 = group.boards.copy()

    def run(self, token: CancelToken) -> Group:
        """The group at the ends of the legal moves."""
        group = self._group
        untidy = self._play_clean(np.arange(len(group.rows)), _texts(self._answers, group.rows))
        tidy: dict[int, object] = {}
        for index, row in zip(untidy.tolist(), group.rows[untidy].tolist(), strict=True):
            token.check()
            answer = self._answers[row]
            try:
                if (
                    self._notation == "numbers"
                    and self._labels_repeat
                    and are_direction_letters(answer)
                ):
                    self._play(index, answer, "blank")
                else:
                    tidy[index] = tidied(answer, self._notation, group.labels)
            except Exception as error:
                self._replays.blame(row, error)
        if tidy:
            texts = TextColumn.of(list(map(_text, tidy.values())))
            for index in self._play_clean(np.array(list(tidy), np.int64), texts).tolist():
                token.check()
                self._play(index, tidy[index], self._notation)
        ends = group._replace(boards=self._ends)
        self._replays.has_problem[group.rows] = True
        is_read = self._replays.lengths[group.rows] >= 0
        self._replays.has_arrived[group.rows] = _meet_their_goals(ends) & is_read
        return ends

    def _play_clean(self, indices: Int64, texts: TextColumn) -> Int64:
        """Returns those of the group's indices whose texts are not clean."""
        group, notation, replays = self._group, self._notation, self._replays
        if group.labels is not None and notation == "numbers":
            return indices
        is_multi, rows, boards = group.metric == "multi", group.rows[indices], self._ends[indices]
        lengths, illegal_at, culprits = play_clean_answers(
            boards, group.shape[1], texts, notation, is_multi
        )
        self._ends[indices] = boards
        replays.lengths[rows], replays.illegal_at[rows] = lengths, illegal_at
        is_illegal = illegal_at >= 0
        self._blame(rows[is_illegal], illegal_at[is_illegal], culprits[is_illegal])
        unclean: Int64 = indices[lengths < 0]
        return unclean

    def _blame(self, rows: Int64, illegal_at: Int32, culprits: Int32) -> None:
        """Rows with the same fault share its message."""
        faults = illegal_at.astype(np.int64) << 32 | culprits
        order = faults.argsort()
        for same in np.split(order, np.flatnonzero(np.diff(faults[order])) + 1):
            if not len(same):
                continue
            culprit = int(culprits[same[0]])
            move = culprit if self._notation == "numbers" else "UDLR"[culprit % 4] * (culprit // 4)
            is_tile = culprit < self._ends.shape[1]
            why = why_illegal(move, self._notation, self._group.metric, is_tile)
            self._replays.blame(rows[same], illegal_move(int(illegal_at[same[0]]), why))

    def _play(self, index: int, moves: object, notation: str) -> None:
        group, replays, row = self._group, self._replays, self._group.rows[index]
        start = group.board(group.boards[index])
        if isinstance(moves, SlideSolution):  # which may count its moves in the other metric
            moves, notation = moves.directions("blank"), "blank"
        try:
            length = count_moves(start, moves, notation, group.metric)
            played = play_moves(start, moves, notation, group.metric)
            if played.is_ambiguous:
                raise InvalidInputError(f"at move {played.moves + 1}, {played.why_illegal}")
        except Exception as error:
            replays.blame(row, error)
            return
        self._ends[index], replays.lengths[row] = played.end.tiles, length
        if played.why_illegal:
            replays.illegal_at[row] = played.moves
            replays.blame(row, illegal_move(played.moves, played.why_illegal))


def _texts(answers: Column, rows: Int64) -> TextColumn:
    if isinstance(answers, TextColumn) and not answers.others:
        return answers.take(rows)
    return TextColumn.of([_text(answers[row]) for row in rows.tolist()])


def _text(answer: object) -> str:
    """Text that is clean only if the answer is, and then means the same."""
    if isinstance(answer, np.ndarray):
        answer = answer.tolist()
    if isinstance(answer, list | tuple) and answer:
        if (kinds := set(map(type, answer))) == {int}:
            with suppress(ValueError):  # a huge number
                return str(list(answer))
        if kinds == {str} and all(map(str.isalnum, answer)):
            answer = " ".join(answer)
    return answer if isinstance(answer, str) else _NOT_CLEAN


def _meet_their_goals(group: Group) -> Bool:
    boards, goals = group.boards, group.goals
    if group.labels is not None:  # tiles with one label stand in for each other
        alike = np.array(numbered(group.labels, group.labels[0]))
        boards, goals = alike[boards], alike[goals]
    agrees = boards == goals
    agrees[:, list(group.open_cells)] = True
    are_met: Bool = agrees.all(axis=1)
    return are_met
