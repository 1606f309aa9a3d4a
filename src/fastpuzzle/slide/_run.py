"""Boards that one kernel can take in one call."""

from typing import NamedTuple

from fastpuzzle._shared.arrays import Int64, UInt16
from fastpuzzle.slide._board import Shape


class Run(NamedTuple):
    """Solvable boards of one shape, whose goals have the blank in the same cell.

    `homes[i, cell]` is the goal cell of what stands in that cell. So relabelled, all goals with
    the same blank are one goal.
    """

    shape: Shape
    goal_blank: int
    rows: Int64  # in the ledger, ascending
    homes: UInt16

    @property
    def first_row(self) -> int:
        return int(self.rows[0])

    def part(self, first: int, end: int | None = None) -> "Run":
        return Run(self.shape, self.goal_blank, self.rows[first:end], self.homes[first:end])
