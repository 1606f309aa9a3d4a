"""The tiers of pattern databases for the plain puzzle. pdb/partitions.py chooses their groups."""

from fastpuzzle._model import UInt8
from fastpuzzle._model.options import Limits
from fastpuzzle._runtime.table_spec import TableSpec
from fastpuzzle._runtime.threads import ThreadPool
from fastpuzzle._search import ida
from fastpuzzle._search.escalation import Tiers, nodes_before_sharing
from fastpuzzle.slide._rules import Shape
from fastpuzzle.slide._search.ida.backends import has_vectors
from fastpuzzle.slide._search.ida.parallel import ParallelKernel
from fastpuzzle.slide._search.ida.pattern import PatternSearch
from fastpuzzle.slide._search.ida.searches import assemble_search, automaton_spec
from fastpuzzle.slide._search.pdb.partitions import lookups_by_tier
from fastpuzzle.slide._search.pdb.specs import specs_for

_PLANNED_NODES = 400_000  # past this, a board's iterations are worth planning
_MIN_PLANNED_CELLS = 17


class PatternTiers(Tiers[PatternSearch]):
    """A tier's tables are its pattern databases, and last its pruning automaton."""

    def __init__(self, shape: Shape, goal_blank: int) -> None:
        self._shape, self._goal_blank, self._cells = shape, goal_blank, shape[0] * shape[1]
        self._lookups = lookups_by_tier(shape, goal_blank)
        self.specs = [specs_for(lookups, has_vectors()) for lookups in self._lookups]
        for pdbs in self.specs:
            pdbs.append(self._automaton(pdbs))

    def assemble(self, tier: int, tables: dict[str, UInt8]) -> PatternSearch:
        lookups, automaton = self._lookups[tier], tables[self.specs[tier][-1].name]
        return assemble_search(self._shape, self._goal_blank, lookups, tables, automaton)

    def kernel(
        self, search: PatternSearch, budget: int, limits: Limits, pool: ThreadPool
    ) -> ida.Kernel:
        hard_nodes = nodes_before_sharing(pool)
        if self._cells < _MIN_PLANNED_CELLS:
            return ParallelKernel(pool.token, budget, search, pool, hard_nodes)
        from fastpuzzle.slide._search.planner.planner import Planner  # which is slow to import

        plan = Planner(self._shape, self._goal_blank, limits, pool).iterate
        return ParallelKernel(pool.token, budget, search, pool, hard_nodes, plan, _PLANNED_NODES)

    def _automaton(self, pdbs: list[TableSpec]) -> TableSpec:
        """Pruning longer move strings takes time and cache, so only a large top tier gains."""
        if pdbs is not self.specs[-1] or max(pdb.rough_size for pdb in pdbs) <= 8 << 20:
            return automaton_spec(self._shape, 10)
        return automaton_spec(self._shape, 13 if self._cells <= 16 else 14)
