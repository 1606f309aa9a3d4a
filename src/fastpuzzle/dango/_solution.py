"""A solution of a dango puzzle, and the problems from which a batch makes its solutions."""

from collections.abc import Iterator
from itertools import accumulate
from typing import Any

import numpy as np
from numpy.typing import NDArray

from fastpuzzle._model import Int32, Int64, UInt8
from fastpuzzle._model.column import TextColumn
from fastpuzzle._model.fields import MoveLists
from fastpuzzle._model.scene import Scene
from fastpuzzle._model.solution import Solution
from fastpuzzle._stacks.encoding import CountFrom, Listed, Move, describe_capacity
from fastpuzzle._stacks.moves import spell_moves
from fastpuzzle._stacks.states import list_states
from fastpuzzle.dango._rules import MOVES, Problem, Setup, why_unsolvable
from fastpuzzle.dango._text.skewers import write_position


class DangoSolution(Solution[Move, Listed, Problem]):
    """Each move is a pair (from, to) of skewers. They are indices from 0, whatever `count_from`."""

    __module__ = "fastpuzzle"
    __slots__ = ()

    @property
    def moves(self) -> list[Move]:
        return [MOVES[code] for code in self._codes]

    @property
    def start(self) -> Listed:
        return self._problem.setup.listed(self._problem.start)

    @property
    def goal(self) -> Listed:
        return self._problem.setup.listed(self._problem.goal)

    def walk(self) -> Iterator[Listed]:
        setup, start, _ = self._problem
        return map(setup.listed, accumulate(self.moves, setup.after, initial=start))

    def _scene(self) -> Scene:
        from fastpuzzle.dango._picture import skewers_scene

        return skewers_scene(self._problem, self.moves)

    @property
    def capacity(self) -> tuple[int, ...]:
        """The height of each skewer."""
        return self._problem.setup.capacities

    @property
    def bottom_first(self) -> bool:
        """Whether each skewer lists its bottom ball first."""
        return self._problem.setup.bottom_first

    @property
    def count_from(self) -> CountFrom:
        """The name of the first skewer in its pictures."""
        return self._problem.setup.count_from

    def _problem_as_data(self) -> Any:
        return tuple(self._problem.setup), *self._problem[1:]

    @staticmethod
    def _problem_from(data: Any) -> Problem:
        return Problem(Setup(*data[0]), *data[1:])

    @staticmethod
    def _problems_from(data: Any) -> Any:
        setups, *arrays = data
        return Problems([setup and Setup(*setup) for setup in setups], *arrays)


def describe_unsolvable(problem: Problem) -> str:
    setup = problem.setup
    return (
        f"the goal {write_position(setup.listed(problem.goal))} cannot be reached with capacity "
        f"{describe_capacity(setup.capacities)}: {why_unsolvable(problem)}"
    )


class Problems:
    """Row i has its start and then its goal in `positions`, from `offsets[i]`.

    One that is not a problem has neither, and its setup is None.
    """

    has_one_reason = False

    def __init__(
        self, setups: list[Setup | None], setup_of_row: Int32, positions: bytes, offsets: Int64
    ) -> None:
        self._setups, self._setup_of_row = setups, setup_of_row
        self._positions, self._offsets = positions, offsets

    def solution(
        self, row: int, codes: bytes, optimal: bool, bound: int, nodes: int
    ) -> DangoSolution:
        return DangoSolution(self.problem(row), codes, optimal, bound, nodes)

    def why_unsolvable(self, row: int) -> str:
        return describe_unsolvable(self.problem(row))

    def write_moves(self, codes: UInt8, offsets: Int64) -> TextColumn:
        return spell_moves(MOVES, codes, offsets, self._setups, self._setup_of_row)

    def list_moves(self, codes: UInt8, offsets: Int64) -> MoveLists:
        return MoveLists(MOVES, codes, offsets)

    def states(self, codes: UInt8, offsets: Int64, lengths: Int32) -> NDArray[Any]:
        rows = np.flatnonzero(lengths >= 0)
        starts = [self.problem(row)[:2] for row in rows.tolist()]
        return list_states(starts, lengths[rows], np.array(MOVES)[codes], np.zeros(len(rows), bool))

    def first(self, rows: int) -> list[Problem | None]:
        is_problem = np.diff(self._offsets[: rows + 1]).tolist()
        return [self.problem(row) if is_problem[row] else None for row in range(rows)]

    def as_data(self) -> tuple[type[DangoSolution], Any]:
        setups = [setup and tuple(setup) for setup in self._setups]
        return DangoSolution, (setups, self._setup_of_row, self._positions, self._offsets)

    def problem(self, row: int) -> Problem:
        setup = self._setups[self._setup_of_row[row]]
        assert setup is not None
        both = self._positions[self._offsets[row] : self._offsets[row + 1]]
        return Problem(setup, both[: len(both) // 2], both[len(both) // 2 :])
