"""Choosing an iteration's plan by successive halving (Karnin, Koren and Somekh 2013).

All candidates get a small sample, and the better ones ever larger samples. Partitions compete alone
first, and the best of them then in pairs. Seeds are fixed, so the choice depends on no clock.
"""

import math
from collections import deque
from collections.abc import Mapping, Sequence
from functools import partial
from itertools import combinations

from fastpuzzle._runtime.threads import drain
from fastpuzzle.slide._search.planner.iteration import HardIteration, Plan
from fastpuzzle.slide._search.planner.tables import LoadedPartition

_NARROWEST = 6
_CULL = 3  # one in so many goes on to the next round
_PARTNERS = 24  # so many of the best partitions may be in pairs
_NODES_PER_WIDTH = 400  # roughly, in a sample

# Shares of the nodes for samples: for partitions alone, for pairs, and for the kernel's own search.
_ALONE, _PAIRED, _USUAL = 0.4, 0.25, 0.05


def max_partitions(sampled_nodes: float) -> int:
    """Return how many partitions are worth trying, in both directions together."""
    return int(_ALONE * sampled_nodes / (2 * _NARROWEST * _NODES_PER_WIDTH))


def cheapest_plan(
    iteration: HardIteration,
    partitions: Mapping[int, Sequence[LoadedPartition]],
    sampled_nodes: float,
    usual: Plan,
) -> tuple[Plan, float]:
    """Return the best pair of the `partitions`, which are by direction, or else the usual plan.

    Also return the share of the usual plan's nodes that it saves.
    """
    count, pairs = sum(map(len, partitions.values())), []
    # Where few tables have been built, samples have little to gain.
    wanted = min(max_partitions(sampled_nodes), _PARTNERS)
    sampled_nodes *= min(1, (count + 1) / max(wanted, 1))
    for direction, own in partitions.items():
        alone = [iteration.plan(direction, partition, partition) for partition in own]
        ranking = _race(iteration, alone, _ALONE * sampled_nodes * len(own) / max(count, 1), 4)
        likely = _pairs([own[number] for number in ranking])
        pairs += [(place, direction, pair) for place, pair in enumerate(likely)]
    pairs.sort(key=lambda entry: entry[:2])
    del pairs[2 + math.isqrt(4 * max_partitions(sampled_nodes)) :]
    paired = [iteration.plan(direction, *pair) for _, direction, pair in pairs]
    finalists = [*_race(iteration, paired, _PAIRED * sampled_nodes).values()][:1]
    [usual] = _race(iteration, [usual], _USUAL * sampled_nodes).values()
    best = min([*finalists, usual], key=lambda plan: plan.nodes)
    return best, 1 - best.nodes / usual.nodes if best.nodes < usual.nodes else 0


def _pairs(ranked: list[LoadedPartition]) -> list[tuple[LoadedPartition, LoadedPartition]]:
    """List pairs, the most promising first. Partitions that share groups are weak alike."""

    def penalty(places: tuple[int, int]) -> float:
        first, second = (
            {lookup.goal_cells for lookup in ranked[place].lookups} for place in places
        )
        return (1 + places[0]) * (1 + places[1]) * 2.0 ** len(first & second)

    likely = sorted(combinations(range(min(len(ranked), _PARTNERS)), 2), key=penalty)
    return [(ranked[first], ranked[second]) for first, second in likely]


def _race(
    iteration: HardIteration, plans: Sequence[Plan], sampled_nodes: float, finalists: int = 2
) -> dict[int, Plan]:
    """Return each plan with its estimate, under its index in `plans`. The cheapest comes first."""
    counts = [len(plans)]  # of each round
    while counts[-1] >= _CULL * finalists:
        counts.append(math.ceil(counts[-1] / _CULL))
    ranking, totals, widths = list(range(len(plans))), [0.0] * len(plans), [0] * len(plans)

    def sample_all(waiting: deque[int], width: int, seed: int) -> None:
        for index in drain(waiting):
            totals[index] += width * iteration.sample(plans[index], width, seed)
            widths[index] += width

    def mean(index: int) -> float:
        return totals[index] / widths[index]

    for seed, count in enumerate(filter(None, counts)):
        width = max(_NARROWEST, int(sampled_nodes / (len(counts) * count * _NODES_PER_WIDTH)))
        iteration.pool.share(partial(sample_all, deque(ranking[:count]), width, seed), count)
        ranking[:count] = sorted(ranking[:count], key=mean)
    return {index: plans[index]._replace(nodes=mean(index)) for index in ranking}
