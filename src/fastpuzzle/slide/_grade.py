"""The fast path for grading boards: submissions are played, and boards solved, many at a time."""

import math
from collections.abc import Callable, Iterator
from contextlib import suppress

import numpy as np

from fastpuzzle._engine.domain import Problems
from fastpuzzle._engine.grading import brief_limits, replay
from fastpuzzle._model import Bool, Int64
from fastpuzzle._model.column import TextColumn
from fastpuzzle._model.errors import illegal_move
from fastpuzzle._model.grade import Replays
from fastpuzzle._model.replies import answer_in
from fastpuzzle._model.results import PENDING
from fastpuzzle._model.rows import Column
from fastpuzzle._runtime.cancel import CancelToken
from fastpuzzle._runtime.results import ResultBuffer
from fastpuzzle._runtime.threads import ThreadPool
from fastpuzzle.slide._groups import Group, solvable_runs
from fastpuzzle.slide._replay import play_clean_answers
from fastpuzzle.slide._search.methods import solve_runs
from fastpuzzle.slide._search.run import Run
from fastpuzzle.slide._text.moves import why_illegal
from fastpuzzle.slide._text.submissions import cleaned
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

    def played(group: Group) -> Group:
        return _played(problems, group, submissions, replays, pool.token)

    # Only the verdict on a solution needs the search to finish. So large boards are played first.
    # Small ones are played last, and only as far as the time slice let them be solved.
    small = [group for group in groups if not _may_take_long(group)]
    large = list(filter(_may_take_long, groups))
    ends, runs = list(map(played, large)), solvable_runs(small, out)
    for group in large:
        is_solution = (replays.has_arrived & (replays.illegal_at < 0))[group.rows]
        runs += solvable_runs([group.only(is_solution)], out)
        runs += _brief_runs(group.only(~is_solution), out)
    solve_runs(runs, out, pool)
    ends += (played(group.only(out.status[group.rows] != PENDING)) for group in small)

    def solve_ends(out: ResultBuffer) -> None:
        kept = (group.only(group.rows < len(out.status)) for group in ends)
        pending = (group.only(out.status[group.rows] == PENDING) for group in kept)
        solve_runs([run for group in pending for run in _brief_runs(group, out)], out, pool)

    return solve_ends


def _may_take_long(group: Group) -> bool:
    return math.prod(group.shape) > _MAX_QUICK_CELLS


def _brief_runs(group: Group, results: ResultBuffer) -> list[Run]:
    """Make the runs of searches on which no verdict depends."""
    limits = brief_limits(group.options) if _may_take_long(group) else group.options.limits
    return [run._replace(limits=limits) for run in solvable_runs([group], results)]


def _played(
    problems: Problems, group: Group, submissions: Column, replays: Replays, token: CancelToken
) -> Group:
    """Record what the submissions do. Return the group at the ends of their legal moves.

    Those that are clean, or can be cleaned, are played in bulk. The engine plays the others.
    """
    ends, left = group._replace(boards=group.boards.copy()), np.arange(len(group.rows))
    notation = group.options.directions or "numbers"

    def clean_text(row: int) -> str:
        token.check()
        if isinstance(submission := submissions[row], Iterator):  # it can be read only once
            return _NOT_CLEAN
        try:
            return _text(cleaned(answer_in(submission), notation, group.labels))
        except Exception:  # the engine reports it
            return _NOT_CLEAN

    if group.labels is None or notation != "numbers":
        left = _play_clean(ends, left, _texts(submissions, group.rows), notation, replays)
        texts = TextColumn.of(list(map(clean_text, group.rows[left].tolist())))
        left = _play_clean(ends, left, texts, notation, replays)
    replays.has_problem[group.rows] = True
    replays.has_arrived[group.rows] = _meet_their_goals(ends) & (replays.lengths[group.rows] >= 0)
    for index, row in zip(left.tolist(), group.rows[left].tolist(), strict=True):
        token.check()
        ends.boards[index] = replay(problems.problem(row), submissions[row], row, replays).tiles
    return ends


def _play_clean(
    group: Group, indices: Int64, texts: TextColumn, notation: str, replays: Replays
) -> Int64:
    """Play the clean texts on these boards of the group. Return the indices of all others."""
    if not len(indices):
        return indices
    rows, boards = group.rows[indices], group.boards[indices]
    lengths, illegal_at, culprits = play_clean_answers(
        boards, group.shape[1], texts, notation, group.metric == "multi"
    )
    group.boards[indices] = boards
    replays.lengths[rows], replays.illegal_at[rows] = lengths, illegal_at
    # Rows with the same error share one message.
    errors = illegal_at.astype(np.int64) << 32 | culprits
    illegal = np.flatnonzero(illegal_at >= 0)
    order = illegal[errors[illegal].argsort()]
    for same in filter(len, np.split(order, np.flatnonzero(np.diff(errors[order])) + 1)):
        culprit = int(culprits[same[0]])
        move = culprit if notation == "numbers" else "UDLR"[culprit % 4] * (culprit // 4)
        why = why_illegal(move, notation, group.metric, is_tile=culprit < boards.shape[1])
        replays.blame(rows[same], illegal_move(int(illegal_at[same[0]]), why))
    unclean: Int64 = indices[lengths < 0]
    return unclean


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
