"""The best of several ways to solve a board without proof.

Budgets are counts of nodes and no pattern database takes part, so an effort always gives the same
moves unless time or memory runs out.
"""

from collections import deque
from typing import NamedTuple

import numpy as np

from fastpuzzle._model import UInt16
from fastpuzzle._model.options import DEFAULT_EFFORT, Limits
from fastpuzzle._runtime.cancel import CancelToken, now
from fastpuzzle._runtime.memory import reserve
from fastpuzzle._runtime.results import ResultBuffer
from fastpuzzle._runtime.threads import ThreadPool, drain
from fastpuzzle._search import ida
from fastpuzzle.slide._ida.tiers import manhattan_kernel, tiers_for
from fastpuzzle.slide._methods import whole_table
from fastpuzzle.slide._problems import Run
from fastpuzzle.slide._rules import Shape, blank_steps, undone
from fastpuzzle.slide._suboptimal.beam import Beam
from fastpuzzle.slide._suboptimal.reduction import LineReducer
from fastpuzzle.slide._suboptimal.scores import CONFLICT, score_tables
from fastpuzzle.slide._suboptimal.shorten import shortened

_WIDTHS = (128, 400, 1_200, 3_600, 11_000, 32_000, 64_000, 128_000, 256_000, 512_000, 1_024_000)
_FULL_WIDTH_CELLS = 49  # larger boards get narrower beams, to take about as long
_HUGE_CELLS = 1000  # beside the reduction by lines, the beam's share of the moves is then slight
_MOSTLY_PROVEN_CELLS = 16
_NODES_FOR_PROOF = 40_000_000  # about as long as the beams take
_LAST_CELLS = 8  # finished from a whole table
_LONGEST_STALL = 100
_NODES_PER_WIDTH = 40  # for the attempt at a proof, and again for shortening


class Instance(NamedTuple):
    """One board as the kernels see it."""

    homes: UInt16
    shape: Shape
    goal_blank: int

    @property
    def blank(self) -> int:
        return int(np.flatnonzero(self.homes == self.goal_blank)[0])

    def after(self, codes: bytes) -> "Instance":
        homes = self.homes.tolist()
        for blank, cell in blank_steps(self.blank, self.shape[1], codes):
            homes[blank], homes[cell] = homes[cell], homes[blank]
        return self._replace(homes=np.array(homes, np.uint16))

    def backwards(self) -> "Instance":
        """From the goal to the start. Its solutions, undone, solve this instance."""
        return Instance(np.argsort(self.homes).astype(np.uint16), self.shape, self.blank)


def solve_suboptimally(run: Run, limits: Limits, results: ResultBuffer, pool: ThreadPool) -> None:
    for homes, row in zip(run.homes, run.rows.tolist(), strict=True):
        if not results.may_begin(row):
            return
        results.record(row, *_solve(Instance(homes, run.shape, run.goal_blank), limits, pool))


def _solve(instance: Instance, limits: Limits, pool: ThreadPool) -> tuple[bytes, int, int | None]:
    """The moves, the nodes, and a lower bound unless the moves are proven shortest."""
    tried = ida.Attempt(None, 0, 0, 0)
    # For these a proof is mostly quicker than a beam.
    if (
        len(instance.homes) <= _MOSTLY_PROVEN_CELLS
        and limits.effort >= DEFAULT_EFFORT
        and limits.most_built
    ):
        tiers = tiers_for(instance.shape, instance.goal_blank)
        tried = ida.solve(
            tiers.kernels(limits, pool, _NODES_FOR_PROOF), instance.homes, limits.time_limit
        )
        if tried.codes is not None:
            return tried.codes, tried.nodes, None

    deadline = now() + limits.time_limit - tried.seconds
    budget = _NODES_PER_WIDTH * _WIDTHS[limits.effort]
    kernel = manhattan_kernel(instance.shape, instance.goal_blank, pool.token, budget)
    proof = ida.solve([kernel], instance.homes, max(0, deadline - now()))
    if proof.codes is not None:
        return proof.codes, tried.nodes + proof.nodes, None

    codes, nodes = solve_without_proof(instance, limits.effort, pool, deadline)
    return codes, tried.nodes + proof.nodes + nodes, max(tried.lower_bound, proof.lower_bound)


def solve_without_proof(
    instance: Instance, effort: int, pool: ThreadPool, deadline: float
) -> tuple[bytes, int]:
    """The moves and the nodes. Past the deadline, it finishes in the quickest way that it has.

    It may be called from inside another search's poll of the token, even one of its own. So it
    keeps no state between calls, and holds no lock while it polls.
    """
    width = _WIDTHS[effort]
    budget = _NODES_PER_WIDTH * width
    if len(instance.homes) > _HUGE_CELLS:
        width = max(width // 8, _WIDTHS[0])
    opening, rest = _reduce(instance, _most_beam_cells(width), pool.token)
    width = max(
        _WIDTHS[0], width * _FULL_WIDTH_CELLS**2 // max(_FULL_WIDTH_CELLS, len(rest.homes)) ** 2
    )
    ending, nodes = _best_ending(rest, width, pool, deadline)
    return shortened(opening + ending, budget, pool.token, deadline), nodes


def _most_beam_cells(width: int) -> int:
    """A beam that is too narrow for its board stalls."""
    return max(cells for cells in range(64, 226) if cells == 64 or cells**3 <= 60 * width)


def _best_ending(
    instance: Instance, width: int, pool: ThreadPool, deadline: float
) -> tuple[bytes, int]:
    """Beams from both ends run side by side, and neither is allowed to do worse than reduction."""
    paths = [_by_reduction(instance, pool.token)] * 3
    longest, nodes = len(paths[0]), [0, 0]
    waiting = deque(enumerate([instance, instance.backwards()]))

    def work() -> None:
        for backwards, problem in drain(waiting):
            path, nodes[backwards] = _by_beams(problem, width, longest, pool.token, deadline)
            paths[backwards] = undone(path) if backwards else path

    pool.share(work, len(waiting))
    return min(paths, key=len), sum(nodes)


def _by_beams(
    instance: Instance, width: int, longest: int, token: CancelToken, deadline: float
) -> tuple[bytes, int]:
    """Where a beam stalls, solve a line of its best board and start another."""
    path, nodes = b"", 0
    while not (_reservation := reserve(_beam_bytes(width, len(instance.homes), longest))):
        width //= 2
    while len(instance.homes) > _LAST_CELLS and len(path) < longest and now() < deadline:
        place, pair = score_tables(instance.shape, instance.goal_blank)
        beam = Beam(
            instance.homes, *instance.shape, instance.goal_blank, place, pair, CONFLICT, width
        )
        codes = beam.run(longest - len(path), _LONGEST_STALL, token, deadline)
        path, nodes = path + codes, nodes + beam.nodes
        if beam.solved:
            return path, nodes
        codes, instance = _reduce(instance.after(codes), len(instance.homes) * 9 // 10, token)
        path += codes
    return path + _by_reduction(instance, token), nodes


def _beam_bytes(width: int, cells: int, longest: int) -> int:
    """Two layers with their candidates, and the links to earlier ones, which are pruned."""
    return width * (2 * cells + 180) + min(4 * width * longest, 64 << 20)


def _reduce(instance: Instance, most_cells: int, token: CancelToken) -> tuple[bytes, Instance]:
    reducer = LineReducer(instance.homes, *instance.shape, instance.goal_blank)
    codes, homes, shape, goal_blank = reducer.reduce_to(most_cells, token)
    return codes, Instance(homes, shape, goal_blank)


def _by_reduction(instance: Instance, token: CancelToken) -> bytes:
    codes, rest = _reduce(instance, _LAST_CELLS, token)
    return codes + whole_table(*rest.shape, rest.goal_blank).board_path(rest.homes.tobytes())
