"""The fast path for grading boards: submissions are played, and boards solved, many at a time."""

import math
from collections.abc import Callable
from contextlib import suppress
from typing import Any

import numpy as np

from fastpuzzle._engine.domain import Problems
from fastpuzzle._engine.grading import brief_limits, judge_claim, play_positions
from fastpuzzle._engine.notation import Played
from fastpuzzle._model import Bool, Int32, Int64, UInt16
from fastpuzzle._model.column import TextColumn
from fastpuzzle._model.errors import InvalidInputError, illegal_move
from fastpuzzle._model.grade import Replays
from fastpuzzle._model.replies import answer_in, says_unsolvable
from fastpuzzle._model.results import PENDING
from fastpuzzle._model.rows import Column
from fastpuzzle._runtime.cancel import CancelToken
from fastpuzzle._runtime.results import ResultBuffer
from fastpuzzle._runtime.threads import ThreadPool
from fastpuzzle.slide._groups import Group, solvable_runs
from fastpuzzle.slide._replay import play_clean_answers
from fastpuzzle.slide._search.methods import solve_runs
from fastpuzzle.slide._search.run import Run
from fastpuzzle.slide._text.moves import (
    are_direction_letters,
    count_moves,
    is_slide_solution,
    play_moves,
    why_illegal,
)
from fastpuzzle.slide._text.submissions import cleaned, read_boards
from fastpuzzle.slide._variant import numbered

_NOT_CLEAN = "?"
_MAX_QUICK_CELLS = 16  # every search on such a board is short


def grade_groups(
    problems: Problems,
    groups: list[Group],
    submissions: Column,
    replays: Replays,
    out: ResultBuffer,
    pool: ThreadPool,
) -> Callable[[ResultBuffer], object]:
    """Do the work of `Problems.grade_many`."""
    runs = []
    for group in groups:
        is_solution = np.ones(len(group.rows), np.bool_)
        if _may_take_long(group):  # only the verdict on a solution needs the search to finish
            trial = Replays(len(submissions))
            _Replay(problems, group, submissions, trial).run(pool.token)
            is_solution = (trial.has_arrived & (trial.illegal_at < 0))[group.rows]
        runs += _runs(group.only(is_solution), out, is_needed=True)
        runs += _runs(group.only(~is_solution), out, is_needed=False)
    solve_runs(runs, out, pool)
    done = (group.only(out.status[group.rows] != PENDING) for group in groups)
    ends = [
        _Replay(problems, group, submissions, replays).run(pool.token)
        for group in done
        if len(group.rows)
    ]

    def solve_ends(out: ResultBuffer) -> None:
        kept = (group.only(group.rows < len(out.status)) for group in ends)
        pending = (group.only(out.status[group.rows] == PENDING) for group in kept)
        solve_runs([run for group in pending for run in _runs(group, out, False)], out, pool)

    return solve_ends


def _may_take_long(group: Group) -> bool:
    return math.prod(group.shape) > _MAX_QUICK_CELLS


def _runs(group: Group, results: ResultBuffer, is_needed: bool) -> list[Run]:
    """Make a group's runs. `is_needed` says whether the verdicts depend on these searches."""
    runs = solvable_runs([group], results) if len(group.rows) else []
    if is_needed or not _may_take_long(group):
        return runs
    return [run._replace(limits=brief_limits(group.options)) for run in runs]


class _Replay:
    """Plays one group's submissions: in bulk if they are clean or can be cleaned, or one by one."""

    def __init__(
        self, problems: Problems, group: Group, submissions: Column, replays: Replays
    ) -> None:
        self._problems, self._example = problems, group.goal().board
        self._group, self._submissions, self._replays = group, submissions, replays
        self._notation = group.options.directions or "numbers"
        self._labels_repeat = bool(self._example.repeated_labels)
        self._ends: UInt16 = group.boards.copy()

    def run(self, token: CancelToken) -> Group:
        """Record what the submissions do. Return the group at the ends of their legal moves."""
        group = self._group
        unclean = self._play_clean(
            np.arange(len(group.rows)), _texts(self._submissions, group.rows)
        )
        cleaned_up: dict[int, object] = {}
        for index, row in zip(unclean.tolist(), group.rows[unclean].tolist(), strict=True):
            token.check()
            try:
                submission = answer_in(self._submissions[row])
                if says_unsolvable(submission):
                    self._replays.claims[row] = judge_claim(self._problems.problem(row))
                elif boards := read_boards(submission, self._example):
                    self._record(index, *play_positions(self._problems.problem(row), boards))
                elif (
                    self._notation == "numbers"
                    and self._labels_repeat
                    and are_direction_letters(submission)
                ):
                    self._play(index, submission, "blank")
                else:
                    cleaned_up[index] = cleaned(submission, self._notation, group.labels)
            except Exception as error:
                self._replays.blame(row, error)
        if cleaned_up:
            texts = TextColumn.of(list(map(_text, cleaned_up.values())))
            for index in self._play_clean(np.array(list(cleaned_up), np.int64), texts).tolist():
                token.check()
                self._play(index, cleaned_up[index], self._notation)
        ends = group._replace(boards=self._ends)
        self._replays.has_problem[group.rows] = True
        is_read = self._replays.lengths[group.rows] >= 0
        self._replays.has_arrived[group.rows] = _meet_their_goals(ends) & is_read
        return ends

    def _play_clean(self, indices: Int64, texts: TextColumn) -> Int64:
        """Play the clean texts, and return the indices in the group of all others."""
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
        """Record why moves are illegal. Rows with the same error share one message."""
        errors = illegal_at.astype(np.int64) << 32 | culprits
        order = errors.argsort()
        for same in np.split(order, np.flatnonzero(np.diff(errors[order])) + 1):
            if not len(same):
                continue
            culprit = int(culprits[same[0]])
            move = culprit if self._notation == "numbers" else "UDLR"[culprit % 4] * (culprit // 4)
            is_tile = culprit < self._ends.shape[1]
            why = why_illegal(move, self._notation, self._group.metric, is_tile)
            self._replays.blame(rows[same], illegal_move(int(illegal_at[same[0]]), why))

    def _play(self, index: int, moves: Any, notation: str) -> None:
        group, replays, row = self._group, self._replays, self._group.rows[index]
        start = group.board(group.boards[index])
        if is_slide_solution(moves):  # which may count its moves in the other metric
            moves, notation = moves.directions("blank"), "blank"
        try:
            length = count_moves(start, moves, notation, group.metric)
            played = play_moves(start, moves, notation, group.metric)
            if played.is_ambiguous:
                raise InvalidInputError(f"at move {played.length + 1}, {played.why_illegal}")
        except Exception as error:
            replays.blame(row, error)
            return
        self._record(index, length, played)

    def _record(self, index: int, length: int, played: Played) -> None:
        self._ends[index] = played.end.tiles
        self._replays.record(self._group.rows[index], length, played.length, played.why_illegal)


def _texts(submissions: Column, rows: Int64) -> TextColumn:
    if isinstance(submissions, TextColumn) and not submissions.others:
        return submissions.take(rows)
    return TextColumn.of([_text(submissions[row]) for row in rows.tolist()])


def _text(submission: object) -> str:
    """Write a submission as text that is clean only if it is, and then means the same."""
    if isinstance(submission, np.ndarray):
        submission = submission.tolist()
    if isinstance(submission, list | tuple) and submission:
        if (kinds := set(map(type, submission))) == {int}:
            with suppress(ValueError):  # a huge number
                return str(list(submission))
        if kinds == {str} and all(map(str.isalnum, submission)):
            submission = " ".join(submission)
    return submission if isinstance(submission, str) else _NOT_CLEAN


def _meet_their_goals(group: Group) -> Bool:
    boards, goals = group.boards, group.goals
    if group.labels is not None:  # tiles with one label stand in for each other
        alike = np.array(numbered(group.labels, group.labels[0]))
        boards, goals = alike[boards], alike[goals]
    agrees = boards == goals
    agrees[:, list(group.open_cells)] = True
    are_met: Bool = agrees.all(axis=1)
    return are_met
