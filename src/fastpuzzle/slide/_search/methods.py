"""What the rest of the package may ask of the searches, and which search answers.

The kernels load only when a board needs them, which keeps the import short.
"""

from collections.abc import Callable, Iterable, Iterator
from functools import partial
from itertools import pairwise
from operator import attrgetter
from typing import Any

import numpy as np
from numpy.typing import NDArray

from fastpuzzle._model import Int32, UInt16
from fastpuzzle._model.batch import PENDING
from fastpuzzle._model.errors import out_of_memory
from fastpuzzle._model.options import DEFAULT_EFFORT, Limits
from fastpuzzle._runtime.cancel import now
from fastpuzzle._runtime.results import ResultBuffer
from fastpuzzle._runtime.threads import ThreadPool
from fastpuzzle._search.watch import Fallback, is_shown
from fastpuzzle.slide._rules import Shape
from fastpuzzle.slide._search.run import Run
from fastpuzzle.slide._search.small import has_whole_table, whole_table

# Each comes so late that, where a proof is within reach, it takes about a tenth of the time so far.
_SECONDS_BEFORE_EFFORT = {2: 1.5, DEFAULT_EFFORT: 6.0}
_MAX_INSTANT_CELLS = 900  # a solution of these is quick enough to be found after the time is up


def solve_runs(runs: Iterable[Run], results: ResultBuffer, pool: ThreadPool) -> None:
    searches = []
    for run in runs:
        if not has_whole_table(run):
            searches.append(run)
            continue
        try:
            whole_table(*run.shape, run.goal_blank).answer_boards(run.homes, run.rows, results)
        except MemoryError:
            for row in run.rows[results.status[run.rows] == PENDING].tolist():
                results.fail(row, out_of_memory())
    if not searches:
        return
    for run in _in_row_order(searches):
        solve_run = _method_for(run)
        while len(run.rows) and results.may_begin(run.first_row):
            try:
                solve_run(run, run.limits, results, pool)
                break
            except MemoryError:
                failed = int((results.status[run.rows] == PENDING).argmax())
                results.fail(run.rows[failed], out_of_memory())
                run = run.part(failed + 1)


def _method_for(run: Run) -> Callable[[Run, Limits, ResultBuffer, ThreadPool], None]:
    """The search kernels load only when a board needs them, which keeps the import short."""
    needs_proof = run.limits.optimal
    if run.variant is not None:
        from fastpuzzle.slide._search.variants.methods import is_small

        needs_proof |= is_small(run.variant)
    if needs_proof:
        from fastpuzzle.slide._search.kernels import solve_shortest

        return solve_shortest
    from fastpuzzle.slide._search.suboptimal.solve import solve_suboptimally

    return solve_suboptimally


def have_lengths(run: Run, lengths: Int32, pool: ThreadPool) -> NDArray[np.int8]:
    """As `ida.have_lengths`, by the best method for the boards."""
    if has_whole_table(run):
        distances = whole_table(*run.shape, run.goal_blank).board_distances(run.homes)
        return np.equal(distances, lengths).astype(np.int8)
    from fastpuzzle._search import ida
    from fastpuzzle.slide._search.kernels import kernels_for

    return ida.have_lengths(
        kernels_for(run, run.limits, pool), run.homes, run.limits.time_limit, lengths
    )


def _in_row_order(runs: list[Run]) -> list[Run]:
    """Cut runs where they interleave, so that a chunk cut short throws no answer away."""
    if len(runs) == 1:
        return runs
    all_rows = np.sort(np.concatenate([run.rows for run in runs]))
    parts = []
    for run in runs:
        gaps = np.flatnonzero(np.diff(all_rows.searchsorted(run.rows)) > 1) + 1
        parts += [run.part(*span) for span in pairwise([0, *gaps.tolist(), len(run.rows)])]
    return sorted(parts, key=attrgetter("first_row"))


def path_within(run: Run, length: int, pool: ThreadPool, deadline: float) -> bytes | None:
    """Return one board's first path of this length, given that none is shorter.

    Raises TimeoutError.
    """
    [homes] = run.homes
    if has_whole_table(run):
        path = whole_table(*run.shape, run.goal_blank).board_path(homes.tobytes())
        return path if len(path) == length else None
    from fastpuzzle._search import ida
    from fastpuzzle.slide._search.kernels import kernels_for

    return ida.path_within(kernels_for(run, run.limits, pool), homes, length, deadline)


def fallbacks_for(run: Run, pool: ThreadPool) -> Iterator[Fallback]:
    """Yield ever slower ways to solve one board without proof, while its search goes on."""
    limits = run.limits
    if limits.optimal or (limits.effort and is_shown()):
        yield Fallback(partial(_without_proof, run, limits, pool, 0))
    if limits.optimal:
        for effort, seconds in _SECONDS_BEFORE_EFFORT.items():
            yield Fallback(partial(_without_proof, run, limits, pool, effort), seconds)


def _without_proof(
    run: Run, limits: Limits, pool: ThreadPool, effort: int, deadline: float
) -> bytes | None:
    from fastpuzzle.slide._search.ida.tiers import MAX_PDB_CELLS
    from fastpuzzle.slide._search.suboptimal.solve import solve_run_without_proof

    [homes] = run.homes
    if len(homes) > _MAX_INSTANT_CELLS and now() > deadline:
        return None
    if len(homes) <= MAX_PDB_CELLS or not limits.optimal:  # the search has the other threads
        pool = ThreadPool(1, pool.token)
    return solve_run_without_proof(run, effort, pool, deadline)[0]


def quick_bound(run: Run, pool: ThreadPool) -> int:
    """The bound that needs no search."""
    from fastpuzzle._search import ida
    from fastpuzzle.slide._search.kernels import kernel_without_tables

    kernel = kernel_without_tables(run, pool.token, ida.UNLIMITED)
    return int(ida.heuristics(kernel, run.homes)[0])


def linear_conflict_bounds(
    homes: UInt16, shape: Shape, goal_blanks: Any, pool: ThreadPool
) -> Int32:
    from fastpuzzle._search import ida
    from fastpuzzle.slide._search.ida.tiers import manhattan_kernel

    values = np.empty(len(homes), np.int32)
    for goal_blank in np.unique(goal_blanks).tolist():
        kernel = manhattan_kernel(shape, goal_blank, pool.token, ida.UNLIMITED)
        values[goal_blanks == goal_blank] = ida.heuristics(kernel, homes[goal_blanks == goal_blank])
    return values


def table_bounds(run: Run, pool: ThreadPool) -> Any:
    from fastpuzzle._search import ida
    from fastpuzzle.slide._search.kernels import strongest_kernel

    if has_whole_table(run):
        return whole_table(*run.shape, run.goal_blank).board_distances(run.homes)
    return ida.heuristics(strongest_kernel(run, run.limits, pool), run.homes)


def prepare_tables(run: Run, pool: ThreadPool) -> Callable[[], bool] | None:
    """Build and load the tables for the run's goal.

    Returns a function that tells whether they are now on disk, or None if none is stored there.
    """
    from fastpuzzle.slide._search.ida.tiers import tiers_for
    from fastpuzzle.slide._search.variants.methods import climbers_of

    climbers = []
    if run.variant:
        climbers = climbers_of(run.variant)
    elif has_whole_table(run):
        whole_table(*run.shape, run.goal_blank)
    else:
        climbers = [tiers_for(run.shape, run.goal_blank)]
    for climber in climbers:
        climber.prepare(pool)
    stored = [climber for climber in climbers if climber.has_tables]
    return (lambda: all(climber.is_stored() for climber in stored)) if stored else None


def backend_name() -> str:
    """Name the backend that searches with pattern databases on this CPU."""
    from fastpuzzle.slide._search.ida.backends import quickest

    return quickest()


def is_table_sound(name: str) -> bool:
    """Tell whether the stored table of this name passes its checks."""
    from fastpuzzle.slide._search.pdb.store import load

    return load(name) is not None
