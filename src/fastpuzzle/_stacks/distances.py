"""The distance of every position from one position, for a stack puzzle that has a goal."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from fastpuzzle._core import Search
from fastpuzzle._engine.domain import PATHS_COLUMN, Listing, Report
from fastpuzzle._model import UInt32
from fastpuzzle._model.analysis import Analysis, Distances, Frozen
from fastpuzzle._model.cached import cached_property
from fastpuzzle._model.options import Options
from fastpuzzle._runtime.threads import ThreadPool
from fastpuzzle._search.analysis import analysis_of
from fastpuzzle._stacks.encoding import Stacks
from fastpuzzle._stacks.lists import PositionLike
from fastpuzzle._stacks.pair_domain import PairDomain
from fastpuzzle._stacks.pair_text import write_position

_MAX_NEIGHBOURS_AT_ONCE = 1 << 22


class StackNumbering:
    """The ranks of all positions of a domain. `options` say how to read one that is looked up."""

    def __init__(self, domain: PairDomain, options: Options) -> None:
        self.domain, self.space, self._options = domain, domain.space(), options

    def search(self, root: int) -> Search:
        return Search(self.space, root, False)

    def rank(self, position: object) -> int:
        domain = self.domain
        own: Any = domain.parse(position, self._options, domain.position(domain.goal))
        ordered = own.domain.encoding._replace(bottom_first=domain.encoding.bottom_first)
        return int(self.space.rank(domain.encoding.encode(ordered.listed(own.start))))

    def states(self, ranks: UInt32) -> list[bytes]:
        return list(map(bytes, self.space.unrank(ranks)))

    def listed(self, ranks: UInt32) -> list[Stacks]:
        return list(map(self.domain.position, self.states(ranks)))

    def positions(self, ranks: UInt32) -> list[Frozen]:
        return [tuple(map(tuple, stacks)) for stacks in self.listed(ranks)]


class StackDistances(Distances):
    """The distances from the goal of a domain."""

    def __init__(self, domain: PairDomain, options: Options) -> None:
        self._stacks = numbering = StackNumbering(domain, options)
        search = numbering.search(numbering.space.rank(domain.goal))
        with ThreadPool(options.threads) as pool:
            layer = search.layer_numbers(pool, options.time_limit)
        super().__init__(numbering, layer, search.counts)

    def paths(self, position: PositionLike) -> int:
        """Count the shortest paths between the origin and this position."""
        return int(self._path_counts[self._rank(position)])

    def table(self) -> Listing:
        """List every position with its distance and its number of shortest paths."""
        yield [["position", "distance", PATHS_COLUMN]]
        for depth, ranks in self._batches():
            rows = zip(self._stacks.listed(ranks), self._path_counts[ranks].tolist(), strict=True)
            yield [[write_position(stacks), str(depth), str(paths)] for stacks, paths in rows]

    @cached_property
    def _path_counts(self) -> NDArray[Any]:
        counts: NDArray[Any] = (self._layer == 1).astype(np.int64)
        step = _MAX_NEIGHBOURS_AT_ONCE // len(self._stacks.domain.encoding.capacities) ** 2
        for depth, batch in self._batches():
            for ranks in np.split(batch, range(step, len(batch), step)) if depth else ():
                beside = self._stacks.space.neighbours(ranks)
                counts[ranks] = (counts[beside] * (self._layer[beside] == depth)).sum(axis=1)
                if counts.dtype != object and counts[ranks].max() >> 54:  # a sum of 240 must fit
                    counts = counts.astype(object)
        return counts


def analyze(domain: PairDomain, options: Options) -> Analysis[Stacks]:
    """Count the positions at each distance from the goal. All must be able to reach it."""
    numbering = StackNumbering(domain, options)
    search = numbering.search(numbering.space.rank(domain.goal))
    return analysis_of(search, domain.state_count, numbering.listed, options.limits)


def report(domain: PairDomain, options: Options) -> Report:
    analysis = analyze(domain, options)
    return Report(analysis, domain.facts(), domain.heading(), "position", write_position)
