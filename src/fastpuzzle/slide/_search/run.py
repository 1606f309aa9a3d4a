"""Boards as the searches take them."""

from typing import NamedTuple

from fastpuzzle._model import Int64, UInt16
from fastpuzzle._model.options import Limits
from fastpuzzle.slide._rules import Metric, Shape
from fastpuzzle.slide._variant import Variant


class Run(NamedTuple):
    """Boards that one kernel can take: solvable, of one shape, and with one cell for the blank.

    `goal_cells[i, cell]` is the goal cell of the tile in that cell of board i.
    """

    shape: Shape
    goal_blank: int
    rows: Int64  # in the results, ascending
    goal_cells: UInt16
    variant: Variant | None = None
    limits: Limits = Limits()

    @property
    def first_row(self) -> int:
        return int(self.rows[0])

    @property
    def metric(self) -> Metric:
        return "single" if self.variant is None else self.variant.metric

    def part(self, first: int, end: int | None = None) -> "Run":
        return self._replace(rows=self.rows[first:end], goal_cells=self.goal_cells[first:end])
