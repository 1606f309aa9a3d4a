"""Ever stronger searches for one shape and goal, each taken up once the work has paid for it."""

import math
import os
from functools import cache, lru_cache
from typing import TYPE_CHECKING

from fastpuzzle._shared.arrays import UInt32
from fastpuzzle._shared.crew import Crew, Guard
from fastpuzzle._shared.recent import Recent
from fastpuzzle._shared.stop import Stop
from fastpuzzle.slide._board import Shape
from fastpuzzle.slide._exact.automaton import build_automaton
from fastpuzzle.slide._exact.manhattan import ManhattanSearch

if TYPE_CHECKING:
    from fastpuzzle.slide._exact.ida import PatternSearch

MOST_PATTERN_CELLS = 25
UNLIMITED = 1 << 62

_FREE_NODES = 300_000  # before the disk is even looked at


class Ladder:
    """All rungs give the same moves, so climbing changes only the time."""

    def __init__(self, shape: Shape, goal_blank: int) -> None:
        self.shape, self.goal_blank = shape, goal_blank
        self.search: ManhattanSearch | PatternSearch = manhattan_search(shape, goal_blank)
        self.spent = 0
        self._level = 0  # how many sets of tables it has climbed past
        self._at_top = shape[0] * shape[1] > MOST_PATTERN_CELLS
        self._climbing = Guard()

    def choose(
        self, most_built: float, crew: Crew
    ) -> "tuple[ManhattanSearch | PatternSearch, int]":
        """The search to use now, and after how many nodes to ask again.

        No set of tables is built that takes over `most_built` bytes.
        """
        if self._at_top:
            return self.search, UNLIMITED
        if self.spent < _FREE_NODES and not self._level:
            return self.search, _FREE_NODES - self.spent
        # A caller that may not build must not wait for one that does.
        with self._climbing.held(crew, math.inf if most_built else 0) as held:
            budget = self._climb(self.spent, most_built, crew) if held else _FREE_NODES
            return self.search, budget

    def prepare(self, crew: Crew) -> None:
        from fastpuzzle.slide._exact import partitions, tables

        if self.shape[0] * self.shape[1] <= MOST_PATTERN_CELLS:
            with self._climbing.held(crew):
                rungs = partitions.rungs_for(self.shape, self.goal_blank)
                # Held here, so that the climb finds them in memory.
                held = [tables.stored(self.shape, slots, crew) for slots in rungs]
                self._level = min(self._level, len(rungs) - 1)
                self._climb(UNLIMITED, math.inf, crew)
                del held

    def is_stored(self) -> bool:
        from fastpuzzle.slide._exact import partitions, tables

        rungs = partitions.rungs_for(self.shape, self.goal_blank)
        return all(tables.are_stored(self.shape, slots) for slots in rungs)

    def _climb(self, spent: int, most_built: float, crew: Crew) -> int:
        from fastpuzzle.slide._exact import partitions, tables

        rungs = partitions.rungs_for(self.shape, self.goal_blank)
        budget: float = UNLIMITED
        for level in range(len(rungs), self._level, -1):
            slots = rungs[level - 1]
            price = tables.price(self.shape, slots, most_built)
            if spent < price < math.inf:
                budget = min(budget, price - spent)
            elif price <= spent and (
                made := tables.pattern_search(
                    self.shape, self.goal_blank, slots, most_built > 0, crew, insist=level == 1
                )
            ):
                self.search, self._level, self._at_top = made[0], level, level == len(rungs)
                _ladders.put(_key(self.shape, self.goal_blank), self, made[1] + _LADDER_BYTES)
                break
            else:  # what stands in the way may have gone when the work has doubled
                budget = min(budget, max(spent, _FREE_NODES))
        return math.ceil(budget)


_LADDER_BYTES = 1 << 20
# A table that several ladders share counts for each, so this holds all sixteen of 4x4.
_ladders: Recent[tuple[Shape, int, str | None], Ladder] = Recent(4 << 30)


def ladder_for(shape: Shape, goal_blank: int) -> Ladder:
    key = _key(shape, goal_blank)
    return _ladders.get(key) or _ladders.put(key, Ladder(shape, goal_blank), _LADDER_BYTES)


def _key(shape: Shape, goal_blank: int) -> tuple[Shape, int, str | None]:
    return shape, goal_blank, os.environ.get("FASTPUZZLE_CACHE_DIR")


@lru_cache(maxsize=256)
def manhattan_search(shape: Shape, goal_blank: int) -> ManhattanSearch:
    return ManhattanSearch(*shape, goal_blank, _short_automaton())


@cache
def _short_automaton() -> UInt32:
    return build_automaton(9, 9, 8, Stop())
