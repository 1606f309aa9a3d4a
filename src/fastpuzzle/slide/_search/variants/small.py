"""Small variants: one breadth-first search from all goal boards, and then look-ups."""

import math
from functools import lru_cache, partial

import numpy as np

from fastpuzzle._core import Search
from fastpuzzle._model import UInt16
from fastpuzzle._runtime import table_store
from fastpuzzle._runtime.cancel import CancelToken
from fastpuzzle._runtime.threads import ThreadPool
from fastpuzzle.slide._search.variants.space import MAX_CELLS, DistanceKernel, VariantSpace
from fastpuzzle.slide._variant import Variant

_MAX_TABLED_BOARDS = 4_000_000


@lru_cache(maxsize=64)
def is_small(variant: Variant) -> bool:
    """Tell whether the distances of all the variant's boards are worth finding."""
    return len(variant.classes) <= MAX_CELLS and variant.size <= _MAX_TABLED_BOARDS


def search_from_goals(space: VariantSpace, variant: Variant) -> Search:
    return Search(space, space.ranks(variant.goal_boards().astype(np.uint8)), keep_parents=False)


def distance_kernel(variant: Variant, token: CancelToken, budget: int) -> DistanceKernel:
    key = "distances", variant
    distances = table_store.get(key) or table_store.build_once(key, partial(_build, variant))
    return DistanceKernel(token, budget, variant, *distances)


def _build(variant: Variant, pool: ThreadPool) -> tuple[tuple[VariantSpace, UInt16], int]:
    space = VariantSpace(variant)
    numbers = search_from_goals(space, variant).layer_numbers(pool, math.inf).astype(np.uint16)
    return (space, numbers), numbers.nbytes
