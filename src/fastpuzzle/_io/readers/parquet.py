"""Reading Parquet, a part of a row group at a time."""

from collections.abc import Callable, Iterator
from itertools import chain
from typing import IO, Any

import numpy as np

from fastpuzzle._io import arrow
from fastpuzzle._io._write import json_strings
from fastpuzzle._io.arrow import pa, pq
from fastpuzzle._io.chunk import MAX_CHUNK_ROWS, Input, open_objects
from fastpuzzle._io.detect.layout import SNIFFED_ROWS, Hints, named_columns, notes_on_columns
from fastpuzzle._io.json_values import as_cell, as_json
from fastpuzzle._model.column import TextColumn
from fastpuzzle._model.errors import brief
from fastpuzzle._model.rows import MOVES_COLUMN, Column, Rows
from fastpuzzle._model.sniffer import Columns, Sniffer

_DAMAGED = "the Parquet file cannot be read"
_MAX_CHUNK_BYTES = 8 << 20
_BUFFER_BYTES = 1 << 18
_MAX_TILE = 10_000  # a list of moves with a higher number takes the slow path


class ArrowChunk:
    def __init__(self, batch: pa.RecordBatch) -> None:
        self._batch = batch

    def __len__(self) -> int:
        return int(self._batch.num_rows)

    def __getitem__(self, rows: slice) -> "ArrowChunk":
        return ArrowChunk(self._batch[rows])

    def __reduce__(self) -> tuple[Any, ...]:
        """Pickle only this chunk's part of the buffers, which it may share with others."""
        return ArrowChunk, (pa.concat_batches([self._batch]),)

    def problems(self, columns: Columns) -> Rows:
        own = {
            name: (_submissions if name == MOVES_COLUMN else _as_column)(self._column(column))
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
        """Each row's position, from its one column or from a column for each cell."""
        arrays = list(map(self._column, columns))
        if len(arrays) < 2:
            return _as_column(arrays[0]) if arrays else None
        if all(map(_are_integers, arrays)):
            return np.column_stack(list(map(arrow.as_numbers, arrays)))
        return list(map(list, zip(*map(_values, arrays), strict=True)))


def _are_integers(array: pa.Array) -> bool:
    return pa.types.is_integer(array.type) and not array.null_count


def _values(array: pa.Array) -> list[Any]:
    with arrow.refusing(_DAMAGED):
        if pa.types.is_temporal(array.type) and not pa.types.is_duration(array.type):
            array = array.cast(pa.string())  # Python's own types lack nanoseconds
        return list(array.to_pylist())


def _as_column(array: pa.Array) -> Column:
    """Convert an array for the solver, without Python objects where that is possible."""
    if arrow.is_text(array):
        return arrow.as_texts(array)
    numbers = _as_block(array) if arrow.is_list(array) and len(array) else None
    return _values(array) if numbers is None else numbers


def _as_block(array: pa.Array) -> Any:
    """Integers, or equally long lists of them, as one NumPy array. None for any other array."""
    if not arrow.is_list(array):
        return arrow.as_numbers(array) if _are_integers(array) else None
    offsets = arrow.list_offsets(array)
    sizes = np.diff(offsets)
    if array.null_count or not sizes[0] or (sizes != sizes[0]).any():
        return None
    items = _as_block(array.values[offsets[0] : offsets[-1]])
    return None if items is None else items.reshape(len(array), sizes[0], *items.shape[1:])


def _submissions(array: pa.Array) -> Column:
    """Convert moves that are to be graded. Lists become text, which has a fast path."""
    if not arrow.is_list(array):
        return _as_column(array)
    offsets = arrow.list_offsets(array)
    items = array.values[offsets[0] : offsets[-1]]
    names: TextColumn | None = None
    symbols: Any
    if _are_integers(items):
        symbols = arrow.as_numbers(items)
        if symbols.min(initial=0) >= 0 and (most := int(symbols.max(initial=0))) < _MAX_TILE:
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
    if _are_integers(array):
        return arrow.as_texts(array.cast(pa.string()))
    return TextColumn.of(list(map(write, _values(array))))


def read_parquet(
    source: IO[bytes], check_unchanged: Callable[[], None], sniffer: Sniffer, hints: Hints
) -> Input:
    with arrow.refusing(_DAMAGED):
        file = pq.ParquetFile(source, buffer_size=_BUFFER_BYTES, pre_buffer=False)
        schema = file.schema_arrow
    batches = _batches(file, check_unchanged)
    empty = pa.RecordBatch.from_arrays([pa.nulls(0, kind) for kind in schema.types], schema=schema)
    first = next(batches, empty)
    rows = list(zip(*map(_values, first[:SNIFFED_ROWS].columns), strict=True))
    columns = named_columns(schema.names, rows, sniffer, hints)
    notes = ["format: Parquet", *notes_on_columns(schema.names, columns, sniffer)]
    notes += [
        f"the pandas index {brief(index['name'])} is no column, so only a Parquet output keeps "
        "it; to_parquet(index=True) makes it one"
        for index in arrow.pandas_metadata(schema).get("index_columns") or []
        if isinstance(index, dict) and index.get("name") is not None
    ]
    chunks = (ArrowChunk(batch) for batch in chain([first], batches))
    return Input(schema.names, columns, chunks, lambda: schema, lambda: notes)


def _batches(file: pq.ParquetFile, check_unchanged: Callable[[], None]) -> Iterator[pa.RecordBatch]:
    with arrow.refusing(_DAMAGED):
        for number in range(file.num_row_groups):
            group = file.metadata.row_group(number)
            fitting = _MAX_CHUNK_BYTES * group.num_rows // max(1, group.total_byte_size)
            size = max(1, min(MAX_CHUNK_ROWS, fitting))
            for batch in file.iter_batches(size, [number], use_threads=False):
                check_unchanged()
                batch.validate(full=True)  # for one, that its text is UTF-8
                if batch.num_rows:
                    yield batch
