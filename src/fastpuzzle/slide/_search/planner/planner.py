"""The planner, which takes over the large iterations of a hard board from its kernel.

A beam finds a short solution, whose length shows which iteration is likely the last. Those before
it must only prove that nothing is there, which may be done from either end. The last is not run at
all if any shortest solution will do. Otherwise it runs forwards, to find the first in order.
"""

from contextlib import suppress
from typing import NamedTuple

import numpy as np

from fastpuzzle._model.options import HIGHEST_EFFORT, Limits
from fastpuzzle._runtime.cancel import now
from fastpuzzle._runtime.threads import ThreadPool
from fastpuzzle.slide._rules import Shape
from fastpuzzle.slide._search.ida.parallel import GROWTH
from fastpuzzle.slide._search.ida.pattern import PatternSearch
from fastpuzzle.slide._search.planner.choice import cheapest_plan, max_partitions
from fastpuzzle.slide._search.planner.iteration import (
    BACKWARDS,
    FORWARDS,
    HardIteration,
    OverdueError,
    Plan,
)
from fastpuzzle.slide._search.planner.tables import credit_savings, load_partitions
from fastpuzzle.slide._search.suboptimal.instance import Instance
from fastpuzzle.slide._search.suboptimal.solve import solve_without_proof

_MIN_NODES = 2_000_000  # that an iteration must promise
_NODES_PER_SECOND = 50_000_000  # nominally, so that a short time limit pays for few tables
_FIRST_WIDTH = 32  # of the sample that decides whether to plan
_SHARE_OF_LAST = 0.3  # of an iteration with a solution: what is searched before the first is found
# Samples and beams get a factor times a power of the iteration's nodes, as more of them save less
# and less. A node of either costs about five of the search's.
_SAMPLES, _SAMPLES_POWER = 8, 2 / 3
_BEAMS, _BEAMS_POWER = {"first": 0.15, "any": 0.4}, 0.8  # by ties
_BEAM_GROWTH = 2.5  # from one effort to the next


class Verdict(NamedTuple):
    """What the planner found. With no moves and no exhaustion, the kernel must search itself."""

    codes: bytes | None
    is_exhausted: bool
    nodes: int
    free_seconds: float  # spent on getting tables


class Planner:
    """The planner of one kernel, whose hard boards come one after another."""

    def __init__(self, shape: Shape, goal_blank: int, limits: Limits, pool: ThreadPool) -> None:
        self._shape, self._goal_blank, self._limits, self._pool = shape, goal_blank, limits, pool
        self._goal_cells: list[int] = []
        self._beam = _BeamResult()

    def iterate(
        self,
        usual: PatternSearch,
        goal_cells: list[int],
        threshold: int,
        earlier_nodes: int,
        deadline: float,
    ) -> Verdict:
        """Search one iteration, if it is worth planning. `usual` is the kernel's own search."""
        if goal_cells != self._goal_cells:
            self._goal_cells, self._beam = goal_cells, _BeamResult()
        instance = Instance(np.array(goal_cells, np.uint16), self._shape, self._goal_blank)
        iteration = HardIteration(instance, threshold, self._pool, deadline)
        codes, is_settled, plan = None, False, Plan(FORWARDS, usual)
        with suppress(OverdueError, MemoryError):
            if (usual_nodes := iteration.sample(plan, _FIRST_WIDTH, seed=0)) >= _MIN_NODES:
                expected = min(usual_nodes, GROWTH * earlier_nodes)
                codes, is_settled = self._settle(iteration, plan, expected), True
        is_exhausted = is_settled and codes is None
        return Verdict(codes, is_exhausted, sum(iteration.costs), iteration.free_seconds)

    def _settle(self, iteration: HardIteration, usual: Plan, expected: float) -> bytes | None:
        codes = self._beam.solve(iteration, _BEAMS[self._limits.ties] * expected**_BEAMS_POWER)
        if codes is None:
            plan = self._choose(iteration, usual, expected, [FORWARDS, BACKWARDS])
            codes = iteration.run(plan)
            if codes is None or plan.direction == FORWARDS:
                return codes
        if self._limits.ties == "any":
            return codes
        plan = self._choose(iteration, usual, _SHARE_OF_LAST * expected, [FORWARDS])
        return iteration.run(plan._replace(nodes=_SHARE_OF_LAST * plan.nodes))

    def _choose(
        self, iteration: HardIteration, usual: Plan, expected: float, directions: list[int]
    ) -> Plan:
        """Get the partitions that a search of `expected` nodes pays for, and choose among them."""
        sampled_nodes = _SAMPLES * expected**_SAMPLES_POWER
        count = max_partitions(sampled_nodes) // len(directions)
        worth = min(expected, self._limits.time_limit * _NODES_PER_SECOND) / len(directions)
        partitions, begun = {}, now()
        for direction in directions:
            _, shape, goal_blank = iteration.instances[direction]
            partitions[direction] = load_partitions(
                shape, goal_blank, count, worth, self._limits.max_built, self._pool
            )
        iteration.free_seconds += (seconds := now() - begun)
        iteration.deadline += seconds
        plan, saved = cheapest_plan(iteration, partitions, sampled_nodes, usual)
        credit_savings(self._shape, saved * worth * len(directions))
        return plan


class _BeamResult:
    """One board's searches without proof, each with more effort than the last."""

    def __init__(self) -> None:
        self._shortest: bytes | None = None
        self._effort, self._next_nodes = 1, 0.0

    def solve(self, iteration: HardIteration, max_nodes: float) -> bytes | None:
        """Return a solution within the threshold, if beams of up to `max_nodes` find one."""
        while self._shortest is None or len(self._shortest) > iteration.threshold:
            if self._next_nodes > max_nodes or self._effort > HIGHEST_EFFORT:
                return None
            codes, nodes = solve_without_proof(
                iteration.instances[FORWARDS], self._effort, iteration.pool, iteration.deadline
            )
            iteration.costs.append(nodes)
            self._shortest = min(self._shortest or codes, codes, key=len)
            self._effort, self._next_nodes = self._effort + 1, _BEAM_GROWTH * nodes
        return self._shortest
