"""Grading, for any puzzle: solve the start, play the answer, and solve where it ends."""

from collections.abc import Callable
from typing import Any, TypeAlias

import numpy as np

from fastpuzzle._model import Bool, Int32
from fastpuzzle._model.batch import INVALID, LIMIT, MOVES_COLUMN, UNSOLVABLE, Results, Rows
from fastpuzzle._model.errors import MORE_TIME, as_puzzle_error, plural
from fastpuzzle._model.fields import DictionaryColumn
from fastpuzzle._model.grade import (
    ILLEGAL,
    LONGER,
    NO_PROBLEM,
    SHORTEST,
    SOLVED,
    UNFINISHED,
    UNREADABLE,
    VERDICTS,
    Grade,
    GradeColumns,
    Graded,
    Grades,
)
from fastpuzzle._model.options import Limits, Options
from fastpuzzle._runtime.results import ResultBuffer, TimeSlice
from fastpuzzle._runtime.runner import Work
from fastpuzzle._runtime.threads import ThreadPool

Grader: TypeAlias = Work[Rows, Graded]  # on rows that have their answers as an option

_BRIEF_SECONDS = 0.2


def brief_limits(options: Options) -> Limits:
    """For a search whose result cannot change the verdict. It is brief unless a limit is given."""
    if "time_limit" in options.given:
        return options.limits
    return options.limits._replace(time_limit=_BRIEF_SECONDS, max_built=0)


class Replays:
    """What the answers of a chunk did. A row that is never recorded is not a problem."""

    def __init__(self, rows: int) -> None:
        self.has_problem: Bool = np.zeros(rows, np.bool_)
        self.has_arrived: Bool = np.zeros(rows, np.bool_)
        self.lengths: Int32 = np.full(rows, -1, np.int32)  # -1 if the answer is unreadable
        self.illegal_at: Int32 = np.full(rows, -1, np.int32)
        self._faults = {"": 0}
        self._fault_of_row: Int32 = np.zeros(rows, np.int32)

    def blame(self, rows: Any, fault: Exception) -> None:
        """Say why the answer of this row, or of these, is illegal or unreadable."""
        text = str(as_puzzle_error(fault))
        self._fault_of_row[rows] = self._faults.setdefault(text, len(self._faults))

    def faults(self, rows: int) -> DictionaryColumn:
        return DictionaryColumn(list(self._faults), self._fault_of_row[:rows])


def judge(
    starts: Results[Any],
    replays: Replays,
    solve_ends: Callable[[ResultBuffer], object],
    time_slice: TimeSlice,
) -> Graded:
    """`solve_ends` answers the pending rows, each from where its legal moves end."""
    results = ResultBuffer(len(starts), time_slice.renewed())
    has_no_end = (replays.has_arrived | (replays.lengths < 0))[: len(starts)]
    is_settled = has_no_end | (starts.status == UNSOLVABLE)
    results.status[is_settled] = INVALID  # any status that is not pending
    solve_ends(results)
    ends = results.close(starts.problems)

    done = slice(len(ends))
    length, illegal_at = replays.lengths[done], replays.illegal_at[done]
    has_arrived, shortest = replays.has_arrived[done], starts.lengths[done].copy()
    is_solution = has_arrived & (illegal_at < 0)
    # A search that was cut short may yet have ruled out everything shorter than the answer.
    is_least = is_solution & (length == starts.lower_bounds[done])
    shortest[is_least] = length[is_least]
    verdicts = np.full(len(ends), UNFINISHED, np.uint8)
    for verdict, is_due in (
        (SOLVED, is_solution),
        (LONGER, is_solution & (shortest >= 0)),
        (SHORTEST, is_least),
        (ILLEGAL, illegal_at >= 0),
        (UNREADABLE, length < 0),
        (NO_PROBLEM, ~replays.has_problem[done]),
    ):
        verdicts[is_due] = verdict
    remaining = np.where(has_arrived, np.int32(0), ends.lengths)

    faults = replays.faults(len(ends))
    is_unknown = (shortest < 0) | ((remaining < 0) & (length >= 0))
    remarks = {}
    for row in np.flatnonzero(is_unknown).tolist():
        why = _why_unknown(starts, ends, row, shortest[row] < 0, verdicts[row] == NO_PROBLEM)
        remarks[row] = "; ".join(filter(None, (faults.names[faults.numbers[row]], why)))
    counts = length, shortest, remaining, illegal_at
    return Graded(
        GradeColumns(DictionaryColumn(VERDICTS, verdicts), *counts, faults.with_texts(remarks))
    )


def _why_unknown(
    starts: Results[Any], ends: Results[Any], row: int, lacks_shortest: bool, is_faulty: bool
) -> str:
    if is_faulty or starts.status[row] == UNSOLVABLE:
        return starts.message(row)
    if ends.status[row] == UNSOLVABLE:
        return "the goal can no longer be reached"
    bounds = [
        f"from {origin}, it takes at least {plural(int(answers.lower_bounds[row]), 'move')}"
        for origin, answers, is_open in (
            ("the start", starts, lacks_shortest),
            ("the answer's end", ends, ends.status[row] == LIMIT),
        )
        if is_open
    ]
    return f"time or memory ran out: {', and '.join(bounds)}; {MORE_TIME}"


def one_answer(start: object, moves: object) -> Rows:
    return Rows([start], None, {MOVES_COLUMN: [moves]})


def grade_one(grader: Grader, row: Rows, threads: int | None) -> Grade:
    with ThreadPool(threads) as pool:
        return Grades([grader(row, pool, TimeSlice())])[0]
