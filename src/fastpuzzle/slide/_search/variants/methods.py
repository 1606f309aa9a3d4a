"""Which method proves the boards of a variant."""

import math
from collections.abc import Iterable
from functools import lru_cache, partial
from typing import Any

import numpy as np

from fastpuzzle._core import Search
from fastpuzzle._model import UInt16
from fastpuzzle._model.options import Limits
from fastpuzzle._runtime.memory import LRUCache
from fastpuzzle._runtime.threads import Lock, ThreadPool
from fastpuzzle._search import ida
from fastpuzzle.slide._search.ida.climb import Climber, climber_for
from fastpuzzle.slide._search.ida.tiers import MAX_PDB_CELLS, tiers_for
from fastpuzzle.slide._search.variants import relabellings
from fastpuzzle.slide._search.variants.space import MAX_CELLS, DistanceKernel, VariantSpace
from fastpuzzle.slide._search.variants.tiers import ColouredTiers
from fastpuzzle.slide._variant import Variant

_MAX_TABLED_BOARDS = 4_000_000
# Trying each plain goal beats tables of colours up to so many: on 16 cells or fewer, and on more.
_MAX_PLAIN_GOALS = 150, 5040

_distances: LRUCache[Variant, tuple[VariantSpace, UInt16]] = LRUCache(64 << 20)
_building = Lock()
_plain_goals = lru_cache(maxsize=16)(relabellings.plain_goals)


@lru_cache(maxsize=64)
def is_small(variant: Variant) -> bool:
    """Whether the distances of all its boards are worth finding."""
    return len(variant.classes) <= MAX_CELLS and variant.size <= _MAX_TABLED_BOARDS


def variant_kernels(
    variant: Variant, limits: Limits, pool: ThreadPool, max_nodes: int
) -> Iterable[ida.Kernel]:
    if is_small(variant):
        return [DistanceKernel(pool.token, max_nodes, variant, *_all_distances(variant))]
    if not _is_nearly_plain(variant):
        return coloured_tiers(variant).kernels(limits, pool, max_nodes)

    def plain_kernels(goal_blank: int) -> Iterable[ida.Kernel]:
        return tiers_for(variant.shape, goal_blank).kernels(limits, pool, max_nodes)

    goals = _plain_goals(variant)
    return [relabellings.RelabellingKernel(pool.token, max_nodes, variant, goals, plain_kernels)]


def climbers_of(variant: Variant) -> list[Climber[Any]]:
    """All whose tables its boards may call for. A small variant's distances are found at once."""
    if is_small(variant):
        _all_distances(variant)
        return []
    if not _is_nearly_plain(variant):
        return [coloured_tiers(variant)]
    blanks = variant.open_cells if variant.blank_is_free else [variant.goal_blank]
    return [tiers_for(variant.shape, goal_blank) for goal_blank in sorted(blanks)]


def coloured_tiers(variant: Variant) -> ColouredTiers:
    return climber_for(variant, partial(ColouredTiers, variant))


def search_from_goals(space: VariantSpace, variant: Variant) -> Search:
    return Search(space, space.ranks(variant.goal_boards().astype(np.uint8)), keep_parents=False)


@lru_cache(maxsize=64)
def _is_nearly_plain(variant: Variant) -> bool:
    return (
        variant.metric == "single"
        and len(variant.classes) <= MAX_PDB_CELLS
        and relabellings.count(variant) <= _MAX_PLAIN_GOALS[len(variant.classes) > 16]
    )


def _all_distances(variant: Variant) -> tuple[VariantSpace, UInt16]:
    def build(pool: ThreadPool) -> tuple[tuple[VariantSpace, UInt16], int]:
        space = VariantSpace(variant)
        numbers = search_from_goals(space, variant).layer_numbers(pool, math.inf).astype(np.uint16)
        return (space, numbers), numbers.nbytes

    return _distances.get(variant) or _distances.built_once(variant, _building, build)
