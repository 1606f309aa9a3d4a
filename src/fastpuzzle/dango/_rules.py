"""The rules of dango: positions, their moves, and which can be reached. Kernels use _rules.pxd."""

import math
from collections.abc import Iterable
from functools import lru_cache
from typing import Any, NamedTuple

from fastpuzzle._stacks.encoding import Holder, Move, Rack

MAX_SKEWERS = 16
MAX_BALLS = 64
SKEWER = Holder("skewer", MAX_SKEWERS, MAX_BALLS, "123/321/")
GAME_SKEWERS, GAME_BALLS, GAME_CAPACITY = 3, 6, 3  # the dango game's own set, which has defaults
MOVES: list[Move] = [divmod(code, MAX_SKEWERS) for code in range(MAX_SKEWERS**2)]  # by code


def move_code(move: Move) -> int:
    """Codes are in the dictionary order of (from, to)."""
    return move[0] * MAX_SKEWERS + move[1]


def codes_of(moves: Iterable[Move]) -> bytes:
    return bytes(map(move_code, moves))


class Setup(Rack):
    __slots__ = ()

    def legal_moves(self, position: bytes) -> list[Move]:
        room = [skewer for skewer, most in enumerate(self.capacities) if position[skewer] < most]
        sources = (skewer for skewer in range(len(self.capacities)) if position[skewer])
        return [(source, target) for source in sources for target in room if source != target]

    def why_illegal(self, position: bytes, move: Move) -> str | None:
        return self.why_impossible(position, move, SKEWER.noun)

    def after(self, position: bytes, move: Move) -> bytes:
        return self.transferred(position, move, 1)

    def stuck(self, balls: int) -> list[int]:
        """For each skewer, how many of its lowest balls can never leave for lack of room."""
        free = sum(self.capacities) - balls
        return [max(0, capacity - free) for capacity in self.capacities]

    def ball_set(self, position: bytes) -> "BallSet":
        return _ball_set(self.capacities, bytes(sorted(position[len(self.capacities) :])))


class Format1Setup(Setup):
    """In pickles of format 1. Protocols 0 and 1 bypass `__new__`, and leave it a field short."""

    __slots__ = ()
    count_from = 0

    def __new__(cls, *fields: Any) -> Any:
        return Setup(*fields)

    def __eq__(self, other: object) -> bool:
        return Setup(*self) == other

    def __hash__(self) -> int:
        return hash(Setup(*self))


class Problem(NamedTuple):
    """Colours are numbered as they appear in the goal, so goals that look alike are equal."""

    setup: Setup
    start: bytes
    goal: bytes


class BallSet(NamedTuple):
    """The skewers and the number of balls of each colour: all that fixes a space."""

    capacities: bytes  # none above the number of balls
    counts: bytes
    states: int


@lru_cache(maxsize=256)
def _ball_set(capacities: tuple[int, ...], balls: bytes) -> BallSet:
    counts = bytes(balls.count(colour) for colour in range(len(set(balls))))
    heights = bytes(min(capacity, len(balls)) for capacity in capacities)
    arrangements = math.factorial(len(balls)) // math.prod(map(math.factorial, counts))
    return BallSet(heights, counts, fillings(capacities, len(balls)) * arrangements)


@lru_cache(maxsize=4096)
def fillings(capacities: tuple[int, ...], balls: int) -> int:
    """In how many ways the skewers' heights can add up to this."""
    if not capacities:
        return int(balls == 0)
    heights = range(min(capacities[0], balls) + 1)
    return sum(fillings(capacities[1:], balls - height) for height in heights)


def why_unsolvable(problem: Problem) -> str | None:
    """Why the goal is out of reach, or None if it is within reach.

    With two skewers the balls keep their order along the pair. With more, the only obstacle is a
    skewer taller than the number of free places, whose lowest balls can never leave. The rest can
    be arranged in any way: one skewer holds a ball while two others shift the others past it.
    """
    setup = problem.setup
    free = sum(setup.capacities) - sum(problem.goal[: len(setup.capacities)])
    if len(setup.capacities) > 2 and free >= max(setup.capacities):
        return None
    start, goal = setup.stacks(problem.start), setup.stacks(problem.goal)
    for skewer, stuck in enumerate(setup.stuck(sum(map(len, goal)))):
        if start[skewer][:stuck] != goal[skewer][:stuck]:
            balls = "ball" if stuck == 1 else f"{stuck} balls"
            return f"there is no room to move the lowest {balls} of skewer {setup.names[skewer]}"
    if len(start) == 2 and start[0] + start[1][::-1] != goal[0] + goal[1][::-1]:
        return "on two skewers the balls can never pass each other"
    return None


def count_components(setup: Setup, balls: BallSet) -> int:
    """One for each way to choose the balls whose order nothing can change."""
    total = sum(balls.counts)
    stuck = total if len(setup.capacities) < 3 else sum(setup.stuck(total))
    ways = [1] + [0] * stuck
    for count in balls.counts:
        ways = [
            sum(ways[n - used] * math.comb(n, used) for used in range(min(n, count) + 1))
            for n in range(stuck + 1)
        ]
    return ways[stuck]
