"""The tiers of a variant: ever larger tables of its domain abstractions."""

from functools import partial

from fastpuzzle._model import UInt8
from fastpuzzle._model.options import Limits
from fastpuzzle._runtime.threads import ThreadPool
from fastpuzzle._search import ida
from fastpuzzle._search.escalation import Escalator, Tiers, escalator_for, nodes_before_sharing
from fastpuzzle.slide._search.ida.pruning import short_automaton
from fastpuzzle.slide._search.variants.colourings import Colouring, colourings, views_of
from fastpuzzle.slide._search.variants.cuts import cut_kernel
from fastpuzzle.slide._search.variants.search import ColouredKernel, ColouredSearch
from fastpuzzle.slide._search.variants.shifts import search_moves
from fastpuzzle.slide._search.variants.tables import index_of, spec_for
from fastpuzzle.slide._variant import Variant

_MAX_CELLS = 32
_MAX_BOARDS = 10**19  # with more, as on 5x5, four colours tell no more than the cuts
_BYTES_IN_VIEW = (2 << 20, 24 << 20, 256 << 20)  # by tier


def variant_escalator(variant: Variant) -> Escalator:
    def make() -> Escalator:
        has_tables = len(variant.classes) <= _MAX_CELLS and variant.size < _MAX_BOARDS
        tiers = partial(ColouredTiers, variant) if has_tables else None
        return Escalator(partial(cut_kernel, variant), tiers)

    return escalator_for(variant, make)


class ColouredTiers(Tiers[ColouredSearch]):
    def __init__(self, variant: Variant) -> None:
        self._variant, self._views = variant, views_of(variant)
        self._colourings: list[list[list[Colouring]]] = []  # [tier][view]
        for max_bytes in _BYTES_IN_VIEW:
            tier = [colourings(variant, view, max_bytes) for view in self._views]
            if tier not in self._colourings:
                self._colourings.append(tier)
        self.specs = [
            list(map(spec_for, dict.fromkeys(each.painted for own in tier for each in own)))
            for tier in self._colourings
        ]

    def assemble(self, tier: int, tables: dict[str, UInt8]) -> ColouredSearch:
        by_view = [
            [
                (index_of(painted), tables[spec_for(painted).name], colour_of)
                for painted, colour_of in own
            ]
            for own in self._colourings[tier]
        ]
        return ColouredSearch(search_moves(self._variant.shape, self._views), self._views, by_view)

    def kernel(
        self, search: ColouredSearch, budget: int, limits: Limits, pool: ThreadPool
    ) -> ida.Kernel:
        automaton, hard_nodes = short_automaton(), nodes_before_sharing(pool)
        return ColouredKernel(
            pool.token, budget, self._variant, automaton, search, pool, hard_nodes
        )
