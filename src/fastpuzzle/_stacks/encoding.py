"""A row of stacks, and its positions as bytes."""

from collections.abc import Hashable, Sequence
from itertools import accumulate
from string import ascii_uppercase
from typing import Any, Literal, NamedTuple, TypeAlias

from fastpuzzle._model.errors import LimitError, brief

Position: TypeAlias = Sequence[Sequence[Hashable]]  # as it was written
Listed: TypeAlias = list[list[Any]]  # as it is returned
Move: TypeAlias = tuple[int, int]
Capacity: TypeAlias = int | tuple[int, ...]
CountFrom: TypeAlias = Literal[0, 1, "A"]  # the name of the first stack


class Stacks(list[list[Any]]):
    """A position that fastpuzzle returns: a list of skewers or tubes, which knows how to be read.

    Attributes:
        bottom_first: whether each stack lists its bottom ball first. Every verb reads it so.
        capacity: the heights of the stacks. A verb uses them unless it is given a capacity.
    """

    __module__ = "fastpuzzle"

    def __init__(self, stacks: Listed, capacity: Capacity, bottom_first: bool) -> None:
        super().__init__(stacks)
        self.capacity, self.bottom_first = capacity, bottom_first


def stack_name(stack: int, count_from: CountFrom) -> str:
    if count_from != "A":
        return brief(stack + int(count_from))
    return ascii_uppercase[stack] if 0 <= stack < len(ascii_uppercase) else brief(stack)


class Holder(NamedTuple):
    """What a puzzle's balls are stacked on, for its limits and its messages."""

    noun: str
    most: int
    max_balls: int
    example: str  # of a position as text

    def check_count(self, count: int) -> None:
        if count > self.most:
            raise LimitError(f"there are over {self.most} {self.noun}s, which is the limit")

    def check_ball_count(self, count: int) -> None:
        if count > self.max_balls:
            raise LimitError(f"there are over {self.max_balls} balls, which is the limit")

    def describe_order(self, bottom_first: bool) -> str:
        return f"each {self.noun} lists its {'bottom' if bottom_first else 'top'} ball first"

    def describe_count(self, count_from: CountFrom) -> str:
        return f"{self.noun}s count from {count_from}"


class Rack(NamedTuple):
    """What turns positions into bytes and back.

    A position's bytes are each stack's height, then the balls, stack by stack and bottom first,
    each as its index in `labels`.
    """

    labels: tuple[Hashable, ...]
    capacities: tuple[int, ...]
    bottom_first: bool
    count_from: CountFrom = 0

    @property
    def names(self) -> list[str]:
        """Of the stacks, as written moves and pictures have them."""
        return [stack_name(stack, self.count_from) for stack in range(len(self.capacities))]

    def stacks(self, position: bytes) -> list[bytes]:
        heights = position[: len(self.capacities)]
        ends = list(accumulate(heights, initial=len(heights)))
        return [position[ends[stack] : ends[stack + 1]] for stack in range(len(heights))]

    def listed(self, position: bytes) -> Stacks:
        step = 1 if self.bottom_first else -1
        stacks = [[self.labels[ball] for ball in stack[::step]] for stack in self.stacks(position)]
        return Stacks(stacks, self.capacities, self.bottom_first)

    def encode(self, stacks: Position) -> bytes:
        step = 1 if self.bottom_first else -1
        balls = [self.labels.index(ball) for stack in stacks for ball in stack[::step]]
        return bytes([*map(len, stacks), *balls])

    def transferred(self, position: bytes, move: Move, balls: int) -> bytes:
        source, target = move
        stacks = self.stacks(position)
        stacks[target] += stacks[source][-balls:]
        stacks[source] = stacks[source][:-balls]
        return bytes(map(len, stacks)) + b"".join(stacks)

    def why_impossible(self, position: bytes, move: Move, noun: str) -> str | None:
        """Why no ball can make this move, whatever its colour."""
        source, target = move
        for stack in move:
            if not 0 <= stack < len(self.capacities):
                return (
                    f"there is no {noun} {stack_name(stack, self.count_from)}; they count from "
                    f"{self.count_from} to {self.names[-1]} (--count-from)"
                )
        if source == target:
            return f"the ball must leave {noun} {self.names[source]}"
        if not position[source]:
            return f"{noun} {self.names[source]} is empty"
        is_full = position[target] >= self.capacities[target]
        return f"{noun} {self.names[target]} is full" if is_full else None


def describe_capacity(capacity: Capacity) -> str:
    return str(capacity) if isinstance(capacity, int) else ",".join(map(str, capacity))
