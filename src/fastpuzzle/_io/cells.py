"""One column of a chunk, and its conversions for the solver and for each output format."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any, Self

from fastpuzzle._io._write import concatenate, json_strings
from fastpuzzle._io.json_values import as_cell, as_json
from fastpuzzle._model.column import TextColumn
from fastpuzzle._model.rows import Column

if TYPE_CHECKING:
    import pyarrow as pa


class Cells:
    """Cells as Python values. A subclass holds them as its format does, and converts faster."""

    def __init__(self, cells: Any) -> None:
        self._cells = cells

    def __getitem__(self, rows: slice) -> Self:
        return type(self)(self._cells[rows])

    def values(self) -> list[Any]:
        """Return Python values, with None for a cell that has none."""
        return list(self._cells)

    def for_solver(self, are_moves: bool = False) -> Column:
        return self.values()

    @staticmethod
    def joined(columns: Sequence["Cells"]) -> Column:
        """Return the boards that have one cell in each of these columns."""
        return list(map(list, zip(*(each.values() for each in columns), strict=True)))

    def texts(self) -> TextColumn:
        return TextColumn.of(list(map(as_cell, self.values())))

    def json(self) -> TextColumn:
        return TextColumn.of(list(map(as_json, self.values())))

    def array(self, field: "pa.Field") -> "pa.Array":
        from fastpuzzle._io.arrow import from_values

        return from_values(self.values(), field)


class SheetCells(Cells):
    """Cells that the solver reads as a spreadsheet would save them in CSV."""

    def for_solver(self, are_moves: bool = False) -> Column:
        return self.texts()

    @staticmethod
    def joined(columns: Sequence[Cells]) -> Column:
        texts = [each.texts() for each in columns]
        return concatenate(len(texts[0]), [part for each in texts for part in (b",", each)][1:])


class TextCells(SheetCells):
    """Cells that are all text, in a TextColumn."""

    _cells: TextColumn

    def texts(self) -> TextColumn:
        return self._cells

    def json(self) -> TextColumn:
        return json_strings(self._cells)

    def array(self, field: "pa.Field") -> "pa.Array":
        from fastpuzzle._io.arrow import from_texts

        return from_texts(self._cells)
