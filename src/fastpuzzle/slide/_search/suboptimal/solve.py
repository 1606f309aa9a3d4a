"""Solving without proof: from both ends side by side, and never worse than reduction by lines.

Budgets are counts of nodes, so an unproven solution is always the same unless time or memory runs
short. Whether a small board gets its proof depends on the tables at hand.
"""

from collections import deque
from functools import partial

from fastpuzzle._model.options import DEFAULT_EFFORT, Limits
from fastpuzzle._runtime.cancel import now
from fastpuzzle._runtime.results import ResultBuffer
from fastpuzzle._runtime.threads import ThreadPool, drain
from fastpuzzle._search import ida
from fastpuzzle.slide._rules import Metric, length_of, undone
from fastpuzzle.slide._search.kernels import kernel_without_tables, kernels_for
from fastpuzzle.slide._search.run import Run
from fastpuzzle.slide._search.suboptimal.instance import Instance
from fastpuzzle.slide._search.suboptimal.stages import (
    SWEPT_CELLS,
    Stages,
    by_reduction,
    reduce_lines,
)

_MOSTLY_PROVEN_CELLS = 16
_NODES_FOR_PROOF = 40_000_000  # about as long as the beams take
_COST_OF_COLOURED_NODE = 8
# By effort, for a proof without tables.
_QUICK_NODES = (5_120, 16_000, 48_000, 144_000, 440_000, *(1_280_000 << step for step in range(6)))
_MAX_CELLS_FROM_BOTH_ENDS = 1000  # on larger boards, the two come out all but equal
_MAX_QUICK_DRIFT_CELLS = 400  # effort 0 has no time to drift on more


def solve_suboptimally(run: Run, limits: Limits, results: ResultBuffer, pool: ThreadPool) -> None:
    for index, row in enumerate(run.rows.tolist()):
        if not results.may_begin(row):
            return
        codes, nodes, bound = _solve(run.part(index, index + 1), limits, pool)
        results.record(row, codes, nodes, bound, length_of(codes, run.metric))


def _solve(run: Run, limits: Limits, pool: ThreadPool) -> tuple[bytes, int, int | None]:
    """For one board: the moves, the nodes, and a lower bound unless they are proven shortest."""
    [homes], tried = run.homes, ida.Attempt(None, 0, 0, 0)
    # For these a proof is mostly quicker than a beam.
    if len(homes) <= _MOSTLY_PROVEN_CELLS and limits.effort >= DEFAULT_EFFORT and limits.max_built:
        max_nodes = _NODES_FOR_PROOF // (1 if run.variant is None else _COST_OF_COLOURED_NODE)
        tried = ida.solve(kernels_for(run, limits, pool, max_nodes), homes, limits.time_limit)
        if tried.codes is not None:
            return tried.codes, tried.nodes, None

    deadline = now() + limits.time_limit - tried.seconds
    kernel = kernel_without_tables(run, pool.token, _QUICK_NODES[limits.effort])
    proof = ida.solve([kernel], homes, max(0, deadline - now()) / 2)  # half is for beams
    if proof.codes is not None:
        return proof.codes, tried.nodes + proof.nodes, None

    codes, nodes = solve_run_without_proof(run, limits.effort, pool, deadline)
    return codes, tried.nodes + proof.nodes + nodes, max(tried.lower_bound, proof.lower_bound)


def solve_run_without_proof(
    run: Run, effort: int, pool: ThreadPool, deadline: float
) -> tuple[bytes, int]:
    """As `solve_without_proof`, for the one board of a run of any variant."""
    instance, variant = Instance(run.homes[0], run.shape, run.goal_blank), run.variant

    def solve_plain(plain: Instance) -> tuple[bytes, int]:
        return solve_without_proof(plain, effort, pool, deadline, run.metric)

    if variant is None or not variant.has_several_goals:
        return solve_plain(instance)
    from fastpuzzle.slide._search.suboptimal.alike import solve_alike

    return solve_alike(instance, variant, solve_plain, effort, pool, deadline)


def solve_without_proof(
    instance: Instance, effort: int, pool: ThreadPool, deadline: float, metric: Metric = "single"
) -> tuple[bytes, int]:
    """The moves and the nodes. Past the deadline, it finishes in the quickest way that it has.

    It may be called from inside another search's poll of the token, even one of its own. So it
    keeps no state between calls, and holds no lock while it polls.
    """
    opening, instance = b"", instance.cropped()
    if now() >= deadline or (not effort and len(instance.homes) > _MAX_QUICK_DRIFT_CELLS):
        opening, instance, _ = reduce_lines(instance, SWEPT_CELLS, pool.token)
    floor = by_reduction(instance, pool.token)
    paths, nodes = [floor] * 3, [0, 0]
    waiting = deque([False, True] if len(instance.homes) <= _MAX_CELLS_FROM_BOTH_ENDS else [False])

    def work() -> None:
        for backwards in drain(waiting):
            stages = Stages(effort, len(floor), pool.token, deadline, metric)
            path, nodes[backwards] = stages.solve(instance.backwards() if backwards else instance)
            paths[backwards] = undone(path) if backwards else path

    is_brief = not effort and len(instance.homes) <= _MOSTLY_PROVEN_CELLS  # not worth a thread
    pool.share(work, 1 if is_brief else len(waiting))
    return opening + min(paths, key=partial(length_of, metric=metric)), sum(nodes)
