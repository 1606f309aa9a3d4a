"""Small boards: one search from the goal answers every board."""

import math

import numpy as np

from fastpuzzle._core import BoardSpace, Search
from fastpuzzle._shared.crew import Crew, Guard
from fastpuzzle._shared.recent import Recent

MOST_TABLED_CELLS = 10

_tables: Recent[tuple[int, int, int], Search] = Recent(96 << 20)
_building = Guard()


def search_from_goal(rows: int, cols: int, goal_blank: int, keep_parents: bool) -> Search:
    space = BoardSpace(rows, cols, goal_blank)
    return Search(space, space.rank(np.arange(rows * cols, dtype=np.uint16)), keep_parents)


def whole_table(rows: int, cols: int, goal_blank: int, crew: Crew | None = None) -> Search:
    key = rows, cols, goal_blank
    if table := _tables.get(key):
        return table
    crew = crew or Crew(1)
    with _building.held(crew):
        if table := _tables.get(key):
            return table
        table = search_from_goal(rows, cols, goal_blank, keep_parents=True)
        while not table.finished:
            table.advance(crew, math.inf)
        return _tables.put(key, table, 5 * table.space.size)
