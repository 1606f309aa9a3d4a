"""A solution of a level, and the problems from which a batch makes its solutions."""

from collections.abc import Iterator
from functools import reduce
from itertools import accumulate
from typing import Any

import numpy as np
from numpy.typing import NDArray

from fastpuzzle._model import Codes, Int32, Int64
from fastpuzzle._model.column import TextColumn
from fastpuzzle._model.fields import MoveLists
from fastpuzzle._model.scene import Scene
from fastpuzzle._model.solution import Solution
from fastpuzzle._stacks.encoding import CountFrom, Listed, Move, Rack
from fastpuzzle._stacks.moves import spell_moves
from fastpuzzle._stacks.states import list_states
from fastpuzzle.tubes._rules import MOVES, Problem, RuleSet, Setup, length_of, moves_of


class TubesSolution(Solution[Move, Listed, Problem]):
    """Each move is a pair (from, to) of tubes. They are indices from 0, whatever `count_from`."""

    __module__ = "fastpuzzle"
    __slots__ = ()

    @property
    def moves(self) -> list[Move]:
        return moves_of(self._codes)

    @property
    def start(self) -> Listed:
        return self._problem.setup.rack.listed(self._problem.start)

    @property
    def goal(self) -> Listed:
        setup, start = self._problem
        return setup.rack.listed(reduce(setup.after, self.moves, start))

    def walk(self) -> Iterator[Listed]:
        setup, start = self._problem
        return map(setup.rack.listed, accumulate(self.moves, setup.after, initial=start))

    def _scene(self) -> Scene:
        from fastpuzzle.tubes._picture import tubes_scene

        return tubes_scene(self._problem, self.moves)

    @property
    def rules(self) -> RuleSet:
        """Whether a move takes one "ball", or pours "water"."""
        return self._problem.setup.rules

    @property
    def capacity(self) -> int:
        """How many balls a tube holds."""
        return self._problem.setup.capacity

    @property
    def bottom_first(self) -> bool:
        """Whether each tube lists its bottom ball first."""
        return self._problem.setup.rack.bottom_first

    @property
    def count_from(self) -> CountFrom:
        """The name of the first tube in its pictures."""
        return self._problem.setup.count_from

    def __len__(self) -> int:
        return length_of(self._codes)

    def __repr__(self) -> str:
        return f"{super().__repr__()[:-1]}; {self._problem.setup.describe()}>"

    def _problem_as_data(self) -> Any:
        return _as_data(self._problem)

    @staticmethod
    def _problem_from(data: Any) -> Problem:
        rack, rules, start = data
        return Problem(Setup(Rack(*rack), rules), start)

    @staticmethod
    def _problems_from(data: Any) -> Any:
        return Problems([row and TubesSolution._problem_from(row) for row in data])


def _as_data(problem: Problem) -> Any:
    return tuple(problem.setup.rack), problem.setup.rules, problem.start


class Problems:
    """None for a row that is not a level."""

    has_one_reason = False

    def __init__(self, problems: list[Problem | None]) -> None:
        self._problems = problems

    def solution(
        self, row: int, codes: bytes, optimal: bool, bound: int, nodes: int
    ) -> TubesSolution:
        return TubesSolution(self.problem(row), codes, optimal, bound, nodes)

    def why_unsolvable(self, row: int) -> str:
        return self.problem(row).why_unsolvable()

    def write_moves(self, codes: Codes, offsets: Int64) -> TextColumn:
        racks = [problem.setup.rack if problem else None for problem in self._problems]
        return spell_moves(MOVES, codes, offsets, racks, np.arange(len(racks), dtype=np.int32))

    def list_moves(self, codes: Codes, offsets: Int64) -> MoveLists:
        return MoveLists(MOVES, codes.astype(np.uint32), offsets)

    def states(self, codes: Codes, offsets: Int64, lengths: Int32) -> NDArray[Any]:
        rows = np.flatnonzero(lengths >= 0)
        problems = list(map(self.problem, rows.tolist()))
        starts = [(setup.rack, start) for setup, start in problems]
        pours = np.array([setup.rules == "water" for setup, _ in problems])
        return list_states(starts, lengths[rows], np.array(MOVES)[codes], pours)

    def first(self, rows: int) -> list[Problem | None]:
        return self._problems[:rows]

    def as_data(self) -> tuple[type[TubesSolution], Any]:
        return TubesSolution, [problem and _as_data(problem) for problem in self._problems]

    def problem(self, row: int) -> Problem:
        problem = self._problems[row]
        assert problem is not None
        return problem
