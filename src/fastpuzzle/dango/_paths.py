"""All shortest solutions of a problem, and their number for each row of a batch."""

from collections.abc import Iterator
from functools import partial

import numpy as np

from fastpuzzle._model.batch import OPTIMAL, UNSOLVABLE, Answers, Rows
from fastpuzzle._model.errors import LimitError
from fastpuzzle._model.options import Limits
from fastpuzzle._runtime.results import Lease, ResultBuffer
from fastpuzzle._runtime.rows import admitted_rows
from fastpuzzle._runtime.runner import Work
from fastpuzzle._runtime.threads import ThreadPool
from fastpuzzle._search.all_paths import ShortestPaths
from fastpuzzle.dango._methods import answer_rows, path_within
from fastpuzzle.dango._rules import Problem, Rules, move_code
from fastpuzzle.dango._solution import DangoSolution, Problems


class _Explorer:
    def __init__(self, problem: Problem, pool: ThreadPool) -> None:
        self._problem, self._pool = problem, pool

    def steps(self, state: bytes) -> Iterator[tuple[int, bytes]]:
        setup = self._problem.setup
        return ((move_code(move), setup.after(state, move)) for move in setup.legal_moves(state))

    def path_within(self, state: bytes, length: int, deadline: float) -> bytes | None:
        return path_within(self._problem._replace(start=state), length, self._pool, deadline)


def paths_of(
    problem: Problem, first: DangoSolution, limits: Limits, pool: ThreadPool
) -> ShortestPaths[bytes]:
    return ShortestPaths(_Explorer(problem, pool), problem.start, first, limits.time_limit)


def solver(rules: Rules, limits: Limits, counts_paths: bool) -> Work[Rows, Answers[DangoSolution]]:
    return partial(_answer_and_count if counts_paths else answer_rows, rules, limits)


def _answer_and_count(
    rules: Rules, limits: Limits, rows: Rows, pool: ThreadPool, lease: Lease
) -> Answers[DangoSolution]:
    answers = answer_rows(rules, limits, rows, pool, lease)
    assert isinstance(answers.problems, Problems)
    counts = []
    for row in admitted_rows(ResultBuffer(len(answers), lease.renewed()), pool.token):
        status = answers.status[row]
        counts.append(0 if status == UNSOLVABLE else -1)
        if status == OPTIMAL:
            paths = paths_of(answers.problems.problem(row), answers.solution(row), limits, pool)
            try:
                counts[row] = _fitting(paths.count())
            except LimitError as error:
                answers.remark(row, f"the shortest solutions were not counted: {error}")
    return answers.counted(np.array(counts, np.int64))


def _fitting(count: int) -> int:
    if count >> 63:
        raise LimitError(f"there are {count}, which is past 64 bits")
    return count
