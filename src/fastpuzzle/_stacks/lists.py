"""Positions given as Python's own lists, whose labels may be anything."""

from collections.abc import Sequence
from typing import Any, TypeAlias

import numpy as np

from fastpuzzle._model.errors import InvalidInputError, PuzzleError, brief
from fastpuzzle._stacks.encoding import StackType, WrittenStacks
from fastpuzzle._stacks.text import is_word_for_none

PositionLike: TypeAlias = str | Sequence[Any] | np.ndarray[Any, Any]

_DEEPEST_LABEL = 32
_MAX_LABEL_BITS = 10_000


def check_label(label: object) -> None:
    """Hashing or printing must be safe: a tuple nested deep enough crashes Python."""
    level: list[object] = [label]
    for _ in range(_DEEPEST_LABEL):
        if any(isinstance(item, int) and item.bit_length() > _MAX_LABEL_BITS for item in level):
            raise InvalidInputError("a ball's label is a huge number")
        level = [inner for item in level if isinstance(item, tuple | frozenset) for inner in item]
        if not level:
            break
    else:
        raise InvalidInputError("a ball's label is nested too deep")
    try:
        hash(label)
    except TypeError:
        raise InvalidInputError(f"the ball {brief(label)} is not hashable") from None


def as_stacks(value: object, stack_type: StackType) -> Sequence[Any]:
    """Each may yet be a list or a text."""
    if isinstance(value, PuzzleError):  # stands for a row of a file that could not be read
        raise value
    stacks = _as_sequence(
        value, f"a list of {stack_type.noun}s, or text such as {stack_type.example}"
    )
    stack_type.check_count(len(stacks[:100]))
    return stacks


def _as_sequence(value: object, expected: str) -> Sequence[Any]:
    if type(value) is list:
        return value
    if hasattr(value, "tolist") and getattr(value, "size", 0) < 10_000:
        value = value.tolist()
    if isinstance(value, bytes | bytearray) or not isinstance(value, Sequence):
        raise InvalidInputError(f"expected {expected}, not {brief(value)}")
    return value if isinstance(value, list | tuple | str | range) else list(value)


def read_lists(stacks: Sequence[Any], stack_type: StackType) -> WrittenStacks:
    if not stacks:
        raise InvalidInputError(f"there are no {stack_type.noun}s")
    lists = []
    for index, stack in enumerate(stacks):
        is_mark = isinstance(stack, str) and is_word_for_none(stack)
        balls = _as_sequence(
            [] if is_mark else stack, f"a list of balls for {stack_type.noun} {index}"
        )
        stack_type.check_ball_count(len(balls[: stack_type.max_balls + 1]))
        for ball in balls:
            if type(ball) is not str and not (type(ball) is int and -1 <= ball < 1000):
                check_label(ball)
        lists.append(list(balls))
    return lists
