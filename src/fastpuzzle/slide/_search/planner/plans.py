"""The ways to search an iteration: from one end with two partitions, or from both with one each.

The search from both ends is BAE* (Sadhukhan 2013; DIBBS, Sewell and Jacobson 2021), made
depth-first. Take a position at depth g, whose heuristics are F to the goal and B to the start. Its
slack is (threshold - g - F) / 2, which never rises along a path, and its retreats are (g - B) / 2,
which never fall. On a solution, the search from the other end sees those two numbers swapped.

One pass covers the positions with retreats < slack + lead. The other, with a lead of 1 - lead,
then covers exactly the rest of every solution. That one goes first and leaves its positions in a
filter, so the later pass can follow each solution across the cut, and finds the first in its order.
A false hit of the filter only wastes nodes.
"""

import math
from collections.abc import Mapping
from typing import NamedTuple, Protocol

import numpy as np

from fastpuzzle._model import Float64
from fastpuzzle.slide._search.ida.pattern import PatternSearch
from fastpuzzle.slide._search.planner import filters
from fastpuzzle.slide._search.planner.iteration import BACKWARDS, FORWARDS, Draw, Iteration
from fastpuzzle.slide._search.planner.tables import LoadedPartition

# Of a node, where one of a search from one end costs 1. Without a lead, few are pruned for their
# slack, and nearly all that are pruned have first consulted the filter.
_FILLING_PRICE, _PRICE_WITH_LEAD, _PRICE_WITHOUT_LEAD = 1.4, 1.2, 1.6
_LONGEST_LEAD = 256


class Plan(Protocol):
    @property
    def direction(self) -> int:
        """In whose order it finds the first solution."""

    @property
    def cost(self) -> float:
        """In nodes."""

    def run(self, iteration: Iteration) -> bytes | None:
        """A solution, or None if there is none. Raises MemoryError if it has no room."""


class Candidate(Protocol):
    def sample(self, iteration: Iteration, draw: Draw) -> Float64:
        """Estimates, which may be averaged."""

    def plan(self, estimates: Float64, shares: Mapping[int, float]) -> Plan:
        """The cheapest. `shares` has the directions allowed, with how much each must search."""


class OneEnd(NamedTuple):
    direction: int
    search: PatternSearch
    cost: float = math.inf

    def sample(self, iteration: Iteration, draw: Draw) -> Float64:
        return np.array(iteration.sample(self.search, self.direction, draw).sum())

    def plan(self, estimates: Float64, shares: Mapping[int, float]) -> "OneEnd":
        return self._replace(cost=float(estimates) * shares[self.direction])

    def run(self, iteration: Iteration) -> bytes | None:
        return iteration.run(self.search, self.direction, self.cost)


class BothEnds(NamedTuple):
    searches: tuple[PatternSearch, PatternSearch]  # by direction
    direction: int = FORWARDS  # of the later pass
    lead: int = 1  # likewise. It must leave that pass's root inside the cut
    nodes: tuple[float, float] = (0, 0)  # of the earlier pass and of the later
    filter_bytes: int = 4

    @classmethod
    def of(
        cls, iteration: Iteration, forwards: LoadedPartition, backwards: LoadedPartition
    ) -> "BothEnds":
        there = iteration.search_with(FORWARDS, forwards, backwards, is_cut=True)
        back = iteration.search_with(BACKWARDS, backwards, forwards, is_cut=True)
        return cls((there, back))

    @property
    def cost(self) -> float:
        earlier, later = self.nodes
        price = _PRICE_WITH_LEAD if self.lead > 0 else _PRICE_WITHOUT_LEAD
        return _FILLING_PRICE * earlier + price * later

    def sample(self, iteration: Iteration, draw: Draw) -> Float64:
        """By direction: the nodes inside the cut, for each lead from 1 - side to side."""
        inside = []
        for direction, search in enumerate(self.searches):
            search.set_cut(_LONGEST_LEAD, np.zeros((1, 1), np.uint32), fills=False)
            nodes = iteration.sample(search, direction, draw)
            slack, retreats = np.indices(nodes.shape)
            least_lead = retreats - slack + len(nodes)
            inside.append(np.bincount(least_lead.ravel(), nodes.ravel()).cumsum())
        return np.array(inside)

    def plan(self, estimates: Float64, shares: Mapping[int, float]) -> "BothEnds":
        plans = []
        for direction, share in shares.items():
            later, earlier = estimates[direction], estimates[1 - direction, ::-1]
            places = np.flatnonzero(later)
            if not len(places):  # its heuristic alone passes the threshold
                places = np.array([len(later) - 1])
            # Only a small filter can make it worth going far past the balance.
            balance = (earlier + share * later)[places].argmin()
            for place in places[max(0, balance - 1) : balance + 4].tolist():
                filling = earlier[place]
                nodes = filling, share * min(later[place] * filters.waste(filling), later[-1])
                lead = place + 1 - len(later) // 2
                size = filters.size_for(filling)
                plans.append(BothEnds(self.searches, direction, lead, nodes, size))
        return min(plans, key=lambda plan: plan.cost)

    def run(self, iteration: Iteration) -> bytes | None:
        if (bloom := filters.empty_filter(self.filter_bytes)) is None:
            raise MemoryError
        later, earlier = self.searches[self.direction], self.searches[1 - self.direction]
        earlier.set_cut(1 - self.lead, bloom, fills=True)
        later.set_cut(self.lead, bloom, fills=False)
        if iteration.run(earlier, 1 - self.direction, self.nodes[0]) is not None:
            raise RuntimeError("the two passes of a search overlap")
        return iteration.run(later, self.direction, self.nodes[1])
