"""Grading: solve the start, play the submission, and solve from where it ends."""

import operator
from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np

from fastpuzzle._engine.domain import DomainType, Problem, Problems
from fastpuzzle._engine.notation import Played
from fastpuzzle._engine.run import pending_problems, solve_row
from fastpuzzle._model.errors import MORE_TIME, InvalidInputError, LimitError, plural
from fastpuzzle._model.fields import DictionaryColumn
from fastpuzzle._model.grade import (
    GAVE_UP,
    ILLEGAL,
    LONGER,
    NO_PROBLEM,
    NO_SOLUTION,
    SHORTEST,
    SOLVED,
    UNDECIDED,
    UNFINISHED,
    UNREADABLE,
    VERDICTS,
    Grade,
    GradeColumns,
    Graded,
    Grades,
    Replays,
)
from fastpuzzle._model.options import Limits, Options
from fastpuzzle._model.replies import answer_in, says_unsolvable
from fastpuzzle._model.results import INVALID, LIMIT, UNSOLVABLE, Results
from fastpuzzle._model.row_options import options_of_rows
from fastpuzzle._model.rows import MOVES_COLUMN, Column, Rows
from fastpuzzle._runtime.results import ResultBuffer, TimeSlice
from fastpuzzle._runtime.row_source import admitted_rows
from fastpuzzle._runtime.runner import Work
from fastpuzzle._runtime.threads import ThreadPool

_BRIEF_SECONDS = 0.2


def grade(domain_type: DomainType, start: object, submission: object, options: Options) -> Grade:
    """Grade one submission. Only a start, a goal or an option that is faulty raises an error."""
    domain_type.parse(start, options)
    row = Rows([start], None, {MOVES_COLUMN: [submission]})
    with ThreadPool(options.threads) as pool:
        return Grades([grader(domain_type, row, options)(row, pool, TimeSlice())])[0]


def grader(domain_type: DomainType, sample: Rows, options: Options) -> Work[Rows, Graded]:
    """Return the runner's work for a batch that begins with the rows of `sample`."""
    domain_type.check_submissions(sample, options)
    return partial(_grade_rows, domain_type, options.replace(ties="any"))


def brief_limits(options: Options) -> Limits:
    """Limit a search whose result cannot change the verdict, unless the user gave a time limit."""
    if "time_limit" in options.given:
        return options.limits
    return options.limits._replace(time_limit=_BRIEF_SECONDS, max_built=0)


def _grade_rows(
    domain_type: DomainType, options: Options, rows: Rows, pool: ThreadPool, time_slice: TimeSlice
) -> Graded:
    rows, submissions = rows.without_submissions()
    out, replays = ResultBuffer(len(rows), time_slice), Replays(len(rows))
    problems = domain_type.parse_many(rows, options_of_rows(rows, options), out)
    work = submissions, replays, out, pool
    solve_ends = problems.grade_many(*work) or _grade_one_by_one(problems, *work)
    return _judge(out.close(problems), replays, solve_ends, time_slice)


def _grade_one_by_one(
    problems: Problems, submissions: Column, replays: Replays, out: ResultBuffer, pool: ThreadPool
) -> Callable[[ResultBuffer], object]:
    """Do the work of `Problems.grade_many`, for a puzzle that has no fast path."""
    ends = {}
    for row, problem in pending_problems(problems, out, pool):
        ends[row] = problem._replace(start=replay(problem, submissions[row], row, replays))
        # Only the verdict on a solution needs the search to finish.
        is_solution = replays.has_arrived[row] and replays.illegal_at[row] < 0
        limits = problem.options.limits if is_solution else brief_limits(problem.options)
        solve_row(problem, limits, row, out, pool)

    def solve_ends(out: ResultBuffer) -> None:
        for row in admitted_rows(out, pool.token):
            solve_row(ends[row], brief_limits(ends[row].options), row, out, pool)

    return solve_ends


def replay(problem: Problem, submission: object, row: int, replays: Replays) -> Any:
    """Record what a submission does. Return the state in which its legal moves end."""
    domain, start, _ = problem
    replays.has_problem[row] = True
    try:
        answer = answer_in(submission)
        if says_unsolvable(answer):
            replays.claims[row] = judge_claim(problem)
            return start
        if positions := domain.notation.read_positions(answer):
            length, played = play_positions(problem, positions)
        else:
            length, played = domain.notation.play_submission(start, answer)
    except Exception as error:
        replays.blame(row, error)
        return start
    replays.record(row, length, played.length, played.why_illegal)
    replays.has_arrived[row] = domain.is_goal(played.end)
    return played.end


def judge_claim(problem: Problem) -> int:
    """Give the verdict on an answer which says that there is no solution."""
    domain, start, options = problem
    try:
        return GAVE_UP if domain.is_solvable(start, options.limits) else NO_SOLUTION
    except LimitError:
        return UNDECIDED


def play_positions(problem: Problem, positions: list[list[list[str]]]) -> tuple[int, Played]:
    """Find the moves that lead through these positions. The first may be the start."""
    (domain, state, _), moves = problem, list[Any]()

    def as_text(state: object) -> list[list[str]]:
        return [list(map(str, line)) for line in domain.position(state)]

    has_start, why_illegal = positions[0] == as_text(state), None
    if len(positions) < 2 or any(map(operator.eq, positions, positions[1:])):
        raise InvalidInputError("the answer shows only one position, or one twice in a row")
    for position in positions[has_start:]:
        afters = ((move, domain.after(state, move)) for move in domain.legal_moves(state))
        if (step := next((step for step in afters if as_text(step[1]) == position), None)) is None:
            why_illegal = "no one move leads to that position"
            break
        moves.append(step[0])
        state = step[1]
    if not (moves or has_start):
        raise InvalidInputError("the answer's positions do not lead on from the start")
    return len(positions) - has_start, Played(domain.encode(moves), len(moves), state, why_illegal)


def _judge(
    starts: Results,
    replays: Replays,
    solve_ends: Callable[[ResultBuffer], object],
    time_slice: TimeSlice,
) -> Graded:
    """Give each row its verdict, from the solution of its start and what its submission did."""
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
    # A search that was cut short may yet have ruled out everything shorter than the submission.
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
    np.copyto(verdicts, replays.claims[done], where=replays.claims[done] > 0)
    remaining = np.where(has_arrived, np.int32(0), ends.lengths)

    errors = replays.messages(len(ends))
    is_unknown = (shortest < 0) | ((remaining < 0) & (length >= 0))
    remarks = {}
    for row in np.flatnonzero(is_unknown).tolist():
        why = _why_unknown(starts, ends, row, shortest[row] < 0, verdicts[row] == NO_PROBLEM)
        remarks[row] = "; ".join(filter(None, (errors.names[errors.numbers[row]], why)))
    counts = length, shortest, remaining, illegal_at
    columns = GradeColumns(
        DictionaryColumn(VERDICTS, verdicts), *counts, errors.with_texts(remarks)
    )
    return Graded(columns, starts.lower_bounds[done])


def _why_unknown(
    starts: Results, ends: Results, row: int, lacks_shortest: bool, is_invalid: bool
) -> str:
    if is_invalid or starts.status[row] == UNSOLVABLE:
        return starts.message(row)
    if ends.status[row] == UNSOLVABLE:
        return "the goal can no longer be reached"
    bounds = [
        f"from {origin}, it takes at least {plural(int(results.lower_bounds[row]), 'move')}"
        for origin, results, is_open in (
            ("the start", starts, lacks_shortest),
            ("the answer's end", ends, ends.status[row] == LIMIT),
        )
        if is_open
    ]
    return f"time or memory ran out: {', and '.join(bounds)}; {MORE_TIME}"
