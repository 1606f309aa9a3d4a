"""Solving without proof: forwards and backwards side by side, and never worse than reduction.

Budgets are counts of nodes, so a solution is always the same unless time or memory runs short.
"""

from collections import deque
from collections.abc import Callable
from functools import partial
from typing import TypeAlias

from fastpuzzle._runtime.cancel import now
from fastpuzzle._runtime.threads import ThreadPool, drain
from fastpuzzle.slide._rules import Metric, length_of, undone
from fastpuzzle.slide._search.run import Run
from fastpuzzle.slide._search.suboptimal.alike import solve_alike
from fastpuzzle.slide._search.suboptimal.insertions import solve_by_insertions
from fastpuzzle.slide._search.suboptimal.instance import Instance
from fastpuzzle.slide._search.suboptimal.stages import (
    SWEPT_CELLS,
    Stages,
    by_reduction,
    reduce_lines,
    skeleton_width,
)

_Method: TypeAlias = Callable[[Instance], tuple[bytes | None, int]]

_MAX_BRIEF_CELLS = 16  # at effort 0, these are not worth a second thread
_MAX_BACKWARD_CELLS = 1000  # on larger boards, the two directions come out all but equal
_MAX_QUICK_DRIFT_CELLS = 400  # effort 0 has no time to drift on more


def solve_run_without_proof(
    run: Run, effort: int, pool: ThreadPool, deadline: float
) -> tuple[bytes, int]:
    """Solve the one board of a run of any variant. Return the moves and the nodes."""
    instance, variant = Instance(run.goal_cells[0], run.shape, run.goal_blank), run.variant

    def solve_plain(plain: Instance) -> tuple[bytes, int]:
        return solve_without_proof(plain, effort, pool, deadline, run.metric)

    if variant is None or not variant.has_several_goals:
        return solve_plain(instance)
    return solve_alike(instance, variant, solve_plain, effort, pool, deadline)


def solve_without_proof(
    instance: Instance, effort: int, pool: ThreadPool, deadline: float, metric: Metric = "single"
) -> tuple[bytes, int]:
    """Return the moves and the nodes. Past the deadline, finish in the quickest way.

    It may be called from inside another search's poll of the token, even one of its own. So it
    keeps no state between calls, and holds no lock while it polls.
    """
    opening, instance = b"", instance.cropped()
    if now() >= deadline or (not effort and len(instance.goal_cells) > _MAX_QUICK_DRIFT_CELLS):
        opening, instance, _ = reduce_lines(instance, SWEPT_CELLS, pool.token)
    floor = by_reduction(instance, pool.token)

    def by_stages(board: Instance) -> tuple[bytes | None, int]:
        return Stages(effort, len(floor), pool.token, deadline, metric).solve(board)

    directions = [False, True] if len(instance.goal_cells) <= _MAX_BACKWARD_CELLS else [False]
    attempts: list[tuple[_Method, bool]] = [(by_stages, backwards) for backwards in directions]
    if width := skeleton_width(effort, instance):
        inserting = partial(solve_by_insertions, width=width, token=pool.token, deadline=deadline)
        attempts += [(inserting, False), (inserting, True)]
    paths, nodes = [floor] * (len(attempts) + 1), [0] * len(attempts)
    waiting = deque(enumerate(attempts))

    def work() -> None:
        for number, (method, backwards) in drain(waiting):
            path, nodes[number] = method(instance.backwards() if backwards else instance)
            if path is not None:
                paths[number] = undone(path) if backwards else path

    is_brief = not effort and len(instance.goal_cells) <= _MAX_BRIEF_CELLS
    pool.share(work, 1 if is_brief else len(waiting))
    return opening + min(paths, key=partial(length_of, metric=metric)), sum(nodes)
