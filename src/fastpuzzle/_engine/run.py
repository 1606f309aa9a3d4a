"""From a chunk of rows to its results. Arrays, frames and files all come through here."""

from collections.abc import Iterator

import numpy as np

from fastpuzzle._engine.domain import DomainType, Problem, Problems
from fastpuzzle._engine.paths import shortest_paths
from fastpuzzle._engine.solve import find_path
from fastpuzzle._model.errors import InvalidInputError, LimitError, PuzzleError, as_puzzle_error
from fastpuzzle._model.options import Limits, Options
from fastpuzzle._model.results import OPTIMAL, UNSOLVABLE, Results
from fastpuzzle._model.row_options import RowOptions, options_of_rows
from fastpuzzle._model.rows import Rows
from fastpuzzle._runtime.results import ResultBuffer, TimeSlice
from fastpuzzle._runtime.row_source import admitted_rows
from fastpuzzle._runtime.threads import ThreadPool


def run(
    domain_type: DomainType, options: Options, rows: Rows, pool: ThreadPool, time_slice: TimeSlice
) -> Results:
    """Parse and solve the first rows of a chunk: as many as the time slice allows."""
    own, out = options_of_rows(rows, options), ResultBuffer(len(rows), time_slice)
    problems = domain_type.parse_many(rows, own, out)
    problems.solve_many(out, pool)
    for row, problem in pending_problems(problems, out, pool):
        solve_row(problem, problem.options.limits, row, out, pool)
    results = out.close(problems)
    results.codes = results.codes.view(domain_type.code_type)
    results.offsets //= results.codes.itemsize
    if counts_solutions(rows, options):
        return _counted(results, problems, own, pool, time_slice.renewed())
    return results


def sniff(domain_type: DomainType, sample: Rows, options: Options) -> Options:
    """Check a batch's first rows, and return the options for all of its rows."""
    if sample.goals is not None and "goal" in options.given:
        raise InvalidInputError(
            "the rows have goals of their own, so one goal for all (--goal) cannot apply"
        )
    return domain_type.sniff(sample, options)


def counts_solutions(rows: Rows, options: Options) -> bool:
    """Tell whether the results of these rows have `shortest_paths`."""
    return options.counts_solutions or "count_solutions" in rows.options


def pending_problems(
    problems: Problems, out: ResultBuffer, pool: ThreadPool
) -> Iterator[tuple[int, Problem]]:
    """Yield each pending row with its problem. A faulty row is marked in `out` instead."""
    for row in admitted_rows(out, pool.token):
        try:
            problem = problems.problem(row)
        except Exception as error:
            out.fail(row, as_puzzle_error(error))
        else:
            yield row, problem


def solve_row(
    problem: Problem, limits: Limits, row: int, out: ResultBuffer, pool: ThreadPool
) -> None:
    try:
        path = find_path(problem, limits, pool)
    except PuzzleError as error:
        out.fail(row, error)
    else:
        out.record(row, *path, problem.domain.length(path.codes))


def _counted(
    results: Results,
    problems: Problems,
    own: RowOptions[Options],
    pool: ThreadPool,
    time_slice: TimeSlice,
) -> Results:
    """Add the number of shortest solutions of each row that asks for it, and -1 for the others."""
    counts = []
    for row in admitted_rows(ResultBuffer(len(results), time_slice), pool.token):
        status = results.status[row]
        is_wanted = status in (OPTIMAL, UNSOLVABLE) and own.of_row(row).counts_solutions
        counts.append(0 if is_wanted and status == UNSOLVABLE else -1)
        if is_wanted and status == OPTIMAL:
            try:
                count = shortest_paths(problems.problem(row), pool, results.solution(row)).count()
                if count >> 63:
                    raise LimitError(f"there are {count}, which is past 64 bits")
                counts[row] = count
            except LimitError as error:
                results.remarks[row] = f"the shortest solutions were not counted: {error}"
    return results.counted(np.array(counts, np.int64))
