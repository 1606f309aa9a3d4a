"""Whole spaces: how many positions lie at each distance, and which."""

from collections.abc import Callable, ItemsView, Iterator, Mapping
from typing import Any, Generic, Protocol, TypeAlias, TypeVar

import numpy as np
from numpy.typing import NDArray

from fastpuzzle._model import UInt32
from fastpuzzle._model.cached import cached_property
from fastpuzzle._model.errors import PuzzleError

Hard = TypeVar("Hard")
Frozen: TypeAlias = tuple[tuple[Any, ...], ...]

_BATCH = 1 << 18


class Analysis(Generic[Hard]):
    """How many problems of each length a puzzle has. `analyze` returns it.

    Attributes:
        states: the number of positions. For boards, only those that can reach the goal count.
        counts: the number of positions at each distance. For dango, it counts pairs (start, goal).
        parts: the number of groups of positions that cannot reach each other.
    """

    __module__ = "fastpuzzle"

    def __init__(
        self, states: int, counts: list[int], parts: int, find_hardest: Callable[[], list[Hard]]
    ) -> None:
        self.states, self.counts, self.parts = states, counts, parts
        self._find_hardest = find_hardest

    @property
    def diameter(self) -> int:
        """The length of the hardest problems."""
        return len(self.counts) - 1

    @cached_property
    def hardest(self) -> list[Hard]:
        """All the hardest positions, or for dango the pairs of (start, goal)."""
        return self._find_hardest()

    def __repr__(self) -> str:
        parts = f" in {self.parts:,} parts" if self.parts > 1 else ""
        return (
            f"<Analysis: {self.states:,} states{parts}, diameter {self.diameter}, "
            f"{self.counts[-1]:,} hardest>"
        )


class Numbering(Protocol):
    """Converts between a puzzle's positions and their ranks."""

    def rank(self, position: object) -> int | None: ...
    def positions(self, ranks: UInt32) -> list[Frozen]: ...


class Distances(Mapping[Frozen, int]):
    """A read-only mapping from each reachable position to its distance, nearest first.

    Its keys are nested tuples, but a position may be looked up in any form that `solve` takes. For
    dango and Hanoi, `paths(position)` also counts the shortest paths to a position.

    Attributes:
        counts: the number of positions at each distance.
    """

    __module__ = "fastpuzzle"

    def __init__(self, numbering: Numbering, layer: NDArray[Any], counts: list[int]) -> None:
        """`layer` has each rank's distance plus 1, or 0 if it is out of reach."""
        self._numbering, self._layer, self.counts = numbering, layer, counts

    def __len__(self) -> int:
        return sum(self.counts)

    def __getitem__(self, position: object) -> int:
        return int(self._layer[self._rank(position)]) - 1

    def __iter__(self) -> Iterator[Frozen]:
        return (position for position, _ in self.items())

    def items(self) -> ItemsView[Frozen, int]:
        return _Items(self)

    def __repr__(self) -> str:
        return f"<Distances of {len(self):,} positions, up to {len(self.counts) - 1}>"

    def _rank(self, position: object) -> int:
        try:
            rank = self._numbering.rank(position)
        except PuzzleError as error:
            raise KeyError(position) from error
        if rank is None or not self._layer[rank]:
            raise KeyError(position)
        return rank

    def _batches(self) -> Iterator[tuple[int, UInt32]]:
        """Yield (distance, ranks), nearest first and a bounded number of ranks at a time."""
        for depth in range(len(self.counts)):
            for first in range(0, len(self._layer), _BATCH):
                ranks = np.flatnonzero(self._layer[first : first + _BATCH] == depth + 1)
                if len(ranks):
                    yield depth, (ranks + first).astype(np.uint32)


class _Items(ItemsView[Frozen, int]):
    _mapping: Distances

    def __iter__(self) -> Iterator[tuple[Frozen, int]]:
        for depth, ranks in self._mapping._batches():
            for position in self._mapping._numbering.positions(ranks):
                yield position, depth
