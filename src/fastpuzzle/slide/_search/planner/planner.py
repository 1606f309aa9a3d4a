"""What becomes of a hard board's iteration, once its kernel has handed it over.

A beam finds a short solution, whose length shows which iteration is likely the last. Those before
it must only prove that nothing is there, which may be done from either end. The last is not run at
all if any shortest solution will do. Else it runs forwards, for the first in dictionary order.
"""

from collections.abc import Mapping
from contextlib import suppress
from typing import NamedTuple

import numpy as np

from fastpuzzle._model.options import HIGHEST_EFFORT, Limits
from fastpuzzle._runtime.cancel import now
from fastpuzzle._runtime.threads import ThreadPool
from fastpuzzle.slide._rules import Shape
from fastpuzzle.slide._search.ida.parallel import GROWTH
from fastpuzzle.slide._search.ida.pattern import PatternSearch
from fastpuzzle.slide._search.planner.choice import (
    MIN_NODES_FOR_BOTH_ENDS,
    cheapest_plans,
    max_partitions,
)
from fastpuzzle.slide._search.planner.iteration import (
    BACKWARDS,
    FORWARDS,
    Draw,
    Iteration,
    OverdueError,
)
from fastpuzzle.slide._search.planner.plans import OneEnd, Plan
from fastpuzzle.slide._search.planner.tables import load_partitions
from fastpuzzle.slide._search.suboptimal.instance import Instance
from fastpuzzle.slide._search.suboptimal.solve import solve_without_proof

_MIN_NODES = 2_000_000  # that an iteration must promise
_NODES_PER_SECOND = 50_000_000  # nominally, so that a short time limit pays for few tables
_FIRST_DRAW = Draw(width=32, seed=0)
_SHARE_OF_LAST = 0.3  # of an iteration with a solution: what is searched before the first is found
# Samples and beams get so many nodes, times a power of the iteration's, as more of them save less
# and less. A node of either costs about five of the search's.
_SAMPLES, _SAMPLES_POWER = 8, 2 / 3
_BEAMS, _BEAMS_POWER = {"first": 0.15, "any": 0.4}, 0.8  # by ties
_BEAM_GROWTH = 2.5  # from one effort to the next


class Verdict(NamedTuple):
    """Neither moves nor exhaustion leaves the iteration to the kernel, if there is still time."""

    codes: bytes | None
    is_exhausted: bool
    nodes: int
    free_seconds: float  # spent on getting tables


class Planner:
    """For one kernel, whose hard boards come one after another."""

    def __init__(self, shape: Shape, goal_blank: int, limits: Limits, pool: ThreadPool) -> None:
        self._shape, self._goal_blank, self._limits, self._pool = shape, goal_blank, limits, pool
        self._homes: list[int] = []
        self._beam = _Beam()
        self._free_seconds = 0.0

    def iterate(
        self,
        usual: PatternSearch,
        homes: list[int],
        threshold: int,
        earlier_nodes: int,
        deadline: float,
    ) -> Verdict:
        """`usual` is the kernel's own search. No solution is shorter than the threshold."""
        if homes != self._homes:
            self._homes, self._beam = homes, _Beam()
        instance = Instance(np.array(homes, np.uint16), self._shape, self._goal_blank)
        iteration = Iteration(instance, threshold, self._pool, deadline)
        codes, is_settled, self._free_seconds = None, False, 0
        with suppress(OverdueError, MemoryError):
            usual_nodes = float(OneEnd(FORWARDS, usual).sample(iteration, _FIRST_DRAW))
            if usual_nodes >= _MIN_NODES:
                expected = min(usual_nodes, GROWTH * earlier_nodes)
                codes, is_settled = self._settle(iteration, usual, expected), True
        is_exhausted = is_settled and codes is None
        return Verdict(codes, is_exhausted, sum(iteration.costs), self._free_seconds)

    def _settle(self, iteration: Iteration, usual: PatternSearch, expected: float) -> bytes | None:
        codes = self._beam.solve(iteration, _BEAMS[self._limits.ties] * expected**_BEAMS_POWER)
        if codes is None:
            plan, codes = self._search(iteration, usual, expected, {FORWARDS: 1, BACKWARDS: 1})
            if codes is None or plan.direction == FORWARDS:
                return codes
        if self._limits.ties == "any":
            return codes
        share = _SHARE_OF_LAST
        return self._search(iteration, usual, share * expected, {FORWARDS: share})[1]

    def _search(
        self,
        iteration: Iteration,
        usual: PatternSearch,
        expected: float,
        shares: Mapping[int, float],
    ) -> tuple[Plan, bytes | None]:
        """By the cheapest plan for which there is memory."""
        for plan in self._plans(iteration, usual, expected, shares):
            with suppress(MemoryError):
                return plan, plan.run(iteration)
        raise MemoryError

    def _plans(
        self,
        iteration: Iteration,
        usual: PatternSearch,
        expected: float,
        shares: Mapping[int, float],
    ) -> list[Plan]:
        sampled_nodes = _SAMPLES * expected**_SAMPLES_POWER
        directions = [FORWARDS, BACKWARDS] if expected >= MIN_NODES_FOR_BOTH_ENDS else [*shares]
        most, begun = max_partitions(sampled_nodes) // len(directions), now()
        worth = min(expected, self._limits.time_limit * _NODES_PER_SECOND)
        partitions = {
            direction: load_partitions(
                self._shape,
                iteration.instances[direction].goal_blank,
                most,
                worth / len(directions),
                self._limits.max_built,
                self._pool,
            )
            for direction in directions
        }
        self._free_seconds += (seconds := now() - begun)
        iteration.deadline += seconds
        return cheapest_plans(iteration, partitions, shares, sampled_nodes, OneEnd(FORWARDS, usual))


class _Beam:
    """One board's searches without proof, each with more effort than the last."""

    def __init__(self) -> None:
        self._shortest: bytes | None = None
        self._effort, self._next_nodes = 1, 0.0

    def solve(self, iteration: Iteration, max_nodes: float) -> bytes | None:
        """A solution within the threshold, if one is found by beams of up to so many nodes."""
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
