"""The mathematics of dango: how many positions there are, and which can reach each other."""

import math
from functools import lru_cache
from typing import NamedTuple

from fastpuzzle._stacks.encoding import StackType, StateEncoding
from fastpuzzle._stacks.pair_domain import Draw

MAX_SKEWERS = 16
MAX_BALLS = 64
SKEWER = StackType("skewer", MAX_SKEWERS, MAX_BALLS, "123/321/")
GAME_SKEWERS, GAME_BALLS, GAME_CAPACITY = 3, 6, 3  # the dango game's own set, which has defaults


class BallSet(NamedTuple):
    """The skewers and the number of balls of each colour: all that fixes a space."""

    capacities: bytes  # none above the number of balls
    counts: bytes
    states: int


def ball_set(encoding: StateEncoding, state: bytes) -> BallSet:
    return _ball_set(encoding.capacities, bytes(sorted(state[len(encoding.capacities) :])))


@lru_cache(maxsize=256)
def _ball_set(capacities: tuple[int, ...], balls: bytes) -> BallSet:
    counts = bytes(balls.count(colour) for colour in range(len(set(balls))))
    heights = bytes(min(capacity, len(balls)) for capacity in capacities)
    arrangements = math.factorial(len(balls)) // math.prod(map(math.factorial, counts))
    return BallSet(heights, counts, fillings(capacities, len(balls)) * arrangements)


@lru_cache(maxsize=4096)
def fillings(capacities: tuple[int, ...], balls: int) -> int:
    """Count the ways in which the skewers' heights can add up to so many balls."""
    if not capacities:
        return int(balls == 0)
    heights = range(min(capacities[0], balls) + 1)
    return sum(fillings(capacities[1:], balls - height) for height in heights)


def stuck_balls(capacities: tuple[int, ...], balls: int) -> list[int]:
    """Count the lowest balls of each skewer that can never leave, for lack of room."""
    free = sum(capacities) - balls
    return [max(0, capacity - free) for capacity in capacities]


def why_unreachable(encoding: StateEncoding, start_state: bytes, goal_state: bytes) -> str | None:
    """Say why the goal is out of reach, or return None if it is within reach.

    With two skewers the balls keep their order along the pair. With more, the only obstacle is a
    skewer taller than the number of free places, whose lowest balls can never leave. The rest can
    be arranged in any way: one skewer holds a ball while two others shift the others past it.
    """
    free = sum(encoding.capacities) - sum(goal_state[: len(encoding.capacities)])
    if len(encoding.capacities) > 2 and free >= max(encoding.capacities):
        return None
    start, goal = encoding.stacks(start_state), encoding.stacks(goal_state)
    for skewer, stuck in enumerate(stuck_balls(encoding.capacities, sum(map(len, goal)))):
        if start[skewer][:stuck] != goal[skewer][:stuck]:
            balls = "ball" if stuck == 1 else f"{stuck} balls"
            return f"there is no room to move the lowest {balls} of skewer {encoding.names[skewer]}"
    if len(start) == 2 and start[0] + start[1][::-1] != goal[0] + goal[1][::-1]:
        return "on two skewers the balls can never pass each other"
    return None


def count_components(encoding: StateEncoding, balls: BallSet) -> int:
    """Count the components: one for each choice of the balls whose order nothing can change."""
    total = sum(balls.counts)
    stuck = total if len(encoding.capacities) < 3 else sum(stuck_balls(encoding.capacities, total))
    ways = [1] + [0] * stuck
    for count in balls.counts:
        ways = [
            sum(ways[n - used] * math.comb(n, used) for used in range(min(n, count) + 1))
            for n in range(stuck + 1)
        ]
    return ways[stuck]


def shuffled(encoding: StateEncoding, position: bytes, draw: Draw, *, movable_only: bool) -> bytes:
    """Draw a uniform state of the same set. With `movable_only`, this state can reach it."""
    stacks = encoding.stacks(position)
    balls = sum(map(len, stacks))
    heights = _random_heights(encoding.capacities, balls, draw)
    if movable_only and len(stacks) == 2:
        row = stacks[0] + stacks[1][::-1]
        return heights + row[: heights[0]] + row[heights[0] :][::-1]
    stuck = [count * movable_only for count in stuck_balls(encoding.capacities, balls)]
    loose = [ball for stack, kept in zip(stacks, stuck, strict=True) for ball in stack[kept:]]
    row = b""
    for stack, kept, height in zip(stacks, stuck, heights, strict=True):
        row += stack[:kept] + bytes(loose.pop(draw(len(loose))) for _ in range(height - kept))
    return heights + row


def _random_heights(capacities: tuple[int, ...], balls: int, draw: Draw) -> bytes:
    pick, heights = draw(fillings(capacities, balls)), []
    for skewer in range(len(capacities)):
        heights.append(0)
        while pick >= (ways := fillings(capacities[skewer + 1 :], balls)):
            pick, balls, heights[-1] = pick - ways, balls - 1, heights[-1] + 1
    return bytes(heights)
