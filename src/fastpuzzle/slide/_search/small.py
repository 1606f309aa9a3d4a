"""Boards of up to 10 cells: one breadth-first search from the goal, and then look-ups."""

import math
from functools import partial

import numpy as np

from fastpuzzle._core import BoardSpace, Search
from fastpuzzle._runtime.memory import LRUCache
from fastpuzzle._runtime.threads import Lock, ThreadPool
from fastpuzzle.slide._search.run import Run

MAX_TABLED_CELLS = 10

_tables: LRUCache[tuple[int, int, int], Search] = LRUCache(96 << 20)
_building = Lock()


def has_whole_table(run: Run) -> bool:
    return run.variant is None and run.homes.shape[1] <= MAX_TABLED_CELLS


def search_from_goal(space: BoardSpace, cells: int, keep_parents: bool) -> Search:
    return Search(space, space.rank(np.arange(cells, dtype=np.uint16)), keep_parents)


def whole_table(rows: int, cols: int, goal_blank: int) -> Search:
    """A search from the goal that has reached every board."""
    key = rows, cols, goal_blank
    return _tables.get(key) or _tables.built_once(key, _building, partial(_build_table, *key))


def _build_table(rows: int, cols: int, goal_blank: int, pool: ThreadPool) -> tuple[Search, int]:
    table = search_from_goal(BoardSpace(rows, cols, goal_blank), rows * cols, keep_parents=True)
    while not table.finished:
        table.advance(pool, math.inf)
    return table, 5 * table.space.size
