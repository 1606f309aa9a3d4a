"""Boards of up to 10 cells: one breadth-first search from the goal, and then look-ups."""

import math
from functools import partial

import numpy as np

from fastpuzzle._core import BoardSpace, Search
from fastpuzzle._runtime import table_store
from fastpuzzle._runtime.threads import ThreadPool
from fastpuzzle.slide._search.run import Run

MAX_TABLED_CELLS = 10


def has_whole_table(run: Run) -> bool:
    return run.variant is None and run.goal_cells.shape[1] <= MAX_TABLED_CELLS


def search_from_goal(space: BoardSpace, cells: int, keep_parents: bool) -> Search:
    return Search(space, space.rank(np.arange(cells, dtype=np.uint16)), keep_parents)


def whole_table(rows: int, cols: int, goal_blank: int) -> Search:
    """Return a search from the goal that has reached every board."""
    key = "whole", rows, cols, goal_blank
    return table_store.get(key) or table_store.build_once(key, partial(_build_table, *key[1:]))


def _build_table(rows: int, cols: int, goal_blank: int, pool: ThreadPool) -> tuple[Search, int]:
    table = search_from_goal(BoardSpace(rows, cols, goal_blank), rows * cols, keep_parents=True)
    while not table.finished:
        table.advance(pool, math.inf)
    return table, 5 * table.space.size
