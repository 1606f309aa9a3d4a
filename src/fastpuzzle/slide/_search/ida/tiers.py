"""The plain puzzle's tiers: Manhattan distance, and then ever larger pattern databases.

From 17 cells up, a kernel with databases hands a hard board's iterations to slide/_search/planner/.
"""

from functools import cache, partial
from typing import TYPE_CHECKING

from fastpuzzle._model import UInt8, UInt32
from fastpuzzle._model.cached import cached_property
from fastpuzzle._model.options import Limits
from fastpuzzle._runtime.cancel import CancelToken
from fastpuzzle._runtime.threads import ThreadPool
from fastpuzzle._search import ida
from fastpuzzle.slide._rules import Shape
from fastpuzzle.slide._search.ida.climb import HARD_NODES, Climber, climber_for
from fastpuzzle.slide._search.ida.manhattan import ManhattanKernel
from fastpuzzle.slide._search.ida.pruning import build_pruning_automaton

if TYPE_CHECKING:
    from fastpuzzle.slide._search.ida.pattern import PatternSearch
    from fastpuzzle.slide._search.pdb.partitions import Lookup
    from fastpuzzle.slide._search.pdb.store import Recipe

MAX_PDB_CELLS = 25

_PLANNED_NODES = 400_000  # past this, a board's iterations are worth planning
_MIN_PLANNED_CELLS = 17


def manhattan_kernel(shape: Shape, goal_blank: int, token: CancelToken, budget: int) -> ida.Kernel:
    return ManhattanKernel(token, budget, *shape, goal_blank, short_automaton())


def tiers_for(shape: Shape, goal_blank: int) -> "Tiers":
    return climber_for((shape, goal_blank), partial(Tiers, shape, goal_blank))


class Tiers(Climber["PatternSearch"]):
    """Those of one shape and one cell of the goal's blank."""

    def __init__(self, shape: Shape, goal_blank: int) -> None:
        super().__init__((shape, goal_blank), shape[0] * shape[1] <= MAX_PDB_CELLS)
        self.shape, self.goal_blank = shape, goal_blank

    def _assemble(self, tier: int, tables: dict[str, UInt8]) -> "PatternSearch":
        from fastpuzzle.slide._search.ida.searches import assemble_search

        automaton = tables[self._recipes[tier][-1].name]
        return assemble_search(self.shape, self.goal_blank, self._lookups[tier], tables, automaton)

    def _kernel(self, budget: int, limits: Limits, pool: ThreadPool) -> ida.Kernel:
        if (search := self.search) is None:
            return manhattan_kernel(self.shape, self.goal_blank, pool.token, budget)
        from fastpuzzle.slide._search.ida.parallel import ParallelKernel

        hard_nodes = HARD_NODES if pool.threads > 1 else ida.UNLIMITED
        if self.shape[0] * self.shape[1] < _MIN_PLANNED_CELLS:
            return ParallelKernel(pool.token, budget, search, pool, hard_nodes)
        from fastpuzzle.slide._search.planner.planner import Planner

        planner = Planner(self.shape, self.goal_blank, limits, pool)
        return ParallelKernel(pool.token, budget, search, pool, hard_nodes, planner, _PLANNED_NODES)

    @cached_property
    def _lookups(self) -> "list[list[Lookup]]":
        from fastpuzzle.slide._search.pdb.partitions import lookups_by_tier

        return lookups_by_tier(self.shape, self.goal_blank)

    @cached_property
    def _recipes(self) -> "list[list[Recipe]]":
        """For each tier: its databases, and last its pruning automaton."""
        from fastpuzzle.slide._search.pdb.store import recipes_for

        tiers = map(recipes_for, self._lookups)
        return [[*databases, _automaton_recipe(self.shape, databases)] for databases in tiers]


def _automaton_recipe(shape: Shape, databases: "list[Recipe]") -> "Recipe":
    """Longer strings take long to examine and crowd the cache, so they pay only in hard work."""
    from fastpuzzle.slide._search.ida.searches import automaton_recipe

    longest = 10
    if max(database.rough_size for database in databases) > 8 << 20:
        longest = 13 if shape[0] * shape[1] <= 16 else 14
    return automaton_recipe(shape, longest)


@cache
def short_automaton() -> UInt32:
    return build_pruning_automaton(9, 9, 8, CancelToken())
