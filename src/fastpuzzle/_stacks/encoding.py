"""The positions of a stack puzzle as bytes, which are its states."""

from collections.abc import Hashable, Sequence
from itertools import accumulate
from string import ascii_uppercase
from typing import Any, Literal, NamedTuple, TypeAlias

from fastpuzzle._model.errors import LimitError, brief
from fastpuzzle._model.solution import Position

WrittenStacks: TypeAlias = Sequence[Sequence[Hashable]]  # a position as the user wrote it
Move: TypeAlias = tuple[int, int]
Capacity: TypeAlias = int | tuple[int, ...]
CountFrom: TypeAlias = Literal[0, 1, "A"]  # the name of the first stack


class Stacks(list[list[Any]]):
    """A position that fastpuzzle returns: a list of stacks that knows its order and capacity.

    Every function takes it without those options. A copy that is made by `list()` or through JSON
    is a plain list, and needs them again.

    Attributes:
        bottom_first: whether each stack lists its bottom piece first.
        capacity: the heights of the stacks. A function uses them unless it is given a capacity.
    """

    __module__ = "fastpuzzle"

    def __init__(self, stacks: Position, capacity: Capacity, bottom_first: bool) -> None:
        super().__init__(stacks)
        self.capacity, self.bottom_first = capacity, bottom_first


def stack_name(stack: int, count_from: CountFrom) -> str:
    if count_from != "A":
        return brief(stack + int(count_from))
    return ascii_uppercase[stack] if 0 <= stack < len(ascii_uppercase) else brief(stack)


class StackType(NamedTuple):
    """What a puzzle's pieces are stacked on. It gives the limits, and the words for messages."""

    noun: str
    max_stacks: int
    max_balls: int
    example: str  # of a position as text
    piece: str = "ball"
    is_numbered: bool = False  # every piece is a number

    def check_count(self, count: int) -> None:
        if count > self.max_stacks:
            raise LimitError(f"there are over {self.max_stacks} {self.noun}s, which is the limit")

    def check_ball_count(self, count: int) -> None:
        if count > self.max_balls:
            raise LimitError(f"there are over {self.max_balls} {self.piece}s, which is the limit")

    def describe_order(self, bottom_first: bool) -> str:
        end = "bottom" if bottom_first else "top"
        return f"each {self.noun} lists its {end} {self.piece} first"

    def describe_count(self, count_from: CountFrom) -> str:
        return f"{self.noun}s count from {count_from}"


class StateEncoding(NamedTuple):
    """Turns positions into states and back.

    A state has each stack's height, and then the balls, stack by stack and bottom first. A ball is
    the index of its label in `labels`.
    """

    labels: tuple[Hashable, ...]
    capacities: tuple[int, ...]
    bottom_first: bool
    count_from: CountFrom = 0

    @property
    def names(self) -> list[str]:
        """The names of the stacks in written moves and in pictures."""
        return [stack_name(stack, self.count_from) for stack in range(len(self.capacities))]

    def stacks(self, position: bytes) -> list[bytes]:
        heights = position[: len(self.capacities)]
        ends = list(accumulate(heights, initial=len(heights)))
        return [position[ends[stack] : ends[stack + 1]] for stack in range(len(heights))]

    def listed(self, position: bytes) -> Stacks:
        step = 1 if self.bottom_first else -1
        stacks = [[self.labels[ball] for ball in stack[::step]] for stack in self.stacks(position)]
        return Stacks(stacks, self.capacities, self.bottom_first)

    def encode(self, stacks: WrittenStacks) -> bytes:
        step = 1 if self.bottom_first else -1
        balls = [self.labels.index(ball) for stack in stacks for ball in stack[::step]]
        return bytes([*map(len, stacks), *balls])

    def transferred(self, position: bytes, move: Move, balls: int) -> bytes:
        source, target = move
        stacks = self.stacks(position)
        stacks[target] += stacks[source][-balls:]
        stacks[source] = stacks[source][:-balls]
        return bytes(map(len, stacks)) + b"".join(stacks)


def describe_capacity(capacity: Capacity) -> str:
    return str(capacity) if isinstance(capacity, int) else ",".join(map(str, capacity))
