"""Reading JSON records as a table.

Records may differ in their keys, so the columns are known only at the end of the file. Until then,
the parsed records wait in a temporary file.
"""

import pickle
from collections.abc import Generator, Iterator
from functools import partial
from itertools import chain, count, islice
from typing import IO, TYPE_CHECKING, Any, NamedTuple

import msgspec
import numpy as np

from fastpuzzle._io._write import concatenate
from fastpuzzle._io.cells import Cells
from fastpuzzle._io.chunk import MAX_CHUNK_CHARACTERS, Chunk, Input, check_width
from fastpuzzle._io.detect.layout import (
    SNIFFED_ROWS,
    Hints,
    flattened,
    named_columns,
    notes_on_columns,
)
from fastpuzzle._io.json_parser import Members, items_of, members_of, value_of
from fastpuzzle._io.json_values import as_cell, as_json
from fastpuzzle._io.readers.json_records import Parsed, read_records
from fastpuzzle._io.source import Text
from fastpuzzle._model import Int32, UInt8
from fastpuzzle._model.column import TextColumn
from fastpuzzle._model.errors import InvalidInputError, PuzzleError
from fastpuzzle._model.rows import Column
from fastpuzzle._model.sniffer import Columns, Sniffer

if TYPE_CHECKING:
    import pyarrow as pa


class JsonCells(Cells):
    """The JSON text of each cell, in a TextColumn."""

    def values(self) -> list[Any]:
        values: list[Any] = value_of(self._as_array())
        return values

    def for_solver(self, are_moves: bool = False) -> Column:
        return self.texts() if (_first_bytes(self._cells) == ord('"')).all() else self.values()

    def texts(self) -> TextColumn:
        """Most strings just lose their quotes. Only a cell with an escape is decoded."""
        first, cells = _first_bytes(self._cells), TextColumn.between(*self._cells.joined())
        if ((first == ord("[")) | (first == ord("{"))).any():  # their spacing may be any
            cells = TextColumn.of(items_of(msgspec.json.format(self._as_array(), indent=0)))
        data, starts, ends, is_string = cells.data, cells.starts, cells.ends, first == ord('"')
        text_ends = np.where(first == ord("n"), starts, ends - is_string)
        has_escape = np.zeros(len(cells), np.bool_)
        has_escape[ends.searchsorted(np.flatnonzero(data == ord("\\")), "right")] = True
        rows = np.flatnonzero(has_escape)
        decoded = TextColumn.of([as_cell(value_of(cell)) for cell in cells.take(rows)])
        texts = TextColumn(data, starts + is_string, text_ends)
        return texts.replaced(rows, decoded) if len(rows) else texts

    def _as_array(self) -> bytes:
        return b"[%b]" % concatenate(len(self._cells), [self._cells, b","]).data[:-1].tobytes()


class _BoardCells(JsonCells):
    """A list of whole numbers is the same board as its text, which the solver reads far faster."""

    def for_solver(self, are_moves: bool = False) -> Column:
        is_plain = not self._cells.joined()[0].tobytes().translate(None, b"0123456789[], ")
        are_lists = (_first_bytes(self._cells) == ord("[")).all()
        return self._cells if is_plain and are_lists else super().for_solver()


def _first_bytes(cells: TextColumn) -> UInt8:
    """The first byte of a JSON value shows its type."""
    return cells.data[cells.starts]


class _Block(NamedTuple):
    """Parsed records. `cells` has the values of one after another, and then a null."""

    objects: TextColumn
    cells: TextColumn
    row_of_cell: Int32
    column_of_cell: Int32
    errors: dict[int, object]

    def places(self, column: int) -> Int32:
        """Where each row has this column among `cells`, or -1 if it lacks the key."""
        places = np.full(len(self.objects), -1, np.int32)
        own = np.flatnonzero(self.column_of_cell == column)
        places[self.row_of_cell[own]] = own
        return places

    def cells_of(self, column: int, boards: tuple[int, ...] = ()) -> Cells:
        return (_BoardCells if column in boards else JsonCells)(
            self.cells.take(self.places(column))
        )

    def missing(self, columns: tuple[int, ...], what: str, names: list[str]) -> dict[int, object]:
        """An error for each row without a position. Among a board's cells, null is the blank."""
        errors: dict[int, object] = {}
        for column in columns:
            places = self.places(column)
            is_null = _first_bytes(self.cells.take(places)) == ord("n")
            rows = np.flatnonzero(is_null if len(columns) == 1 else places < 0).tolist()
            message = f"the record has no {what} under {as_json(names[column])}"
            errors |= dict.fromkeys(rows, InvalidInputError(message))
        return errors


class _Spool:
    """All records of a file. Its examples are the first valid ones, and some with a new key."""

    def __init__(self, file: IO[bytes], parts: Iterator[Parsed], nested: list[str]) -> None:
        self._file, self._nested, self._places = file, nested, list[int]()
        self.keys: dict[str, int] = {}
        self.examples: list[Members] = []
        self.error: PuzzleError | None = None  # the one that ended the records early
        self._first_fault: InvalidInputError | None = None
        waiting, size = list[Parsed](), 0
        try:
            for part in parts:
                waiting.append(part)
                if (size := size + sum(map(len, part.texts))) > MAX_CHUNK_CHARACTERS // 2:
                    self._add(waiting)
                    waiting, size = [], 0
        except PuzzleError as error:
            self.error = error
        self._add(waiting)
        if not self.examples:
            raise self.error or self._first_fault or InvalidInputError("the file has no rows")

    def _add(self, parts: list[Parsed]) -> None:
        texts, rows, errors = list[str](), list[Members](), dict[int, object]()
        for part in parts:
            if part.error is not None:
                errors[len(rows)], self._first_fault = part.error, self._first_fault or part.error
            texts += part.texts
            rows += part.rows
        if not all(rows):  # a writer knows an empty record by its length
            texts = [text if row else "{}" for text, row in zip(texts, rows, strict=True)]
        if self._nested:
            rows = [flattened(row, self._nested, _members_within) for row in rows]
        sizes = np.fromiter(map(len, rows), np.intp, len(rows))
        check_width(sizes.max(initial=0))
        keys = list(chain.from_iterable(rows))
        new = [key for key in dict.fromkeys(keys) if key not in self.keys]
        self.keys.update(zip(new, count(len(self.keys))))
        check_width(len(self.keys))
        row_of_cell = np.arange(len(rows), dtype=np.int32).repeat(sizes)
        column_of_cell = np.fromiter(map(self.keys.__getitem__, keys), np.int32, len(keys))
        valid = (row for row in range(len(rows)) if row not in errors)
        wanted = list(islice(valid, max(0, SNIFFED_ROWS - len(self.examples))))
        if new:
            first_cells = np.unique(column_of_cell, return_index=True)[1]
            wanted += row_of_cell[first_cells[-len(new) :]].tolist()
        self.examples += (rows[row] for row in dict.fromkeys(wanted) if row not in errors)
        del self.examples[2 * SNIFFED_ROWS :]
        cells = TextColumn.of([*chain.from_iterable(map(dict.values, rows)), b"null"])
        block = _Block(TextColumn.of(texts), cells, row_of_cell, column_of_cell, errors)
        self._places.append(self._file.tell())
        pickle.dump(block, self._file, pickle.HIGHEST_PROTOCOL)

    def _blocks(self) -> Iterator[_Block]:
        for place in self._places:
            self._file.seek(place)
            yield pickle.load(self._file)

    def chunks(self, columns: Columns, has_grids: bool) -> Generator[Chunk, int, None]:
        names, boards = list(self.keys), (columns.start + columns.goal) * has_grids
        for block in self._blocks():
            starts = block.missing(columns.start, "position", names) | block.errors
            goals, rows = block.missing(columns.goal, "goal", names), range(len(block.objects))
            cells_of = partial(block.cells_of, boards=boards)
            yield Chunk(rows, len(names), cells_of, starts, goals, block.objects)
        if self.error is not None:
            raise self.error

    def schema(self) -> "pa.Schema":
        from fastpuzzle._io.arrow import schema_of

        return schema_of(list(self.keys), (block.cells_of for block in self._blocks()))


def _members_within(value: msgspec.Raw) -> Members | None:
    return members_of(value) if memoryview(value)[0] == ord("{") else None


def read_json(text: Text, spare_file: IO[bytes], sniffer: Sniffer, hints: Hints) -> Input:
    spool = _Spool(spare_file, read_records(text, sniffer, hints), hints.nested)
    names = list(spool.keys)
    rows = [[value_of(row.get(name, b"null")) for name in names] for row in spool.examples]
    columns = named_columns(names, rows, sniffer, hints)
    notes = [
        "format: JSON",
        f"encoding: {text.encoding}",
        *notes_on_columns(names, columns, sniffer),
    ]
    return Input(
        names, columns, spool.chunks(columns, sniffer.has_grids), lambda: notes, spool.schema
    )
