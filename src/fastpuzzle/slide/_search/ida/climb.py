"""Heuristic tiers: ever stronger kernels, each taken up once the work so far has paid for it.

The first needs no tables. All give the same moves, so the choice shows only in the time. It is
made by counting nodes, never by the clock.
"""

import math
import os
from abc import ABC, abstractmethod
from collections.abc import Callable, Hashable, Iterator
from typing import TYPE_CHECKING, Any, Generic, TypeVar

from fastpuzzle._model import UInt8
from fastpuzzle._model.options import Limits
from fastpuzzle._runtime.memory import LRUCache
from fastpuzzle._runtime.threads import Lock, ThreadPool
from fastpuzzle._search import ida

if TYPE_CHECKING:
    from fastpuzzle.slide._search.pdb.store import Recipe

SMALL_TABLES = 10 << 20  # bytes, which take under a second to build
HARD_NODES = 150_000  # past this, a board's iterations are worth sharing among threads

_FREE_NODES = 300_000  # before the disk is even looked at
_NODES_PER_NEEDLESS_BYTE = 4
_TIERS_BYTES = 1 << 20

Search = TypeVar("Search")
Kind = TypeVar("Kind", bound="Climber[Any]")


class Climber(ABC, Generic[Search]):
    """The tiers of one puzzle, for all calls in the process. A Search is a tier's tables, ready.

    The modules for tables load only when they are needed, which keeps a first call short.
    """

    def __init__(self, puzzle: Hashable, has_tables: bool) -> None:
        self.search: Search | None = None
        self.spent = 0  # a race may lose some nodes, which only puts off a climb
        self.has_tables = has_tables
        self._puzzle = puzzle
        self._level = 0  # how many sets of tables it has climbed past
        self._at_top = not has_tables
        self._climbing = Lock()

    @property
    @abstractmethod
    def _recipes(self) -> "list[list[Recipe]]":
        """The tables of each tier."""

    @abstractmethod
    def _assemble(self, tier: int, tables: dict[str, UInt8]) -> Search: ...
    @abstractmethod
    def _kernel(self, budget: int, limits: Limits, pool: ThreadPool) -> ida.Kernel:
        """With the present search, or without tables if there is none."""

    def kernels(
        self, limits: Limits, pool: ThreadPool, max_nodes: int = ida.UNLIMITED
    ) -> Iterator[ida.Kernel]:
        """For the driver, until they have taken `max_nodes`. Each lasts until a climb is due."""
        nodes = 0
        while nodes < max_nodes:
            kernel = self._kernel(min(self._budget(limits, pool), max_nodes), limits, pool)
            try:
                yield kernel
            finally:
                self.spent += kernel.nodes
            nodes += kernel.nodes

    def prepare(self, pool: ThreadPool) -> None:
        from fastpuzzle.slide._search.pdb.store import store

        if self.has_tables:
            with self._climbing.held(pool):
                # Held here, so that the climb finds them in memory.
                held = [store(recipe, pool) for tier in self._recipes for recipe in tier]
                self._level = min(self._level, len(self._recipes) - 1)
                self._climb(ida.UNLIMITED, math.inf, pool)
                del held

    def strongest_kernel(self, limits: Limits, pool: ThreadPool) -> ida.Kernel:
        if not self._at_top:
            self.prepare(pool)
        return self._kernel(ida.UNLIMITED, limits, pool)

    def is_stored(self) -> bool:
        from fastpuzzle.slide._search.pdb.store import load

        return all(load(recipe.name) is not None for tier in self._recipes for recipe in tier)

    def search_of(
        self, tier: int, pool: ThreadPool, may_build: bool = True
    ) -> tuple[Search, int] | None:
        """The search with this set of tables, and their bytes; None if one is not to be had."""
        from fastpuzzle.slide._search.pdb.store import obtain

        tables = {}
        for recipe in self._recipes[tier]:
            if (table := obtain(recipe, pool, may_build, insist=tier == 0)) is None:
                return None
            tables[recipe.name] = table
        return self._assemble(tier, tables), sum(table.nbytes for table in tables.values())

    def _budget(self, limits: Limits, pool: ThreadPool) -> int:
        """Climb if that is due, and say after how many nodes to ask again."""
        spent, max_built = self.spent, limits.max_built
        if self._at_top:
            return ida.UNLIMITED
        if spent < _FREE_NODES and not self._level:
            return _FREE_NODES - spent
        if not limits.optimal:  # large tables are then built only for a very long batch
            max_built = min(max_built, max(SMALL_TABLES, spent / _NODES_PER_NEEDLESS_BYTE))
        # A caller that may not build must not wait for one that does.
        with self._climbing.held(pool, math.inf if max_built else 0) as held:
            return self._climb(self.spent, max_built, pool) if held else _FREE_NODES

    def _climb(self, spent: int, max_built: float, pool: ThreadPool) -> int:
        from fastpuzzle.slide._search.pdb import store

        budget: float = ida.UNLIMITED
        for tier in reversed(range(self._level, len(self._recipes))):
            price = store.price(self._recipes[tier], max_built)
            if spent < price < math.inf:
                budget = min(budget, price - spent)
            elif price <= spent and (made := self.search_of(tier, pool, max_built > 0)):
                self.search, self._level = made[0], tier + 1
                self._at_top = self._level == len(self._recipes)
                _climbers.put(_key(self._puzzle), self, made[1] + _TIERS_BYTES)
                break
            else:  # what stands in the way may have gone when the work has doubled
                budget = min(budget, max(spent, _FREE_NODES))
        return math.ceil(budget)


# A table that several goals share counts for each, so this holds all sixteen of 4x4.
_climbers: LRUCache[Hashable, Any] = LRUCache(4 << 30, yields=True)


def climber_for(puzzle: Hashable, make: Callable[[], Kind]) -> Kind:
    key = _key(puzzle)
    climber: Kind = _climbers.get(key) or _climbers.put(key, make(), _TIERS_BYTES)
    return climber


def _key(puzzle: Hashable) -> Hashable:
    return puzzle, os.environ.get("FASTPUZZLE_CACHE_DIR")
