"""One iteration of one hard board, which may be sampled and searched from either end."""

import math
from typing import Final, NamedTuple

from fastpuzzle._model import Float64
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
    """Not a TimeoutError, which may be a caller's alarm and must pass."""


class Draw(NamedTuple):
    """How to sample: the moves that a stratum keeps, and the seed."""

    width: int
    seed: int


class Iteration:
    """No solution is shorter than `threshold`. Past the deadline, its work raises OverdueError."""

    def __init__(
        self, instance: Instance, threshold: int, pool: ThreadPool, deadline: float = math.inf
    ) -> None:
        self.instances = instance, instance.backwards()  # by direction
        self.threshold, self.pool, self.deadline = threshold, pool, deadline
        self.costs: list[int] = []  # in nodes; threads append to it

    def search_with(
        self, direction: int, first: LoadedPartition, second: LoadedPartition, is_cut: bool = False
    ) -> PatternSearch:
        """If it `is_cut`, the second partition is one of the opposite direction."""
        _, shape, goal_blank = self.instances[direction]
        lookups = [*first.lookups, *(lookup._replace(partition=1) for lookup in second.lookups)]
        origins = self.instances[1 - direction].homes.tolist() if is_cut else None
        tables = first.tables | second.tables
        return assemble_search(shape, goal_blank, lookups, tables, first.automaton, origins)

    def sample(self, search: PatternSearch, direction: int, draw: Draw) -> Float64:
        if now() > self.deadline:
            raise OverdueError
        homes, (width, seed) = self.instances[direction].homes, draw
        while not (_room := reserve(width * _BYTES_PER_WIDTH)):
            width //= 2
        estimate, nodes = sample(self.pool.token, search, homes, self.threshold, width, seed)
        self.costs.append(nodes)
        return estimate

    def run(self, search: PatternSearch, direction: int, expected_nodes: float) -> bytes | None:
        """The first solution in this direction's order, as moves from the start; or None."""
        hard_nodes = 0 if self.pool.threads > 1 else ida.UNLIMITED
        attempt = ida.solve(
            [ParallelKernel(self.pool.token, ida.UNLIMITED, search, self.pool, hard_nodes)],
            self.instances[direction].homes,
            max(0, self.deadline - now()),
            floor=self.threshold,
            ceiling=self.threshold,
            earlier_nodes=int(min(expected_nodes, ida.UNLIMITED) / GROWTH),
        )
        self.costs.append(attempt.nodes)
        if attempt.codes is None and attempt.lower_bound <= self.threshold:
            raise OverdueError
        return undone(attempt.codes) if attempt.codes and direction else attempt.codes
