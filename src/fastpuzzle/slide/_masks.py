"""For many boards at once: which of the blank's four directions begin a shortest solution."""

from itertools import product

import numpy as np

from fastpuzzle._model import Bool
from fastpuzzle._model.row_options import options_of_rows
from fastpuzzle._model.rows import Rows
from fastpuzzle._runtime.results import ResultBuffer, TimeSlice
from fastpuzzle._runtime.threads import ThreadPool
from fastpuzzle.slide._groups import read_groups, solvable_runs
from fastpuzzle.slide._options import SlideOptions
from fastpuzzle.slide._rules import longest_push, neighbour_table
from fastpuzzle.slide._search.methods import have_lengths, solve_runs
from fastpuzzle.slide._search.run import Run


def mask_rows(options: SlideOptions, rows: Rows, pool: ThreadPool, time_slice: TimeSlice) -> Bool:
    results = ResultBuffer(len(rows), time_slice)
    groups = read_groups(rows, options_of_rows(rows, options), results)
    # A mask needs the first shortest solution, whatever method a row asks for.
    runs = [
        run._replace(limits=run.limits._replace(optimal=True, ties="first"))
        for run in solvable_runs(groups, results)
    ]
    solve_runs(runs, results, pool)
    solved = results.close()

    first_codes = np.full(len(rows), 4, np.uint8)
    moving = np.flatnonzero(solved.lengths > 0)
    first_codes[moving] = solved.codes[solved.offsets[moving]]
    mask: Bool = first_codes[:, None] == np.arange(4)
    for code, run in product(range(1, 4), runs):
        children = run
        for _ in range(longest_push(run.shape, run.metric)):
            children = _after_step(children, code, (first_codes < code) & ~mask[:, code])
            if not len(children.rows):
                break
            verdicts = have_lengths(children, solved.lengths[children.rows] - 1, pool)
            mask[children.rows, code] = verdicts > 0
            halted = children.rows[verdicts < 0]
            mask[halted], first_codes[halted] = False, 4
    return mask[: len(solved)]


def _after_step(run: Run, code: int, is_wanted: Bool) -> Run:
    """Return the boards after this step, for the wanted rows where it is legal."""
    blanks = (run.goal_cells == run.goal_blank).argmax(axis=1)
    cells = neighbour_table(run.shape)[blanks, code]
    chosen = (cells >= 0) & is_wanted[run.rows]
    goal_cells, each = run.goal_cells[chosen], np.arange(chosen.sum())
    goal_cells[each, blanks[chosen]] = goal_cells[each, cells[chosen]]
    goal_cells[each, cells[chosen]] = run.goal_blank
    return run._replace(rows=run.rows[chosen], goal_cells=goal_cells)
