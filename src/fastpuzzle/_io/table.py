"""A chunk of a file's rows, held as arrays."""

from typing import Any

from fastpuzzle._model import Int64, UInt8
from fastpuzzle._model.column import TextColumn


class Table:
    """Cells as `TableBuilder` leaves them.

    Attributes:
        misfits: the records that had too few or too many cells, as they were read, by row.
    """

    def __init__(
        self, text: UInt8, bounds: Int64, width: int, misfits: dict[int, list[str]]
    ) -> None:
        self._text, self._bounds, self.width, self.misfits = text, bounds, width, misfits

    def __len__(self) -> int:
        return (len(self._bounds) - 1) // self.width

    def __getitem__(self, rows: slice) -> "Table":
        kept = range(len(self))[rows]
        bounds = self._bounds[kept.start * self.width : kept.stop * self.width + 1]
        misfits = {row - kept.start: cells for row, cells in self.misfits.items() if row in kept}
        return Table(self._text, bounds, self.width, misfits)

    def __reduce__(self) -> tuple[Any, ...]:
        """Only its own part of the text travels."""
        first, end = self._bounds[[0, -1]]
        return Table, (self._text[first:end], self._bounds - first, self.width, self.misfits)

    def cells(self) -> TextColumn:
        """All of them, row by row."""
        return TextColumn(self._text, self._bounds[:-1], self._bounds[1:] - 1)

    def records(self) -> list[list[str]]:
        cells = list(self.cells())
        return [cells[first : first + self.width] for first in range(0, len(cells), self.width)]

    def column(self, columns: tuple[int, ...], others: dict[int, Any]) -> TextColumn:
        """Several columns are joined by commas. `others` are values for some rows instead."""
        first, last = columns[0], columns[-1]
        if columns == tuple(range(first, last + 1)):
            starts, ends = (
                self._bounds[first : -1 : self.width],
                self._bounds[last + 1 :: self.width],
            )
            return TextColumn(self._text, starts, ends - 1, others)
        by_row = self._bounds[:-1].reshape(-1, self.width), self._bounds[1:].reshape(-1, self.width)
        starts, ends = (bounds[:, list(columns)].ravel() for bounds in by_row)
        text, offsets = TextColumn(self._text, starts, ends).joined()
        offsets = offsets[:: len(columns)]
        return TextColumn(text, offsets[:-1], offsets[1:] - 1, others)
