"""Choosing an iteration's plan by successive halving (Karnin, Koren and Somekh 2013).

All candidates get a small sample, and the better ones ever larger samples. Partitions compete alone
first, and the best of them then in pairs. Seeds are fixed, so the choice depends on no clock.
"""

import math
from collections import deque
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from itertools import combinations, product

from fastpuzzle._model import Float64
from fastpuzzle._runtime.threads import drain
from fastpuzzle.slide._search.planner.iteration import BACKWARDS, FORWARDS, Draw, Iteration
from fastpuzzle.slide._search.planner.plans import BothEnds, Candidate, OneEnd, Plan
from fastpuzzle.slide._search.planner.tables import LoadedPartition

MIN_NODES_FOR_BOTH_ENDS = 200_000_000  # below this, they do not repay their samples

_NARROWEST = 6
_CULL = 3  # one in so many goes on to the next round
_PARTNERS, _OPPONENTS = 24, 3  # the best partitions that may be in pairs, from one end and both
_NODES_PER_WIDTH = 400  # roughly, in a sample from one end
_BOTH_ENDS_SAMPLES = 4  # as many as cost what one from both ends does

# Of the nodes for samples: for partitions alone, for pairs from one end and from both, and for the
# kernel's own search.
_ALONE, _PAIRED, _OPPOSED, _USUAL = 0.4, 0.25, 0.3, 0.05


def max_partitions(sampled_nodes: float) -> int:
    """How many are worth trying, in all directions together."""
    return int(_ALONE * sampled_nodes / (2 * _NARROWEST * _NODES_PER_WIDTH))


def cheapest_plans(
    iteration: Iteration,
    partitions: Mapping[int, Sequence[LoadedPartition]],
    shares: Mapping[int, float],
    sampled_nodes: float,
    usual: Candidate,
) -> list[Plan]:
    """The `usual` one and the best of each kind, the cheapest first.

    `partitions` are by direction, and `shares` as for Candidate.plan.
    """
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
    del pairs[2 + math.isqrt(4 * max_partitions(sampled_nodes)) :]
    candidates: list[Candidate] = [
        OneEnd(direction, iteration.search_with(direction, *pair)) for _, direction, pair in pairs
    ]
    winners = _race(iteration, candidates, shares, _PAIRED * sampled_nodes)[:1]
    winners += _race(iteration, [usual], shares, _USUAL * sampled_nodes)
    plans = [winner.plan for winner in winners]
    if len(ranked) == 2 and all(plan.cost >= MIN_NODES_FOR_BOTH_ENDS for plan in plans):
        opposed = product(ranked[FORWARDS][:_OPPONENTS], ranked[BACKWARDS][:_OPPONENTS])
        candidates = [BothEnds.of(iteration, *pair) for pair in opposed]
        budget = _OPPOSED * sampled_nodes / _BOTH_ENDS_SAMPLES
        plans.append(_race(iteration, candidates, shares, budget)[0].plan)
    return sorted(plans, key=lambda plan: plan.cost)


def _rank(
    iteration: Iteration,
    direction: int,
    partitions: Sequence[LoadedPartition],
    sampled_nodes: float,
) -> list[LoadedPartition]:
    alone = [OneEnd(direction, iteration.search_with(direction, own, own)) for own in partitions]
    ranking = _race(iteration, alone, {direction: 1}, sampled_nodes, finalists=4)
    return [partitions[entrant.number] for entrant in ranking]


def _pairs(ranked: list[LoadedPartition]) -> list[tuple[LoadedPartition, LoadedPartition]]:
    """The likeliest first. Two that share groups tend to be weak in the same places."""

    def doubt(places: tuple[int, int]) -> float:
        first, second = ({lookup.homes for lookup in ranked[place].lookups} for place in places)
        return (1 + places[0]) * (1 + places[1]) * 2.0 ** len(first & second)

    likely = sorted(combinations(range(min(len(ranked), _PARTNERS)), 2), key=doubt)
    return [(ranked[first], ranked[second]) for first, second in likely]


@dataclass
class _Entrant:
    number: int
    candidate: Candidate
    shares: Mapping[int, float]
    total: Float64 | float = 0  # of its estimates, each times its width
    width: int = 0
    plan: Plan = field(init=False)  # by the mean of its samples so far

    def sample(self, iteration: Iteration, draw: Draw) -> None:
        self.total = total = self.total + draw.width * self.candidate.sample(iteration, draw)
        self.width += draw.width
        self.plan = self.candidate.plan(total / self.width, self.shares)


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
