"""All shortest solutions of a problem, and their number for each row of a batch."""

from collections.abc import Iterator

import numpy as np

from fastpuzzle._model.batch import OPTIMAL, UNSOLVABLE, Results, Rows
from fastpuzzle._model.errors import LimitError
from fastpuzzle._model.options import Limits
from fastpuzzle._model.row_options import options_of_rows
from fastpuzzle._runtime.results import ResultBuffer, TimeSlice
from fastpuzzle._runtime.rows import admitted_rows
from fastpuzzle._runtime.threads import ThreadPool
from fastpuzzle._search.all_paths import ShortestPaths
from fastpuzzle.dango._methods import answer_rows, path_within
from fastpuzzle.dango._options import DangoOptions
from fastpuzzle.dango._rules import Problem, move_code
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


def counts_paths(sample: Rows, options: DangoOptions) -> bool:
    """Whether the batch's results have `shortest_paths`."""
    return options.count_solutions or "count_solutions" in sample.options


def answer_and_count(
    options: DangoOptions, rows: Rows, pool: ThreadPool, time_slice: TimeSlice
) -> Results[DangoSolution]:
    """The runner's work: solve a chunk, and count the solutions of the rows that ask for it."""
    own = options_of_rows(rows, options)
    answers = answer_rows(own, rows, pool, time_slice)
    if not counts_paths(rows, options):
        return answers
    assert isinstance(answers.problems, Problems)
    counts = []
    for row in admitted_rows(ResultBuffer(len(answers), time_slice.renewed()), pool.token):
        status = answers.status[row]
        is_wanted = status in (OPTIMAL, UNSOLVABLE) and own.of_row(row).count_solutions
        counts.append(0 if is_wanted and status == UNSOLVABLE else -1)
        if is_wanted and status == OPTIMAL:
            problem, limits = answers.problems.problem(row), own.of_row(row).limits
            try:
                counts[row] = _fitting(
                    paths_of(problem, answers.solution(row), limits, pool).count()
                )
            except LimitError as error:
                answers.remark(row, f"the shortest solutions were not counted: {error}")
    return answers.counted(np.array(counts, np.int64))


def _fitting(count: int) -> int:
    if count >> 63:
        raise LimitError(f"there are {count}, which is past 64 bits")
    return count
