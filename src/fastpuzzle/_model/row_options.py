"""The options of each row in a chunk: the batch's, with the row's own cells in their place."""

from collections.abc import Hashable
from typing import Generic, NamedTuple, TypeVar

import numpy as np

from fastpuzzle._model import Int32, Int64
from fastpuzzle._model.column import TextColumn
from fastpuzzle._model.errors import PuzzleError, as_puzzle_error
from fastpuzzle._model.options import Options
from fastpuzzle._model.rows import Column, Rows

Kind = TypeVar("Kind", bound=Options)


class RowOptions(NamedTuple, Generic[Kind]):
    """Row i has `distinct[numbers[i]]`, which is an error if one of its cells is faulty."""

    distinct: list[Kind | PuzzleError]
    numbers: Int32

    def of_row(self, row: int) -> Kind:
        options: Kind | PuzzleError = self.distinct[self.numbers[row]]
        if isinstance(options, PuzzleError):
            raise options.with_traceback(None)
        return options


def options_of_rows(rows: Rows, options: Kind) -> RowOptions[Kind]:
    """Rows whose cells are the same are checked once."""
    numbers = np.zeros(len(rows), np.int32)
    if not rows.options:
        return RowOptions([options], numbers)
    for column in rows.options.values():
        keys = numbers.astype(np.int64) * len(rows) + _numbered(column)
        bounds = np.arange(0, keys.nbytes + 1, keys.itemsize, dtype=np.int64)
        numbers, first_rows = TextColumn.between(keys.view(np.uint8), bounds).distinct()
    distinct: list[Kind | PuzzleError] = []
    for row in first_rows.tolist():
        try:
            distinct.append(options.for_row({name: c[row] for name, c in rows.options.items()}))
        except Exception as error:
            distinct.append(as_puzzle_error(error))
    return RowOptions(distinct, numbers)


def _numbered(column: Column) -> Int32 | Int64:
    """Numbers below the count of rows, which are equal only where the cells mean the same."""
    if isinstance(column, TextColumn) and not column.others:
        return column.distinct()[0]
    first_rows: dict[Hashable, int] = {}
    cells = column.tolist() if isinstance(column, np.ndarray) else column
    numbers = [first_rows.setdefault(_key(cell, row), row) for row, cell in enumerate(cells)]
    return np.array(numbers, np.int64)


def _key(cell: object, row: int) -> Hashable:
    if type(cell) in (str, int, bool, type(None)):
        return type(cell), cell
    if type(cell) is float or type(cell).__name__ == "NAType":
        return repr(cell)
    if isinstance(cell, list | tuple) and all(type(item) is int for item in cell):
        return list, *cell
    return row
