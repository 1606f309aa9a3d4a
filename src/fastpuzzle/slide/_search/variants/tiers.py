"""A variant's tiers: the cuts, and then ever larger tables of coloured boards."""

from typing import TYPE_CHECKING

from fastpuzzle._model import Int64, UInt8
from fastpuzzle._model.cached import cached_property
from fastpuzzle._model.options import Limits
from fastpuzzle._runtime.cancel import CancelToken
from fastpuzzle._runtime.threads import ThreadPool
from fastpuzzle._search import ida
from fastpuzzle.slide._search.ida.climb import HARD_NODES, Climber
from fastpuzzle.slide._search.ida.tiers import short_automaton
from fastpuzzle.slide._search.variants.colourings import Colouring, colourings, views_of
from fastpuzzle.slide._search.variants.cuts import CutKernel
from fastpuzzle.slide._search.variants.search import ColouredKernel, ColouredSearch
from fastpuzzle.slide._search.variants.shifts import search_moves
from fastpuzzle.slide._search.variants.tables import index_of, recipe_for
from fastpuzzle.slide._variant import Variant

if TYPE_CHECKING:
    from fastpuzzle.slide._search.pdb.store import Recipe

_MAX_CELLS = 32
_MAX_BOARDS = 10**19  # of more, such as 5x5 has, four colours tell no more than the cuts
_BYTES_IN_VIEW = (2 << 20, 24 << 20, 256 << 20)  # by tier


def cut_kernel(variant: Variant, token: CancelToken, budget: int) -> CutKernel:
    return CutKernel(token, budget, variant, short_automaton())


class ColouredTiers(Climber[ColouredSearch]):
    def __init__(self, variant: Variant) -> None:
        super().__init__(variant, len(variant.classes) <= _MAX_CELLS and variant.size < _MAX_BOARDS)
        self._variant = variant

    def _kernel(self, budget: int, limits: Limits, pool: ThreadPool) -> ida.Kernel:
        if (search := self.search) is None:
            return cut_kernel(self._variant, pool.token, budget)
        hard_nodes = HARD_NODES if pool.threads > 1 else ida.UNLIMITED
        automaton = short_automaton()
        return ColouredKernel(
            pool.token, budget, self._variant, automaton, search, pool, hard_nodes
        )

    def _assemble(self, tier: int, tables: dict[str, UInt8]) -> ColouredSearch:
        by_view = [
            [
                (index_of(painted), tables[recipe_for(painted).name], colour_of)
                for painted, colour_of in in_view
            ]
            for in_view in self._colourings[tier]
        ]
        return ColouredSearch(search_moves(self._variant.shape, self._views), self._views, by_view)

    @cached_property
    def _views(self) -> list[Int64]:
        return views_of(self._variant)

    @cached_property
    def _colourings(self) -> list[list[list[Colouring]]]:
        """[tier][view], up to the first tier after which nothing grows."""
        tiers: list[list[list[Colouring]]] = []
        for max_bytes in _BYTES_IN_VIEW:
            tier = [colourings(self._variant, view, max_bytes) for view in self._views]
            tiers += [tier] * (tier not in tiers)
        return tiers

    @cached_property
    def _recipes(self) -> "list[list[Recipe]]":
        return [
            list(map(recipe_for, dict.fromkeys(c.painted for in_view in tier for c in in_view)))
            for tier in self._colourings
        ]
