"""One iteration of one hard board, which may be sampled and searched from either end."""

import math
from typing import Final, NamedTuple

from fastpuzzle._runtime.cancel import now
from fastpuzzle._runtime.memory import reserve
from fastpuzzle._runtime.threads import ThreadPool
from fastpuzzle._search import ida
from fastpuzzle.slide._rules import undone
from fastpuzzle.slide._search.ida.parallel import GROWTH, ParallelKernel
from fastpuzzle.slide._search.ida.pattern import PatternSearch
from fastpuzzle.slide._search.ida.searches import assemble_search
from fastpuzzle.slide._search.planner.sample import sample
from fastpuzzle.slide._search.planner.tables import LoadedPartition
from fastpuzzle.slide._search.suboptimal.instance import Instance

FORWARDS: Final = 0
BACKWARDS: Final = 1

_BYTES_PER_WIDTH = 16 << 10  # of a sample: two levels of about fifty strata


class OverdueError(Exception):
    """The deadline has passed. This is no TimeoutError, as that may be a caller's own alarm."""


class Plan(NamedTuple):
    """One way to search an iteration: from the start or from the goal, with two partitions."""

    direction: int
    search: PatternSearch
    nodes: float = math.inf  # as estimated


class HardIteration:
    """No solution is shorter than `threshold`. Past the deadline, methods raise OverdueError."""

    def __init__(
        self, instance: Instance, threshold: int, pool: ThreadPool, deadline: float = math.inf
    ) -> None:
        self.instances = instance, instance.backwards()  # by direction
        self.threshold, self.pool, self.deadline = threshold, pool, deadline
        self.costs: list[int] = []  # the nodes of each sample, beam and search; threads append
        self.free_seconds = 0.0  # spent on getting tables, which takes none of the time limit

    def plan(self, direction: int, first: LoadedPartition, second: LoadedPartition) -> Plan:
        _, shape, goal_blank = self.instances[direction]
        lookups = [*first.lookups, *(lookup._replace(partition=1) for lookup in second.lookups)]
        tables = first.tables | second.tables
        return Plan(direction, assemble_search(shape, goal_blank, lookups, tables, first.automaton))

    def sample(self, plan: Plan, width: int, seed: int) -> float:
        """Estimate the plan's nodes. Each stratum keeps `width` moves, or fewer to save memory."""
        if now() > self.deadline:
            raise OverdueError
        while not (_room := reserve(width * _BYTES_PER_WIDTH)):
            width //= 2
        goal_cells = self.instances[plan.direction].goal_cells
        estimate, nodes = sample(
            self.pool.token, plan.search, goal_cells, self.threshold, width, seed
        )
        self.costs.append(nodes)
        return estimate

    def run(self, plan: Plan) -> bytes | None:
        """Return the first solution in the plan's direction, as moves from the start, or None."""
        hard_nodes = 0 if self.pool.threads > 1 else ida.UNLIMITED
        attempt = ida.solve(
            [ParallelKernel(self.pool.token, ida.UNLIMITED, plan.search, self.pool, hard_nodes)],
            self.instances[plan.direction].goal_cells,
            max(0, self.deadline - now()),
            floor=self.threshold,
            ceiling=self.threshold,
            earlier_nodes=int(min(plan.nodes, ida.UNLIMITED) / GROWTH),
        )
        self.costs.append(attempt.nodes)
        if attempt.codes is None and attempt.lower_bound <= self.threshold:
            raise OverdueError
        return undone(attempt.codes) if attempt.codes and plan.direction else attempt.codes
