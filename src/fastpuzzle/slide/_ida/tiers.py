"""Heuristic tiers: ever stronger kernels, each taken up once the work so far has paid for it.

The first is Manhattan distance, and the others are pattern databases. All give the same moves, so
the choice shows only in the time. It is made by counting nodes, never by the clock.

From 17 cells up, a kernel with databases hands a hard board's iterations to slide/_hard/.
"""

import math
import os
from collections.abc import Iterator
from functools import cache, cached_property
from typing import TYPE_CHECKING

from fastpuzzle._model import UInt32
from fastpuzzle._model.errors import MORE_TIME, NO_PROOF
from fastpuzzle._model.options import Limits
from fastpuzzle._runtime.cancel import CancelToken
from fastpuzzle._runtime.memory import LRUCache
from fastpuzzle._runtime.results import ResultBuffer
from fastpuzzle._runtime.threads import Lock, ThreadPool
from fastpuzzle._search import ida
from fastpuzzle.slide._ida.manhattan import ManhattanKernel
from fastpuzzle.slide._ida.pruning import build_pruning_automaton
from fastpuzzle.slide._problems import Run
from fastpuzzle.slide._rules import Shape

if TYPE_CHECKING:
    from fastpuzzle.slide._ida.pattern import PatternSearch
    from fastpuzzle.slide._pdb.partitions import Lookup
    from fastpuzzle.slide._pdb.store import Recipe

MOST_PDB_CELLS = 25
SMALL_TABLES = 10 << 20  # bytes, which take under a second to build

_FREE_NODES = 300_000  # before the disk is even looked at
_HARD_NODES = 150_000  # past this, a board's iterations are worth sharing among threads
_PLANNED_NODES = 400_000  # and past this, worth planning
_FEWEST_PLANNED_CELLS = 17
_NODES_PER_NEEDLESS_BYTE = 4
_TIERS_BYTES = 1 << 20
_ADVICE = f"{MORE_TIME}, or {NO_PROOF}"


def solve_shortest(run: Run, limits: Limits, results: ResultBuffer, pool: ThreadPool) -> None:
    kernels = tiers_for(run.shape, run.goal_blank).kernels(limits, pool)
    ida.solve_rows(kernels, run.homes, limits.time_limit, run.rows, results, _ADVICE)


def manhattan_kernel(shape: Shape, goal_blank: int, token: CancelToken, budget: int) -> ida.Kernel:
    return ManhattanKernel(token, budget, *shape, goal_blank, _short_automaton())


class Tiers:
    """Those of one shape and one cell of the goal's blank, for all calls in the process.

    The modules for databases load only when they are needed, which keeps a first call short.
    """

    def __init__(self, shape: Shape, goal_blank: int) -> None:
        self.shape, self.goal_blank = shape, goal_blank
        self.search: PatternSearch | None = None
        self.spent = 0  # a race may lose some nodes, which only puts off a climb
        self._level = 0  # how many sets of databases it has climbed past
        self._at_top = shape[0] * shape[1] > MOST_PDB_CELLS
        self._climbing = Lock()

    def kernels(
        self, limits: Limits, pool: ThreadPool, most_nodes: int = ida.UNLIMITED
    ) -> Iterator[ida.Kernel]:
        """For the driver, until they have taken `most_nodes`. Each lasts until a climb is due."""
        nodes = 0
        while nodes < most_nodes:
            kernel = self._kernel(min(self._budget(limits, pool), most_nodes), limits, pool)
            try:
                yield kernel
            finally:
                self.spent += kernel.nodes
            nodes += kernel.nodes

    def prepare(self, pool: ThreadPool) -> None:
        from fastpuzzle.slide._pdb.store import store

        if self.shape[0] * self.shape[1] <= MOST_PDB_CELLS:
            with self._climbing.held(pool):
                # Held here, so that the climb finds them in memory.
                held = [store(recipe, pool) for tier in self._recipes for recipe in tier]
                self._level = min(self._level, len(self._recipes) - 1)
                self._climb(ida.UNLIMITED, math.inf, pool)
                del held

    def is_stored(self) -> bool:
        from fastpuzzle.slide._pdb.store import load

        return all(load(recipe.name) is not None for tier in self._recipes for recipe in tier)

    def pattern_search(
        self, tier: int, pool: ThreadPool, may_build: bool = True
    ) -> "tuple[PatternSearch, int] | None":
        """The search with this set of databases, and their bytes; None if one is not to be had."""
        from fastpuzzle.slide._ida.searches import assemble_search
        from fastpuzzle.slide._pdb.store import obtain

        tables = {}
        for recipe in self._recipes[tier]:
            if (table := obtain(recipe, pool, may_build, insist=tier == 0)) is None:
                return None
            tables[recipe.name] = table
        automaton = tables[self._recipes[tier][-1].name]
        lookups = self._lookups[tier]
        search = assemble_search(self.shape, self.goal_blank, lookups, tables, automaton)
        return search, sum(table.nbytes for table in tables.values())

    def _kernel(self, budget: int, limits: Limits, pool: ThreadPool) -> ida.Kernel:
        if (search := self.search) is None:
            return manhattan_kernel(self.shape, self.goal_blank, pool.token, budget)
        from fastpuzzle.slide._ida.parallel import ParallelKernel

        hard_nodes = _HARD_NODES if pool.threads > 1 else ida.UNLIMITED
        if self.shape[0] * self.shape[1] < _FEWEST_PLANNED_CELLS:
            return ParallelKernel(pool.token, budget, search, pool, hard_nodes)
        from fastpuzzle.slide._hard.planner import Planner

        planner = Planner(self.shape, self.goal_blank, limits, pool)
        return ParallelKernel(pool.token, budget, search, pool, hard_nodes, planner, _PLANNED_NODES)

    def _budget(self, limits: Limits, pool: ThreadPool) -> int:
        """Climb if that is due, and say after how many nodes to ask again."""
        spent, most_built = self.spent, limits.most_built
        if self._at_top:
            return ida.UNLIMITED
        if spent < _FREE_NODES and not self._level:
            return _FREE_NODES - spent
        if not limits.optimal:  # large tables are then built only for a very long batch
            most_built = min(most_built, max(SMALL_TABLES, spent / _NODES_PER_NEEDLESS_BYTE))
        # A caller that may not build must not wait for one that does.
        with self._climbing.held(pool, math.inf if most_built else 0) as held:
            return self._climb(self.spent, most_built, pool) if held else _FREE_NODES

    def _climb(self, spent: int, most_built: float, pool: ThreadPool) -> int:
        from fastpuzzle.slide._pdb import store

        budget: float = ida.UNLIMITED
        for tier in reversed(range(self._level, len(self._recipes))):
            price = store.price(self._recipes[tier], most_built)
            if spent < price < math.inf:
                budget = min(budget, price - spent)
            elif price <= spent and (made := self.pattern_search(tier, pool, most_built > 0)):
                self.search, self._level = made[0], tier + 1
                self._at_top = self._level == len(self._recipes)
                _all_tiers.put(_key(self.shape, self.goal_blank), self, made[1] + _TIERS_BYTES)
                break
            else:  # what stands in the way may have gone when the work has doubled
                budget = min(budget, max(spent, _FREE_NODES))
        return math.ceil(budget)

    @cached_property
    def _lookups(self) -> "list[list[Lookup]]":
        from fastpuzzle.slide._pdb.partitions import lookups_by_tier

        return lookups_by_tier(self.shape, self.goal_blank)

    @cached_property
    def _recipes(self) -> "list[list[Recipe]]":
        """For each tier: its databases, and last its pruning automaton."""
        from fastpuzzle.slide._pdb.store import recipes_for

        tiers = map(recipes_for, self._lookups)
        return [[*databases, _automaton_recipe(self.shape, databases)] for databases in tiers]


# A table that several goals share counts for each, so this holds all sixteen of 4x4.
_all_tiers: LRUCache[tuple[Shape, int, str | None], Tiers] = LRUCache(4 << 30, yields=True)


def tiers_for(shape: Shape, goal_blank: int) -> Tiers:
    key = _key(shape, goal_blank)
    return _all_tiers.get(key) or _all_tiers.put(key, Tiers(shape, goal_blank), _TIERS_BYTES)


def _key(shape: Shape, goal_blank: int) -> tuple[Shape, int, str | None]:
    return shape, goal_blank, os.environ.get("FASTPUZZLE_CACHE_DIR")


def _automaton_recipe(shape: Shape, databases: "list[Recipe]") -> "Recipe":
    """Longer strings take long to examine and crowd the cache, so they pay only in hard work."""
    from fastpuzzle.slide._ida.searches import automaton_recipe

    longest = 10
    if max(database.rough_size for database in databases) > 8 << 20:
        longest = 13 if shape[0] * shape[1] <= 16 else 14
    return automaton_recipe(shape, longest)


@cache
def _short_automaton() -> UInt32:
    return build_pruning_automaton(9, 9, 8, CancelToken())
