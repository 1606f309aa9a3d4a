"""Searching from every position of a set, an orbit at a time."""

from collections.abc import Iterator

import numpy as np

from fastpuzzle._analysis import too_slow
from fastpuzzle._shared.arrays import Int64, UInt32
from fastpuzzle._shared.stop import Stop, now
from fastpuzzle.dango._census import Spread, find_orbits, images
from fastpuzzle.dango._sets import SkewerNumbering

_MOST_STATES_AT_FULL_WIDTH = 20_000_000
_MOST_LISTED_NEIGHBOURS = 8_000_000


class AllPairs:
    def __init__(self, numbering: SkewerNumbering, stop: Stop, time_limit: float) -> None:
        self._space, self._swaps = numbering.space, numbering.swaps()
        self._stop, self._time_limit, self._deadline = stop, time_limit, now() + time_limit
        orbits = find_orbits(self._space, self._swaps, stop, self._deadline)
        if orbits is None:
            raise too_slow(time_limit, 0)
        self.members, starts = orbits
        self.sizes: Int64 = np.diff(starts)
        self._leaders = self.members[starts[:-1]]
        fits = self._space.size * len(numbering.balls.capacities) ** 2 <= _MOST_LISTED_NEIGHBOURS
        self._beside = self._space.neighbours(np.arange(self._space.size * fits, dtype=np.uint32))

    def spreads(self) -> Iterator[tuple[UInt32, int, Spread]]:
        """For each handful of orbits: their leaders, their total size, and a new search."""
        lanes = 64 if self._space.size <= _MOST_STATES_AT_FULL_WIDTH else 8
        for first in range(0, len(self._leaders), lanes):
            leaders, sizes = self._leaders[first : first + lanes], self.sizes[first : first + lanes]
            spread = Spread(self._space, leaders.tolist(), sizes.tolist(), self._beside)
            yield leaders, int(sizes.sum()), spread

    def advance(self, spread: Spread) -> int:
        """The number of ordered pairs one further apart."""
        pairs = spread.advance(self._stop, self._deadline)
        if pairs is None:
            raise too_slow(self._time_limit, spread.depth)
        return pairs

    def with_images(self, pairs: UInt32) -> UInt32:
        """These (n, 2) pairs of ranks and all that symmetry makes of them, in order."""
        found: set[int] = set()
        while fresh := set(pairs.view(np.uint64).ravel().tolist()) - found:
            found |= fresh
            pairs = images(self._space, self._swaps, np.fromiter(fresh, np.uint64).view(np.uint32))
        closed = np.fromiter(found, np.uint64).view(np.uint32).reshape(-1, 2)
        return closed[np.lexsort(closed.T[::-1])]


def frontier_pairs(leaders: UInt32, spread: Spread) -> UInt32:
    """(leader, rank) for each position at the spread's depth from a leader."""
    ranks = np.flatnonzero(spread.frontier)
    bits = spread.frontier[ranks, None].astype(np.uint64) >> np.arange(
        len(leaders), dtype=np.uint64
    )
    places, lanes = np.nonzero(bits & 1)
    return np.stack([leaders[lanes], ranks[places].astype(np.uint32)], axis=1)
