"""The tiers of a variant: ever larger tables of its domain abstractions."""

from functools import partial

from fastpuzzle._model import UInt8
from fastpuzzle._model.options import Limits
from fastpuzzle._runtime.threads import ThreadPool
from fastpuzzle._search import ida
from fastpuzzle._search.escalation import Escalator, Tiers, escalator_for, nodes_before_sharing
from fastpuzzle.slide._search.ida.pruning import short_automaton
from fastpuzzle.slide._search.variants.abstractions import Abstraction, abstractions, symmetries_of
from fastpuzzle.slide._search.variants.boundaries import boundary_kernel
from fastpuzzle.slide._search.variants.search import AbstractionKernel, AbstractionSearch
from fastpuzzle.slide._search.variants.shifts import search_moves
from fastpuzzle.slide._search.variants.tables import index_of, spec_for
from fastpuzzle.slide._variant import Variant

_MAX_CELLS = 32
_MAX_BOARDS = 10**19  # with more, as on 5x5, four colours tell no more than the boundaries
_BYTES_PER_SYMMETRY = (2 << 20, 24 << 20, 256 << 20)  # by tier


def variant_escalator(variant: Variant) -> Escalator:
    def make() -> Escalator:
        has_tables = len(variant.classes) <= _MAX_CELLS and variant.size < _MAX_BOARDS
        tiers = partial(AbstractionTiers, variant) if has_tables else None
        return Escalator(partial(boundary_kernel, variant), tiers)

    return escalator_for(variant, make)


class AbstractionTiers(Tiers[AbstractionSearch]):
    def __init__(self, variant: Variant) -> None:
        self._variant, self._symmetries = variant, symmetries_of(variant)
        self._abstractions: list[list[list[Abstraction]]] = []  # [tier][symmetry]
        for max_bytes in _BYTES_PER_SYMMETRY:
            tier = [abstractions(variant, symmetry, max_bytes) for symmetry in self._symmetries]
            if tier not in self._abstractions:
                self._abstractions.append(tier)
        self.specs = [
            list(map(spec_for, dict.fromkeys(each.abstract for own in tier for each in own)))
            for tier in self._abstractions
        ]

    def assemble(self, tier: int, tables: dict[str, UInt8]) -> AbstractionSearch:
        by_symmetry = [
            [
                (index_of(abstract), tables[spec_for(abstract).name], colour_of)
                for abstract, colour_of in own
            ]
            for own in self._abstractions[tier]
        ]
        return AbstractionSearch(
            search_moves(self._variant.shape, self._symmetries), self._symmetries, by_symmetry
        )

    def kernel(
        self, search: AbstractionSearch, budget: int, limits: Limits, pool: ThreadPool
    ) -> ida.Kernel:
        automaton, hard_nodes = short_automaton(), nodes_before_sharing(pool)
        return AbstractionKernel(
            pool.token, budget, self._variant, automaton, search, pool, hard_nodes
        )
