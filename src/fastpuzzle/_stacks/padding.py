"""Labels that stand where no ball is, and what they show of a position."""

from collections.abc import Hashable, Sequence
from functools import lru_cache
from itertools import chain
from typing import NamedTuple

from fastpuzzle._model.errors import InvalidInputError
from fastpuzzle._stacks.encoding import WrittenStacks, stack_name
from fastpuzzle._stacks.options import StackOptions
from fastpuzzle._stacks.text import is_word_for_none

_NO_COLOURS = frozenset({"_", ".", "-", "", "null", "nan"})  # padding, whatever `empty` says

# These often stand where no ball is, but may be colours too.
PADDING_SIGNS = frozenset({"0", "0.0", "-1", "-1.0", "*", "x", "X"})


@lru_cache(maxsize=1024, typed=True)
def is_padding(ball: Hashable, empty: Hashable) -> bool:
    """Text cannot tell 0 from "0", so `empty` names both."""
    text = str(ball)
    is_named = empty is not None and (ball == empty or text in (str(empty), f"{empty}.0"))
    return is_named or text in _NO_COLOURS or is_word_for_none(text)


class Unpadded(NamedTuple):
    """A position without its padding.

    Attributes:
        orders: the values of `bottom_first` that the padding suggests, as it lies above the balls.
    """

    stacks: WrittenStacks
    has_padding: bool = False
    orders: frozenset[bool] = frozenset()


def without_padding(position: WrittenStacks, options: StackOptions, noun: str) -> Unpadded:
    padding = {ball for ball in set(chain(*position)) if is_padding(ball, options.empty)}
    if not padding:
        return Unpadded(position)
    stacks, orders = [], set()
    for index, stack in enumerate(position):
        filled = [place for place, ball in enumerate(stack) if ball not in padding]
        if filled and filled[-1] - filled[0] >= len(filled):
            name = stack_name(index, options.count_from)
            raise InvalidInputError(f"{noun} {name} has an empty place between two balls")
        if filled:
            orders |= {order for order in (False, True) if stack[-order] in padding}
        stacks.append([stack[place] for place in filled])
    return Unpadded(stacks, True, frozenset(orders))


def stands_alone(sign: str, positions: Sequence[WrittenStacks]) -> bool:
    """As the mark of an empty stack does."""
    return all(len(s) == 1 for position in positions for s in position if sign in map(str, s))


def is_at_one_end(sign: str, positions: Sequence[WrittenStacks]) -> bool:
    """Whether the sign stands only at the beginnings of the stacks, or only at their ends."""
    marks = [[str(ball) == sign for ball in stack] for stack in chain(*positions)]
    return any(all(mark == sorted(mark, reverse=end) for mark in marks) for end in (False, True))


def advice_on_empty(sign: Hashable) -> str:
    return f"give --empty {str(sign) or repr(sign)} (empty= in Python)"
