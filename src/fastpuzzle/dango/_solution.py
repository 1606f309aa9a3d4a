"""A solution of a dango puzzle."""

from collections.abc import Iterator
from itertools import accumulate

from fastpuzzle._shared.solution import Solution
from fastpuzzle.dango._problem import Move, Problem, Skewers

MOVE_TEXTS = [f"{code >> 4}to{code & 15}" for code in range(256)]


class DangoSolution(Solution[Move, Skewers, Problem]):
    """Each move is a pair (from, to) of skewers, which count from 0."""

    __slots__ = ()

    @property
    def moves(self) -> list[Move]:
        return [(code >> 4, code & 15) for code in self._codes]

    @property
    def start(self) -> Skewers:
        return self._problem.setup.skewers(self._problem.start)

    @property
    def goal(self) -> Skewers:
        return self._problem.setup.skewers(self._problem.goal)

    def walk(self) -> Iterator[Skewers]:
        setup, start, _ = self._problem
        return map(setup.skewers, accumulate(self._codes, setup.moved, initial=start))

    def svg(self) -> str:
        from fastpuzzle.dango._picture import draw

        return draw(self._problem, self._codes)

    @property
    def capacity(self) -> tuple[int, ...]:
        """The height of each skewer."""
        return self._problem.setup.capacities

    @property
    def bottom_first(self) -> bool:
        """Whether each skewer lists its bottom ball first."""
        return self._problem.setup.bottom_first


def write_moves(codes: bytes) -> str:
    return " ".join([MOVE_TEXTS[code] for code in codes])
