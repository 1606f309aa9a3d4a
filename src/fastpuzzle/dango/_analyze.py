"""Whole spaces of dango positions."""

from collections.abc import Hashable, Iterable, Iterator, Sequence
from functools import cached_property, partial
from itertools import zip_longest
from typing import Any

import numpy as np
from numpy.typing import NDArray

from fastpuzzle._analysis import Analysis, Distances
from fastpuzzle._shared.arrays import UInt32
from fastpuzzle._shared.crew import Crew
from fastpuzzle._shared.errors import LimitError
from fastpuzzle._shared.stop import Stop
from fastpuzzle.dango._options import Options, check_options
from fastpuzzle.dango._pairs import AllPairs, frontier_pairs
from fastpuzzle.dango._parse import SkewersLike, read_position
from fastpuzzle.dango._problem import Setup, Skewers
from fastpuzzle.dango._sets import (
    DEFAULT_BALLS,
    DEFAULT_SKEWERS,
    SkewerNumbering,
    count_parts,
    read_set,
)
from fastpuzzle.dango._text import write_position

MOST_LISTED_PAIRS = 2_000_000
_MOST_NEIGHBOURS_AT_ONCE = 1 << 22


class SkewerDistances(Distances):
    def __init__(self, setup: Setup, origin: bytes, options: Options) -> None:
        self._skewers = numbering = SkewerNumbering(setup, origin, options.rules.empty)
        search = numbering.search(numbering.space.rank(origin))
        super().__init__(search, numbering, Crew(options.threads), options.time_limit)

    def paths(self, position: SkewersLike) -> int:
        """The number of shortest paths between the origin and this position."""
        return int(self._path_counts[self._rank(position)])

    def table(self) -> Iterator[list[list[str]]]:
        """The rows of a CSV file, header first, some at a time."""
        yield [["position", "distance", "shortest_paths"]]
        for depth, ranks in self._slabs():
            rows = zip(self._skewers.skewers(ranks), self._path_counts[ranks].tolist(), strict=True)
            yield [[write_position(skewers), str(depth), str(paths)] for skewers, paths in rows]

    @cached_property
    def _path_counts(self) -> NDArray[Any]:
        counts: NDArray[Any] = (self._layer == 1).astype(np.int64)
        step = _MOST_NEIGHBOURS_AT_ONCE // len(self._skewers.setup.capacities) ** 2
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
    capacity: int | Sequence[int] = 3,
    bottom_first: bool = False,
    empty: Hashable = None,
    time_limit: float | None = 60.0,
    threads: int | None = None,
) -> Analysis[tuple[Skewers, Skewers]]:
    """Count the ordered pairs of positions at each distance, for up to 200 million positions."""
    options = check_options(capacity, bottom_first, time_limit, threads, empty)
    numbering = SkewerNumbering(*read_set(balls, skewers, options.rules))
    pairs = AllPairs(numbering, Stop(), options.time_limit)
    counts: list[int] = []
    farthest: list[UInt32] = []
    for leaders, positions, spread in pairs.spreads():
        found = [positions, *iter(partial(pairs.advance, spread), 0)]
        if len(found) >= len(counts):
            farthest = [*farthest * (len(found) == len(counts)), frontier_pairs(leaders, spread)]
        counts = [*map(sum, zip_longest(counts, found, fillvalue=0))]

    def find_hardest() -> list[tuple[Skewers, Skewers]]:
        if counts[-1] > MOST_LISTED_PAIRS:
            raise LimitError(
                f"{counts[-1]:,} pairs are hardest; at most {MOST_LISTED_PAIRS:,} are listed"
            )
        ends = numbering.skewers(pairs.with_images(np.concatenate(farthest)).ravel())
        return list(zip(ends[::2], ends[1::2], strict=True))

    parts = count_parts(numbering.setup, numbering.balls)
    return Analysis(numbering.balls.states, counts, parts, find_hardest)


def distances(
    position: SkewersLike,
    *,
    capacity: int | Sequence[int] = 3,
    bottom_first: bool = False,
    empty: Hashable = None,
    time_limit: float | None = 60.0,
    threads: int | None = None,
) -> SkewerDistances:
    """Every position that this one reaches, mapped to its distance; `paths` counts the ways."""
    options = check_options(capacity, bottom_first, time_limit, threads, empty)
    setup, origin = read_position(position, options.rules)
    return SkewerDistances(setup, origin, options)
