"""Choosing an iteration's plan by successive halving (Karnin, Koren and Somekh 2013).

All candidates get a small sample, and the better ones ever larger samples. Partitions compete alone
first, and the best of them then in pairs. Seeds are fixed, so the choice depends on no clock.
"""

import math
from collections import deque
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import combinations, product

from fastpuzzle._model import Float64
from fastpuzzle._runtime.threads import drain
from fastpuzzle.slide._hard.iteration import BACKWARDS, FORWARDS, Draw, Iteration
from fastpuzzle.slide._hard.plans import BothEnds, Candidate, OneEnd, Plan
from fastpuzzle.slide._hard.shelf import Partition

_NARROWEST = 6
_CULL = 3  # one in so many goes on to the next round
_NODES_PER_WIDTH = 400  # roughly, in a sample from one end
_BOTH_ENDS_SAMPLES = 4  # as many as cost what one from both ends does
_FEWEST_NODES_FOR_BOTH_ENDS = 100_000_000  # below this, they do not repay their samples

# Of the nodes for samples: for partitions alone, for pairs from one end, and for those from both.
_ALONE, _PAIRED, _OPPOSED = 0.45, 0.35, 0.2


def most_partitions(sampled_nodes: float) -> int:
    """How many are worth trying, in all directions together."""
    return int(_ALONE * sampled_nodes / (2 * _NARROWEST * _NODES_PER_WIDTH))


def cheapest_plans(
    iteration: Iteration,
    partitions: Mapping[int, Sequence[Partition]],
    shares: Mapping[int, float],
    sampled_nodes: float,
) -> list[Plan]:
    """The best of each kind. `partitions` are by direction, and `shares` as for Candidate.plan."""
    count = sum(map(len, partitions.values()))
    ranked = {
        direction: _rank(iteration, direction, own, _ALONE * sampled_nodes * len(own) / count)
        for direction, own in partitions.items()
        if own
    }
    pairs = [
        (place, direction, pair)
        for direction in ranked.keys() & shares.keys()
        for place, pair in enumerate(_pairs(ranked[direction]))
    ]
    pairs.sort(key=lambda entry: entry[:2])
    del pairs[2 + int(math.sqrt(most_partitions(sampled_nodes)) * 2) :]
    candidates: list[Candidate] = [
        OneEnd(direction, iteration.search_with(direction, *pair)) for _, direction, pair in pairs
    ]
    plans = [e.plan for e in _race(iteration, candidates, shares, _PAIRED * sampled_nodes)[:1]]
    if len(ranked) == 2 and all(plan.cost >= _FEWEST_NODES_FOR_BOTH_ENDS for plan in plans):
        opposed = product(ranked[FORWARDS][:3], ranked[BACKWARDS][:3])
        candidates = [BothEnds.of(iteration, *pair) for pair in opposed]
        budget = _OPPOSED * sampled_nodes / _BOTH_ENDS_SAMPLES
        plans.append(_race(iteration, candidates, shares, budget)[0].plan)
    return plans


def _rank(
    iteration: Iteration, direction: int, partitions: Sequence[Partition], sampled_nodes: float
) -> list[Partition]:
    alone = [OneEnd(direction, iteration.search_with(direction, own, own)) for own in partitions]
    ranking = _race(iteration, alone, {direction: 1}, sampled_nodes, finalists=4)
    return [partitions[entrant.number] for entrant in ranking]


def _pairs(ranked: list[Partition]) -> list[tuple[Partition, Partition]]:
    """The likeliest first. Two that share groups tend to be weak in the same places."""

    def doubt(places: tuple[int, int]) -> float:
        first, second = ({lookup.homes for lookup in ranked[place].lookups} for place in places)
        return (1 + places[0]) * (1 + places[1]) * 2.0 ** len(first & second)

    likely = sorted(combinations(range(min(len(ranked), 24)), 2), key=doubt)
    return [(ranked[first], ranked[second]) for first, second in likely]


@dataclass
class _Entrant:
    number: int
    candidate: Candidate
    shares: Mapping[int, float]
    total: Float64 | float = 0  # of its estimates, each times its width
    width: int = 0

    def sample(self, iteration: Iteration, draw: Draw) -> None:
        self.total = self.total + draw.width * self.candidate.sample(iteration, draw)
        self.width += draw.width
        vars(self).pop("plan", None)

    @cached_property
    def plan(self) -> Plan:
        return self.candidate.plan(self.total / self.width, self.shares)


def _race(
    iteration: Iteration,
    candidates: Sequence[Candidate],
    shares: Mapping[int, float],
    sampled_nodes: float,
    finalists: int = 2,
) -> list[_Entrant]:
    """All of them, the cheapest first."""
    entrants = [_Entrant(number, each, shares) for number, each in enumerate(candidates)]
    counts = [len(entrants)]
    while counts[-1] >= _CULL * finalists:
        counts.append(math.ceil(counts[-1] / _CULL))
    for seed, count in enumerate(filter(None, counts)):
        width = sampled_nodes / (len(counts) * count * _NODES_PER_WIDTH)
        _sample_all(iteration, deque(entrants[:count]), Draw(max(_NARROWEST, int(width)), seed))
        entrants[:count] = sorted(entrants[:count], key=lambda entrant: entrant.plan.cost)
    return entrants


def _sample_all(iteration: Iteration, waiting: deque[_Entrant], draw: Draw) -> None:
    def work() -> None:
        for entrant in drain(waiting):
            entrant.sample(iteration, draw)

    iteration.pool.share(work, len(waiting))
