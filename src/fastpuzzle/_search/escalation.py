"""When a search escalates to stronger tables: the one policy, for every puzzle.

A search starts without tables. It gets a set of tables once the nodes searched so far are worth as
much as that set costs to build or load. So easy work never waits for tables, and hard work wastes
only a bounded share of its time without them. The policy counts nodes, and never reads the clock.
All tables give the same moves, so the choice shows only in the time.

A batch also looks ahead: its unfinished rows are taken to cost what the earlier ones did with the
present tables. That pays for one step at a time, as stronger tables make those rows cheaper.
"""

import math
import os
from abc import ABC, abstractmethod
from collections.abc import Callable, Hashable, Iterable, Iterator
from functools import lru_cache, partial
from typing import TYPE_CHECKING, Any, Generic, TypeVar

from fastpuzzle._model import UInt8
from fastpuzzle._model.cached import cached_property
from fastpuzzle._model.options import Limits
from fastpuzzle._runtime import table_store
from fastpuzzle._runtime.cancel import CancelToken
from fastpuzzle._runtime.threads import Lock, ThreadPool
from fastpuzzle._search import ida

if TYPE_CHECKING:  # it is slow to import, and easy work never needs it
    from fastpuzzle._runtime.table_spec import TableSpec

SMALL_TABLES = 10 << 20  # bytes, which take under a second to build

# Costs are in nodes. A build is charged at about the nodes that its time would search.
_BYTES_LOADED_PER_NODE = 100
_NODES_TO_START_BUILDING = 2_000_000
_FREE_NODES = 300_000  # before the disk is even looked at
_NODES_PER_BYTE_WITHOUT_PROOF = 4
_MAX_LOOK_AHEAD = 15  # as a multiple of the nodes seen, since a few rows say little of the rest
_NODES_BEFORE_SHARING = 150_000
_ESCALATOR_BYTES = 1 << 20  # roughly, without its tables

_Tables = TypeVar("_Tables")


class Account:
    """The nodes that one puzzle has been searched for, in all calls of the process."""

    nodes: float = 0  # a race may lose some, which only puts off a table

    def escalate(
        self, upgrades: Iterable[tuple[float, Callable[[], _Tables | None]]]
    ) -> tuple[_Tables | None, int]:
        """Take the first upgrade that the nodes so far have paid for.

        An upgrade is a cost, and a function that returns the tables or None. The strongest comes
        first. Return the tables or None, and the number of nodes after which to ask again.
        """
        wait: float = ida.UNLIMITED
        for cost, obtain in upgrades:
            if self.nodes < cost < math.inf:
                wait = min(wait, cost - self.nodes)
            elif cost <= self.nodes and (tables := obtain()) is not None:
                return tables, max(1, math.ceil(wait))
            else:  # it may be allowed, or fit, by the time that the work has doubled
                wait = min(wait, max(self.nodes, _FREE_NODES))
        return None, max(1, math.ceil(wait))


@lru_cache(maxsize=10_000)
def account_for(puzzle: Hashable) -> Account:
    return Account()


def cost_of(specs: "Iterable[TableSpec]", max_built: float) -> float:
    """Return the cost of these tables in nodes: infinite, if over `max_built` bytes are missing."""
    sizes = [(spec, spec.bytes_to_load()) for spec in specs]
    missing = [spec for spec, size in sizes if size is None]
    if not missing:
        return sum(size for _, size in sizes if size) / _BYTES_LOADED_PER_NODE
    if sum(spec.rough_size for spec in missing) > max_built:
        return math.inf
    return _NODES_TO_START_BUILDING + sum(spec.rough_size * spec.nodes_per_byte for spec in missing)


def nodes_before_sharing(pool: ThreadPool) -> int:
    """Return the nodes that a problem must cost before threads share its iterations."""
    return _NODES_BEFORE_SHARING if pool.threads > 1 else ida.UNLIMITED


class Tiers(ABC, Generic[_Tables]):
    """A puzzle's sets of tables, from the cheapest to the strongest, and the kernel for them."""

    specs: "list[list[TableSpec]]"  # by tier

    @abstractmethod
    def assemble(self, tier: int, tables: dict[str, UInt8]) -> _Tables:
        """Make the search that all kernels of a tier share. `tables` has its tables by name."""

    @abstractmethod
    def kernel(self, search: _Tables, budget: int, limits: Limits, pool: ThreadPool) -> ida.Kernel:
        """Make a kernel that halts after `budget` nodes."""

    def search_of(
        self, tier: int, pool: ThreadPool, may_build: bool = True
    ) -> tuple[_Tables, int] | None:
        """Return a tier's search and its number, or None if a table is not to be had."""
        tables = {}
        for spec in self.specs[tier]:
            if (table := spec.obtain(pool, may_build)) is None:
                return None
            tables[spec.name] = table
        return self.assemble(tier, tables), tier

    def are_on_disk(self) -> bool:
        return all(spec.load() is not None for tier in self.specs for spec in tier)


class Escalator:
    """Supplies the IDA* kernels of one puzzle, with the strongest tier that has been paid for.

    `first_kernel(token, budget)` needs no tables. `make_tiers` is None if the puzzle has none.
    Otherwise it is called only once the puzzle has proved hard, so it may be slow.
    """

    def __init__(
        self,
        first_kernel: Callable[[CancelToken, int], ida.Kernel],
        make_tiers: Callable[[], Tiers[Any]] | None,
    ) -> None:
        self.account = Account()
        self.search: object = None  # of the tier in use
        self._first_kernel, self._make_tiers = first_kernel, make_tiers
        self._tier, self._is_strongest = -1, make_tiers is None
        self._escalating = Lock()
        self._nodes_before_tier, self._problems_with_tier = 0.0, 0

    @cached_property
    def _tiers(self) -> Tiers[Any]:
        assert self._make_tiers
        return self._make_tiers()

    def kernels(
        self, limits: Limits, pool: ThreadPool, max_nodes: int = ida.UNLIMITED
    ) -> Iterator[ida.Kernel]:
        """Yield kernels until they have taken `max_nodes`. Each halts when a tier may be due."""
        nodes = 0
        while nodes < max_nodes:
            kernel = self._kernel(min(self._escalate_if_due(limits, pool), max_nodes), limits, pool)
            try:
                yield kernel
            finally:
                self.account.nodes += kernel.nodes
                self._problems_with_tier += kernel.problems
            nodes += kernel.nodes

    def prepare(self, pool: ThreadPool) -> Tiers[Any] | None:
        """Build every tier now, and use the strongest. Return the tiers, if there are any."""
        if self._make_tiers is None:
            return None
        with self._escalating.held(pool):
            specs = self._tiers.specs
            _kept_in_use = [spec.prepare(pool) for tier in specs for spec in tier]
            self._use(self._tiers.search_of(len(specs) - 1, pool))
        return self._tiers

    def strongest_kernel(self, limits: Limits, pool: ThreadPool) -> ida.Kernel:
        if not self._is_strongest:
            self.prepare(pool)
        return self._kernel(ida.UNLIMITED, limits, pool)

    def _kernel(self, budget: int, limits: Limits, pool: ThreadPool) -> ida.Kernel:
        if (search := self.search) is None:
            return self._first_kernel(pool.token, budget)
        return self._tiers.kernel(search, budget, limits, pool)

    def _escalate_if_due(self, limits: Limits, pool: ThreadPool) -> int:
        """Return the number of nodes after which to ask again."""
        nodes, max_built = self.account.nodes, limits.max_built
        if self._is_strongest:
            return ida.UNLIMITED
        if nodes < _FREE_NODES and self.search is None:
            return int(_FREE_NODES - nodes)
        if not limits.optimal:  # large tables are then built only for a very long batch
            max_built = min(max_built, max(SMALL_TABLES, nodes / _NODES_PER_BYTE_WITHOUT_PROOF))
        # A caller that may not build must not wait for one that does.
        with self._escalating.held(pool, math.inf if max_built else 0) as held:
            if not held:
                return _FREE_NODES
            while True:
                upgrade, wait = self.account.escalate(self._upgrades(max_built, pool))
                if upgrade is None:
                    return wait
                self._use(upgrade)

    def _upgrades(
        self, max_built: float, pool: ThreadPool
    ) -> Iterator[tuple[float, Callable[[], tuple[object, int] | None]]]:
        """Yield the stronger tiers. The next, and any as cheap, cost less by the rows ahead."""
        tiers, paid = range(self._tier + 1, len(self._tiers.specs)), self._nodes_before_tier
        costs = [cost_of(self._tiers.specs[tier], max_built) for tier in tiers]
        ahead = min(pool.rows_left / max(self._problems_with_tier, 1), _MAX_LOOK_AHEAD)
        for tier, cost in reversed([*zip(tiers, costs, strict=True)]):
            due = paid + (cost - paid) / (1 + ahead) if cost <= costs[0] else cost
            yield due, partial(self._tiers.search_of, tier, pool, max_built > 0)

    def _use(self, upgrade: tuple[object, int] | None) -> None:
        if upgrade:
            self.search, self._tier = upgrade
            self._nodes_before_tier, self._problems_with_tier = self.account.nodes, 0
            self._is_strongest = self._tier == len(self._tiers.specs) - 1


def escalator_for(puzzle: Hashable, make: Callable[[], Escalator]) -> Escalator:
    """Return the puzzle's escalator from the table store. Each cache folder has its own."""
    key = "escalator", puzzle, os.environ.get("FASTPUZZLE_CACHE_DIR")
    return table_store.get(key) or table_store.put(key, make(), _ESCALATOR_BYTES)
