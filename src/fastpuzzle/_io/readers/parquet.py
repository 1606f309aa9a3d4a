"""Parquet, read a part of a row group at a time."""

from collections.abc import Callable, Iterator
from typing import IO, Any

import numpy as np

from fastpuzzle._io import arrow
from fastpuzzle._io._write import json_strings
from fastpuzzle._io.arrow import pa, pq
from fastpuzzle._io.chunk import ChunkSource, open_objects
from fastpuzzle._io.detect.layout import Hints, named_columns, notes_on_columns
from fastpuzzle._io.json_values import as_cell, as_json
from fastpuzzle._model.batch import MOVES_COLUMN, Column, Rows
from fastpuzzle._model.column import TextColumn
from fastpuzzle._model.errors import PuzzleError, brief
from fastpuzzle._model.puzzle import Columns, Sniffer
from fastpuzzle._runtime.rows import SAMPLE_ROWS

_DAMAGED = "the Parquet file cannot be read"
_ROWS_JUDGED = 60
_MAX_ROWS, _MAX_BYTES = 16_384, 8 << 20  # that are decoded at once
_BUFFER_BYTES = 1 << 18
_MAX_SPELLED = 10_000


class ArrowChunk:
    def __init__(self, batch: pa.RecordBatch) -> None:
        self._batch = batch

    def __len__(self) -> int:
        return int(self._batch.num_rows)

    def __getitem__(self, rows: slice) -> "ArrowChunk":
        return ArrowChunk(self._batch[rows])

    def __reduce__(self) -> tuple[Any, ...]:
        """Only its own part of the buffers travels."""
        return ArrowChunk, (pa.concat_batches([self._batch]),)

    def problems(self, columns: Columns) -> Rows:
        own = {
            name: (_answers if name == MOVES_COLUMN else _positions)(self._column(column))
            for name, column in columns.options.items()
        }
        return Rows(self._joined(columns.start), self._joined(columns.goal), own)

    def cells(self) -> list[tuple[TextColumn, int]]:
        return [(_cells(self._column(c)), 1) for c in range(self._batch.num_columns)]

    def objects(self, keys: list[bytes]) -> TextColumn:
        return open_objects(len(self), keys, map(_json, map(self._column, range(len(keys)))))

    def arrays(self, schema: pa.Schema) -> list[pa.Array]:
        return list(self._batch.columns)

    def _column(self, column: int) -> pa.Array:
        array = self._batch.column(column)
        if pa.types.is_dictionary(array.type):
            array = array.dictionary_decode()
        if pa.types.is_string_view(array.type):
            array = array.cast(pa.large_string())
        return array

    def _joined(self, columns: tuple[int, ...]) -> Any:
        arrays = list(map(self._column, columns))
        if len(arrays) < 2:
            return _positions(arrays[0]) if arrays else None
        if all(map(_are_whole, arrays)):
            return np.column_stack(list(map(arrow.as_numbers, arrays)))
        return list(map(list, zip(*map(_values, arrays), strict=True)))


def _are_whole(array: pa.Array) -> bool:
    return pa.types.is_integer(array.type) and not array.null_count


def _values(array: pa.Array) -> list[Any]:
    with arrow.refusing(_DAMAGED):
        if pa.types.is_temporal(array.type) and not pa.types.is_duration(array.type):
            array = array.cast(pa.string())  # Python's own types lack nanoseconds
        return list(array.to_pylist())


def _positions(array: pa.Array) -> Column:
    if arrow.is_text(array):
        return arrow.as_texts(array)
    numbers = _as_block(array) if arrow.is_list(array) and len(array) else None
    return _values(array) if numbers is None else numbers


def _as_block(array: pa.Array) -> Any:
    """Whole numbers, or equally long lists of such, as one array. Else None."""
    if not arrow.is_list(array):
        return arrow.as_numbers(array) if _are_whole(array) else None
    offsets = arrow.list_offsets(array)
    sizes = np.diff(offsets)
    if array.null_count or not sizes[0] or (sizes != sizes[0]).any():
        return None
    items = _as_block(array.values[offsets[0] : offsets[-1]])
    return None if items is None else items.reshape(len(array), sizes[0], *items.shape[1:])


def _answers(array: pa.Array) -> Column:
    """Lists of tiles or of letters become text, which is read in bulk."""
    if not arrow.is_list(array):
        return _positions(array)
    offsets = arrow.list_offsets(array)
    items = array.values[offsets[0] : offsets[-1]]
    names: TextColumn | None = None
    symbols: Any
    if _are_whole(items):
        symbols = arrow.as_numbers(items)
        if symbols.min(initial=0) >= 0 and (most := int(symbols.max(initial=0))) < _MAX_SPELLED:
            names = TextColumn.of(list(map(str, range(most + 1))))
    elif arrow.is_text(items) and not items.null_count:
        texts = arrow.as_texts(items)
        symbols, firsts = texts.distinct()
        names = texts.take(firsts) if all(map(str.isalnum, texts.take(firsts))) else None
    if names is None:
        return _values(array)
    texts = names.spell(symbols.astype(np.uint32), offsets - offsets[0], True)
    return TextColumn(texts.data, texts.starts, texts.ends, dict.fromkeys(arrow.null_rows(array)))


def _cells(array: pa.Array) -> TextColumn:
    return arrow.as_texts(array, "") if arrow.is_text(array) else _written(array, as_cell)


def _json(array: pa.Array) -> TextColumn:
    is_plain = arrow.is_text(array) and not array.null_count
    return json_strings(arrow.as_texts(array)) if is_plain else _written(array, as_json)


def _written(array: pa.Array, write: Callable[[object], str]) -> TextColumn:
    if _are_whole(array):
        return arrow.as_texts(array.cast(pa.string()))
    return TextColumn.of(list(map(write, _values(array))))


class ArrowSource(ChunkSource):
    def __init__(self, schema: pa.Schema, batches: Iterator[pa.RecordBatch]) -> None:
        empty = [pa.nulls(0, kind) for kind in schema.types]
        self._batches, self._rest = batches, pa.RecordBatch.from_arrays(empty, schema=schema)

    def take(self, count: int) -> ArrowChunk:
        try:
            if not self._rest.num_rows:
                self._rest = next(self._batches, self._rest)
        except (PuzzleError, OSError) as error:
            self.fault = error
        taken, self._rest = self._rest[:count], self._rest[count:]
        return ArrowChunk(taken)


class ParquetInput:
    wants_mark = False

    def __init__(
        self, file: IO[bytes], check: Callable[[], None], puzzle: Sniffer, hints: Hints
    ) -> None:
        """`check` raises an error if the file has changed."""
        self._check = check
        with arrow.refusing(_DAMAGED):
            self._file = pq.ParquetFile(file, buffer_size=_BUFFER_BYTES, pre_buffer=False)
            self._schema = self._file.schema_arrow
        self.names: list[str] = self._schema.names
        first = next(self._batches(_ROWS_JUDGED), None)
        rows = list(zip(*map(_values, first.columns), strict=True)) if first else []
        self.columns = named_columns(self.names, rows, puzzle, hints)
        self._notes = notes_on_columns(self.names, self.columns, puzzle)

    def sample(self) -> ArrowChunk:
        return ArrowSource(self._schema, self._batches(SAMPLE_ROWS)).take(SAMPLE_ROWS)

    def rows(self) -> ArrowSource:
        return ArrowSource(self._schema, self._batches(_MAX_ROWS))

    def schema(self) -> pa.Schema:
        return self._schema

    def notes(self) -> list[str]:
        indexes = arrow.pandas_metadata(self._schema).get("index_columns") or []
        ranges = [
            f"the pandas index {brief(index['name'])} is no column, so only a Parquet output keeps "
            "it; to_parquet(index=True) makes it one"
            for index in indexes
            if isinstance(index, dict) and index.get("name") is not None
        ]
        return ["format: Parquet", *self._notes, *ranges]

    def _batches(self, max_rows: int) -> Iterator[pa.RecordBatch]:
        """None is empty."""
        with arrow.refusing(_DAMAGED):
            for number in range(self._file.num_row_groups):
                group = self._file.metadata.row_group(number)
                fitting = _MAX_BYTES * group.num_rows // max(1, group.total_byte_size)
                size = max(1, min(max_rows, fitting))
                for batch in self._file.iter_batches(size, [number], use_threads=False):
                    self._check()
                    batch.validate(full=True)  # such as that its text is UTF-8
                    if batch.num_rows:
                        yield batch
