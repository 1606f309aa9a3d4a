"""A set of balls and skewers, with no position yet, and the numbering of its positions."""

import math
from collections.abc import Iterable
from itertools import islice

import numpy as np

from fastpuzzle._analysis import Frozen
from fastpuzzle._core import Search
from fastpuzzle._shared.arrays import UInt8, UInt32
from fastpuzzle._shared.checks import whole_number
from fastpuzzle._shared.errors import InvalidInputError, LimitError, brief, plural
from fastpuzzle.dango._goal_table import MOST_TABLED_STATES, space_of
from fastpuzzle.dango._options import Options
from fastpuzzle.dango._parse import capacities_for, read_position, read_positions
from fastpuzzle.dango._problem import MOST_BALLS, BallSet, Setup, Skewers
from fastpuzzle.dango._text import check_ball_count, check_skewer_count, read_ball_names


def read_set(balls: object, skewers: object, options: Options) -> tuple[Setup, bytes]:
    """A setup, and any one of its positions."""
    if isinstance(balls, str):
        balls = read_ball_names(balls)
    if not isinstance(balls, Iterable):
        raise InvalidInputError(f"balls must be a list, or text such as 112233, not {brief(balls)}")
    listed = list(islice(balls, MOST_BALLS + 1))
    check_ball_count(len(listed))
    count = whole_number("skewers", skewers, 1)
    check_skewer_count(count)
    if isinstance(options.capacity, tuple) and count == 3:  # the default gives way to the heights
        count = len(options.capacity)
    capacities = capacities_for(options.capacity, count)
    if len(listed) > sum(capacities):
        raise InvalidInputError(
            f"{plural(len(listed), 'ball')} do not fit on skewers with room for {sum(capacities)}"
        )
    rest = iter(listed)
    return read_position(
        [list(islice(rest, c)) for c in capacities], capacities, options.bottom_first
    )


def encode_like(setup: Setup, example: bytes, position: object) -> bytes:
    """A position with the same balls and skewers as the example, in its setup's bytes."""
    skewers = read_positions({"position": position, "origin": setup.skewers(example)})[0]
    read_position([list(skewer) for skewer in skewers], setup.capacities, setup.bottom_first)
    if all(ball in setup.labels for skewer in skewers for ball in skewer):
        encoded = setup.encode(skewers)
        if sorted(encoded[len(skewers) :]) == sorted(example[len(skewers) :]):
            return encoded
    raise InvalidInputError("the position has other balls")


def count_parts(setup: Setup, balls: BallSet) -> int:
    """One for each way to choose the balls whose order nothing can change."""
    total = sum(balls.counts)
    free = sum(setup.capacities) - total
    stuck = total if len(setup.capacities) < 3 else sum(max(0, c - free) for c in setup.capacities)
    ways = [1] + [0] * stuck
    for count in balls.counts:
        ways = [
            sum(ways[n - used] * math.comb(n, used) for used in range(min(n, count) + 1))
            for n in range(stuck + 1)
        ]
    return ways[stuck]


class SkewerNumbering:
    """The ranks of all positions of one set."""

    def __init__(self, setup: Setup, example: bytes) -> None:
        self.setup, self._example = setup, example
        self.balls = setup.ball_set(example)
        if self.balls.states > MOST_TABLED_STATES:
            raise LimitError(
                f"this set has {self.balls.states:,} positions; "
                f"the limit for visiting them all is {MOST_TABLED_STATES:,}"
            )
        self.space = space_of(self.balls)

    def search(self, root: int) -> Search:
        return Search(self.space, root, False)

    def rank(self, position: object) -> int:
        return self.space.rank(encode_like(self.setup, self._example, position))

    def encoded(self, ranks: UInt32) -> list[bytes]:
        return list(map(bytes, self.space.unrank(ranks)))

    def skewers(self, ranks: UInt32) -> list[Skewers]:
        return list(map(self.setup.skewers, self.encoded(ranks)))

    def positions(self, ranks: UInt32) -> list[Frozen]:
        return [tuple(map(tuple, skewers)) for skewers in self.skewers(ranks)]

    def swaps(self) -> UInt8:
        """Swaps that between them make every symmetry of the set."""
        found = [
            (of_skewers, sizes.index(size), other)
            for of_skewers, sizes in enumerate((self.balls.counts, self.balls.capacities))
            for other, size in enumerate(sizes)
            if sizes.index(size) != other
        ]
        return np.array(found, np.uint8).reshape(-1, 3)
