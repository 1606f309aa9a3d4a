"""The chunk of a text file: rows of text cells, held in two arrays."""

from typing import TYPE_CHECKING, Any, NamedTuple

from fastpuzzle._io._scan import TableBuilder
from fastpuzzle._io._write import json_strings
from fastpuzzle._io.chunk import open_objects
from fastpuzzle._io.detect.columns import joined_cells
from fastpuzzle._model import Int64, UInt8
from fastpuzzle._model.column import TextColumn
from fastpuzzle._model.errors import InvalidInputError
from fastpuzzle._model.rows import Column, Rows
from fastpuzzle._model.sniffer import Columns

if TYPE_CHECKING:
    import pyarrow as pa


class RaggedRow(NamedTuple):
    """A record with too few or too many cells."""

    cells: list[str]  # as they were read
    error: str | None  # why its position cannot be trusted


class Table:
    """The text and the cell offsets from a `TableBuilder`, with the ragged rows by their index."""

    def __init__(
        self, text: UInt8, bounds: Int64, width: int, ragged: dict[int, RaggedRow]
    ) -> None:
        self._text, self._bounds, self.width, self.ragged = text, bounds, width, ragged

    @staticmethod
    def of(rows: list[list[str]], width: int) -> "Table":
        """Make a table of the first `width` cells of each row."""
        builder = TableBuilder(width)
        for cells in rows:
            builder.add(cells[:width])
        return Table(*builder.finish(), width, {})

    @staticmethod
    def schema(names: list[str]) -> "pa.Schema":
        from fastpuzzle._io.arrow import pa

        return pa.schema([(name, pa.string()) for name in names])

    def __len__(self) -> int:
        return (len(self._bounds) - 1) // self.width

    def __getitem__(self, rows: slice) -> "Table":
        kept = range(len(self))[rows]
        bounds = self._bounds[kept.start * self.width : kept.stop * self.width + 1]
        ragged = {row - kept.start: each for row, each in self.ragged.items() if row in kept}
        return Table(self._text, bounds, self.width, ragged)

    def __reduce__(self) -> tuple[Any, ...]:
        """Pickle only this table's part of the text, which it may share with others."""
        first, end = self._bounds[[0, -1]]
        return Table, (self._text[first:end], self._bounds - first, self.width, self.ragged)

    def problems(self, columns: Columns) -> Rows:
        start, goal, options, _ = columns
        errors = {row: InvalidInputError(why) for row, (_, why) in self.ragged.items() if why}
        own: dict[str, Column] = {name: self.column((c,), {}) for name, c in options.items()}
        return Rows(
            self._positions(start, errors), self._positions(goal, {}) if goal else None, own
        )

    def cells(self) -> list[tuple[TextColumn, int]]:
        return [(TextColumn(self._text, self._bounds[:-1], self._bounds[1:] - 1), self.width)]

    def objects(self, keys: list[bytes]) -> TextColumn:
        values = (json_strings(self.column((column,), {})) for column in range(self.width))
        return open_objects(len(self), keys, values)

    def arrays(self, schema: "pa.Schema") -> "list[pa.Array]":
        from fastpuzzle._io.arrow import from_texts

        return [from_texts(self.column((column,), {})) for column in range(self.width)]

    def _positions(self, columns: tuple[int, ...], errors: dict[int, Any]) -> TextColumn:
        """Each row's position. A short row loses its padding, which would be read as blanks."""
        last = max(columns) if len(columns) > 1 else -1
        short = {row: cells for row, (cells, _) in self.ragged.items() if len(cells) <= last}
        texts = {row: joined_cells(cells, columns) for row, cells in short.items()}
        return self.column(columns, texts | errors)

    def column(self, columns: tuple[int, ...], others: dict[int, Any]) -> TextColumn:
        """Each row's cells in these columns, joined by commas. `others` overrides some rows."""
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
