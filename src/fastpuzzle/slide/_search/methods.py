"""What the rest of the package may ask of the searches, and which search answers.

    plain, up to 10 cells       small.py: a table of all boards
    plain, larger               ida/: IDA*, which escalates to pattern databases
    variant, few boards         variants/small.py: a table of all distances
    variant, few plain goals    variants/relabellings.pyx: the plain kernels, for each such goal
    any other variant           variants/tiers.py: IDA*, which escalates to domain abstractions
    no proof is needed          suboptimal/: a brief attempt at a proof, and then beams

`solve_runs` and `kernels_for` make that choice. Imports inside functions are of the modules that
load tables or beams. They take longer to import than an easy board takes to solve.
"""

from collections.abc import Callable, Iterable, Iterator
from functools import partial
from itertools import pairwise
from operator import attrgetter
from typing import Any

import numpy as np
from numpy.typing import NDArray

from fastpuzzle._model import Int32
from fastpuzzle._model.errors import MORE_TIME, NO_PROOF, out_of_memory
from fastpuzzle._model.options import DEFAULT_EFFORT, Limits
from fastpuzzle._model.results import PENDING
from fastpuzzle._runtime.cancel import CancelToken, now
from fastpuzzle._runtime.results import ResultBuffer
from fastpuzzle._runtime.threads import ThreadPool
from fastpuzzle._search import ida
from fastpuzzle._search.escalation import Escalator
from fastpuzzle._search.watch import Fallback, is_shown
from fastpuzzle.slide._rules import Shape, length_of
from fastpuzzle.slide._search.heuristics import ExactKernel, TileKernel
from fastpuzzle.slide._search.ida.tiers import MAX_PDB_CELLS, manhattan_kernel, plain_escalator
from fastpuzzle.slide._search.run import Run
from fastpuzzle.slide._search.small import MAX_TABLED_CELLS, has_whole_table, whole_table
from fastpuzzle.slide._search.variants.boundaries import boundary_kernel
from fastpuzzle.slide._search.variants.relabellings import RelabellingKernel, has_few_plain_goals
from fastpuzzle.slide._search.variants.small import distance_kernel, is_small

# The attempt at a proof where none is needed:
_MOSTLY_PROVEN_CELLS = 16  # up to here, a proof with tables is mostly quicker than a beam
_NODES_FOR_PROOF = 40_000_000  # about as long as the beams take
_COST_OF_VARIANT_NODE = 8
# By effort, without tables.
_QUICK_NODES = (5_120, 16_000, 48_000, 144_000, 440_000, *(1_280_000 << step for step in range(6)))

# Each fallback comes so late that it takes about a tenth of the time so far, on a provable board.
_SECONDS_BEFORE_EFFORT = {2: 1.5, DEFAULT_EFFORT: 6.0}
_MAX_INSTANT_CELLS = 900  # a solution of these is quick enough to be found after the time is up


def solve_runs(runs: Iterable[Run], results: ResultBuffer, pool: ThreadPool) -> None:
    """Answer the rows of all runs. If memory runs out, only the row that needed it fails."""
    searches = []
    for run in runs:
        if not has_whole_table(run):
            searches.append(run)
            continue
        try:
            whole_table(*run.shape, run.goal_blank).answer_boards(run.goal_cells, run.rows, results)
        except MemoryError:
            for row in run.rows[results.status[run.rows] == PENDING].tolist():
                results.fail(row, out_of_memory())
    for run in _in_row_order(searches):
        is_proven = run.limits.optimal or (run.variant and is_small(run.variant))
        while len(run.rows) and results.may_begin(run.first_row):
            try:
                (_solve_shortest if is_proven else _solve_quickly)(run, results, pool)
                break
            except MemoryError:
                failed = int((results.status[run.rows] == PENDING).argmax())
                results.fail(run.rows[failed], out_of_memory())
                run = run.part(failed + 1)


def kernels_for(run: Run, pool: ThreadPool, max_nodes: int = ida.UNLIMITED) -> Iterable[ida.Kernel]:
    """Return the IDA* kernels for a run. They halt once they have taken `max_nodes`."""
    variant = run.variant
    if variant and is_small(variant):
        return [distance_kernel(variant, pool.token, max_nodes)]
    if variant and has_few_plain_goals(variant):

        def plain_kernels(goal_blank: int) -> Iterable[ida.Kernel]:
            return plain_escalator(run.shape, goal_blank).kernels(run.limits, pool, max_nodes)

        return [RelabellingKernel(pool.token, max_nodes, variant, plain_kernels)]
    return _escalator(run).kernels(run.limits, pool, max_nodes)


def _escalator(run: Run) -> Escalator:
    if run.variant is None:
        return plain_escalator(run.shape, run.goal_blank)
    from fastpuzzle.slide._search.variants.tiers import variant_escalator

    return variant_escalator(run.variant)


def _kernel_without_tables(run: Run, token: CancelToken, budget: int) -> ida.Kernel:
    if run.variant is None:
        return manhattan_kernel(run.shape, run.goal_blank, token, budget)
    return boundary_kernel(run.variant, token, budget)


def _in_row_order(runs: list[Run]) -> list[Run]:
    """Split runs where they interleave, so that a chunk that ends early throws no result away."""
    if len(runs) <= 1:
        return runs
    all_rows = np.sort(np.concatenate([run.rows for run in runs]))
    parts = []
    for run in runs:
        gaps = np.flatnonzero(np.diff(all_rows.searchsorted(run.rows)) > 1) + 1
        parts += [run.part(*span) for span in pairwise([0, *gaps.tolist(), len(run.rows)])]
    return sorted(parts, key=attrgetter("first_row"))


def _solve_shortest(run: Run, results: ResultBuffer, pool: ThreadPool) -> None:
    kernels, advice = kernels_for(run, pool), f"{MORE_TIME}, or {NO_PROOF}"
    ida.solve_rows(kernels, run.goal_cells, run.limits.time_limit, run.rows, results, advice)


def _solve_quickly(run: Run, results: ResultBuffer, pool: ThreadPool) -> None:
    for index, row in enumerate(run.rows.tolist()):
        if not results.may_begin(row):
            return
        codes, nodes, bound = _quick_solution(run.part(index, index + 1), pool)
        results.record(row, codes, nodes, bound, length_of(codes, run.metric))


def _quick_solution(run: Run, pool: ThreadPool) -> tuple[bytes, int, int | None]:
    """Return one board's moves, the nodes, and a lower bound unless the moves are proven shortest.

    Whether a small board gets its proof depends on the tables at hand.
    """
    from fastpuzzle.slide._search.suboptimal.solve import solve_run_without_proof

    [goal_cells], limits, tried = run.goal_cells, run.limits, ida.Attempt(None, 0, 0, 0)
    if (
        len(goal_cells) <= _MOSTLY_PROVEN_CELLS
        and limits.effort >= DEFAULT_EFFORT
        and limits.max_built
    ):
        max_nodes = _NODES_FOR_PROOF // (1 if run.variant is None else _COST_OF_VARIANT_NODE)
        tried = ida.solve(kernels_for(run, pool, max_nodes), goal_cells, limits.time_limit)
        if tried.codes is not None:
            return tried.codes, tried.nodes, None

    deadline = now() + limits.time_limit - tried.seconds
    kernel = _kernel_without_tables(run, pool.token, _QUICK_NODES[limits.effort])
    proof = ida.solve([kernel], goal_cells, max(0, deadline - now()) / 2)  # half is for beams
    if proof.codes is not None:
        return proof.codes, tried.nodes + proof.nodes, None

    codes, nodes = solve_run_without_proof(run, limits.effort, pool, deadline)
    return codes, tried.nodes + proof.nodes + nodes, max(tried.lower_bound, proof.lower_bound)


def have_lengths(run: Run, lengths: Int32, pool: ThreadPool) -> NDArray[np.int8]:
    """For each board, return 1 if it has a path of its length, 0 if not, and -1 if time ran out.

    No board may have a shorter path.
    """
    if has_whole_table(run):
        distances = whole_table(*run.shape, run.goal_blank).board_distances(run.goal_cells)
        return np.equal(distances, lengths).astype(np.int8)
    return ida.have_lengths(kernels_for(run, pool), run.goal_cells, run.limits.time_limit, lengths)


def path_within(run: Run, length: int, pool: ThreadPool, deadline: float) -> bytes | None:
    """Return one board's first path of this length, given that none is shorter.

    Raises TimeoutError.
    """
    [goal_cells] = run.goal_cells
    if has_whole_table(run):
        path = whole_table(*run.shape, run.goal_blank).board_path(goal_cells.tobytes())
        return path if len(path) == length else None
    return ida.path_within(kernels_for(run, pool), goal_cells, length, deadline)


def fallbacks_for(run: Run, pool: ThreadPool) -> Iterator[Fallback]:
    """Yield ever slower ways to solve one board without proof, while its search goes on."""
    limits = run.limits
    if limits.optimal or (limits.effort and is_shown()):
        yield Fallback(partial(_fallback, run, pool, 0))
    if limits.optimal:
        for effort, seconds in _SECONDS_BEFORE_EFFORT.items():
            yield Fallback(partial(_fallback, run, pool, effort), seconds)


def _fallback(run: Run, pool: ThreadPool, effort: int, deadline: float) -> bytes | None:
    from fastpuzzle.slide._search.suboptimal.solve import solve_run_without_proof

    cells = run.goal_cells.shape[1]
    if cells > _MAX_INSTANT_CELLS and now() > deadline:
        return None
    if cells <= MAX_PDB_CELLS or not run.limits.optimal:  # the search has the other threads
        pool = ThreadPool(1, pool.token)
    return solve_run_without_proof(run, effort, pool, deadline)[0]


def quick_bound(run: Run, pool: ThreadPool) -> int:
    """Return a lower bound for one board, which needs no search and no table."""
    kernel = _kernel_without_tables(run, pool.token, ida.UNLIMITED)
    return int(ida.heuristics(kernel, run.goal_cells)[0])


def heuristic_kernels(
    name: str, shape: Shape, goal_blank: int, pool: ThreadPool
) -> list[ida.Kernel]:
    """Return kernels whose largest value is a heuristic of `estimate`, for the plain puzzle.

    Those of "pattern" take only solvable boards, and their tables are built if need be.
    """
    common, cells = (pool.token, ida.UNLIMITED), shape[0] * shape[1]
    if name in ("misplaced", "manhattan"):
        return [TileKernel(*common, *shape, goal_blank, name == "manhattan")]
    if name == "pattern" and cells <= MAX_TABLED_CELLS:
        return [ExactKernel(*common, whole_table(*shape, goal_blank), cells)]
    kernels = [manhattan_kernel(shape, goal_blank, *common)]
    if name == "pattern" and cells <= MAX_PDB_CELLS:
        kernels.append(plain_escalator(shape, goal_blank).strongest_kernel(Limits(threads=1), pool))
    return kernels


def table_bounds(run: Run, pool: ThreadPool) -> Any:
    """Return each board's bound from the strongest tables, which are built if need be."""
    if has_whole_table(run):
        return whole_table(*run.shape, run.goal_blank).board_distances(run.goal_cells)
    if run.variant and is_small(run.variant):
        return ida.heuristics(
            distance_kernel(run.variant, pool.token, ida.UNLIMITED), run.goal_cells
        )
    return ida.heuristics(_escalator(run).strongest_kernel(run.limits, pool), run.goal_cells)


def prepare_tables(run: Run, pool: ThreadPool) -> Callable[[], bool] | None:
    """Build and load the tables for the run's goal.

    Returns a function that tells whether they are now on disk, or None if none is stored there.
    """
    variant, escalators = run.variant, []
    if has_whole_table(run):
        whole_table(*run.shape, run.goal_blank)
    elif variant and is_small(variant):
        distance_kernel(variant, pool.token, 0)
    elif variant and has_few_plain_goals(variant):
        blanks = variant.open_cells if variant.blank_is_free else [variant.goal_blank]
        escalators = [plain_escalator(run.shape, goal_blank) for goal_blank in sorted(blanks)]
    else:
        escalators = [_escalator(run)]
    stored = [tiers for escalator in escalators if (tiers := escalator.prepare(pool))]
    return (lambda: all(tiers.are_on_disk() for tiers in stored)) if stored else None
