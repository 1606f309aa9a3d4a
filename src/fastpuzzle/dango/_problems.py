"""A chunk of rows, read into problems and kept as arrays."""

from itertools import pairwise

import numpy as np

from fastpuzzle._shared.arrays import Int64, UInt8
from fastpuzzle.dango._problem import Problem, Setup, why_unsolvable
from fastpuzzle.dango._solution import DangoSolution, write_moves
from fastpuzzle.dango._text import write_position


def describe_unsolvable(problem: Problem) -> str:
    setup = problem.setup
    return (
        f"the goal {write_position(setup.skewers(problem.goal))} cannot be reached with capacity "
        f"{','.join(map(str, setup.capacities))}: {why_unsolvable(problem)}"
    )


class Problems:
    """Rows that are not problems are given as None."""

    def __init__(self, problems: list[Problem | None]) -> None:
        # 1, 1.0 and True are equal, but each must come back as it was given.
        keys = [(p.setup, tuple(map(type, p.setup.labels))) if p else (None, ()) for p in problems]
        numbers = {key: number for number, key in enumerate(dict.fromkeys(keys))}
        self._setups: list[Setup | None] = [setup for setup, _ in numbers]
        self._setup_of_row = np.array([numbers[key] for key in keys], np.int32)
        positions = [p.start + p.goal if p else b"" for p in problems]
        self._positions = b"".join(positions)
        self._offsets = np.cumsum([0, *map(len, positions)])

    def solution(
        self, row: int, codes: bytes, optimal: bool, bound: int, nodes: int
    ) -> DangoSolution:
        return DangoSolution(self._problem(row), codes, optimal, bound, nodes)

    def why_unsolvable(self, row: int) -> str:
        return describe_unsolvable(self._problem(row))

    def write_moves(self, codes: UInt8, offsets: Int64, notation: str) -> list[str]:
        moves = codes.tobytes()
        return [write_moves(moves[first:end]) for first, end in pairwise(offsets.tolist())]

    def _problem(self, row: int) -> Problem:
        setup = self._setups[self._setup_of_row[row]]
        assert setup is not None
        both = self._positions[self._offsets[row] : self._offsets[row + 1]]
        return Problem(setup, both[: len(both) // 2], both[len(both) // 2 :])
