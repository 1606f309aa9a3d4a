"""Whole spaces of dango positions."""

from collections import deque
from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from functools import partial
from itertools import zip_longest
from typing import Any, TypeVar

import numpy as np
from numpy.typing import NDArray

from fastpuzzle._model import Int64, UInt32
from fastpuzzle._model.analysis import Analysis, Distances
from fastpuzzle._model.cached import cached_property
from fastpuzzle._model.errors import LimitError, too_slow
from fastpuzzle._model.options import DEFAULT_TIME_LIMIT
from fastpuzzle._model.puzzle import PATHS_COLUMN
from fastpuzzle._runtime.cancel import now
from fastpuzzle._runtime.memory import reserve
from fastpuzzle._runtime.threads import ThreadPool, drain
from fastpuzzle._stacks.encoding import Listed
from fastpuzzle._stacks.lists import PositionLike
from fastpuzzle.dango._all_pairs import MultiSearch, find_orbits, images
from fastpuzzle.dango._options import SkewerOptions
from fastpuzzle.dango._rules import Setup, count_components
from fastpuzzle.dango._sets import DEFAULT_BALLS, DEFAULT_SKEWERS, SkewerNumbering, read_set
from fastpuzzle.dango._text.parse import read_position
from fastpuzzle.dango._text.skewers import write_position

MAX_LISTED_PAIRS = 2_000_000
_MAX_NEIGHBOURS_AT_ONCE = 1 << 22

_MAX_STATES_AT_FULL_WIDTH = 20_000_000
_MAX_LISTED_NEIGHBOURS = 8_000_000
_LEAST_SHARED_BYTES = 100_000  # a smaller search is not worth starting threads

Result = TypeVar("Result")


class SkewerDistances(Distances):
    def __init__(self, setup: Setup, origin: bytes, options: SkewerOptions) -> None:
        self._skewers = numbering = SkewerNumbering(setup, origin, options.empty)
        search = numbering.search(numbering.space.rank(origin))
        with ThreadPool(options.threads) as pool:
            layer = search.layer_numbers(pool, options.time_limit)
        super().__init__(numbering, layer, search.counts)

    def paths(self, position: PositionLike) -> int:
        """The number of shortest paths between the origin and this position."""
        return int(self._path_counts[self._rank(position)])

    def table(self) -> Iterator[list[list[str]]]:
        """The rows of a CSV file, header first, some at a time."""
        yield [["position", "distance", PATHS_COLUMN]]
        for depth, ranks in self._slabs():
            rows = zip(self._skewers.skewers(ranks), self._path_counts[ranks].tolist(), strict=True)
            yield [[write_position(skewers), str(depth), str(paths)] for skewers, paths in rows]

    @cached_property
    def _path_counts(self) -> NDArray[Any]:
        counts: NDArray[Any] = (self._layer == 1).astype(np.int64)
        step = _MAX_NEIGHBOURS_AT_ONCE // len(self._skewers.setup.capacities) ** 2
        for depth, slab in self._slabs():
            for ranks in np.split(slab, range(step, len(slab), step)) if depth else ():
                beside = self._skewers.space.neighbours(ranks)
                counts[ranks] = (counts[beside] * (self._layer[beside] == depth)).sum(axis=1)
                if counts.dtype != object and counts[ranks].max() >> 54:  # a sum of 240 must fit
                    counts = counts.astype(object)
        return counts


def analyze(
    balls: str | Iterable[Hashable] = DEFAULT_BALLS,
    *,
    skewers: int = DEFAULT_SKEWERS,
    capacity: int | Sequence[int] | None = None,
    bottom_first: bool | None = None,
    empty: Hashable = None,
    time_limit: float | None = DEFAULT_TIME_LIMIT,
    threads: int | None = None,
) -> Analysis[tuple[Listed, Listed]]:
    """Count the ordered pairs of positions at each distance, for up to 200 million positions."""
    options = SkewerOptions.of(locals())
    numbering = SkewerNumbering(*read_set(balls, skewers, options))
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

    def find_hardest() -> list[tuple[Listed, Listed]]:
        if counts[-1] > MAX_LISTED_PAIRS:
            raise LimitError(
                f"{counts[-1]:,} pairs are hardest; at most {MAX_LISTED_PAIRS:,} are listed"
            )
        ends = numbering.skewers(pairs.with_images(np.concatenate(farthest)).ravel())
        return list(zip(ends[::2], ends[1::2], strict=True))

    components = count_components(numbering.setup, numbering.balls)
    return Analysis(numbering.balls.states, counts, components, find_hardest)


def distances(
    position: PositionLike,
    *,
    capacity: int | Sequence[int] | None = None,
    bottom_first: bool | None = None,
    empty: Hashable = None,
    time_limit: float | None = DEFAULT_TIME_LIMIT,
    threads: int | None = None,
) -> SkewerDistances:
    """Every position that this one reaches, mapped to its distance; `paths` counts the ways."""
    options = SkewerOptions.of(locals())
    setup, origin = read_position(position, options)
    return SkewerDistances(setup, origin, options)


class AllPairs:
    """Searches from every position of a set, by one representative of each orbit."""

    def __init__(self, numbering: SkewerNumbering, pool: ThreadPool, time_limit: float) -> None:
        self._space, self._swaps = numbering.space, numbering.swaps()
        self._pool, self._time_limit, self._deadline = pool, time_limit, now() + time_limit
        orbits = find_orbits(self._space, self._swaps, pool.token, self._deadline)
        if orbits is None:
            raise too_slow(time_limit, 0)
        self.members, starts = orbits
        self.sizes: Int64 = np.diff(starts)
        self._representatives = self.members[starts[:-1]]
        fits = self._space.size * len(numbering.balls.capacities) ** 2 <= _MAX_LISTED_NEIGHBOURS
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
        """The number of ordered pairs one further apart."""
        pairs = search.advance(self._pool.token, self._deadline)
        if pairs is None:
            raise too_slow(self._time_limit, search.depth)
        return pairs

    def with_images(self, pairs: UInt32) -> UInt32:
        """These (n, 2) pairs of ranks and all that symmetry makes of them, in order."""
        found: set[int] = set()
        while fresh := set(pairs.view(np.uint64).ravel().tolist()) - found:
            found |= fresh
            pairs = images(self._space, self._swaps, np.fromiter(fresh, np.uint64).view(np.uint32))
        closed = np.fromiter(found, np.uint64).view(np.uint32).reshape(-1, 2)
        return closed[np.lexsort(closed.T[::-1])]


def frontier_pairs(representatives: UInt32, search: MultiSearch) -> UInt32:
    """(representative, rank) for each position at the search's depth from a representative."""
    ranks = np.flatnonzero(search.frontier)
    shifts = np.arange(len(representatives), dtype=np.uint64)
    places, sources = np.nonzero(search.frontier[ranks, None].astype(np.uint64) >> shifts & 1)
    return np.stack([representatives[sources], ranks[places].astype(np.uint32)], axis=1)
