"""Whole spaces of dango positions: all ordered pairs, and problems of an exact length."""

from collections import Counter, deque
from collections.abc import Callable, Hashable
from functools import partial
from itertools import zip_longest
from math import factorial, prod
from typing import ClassVar, TypeVar

import numpy as np

from fastpuzzle._model import Int64, UInt8, UInt32
from fastpuzzle._model.analysis import Analysis
from fastpuzzle._model.errors import InvalidInputError, LimitError, too_slow
from fastpuzzle._model.options import Options
from fastpuzzle._runtime.cancel import now
from fastpuzzle._runtime.memory import reserve
from fastpuzzle._runtime.threads import ThreadPool, drain
from fastpuzzle._search.goal_table import MAX_TABLED_STATES
from fastpuzzle._search.sampling import CounterRandom, impossible_length
from fastpuzzle._stacks.distances import StackNumbering
from fastpuzzle._stacks.encoding import Stacks
from fastpuzzle._stacks.pair_domain import Draw, PairDomain
from fastpuzzle._stacks.pair_generator import Pair, PairGenerator
from fastpuzzle.dango._all_pairs import MultiSearch, find_orbits, images
from fastpuzzle.dango._rules import BallSet, ball_set

MAX_LISTED_PAIRS = 2_000_000

_MAX_STATES_AT_FULL_WIDTH = 20_000_000
_MAX_LISTED_NEIGHBOURS = 8_000_000
_LEAST_SHARED_BYTES = 100_000  # a smaller search is not worth starting threads

Result = TypeVar("Result")


def analyze(domain: PairDomain, options: Options) -> Analysis[tuple[Stacks, Stacks]]:
    """Count the ordered pairs of positions at each distance."""
    numbering = StackNumbering(domain, options)
    deepest = 0

    def visit(
        representatives: UInt32, positions: int, search: MultiSearch
    ) -> tuple[list[int], UInt32]:
        nonlocal deepest  # a race may lower it, which costs only time
        found = [positions, *iter(partial(pairs.advance, search), 0)]
        if search.depth < deepest:
            return found, np.empty((0, 2), np.uint32)
        deepest = search.depth
        return found, frontier_pairs(representatives, search)

    with ThreadPool(options.threads) as pool:
        pairs = AllPairs(numbering, pool, options.time_limit)
        visited = pairs.map(visit)
    counts = [*map(sum, zip_longest(*(found for found, _ in visited), fillvalue=0))]
    farthest = [last for found, last in visited if len(found) == len(counts)]

    def find_hardest() -> list[tuple[Stacks, Stacks]]:
        if counts[-1] > MAX_LISTED_PAIRS:
            raise LimitError(
                f"{counts[-1]:,} pairs are hardest; at most {MAX_LISTED_PAIRS:,} are listed"
            )
        ends = numbering.listed(pairs.with_images(np.concatenate(farthest)).ravel())
        return list(zip(ends[::2], ends[1::2], strict=True))

    return Analysis(domain.state_count, counts, domain.component_count, find_hardest)


class DangoGenerator(PairGenerator):
    """It counts layers from 64 positions at once. A hard problem is found by walking further."""

    max_states_from_one: ClassVar = MAX_TABLED_STATES
    max_states_from_all: ClassVar = 30_000

    @property
    def _copies(self) -> int:
        """Colours that have equally many balls can be exchanged, unless one end is fixed."""
        counts = Counter(self._domain.goal[len(self._domain.encoding.capacities) :])
        return 1 if self._is_fixed else prod(map(factorial, Counter(counts.values()).values()))

    def _identity(self, pair: Pair) -> Hashable:
        """Number the colours as they appear, so that a recoloured copy is a repeat."""
        skewers = len(self._domain.encoding.capacities)
        balls = pair[0][skewers:] + pair[1][skewers:]
        colours = bytes(dict.fromkeys(balls))
        return pair[0][:skewers] + pair[1][:skewers] + bytes(map(colours.index, balls))

    def _of_length(self, n: int, length: int, random: CounterRandom) -> list[Pair]:
        domain = self._domain
        if length and not domain.legal_moves(domain.goal):
            raise InvalidInputError(
                f"no move is possible with {sum(map(len, domain.position(domain.goal)))} balls on "
                "these skewers; choose fewer with balls (--balls), such as RGB"
            )
        return super()._of_length(n, length, random)

    def _layer_sizes(self, numbering: StackNumbering, length: int) -> tuple[UInt32, Int64]:
        pairs = AllPairs(numbering, self._pool, self._deadline.time_limit)

        def visit(sources: UInt32, _positions: int, search: MultiSearch) -> tuple[int, list[int]]:
            while search.depth < length and pairs.advance(search):
                pass
            owners = frontier_pairs(sources, search)[:, 0]
            is_there = search.depth == length
            return search.depth, [int((owners == source).sum()) * is_there for source in sources]

        visited = pairs.map(visit)
        deepest = max(depth for depth, _ in visited)
        sizes = [size for _, some in visited for size in some]
        if deepest < length:
            raise impossible_length(length, deepest)
        return pairs.members, np.repeat(sizes, pairs.sizes)

    def _tries_for(self, length: int) -> int:
        return 20 + length

    def _further(self, state: bytes, missing: int, draw: Draw) -> bytes:
        return self._walked(2 * missing, state, draw) or state


class AllPairs:
    """Searches from every position of a set, by one representative of each orbit."""

    def __init__(self, numbering: StackNumbering, pool: ThreadPool, time_limit: float) -> None:
        balls = ball_set(numbering.domain.encoding, numbering.domain.goal)
        self._space, self._swaps = numbering.space, _swaps(balls)
        self._pool, self._time_limit, self._deadline = pool, time_limit, now() + time_limit
        orbits = find_orbits(self._space, self._swaps, pool.token, self._deadline)
        if orbits is None:
            raise too_slow(time_limit, 0)
        self.members, starts = orbits
        self.sizes: Int64 = np.diff(starts)
        self._representatives = self.members[starts[:-1]]
        fits = self._space.size * len(balls.capacities) ** 2 <= _MAX_LISTED_NEIGHBOURS
        self._beside = self._space.neighbours(np.arange(self._space.size * fits, dtype=np.uint32))

    def map(self, visit: Callable[[UInt32, int, MultiSearch], Result]) -> list[Result]:
        """Visit each handful of orbits with its representatives, its total size and a new search.

        Threads join in as far as the memory budget lets them. The results are in order.
        """
        width = 64 if self._space.size <= _MAX_STATES_AT_FULL_WIDTH else 8
        waiting = deque(range(0, len(self.sizes), width))
        results: dict[int, Result] = {}

        def work() -> None:
            for first in drain(waiting):
                sources, sizes = self._representatives[first:][:width], self.sizes[first:][:width]
                search = MultiSearch(self._space, sources.tolist(), sizes.tolist(), self._beside)
                results[first] = visit(sources, int(sizes.sum()), search)
                del search  # before the next one takes its memory

        each = 3 * self._space.size * width // 8  # bytes
        wanted = min(self._pool.threads, len(waiting)) if each > _LEAST_SHARED_BYTES else 1
        reservations = list(filter(None, (reserve(each) for _ in range(wanted))))
        self._pool.share(work, max(1, len(reservations)))
        return [results[first] for first in sorted(results)]

    def advance(self, search: MultiSearch) -> int:
        """Advance a search by one layer, and count the ordered pairs at the new distance."""
        pairs = search.advance(self._pool.token, self._deadline)
        if pairs is None:
            raise too_slow(self._time_limit, search.depth)
        return pairs

    def with_images(self, pairs: UInt32) -> UInt32:
        """Return these (n, 2) pairs of ranks and all their symmetric images, in order."""
        found: set[int] = set()
        while fresh := set(pairs.view(np.uint64).ravel().tolist()) - found:
            found |= fresh
            pairs = images(self._space, self._swaps, np.fromiter(fresh, np.uint64).view(np.uint32))
        closed = np.fromiter(found, np.uint64).view(np.uint32).reshape(-1, 2)
        return closed[np.lexsort(closed.T[::-1])]


def frontier_pairs(representatives: UInt32, search: MultiSearch) -> UInt32:
    """List (representative, rank) for each position in a representative's newest layer."""
    ranks = np.flatnonzero(search.frontier)
    shifts = np.arange(len(representatives), dtype=np.uint64)
    places, sources = np.nonzero(search.frontier[ranks, None].astype(np.uint64) >> shifts & 1)
    return np.stack([representatives[sources], ranks[places].astype(np.uint32)], axis=1)


def _swaps(balls: BallSet) -> UInt8:
    """List swaps of two colours or two skewers that between them make every symmetry of the set."""
    found = [
        (of_skewers, sizes.index(size), other)
        for of_skewers, sizes in enumerate((balls.counts, balls.capacities))
        for other, size in enumerate(sizes)
        if sizes.index(size) != other
    ]
    return np.array(found, np.uint8).reshape(-1, 3)
