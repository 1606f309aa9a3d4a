"""A set of balls and skewers, with no position yet, and the numbering of its positions."""

from collections.abc import Hashable, Iterable
from itertools import islice

import numpy as np

from fastpuzzle._core import Search
from fastpuzzle._model import UInt8, UInt32
from fastpuzzle._model.analysis import Frozen
from fastpuzzle._model.checks import DefaultNumber, DefaultText, is_given, whole_number
from fastpuzzle._model.errors import InvalidInputError, LimitError, brief, plural
from fastpuzzle._search.goal_table import MAX_TABLED_STATES
from fastpuzzle._stacks.encoding import Listed, Stacks
from fastpuzzle._stacks.lists import check_label
from fastpuzzle._stacks.padding import is_padding
from fastpuzzle._stacks.text import read_ball_names
from fastpuzzle.dango._options import SkewerOptions
from fastpuzzle.dango._rules import MAX_BALLS, SKEWER, Setup
from fastpuzzle.dango._search import space_of
from fastpuzzle.dango._text.parse import (
    capacities_for,
    default_capacity,
    read_position,
    read_problem,
)

DEFAULT_BALLS, DEFAULT_SKEWERS = DefaultText("112233"), DefaultNumber(3)


def read_set(balls: object, skewers: object, options: SkewerOptions) -> tuple[Setup, bytes]:
    """A setup, and any one of its positions."""
    listed = _listed(balls, options)
    count = whole_number("skewers", skewers, 1)
    SKEWER.check_count(count)
    if isinstance(options.capacity, tuple) and not is_given(skewers):
        count = len(options.capacity)
    capacity = (
        default_capacity(count, len(listed)) if options.capacity is None else options.capacity
    )
    capacities = capacities_for(capacity, count)
    if len(listed) > sum(capacities):
        raise InvalidInputError(
            f"{plural(len(listed), 'ball')} do not fit on skewers with room for {sum(capacities)}"
        )
    rest = iter(listed)
    stacks = [list(islice(rest, height)) for height in capacities]
    return read_position(Stacks(stacks, capacities, bool(options.bottom_first)), options)


def read_set_at(
    position: object, balls: object, skewers: object, options: SkewerOptions
) -> tuple[Setup, bytes]:
    """A position settles the balls and the skewers, so any that are given too must agree."""
    setup, encoded = read_position(position, options)
    stacks = setup.listed(encoded)
    if is_given(skewers) and skewers != len(stacks):
        raise InvalidInputError(
            f"skewers is {brief(skewers)}, but the position has {plural(len(stacks), 'skewer')}"
        )
    own = sorted(str(ball) for stack in stacks for ball in stack)
    if is_given(balls) and sorted(map(str, _listed(balls, options))) != own:
        raise InvalidInputError(f"balls is {brief(balls)}, but the position has other balls")
    return setup, encoded


def _listed(balls: object, options: SkewerOptions) -> list[Hashable]:
    if isinstance(balls, str):
        balls = read_ball_names(balls)
    if not isinstance(balls, Iterable):
        raise InvalidInputError(f"balls must be a list, or text such as 112233, not {brief(balls)}")
    listed = list(islice(balls, MAX_BALLS + 1))
    SKEWER.check_ball_count(len(listed))
    for ball in listed:
        check_label(ball)
    return [ball for ball in listed if not is_padding(ball, options.empty)]


def encode_like(setup: Setup, example: bytes, position: object, empty: Hashable) -> bytes:
    """A position with the same balls and skewers as the example, in its setup's bytes."""
    options = SkewerOptions(capacity=setup.capacities, bottom_first=setup.bottom_first, empty=empty)
    own, start, _ = read_problem(position, setup.listed(example), options)
    return setup.encode(own._replace(bottom_first=setup.bottom_first).listed(start))


class SkewerNumbering:
    """The ranks of all positions of one set."""

    def __init__(self, setup: Setup, example: bytes, empty: Hashable = None) -> None:
        self.setup, self._example, self._empty = setup, example, empty
        self.balls = setup.ball_set(example)
        if self.balls.states > MAX_TABLED_STATES:
            raise LimitError(
                f"this set has {self.balls.states:,} positions; "
                f"the limit for visiting them all is {MAX_TABLED_STATES:,}"
            )
        self.space = space_of(self.balls)

    def search(self, root: int) -> Search:
        return Search(self.space, root, False)

    def rank(self, position: object) -> int:
        return self.space.rank(encode_like(self.setup, self._example, position, self._empty))

    def encoded(self, ranks: UInt32) -> list[bytes]:
        return list(map(bytes, self.space.unrank(ranks)))

    def skewers(self, ranks: UInt32) -> list[Listed]:
        return list(map(self.setup.listed, self.encoded(ranks)))

    def positions(self, ranks: UInt32) -> list[Frozen]:
        return [tuple(map(tuple, skewers)) for skewers in self.skewers(ranks)]

    def swaps(self) -> UInt8:
        """Swaps that between them make every symmetry of the set."""
        found = [
            (of_skewers, sizes.index(size), other)
            for of_skewers, sizes in enumerate((self.balls.counts, self.balls.capacities))
            for other, size in enumerate(sizes)
            if sizes.index(size) != other
        ]
        return np.array(found, np.uint8).reshape(-1, 3)
