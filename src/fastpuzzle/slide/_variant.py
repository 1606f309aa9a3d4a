"""A goal and a metric as searches see them, without labels."""

import math
from collections import Counter
from collections.abc import Hashable, Iterable
from functools import lru_cache
from itertools import combinations
from typing import NamedTuple

import numpy as np

from fastpuzzle._model import Int32
from fastpuzzle.slide._rules import Metric, Shape, longest_push

OPEN = -1


class Variant(NamedTuple):
    """Any puzzle but the plain one, which has distinct tiles, one goal board and single moves.

    Tiles of one class stand in for each other. A board meets the goal if it agrees with `classes`
    in each cell that is not open.
    """

    shape: Shape
    classes: tuple[int, ...]  # on one board that meets the goal; the blank's is 0
    open_cells: frozenset[int]
    metric: Metric

    @property
    def goal_blank(self) -> int:
        """The cell where the blank ends. If that cell is open, it is one of several."""
        return self.classes.index(0)

    @property
    def blank_is_free(self) -> bool:
        return self.goal_blank in self.open_cells

    @property
    def counts(self) -> list[int]:
        """The number of tiles in each class, the blank's first."""
        counts: list[int] = np.bincount(self.classes).tolist()
        return counts

    @property
    def size(self) -> int:
        """How many boards there are, whether or not they can reach the goal."""
        return arrangements(self.counts)

    @property
    def longest_push(self) -> int:
        return longest_push(self.shape, self.metric)

    @property
    def ignores_parity(self) -> bool:
        """Whether boards of both parities meet the goal, so that every board can reach it.

        Swapping two alike tiles changes the parity. So does swapping the blank with a tile that
        is an even number of steps away.
        """
        if max(self.classes) < len(self.classes) - 1:
            return True
        squares = Counter(sum(divmod(cell, self.shape[1])) % 2 for cell in self.open_cells)
        return self.blank_is_free and (len(self.open_cells) > 2 or 2 in squares.values())

    @property
    def has_several_goals(self) -> bool:
        """Whether the variant differs from the plain puzzle by more than its metric."""
        return bool(self.open_cells) or self.ignores_parity

    def wanted(self) -> Int32:
        """The class that each cell must hold, or OPEN."""
        wanted = np.array(self.classes, np.int32)
        wanted[list(self.open_cells)] = OPEN
        return wanted

    def goal_boards(self) -> Int32:
        """The classes on every board that meets the goal."""
        boards = self.wanted()[None]
        for spare, count in Counter(self.classes[cell] for cell in self.open_cells).items():
            unfilled = np.nonzero(boards == OPEN)[1].reshape(len(boards), -1)
            picks = np.array(list(combinations(range(unfilled.shape[1]), count)))
            boards = boards.repeat(len(picks), axis=0)
            np.put_along_axis(boards, unfilled[:, picks].reshape(-1, count), spare, axis=1)
        return boards


def arrangements(counts: Iterable[int]) -> int:
    """Count the ways to put so many things of each kind in a row."""
    ways, total = 1, 0
    for count in counts:
        total += count
        ways *= math.comb(total, count)
    return ways


def numbered(kinds: Iterable[Hashable], blank: Hashable) -> tuple[int, ...]:
    """Number kinds in the order of first appearance, so that equal puzzles are equal variants."""
    numbers = {blank: 0}
    return tuple(numbers.setdefault(kind, len(numbers)) for kind in kinds)


@lru_cache(maxsize=64)
def distinct_tiles(shape: Shape, goal_blank: int, metric: Metric) -> Variant:
    return Variant(shape, numbered(range(math.prod(shape)), goal_blank), frozenset(), metric)
