"""The rows of a batch, as they were given."""

from typing import Any, Self, TypeAlias

import numpy as np
from numpy.typing import NDArray

from fastpuzzle._model import Int64
from fastpuzzle._model.column import TextColumn

MOVES_COLUMN = "moves"  # the option under which rows have the submissions to grade

Column: TypeAlias = list[Any] | NDArray[Any] | TextColumn


class Rows:
    """Unread starts, with a goal for each and options by name where the batch has those."""

    def __init__(
        self, starts: Column, goals: Column | None = None, options: dict[str, Column] | None = None
    ) -> None:
        self.starts, self.goals, self.options = starts, goals, options or {}

    def __len__(self) -> int:
        return len(self.starts)

    def __getitem__(self, rows: slice) -> Self:
        goals = None if self.goals is None else self.goals[rows]
        options = {name: column[rows] for name, column in self.options.items()}
        return type(self)(self.starts[rows], goals, options)

    def take(self, rows: Int64) -> "Rows":
        """The starts and goals of these rows, which ascend."""
        return Rows(
            _taken(self.starts, rows), None if self.goals is None else _taken(self.goals, rows)
        )

    def without_submissions(self) -> "tuple[Rows, Column]":
        """Return the problems alone, and the submissions to grade."""
        options = dict(self.options)
        submissions = options.pop(MOVES_COLUMN)
        return Rows(self.starts, self.goals, options), submissions


def _taken(column: Column, rows: Int64) -> Column:
    if len(rows) == len(column):
        return column
    if isinstance(column, np.ndarray):
        return column[rows]
    if isinstance(column, TextColumn) and not column.others:
        return column.take(rows)
    return [column[row] for row in rows.tolist()]
