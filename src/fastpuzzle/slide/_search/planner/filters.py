"""The Bloom filter (Bloom 1970) of a search from both ends: its size, and what its errors cost.

backends/cut.h has the filter itself. The constants here were fitted to runs with filters of many
sizes, and steer only the choice of a plan.
"""

import math

import numpy as np

from fastpuzzle._model import UInt32
from fastpuzzle._runtime import table_store
from fastpuzzle._runtime.memory import budget, reserve_pages

_LARGEST = 1_400_000_000  # bytes; two of these, or one and a whole catalogue, fit in 4 GB
_LARGE = 128 << 20  # its search takes so long that tables may as well be loaded again
_AMPLE_BITS = 5  # for each node of the pass that fills it
_MARKS_PER_NODE = 0.9  # two for each node that is not pruned
_NODES_PER_FALSE_HIT = 1.6
_LONGEST_ROW = 16


def size_for(filling_nodes: float) -> int:
    """In bytes. Half of the budget is left for tables, and for the other threads' searches."""
    return int(max(4, min(filling_nodes * _AMPLE_BITS / 8, _LARGEST, budget() / 2)))


def waste(filling_nodes: float) -> float:
    """How many times as many nodes false hits cause in the pass that consults the filter."""
    false_hits = math.expm1(-_MARKS_PER_NODE * filling_nodes / (8 * size_for(filling_nodes))) ** 2
    return 1 + _NODES_PER_FALSE_HIT * false_hits / max(1 - false_hits, 1e-9)


def empty_filter(size: int) -> UInt32 | None:
    """Of nearly so many bytes, or None if there is no memory for it."""
    rows = 1 << (size // 4 // _LONGEST_ROW).bit_length()
    while size >= _LARGE and table_store.drop_idle():
        pass
    pages = reserve_pages(size // (4 * rows) * 4 * rows)
    return None if pages is None else np.frombuffer(pages, np.uint32).reshape(rows, -1)
