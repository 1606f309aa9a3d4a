"""Reading Parquet, a part of a row group at a time."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from itertools import chain
from typing import IO, Any

import numpy as np

from fastpuzzle._io import arrow
from fastpuzzle._io._write import json_strings
from fastpuzzle._io.arrow import pa, pq
from fastpuzzle._io.cells import Cells
from fastpuzzle._io.chunk import MAX_CHUNK_ROWS, Chunk, Input
from fastpuzzle._io.detect.layout import (
    SNIFFED_ROWS,
    Hints,
    flattened,
    named_columns,
    notes_on_columns,
)
from fastpuzzle._io.source import LONGEST_ROW, refusing
from fastpuzzle._model.column import TextColumn
from fastpuzzle._model.errors import InvalidInputError, LimitError, brief
from fastpuzzle._model.rows import Column
from fastpuzzle._model.sniffer import Sniffer

_DAMAGED = "the Parquet file cannot be read"
_MAX_CHUNK_BYTES = 2 << 20
_BUFFER_BYTES = 1 << 18
_MAX_TILE = 10_000  # a list of moves with a higher number takes the slow path


class ArrowCells(Cells):
    """An Arrow array. Where that is possible, it is converted without Python objects."""

    def __reduce__(self) -> tuple[Any, ...]:
        """Pickle only this column's part of the buffers, which it may share with others."""
        return ArrowCells, (pa.concat_arrays([self._cells]),)

    def values(self) -> list[Any]:
        """Python lacks nanoseconds, far dates and perhaps time zones. Such times become text."""
        with suppress(Exception):
            return list(self._cells.to_pylist())
        with refusing(_DAMAGED):
            return list(_with_times_as_text(self._cells).to_pylist())

    def for_solver(self, are_moves: bool = False) -> Column:
        array = self._plain()
        if pa.types.is_binary(array.type) or pa.types.is_large_binary(array.type):
            with suppress(pa.ArrowInvalid):  # some writers do not mark their text as such
                array = array.cast(pa.large_string())
        if arrow.is_text(array):
            return arrow.as_texts(array)
        found = (_as_moves if are_moves else _as_block)(array) if arrow.is_list(array) else None
        return self.values() if found is None else found

    @staticmethod
    def joined(columns: Sequence[Any]) -> Column:
        if all(_are_integers(each._cells) for each in columns):
            return np.column_stack([arrow.as_numbers(each._cells) for each in columns])
        return Cells.joined(columns)

    def texts(self) -> TextColumn:
        array = self._plain()
        if arrow.is_text(array) or pa.types.is_integer(array.type):
            return arrow.as_texts(array.cast(pa.large_string()), "")
        return Cells(ArrowCells(array).values()).texts()

    def json(self) -> TextColumn:
        array = self._plain()
        if arrow.is_text(array) and not array.null_count:
            return json_strings(arrow.as_texts(array))
        return self.texts() if _are_integers(array) else Cells(ArrowCells(array).values()).json()

    def array(self, field: pa.Field) -> pa.Array:
        return self._cells

    def _plain(self) -> pa.Array:
        array = self._cells
        if pa.types.is_dictionary(array.type):
            array = array.dictionary_decode()
        if pa.types.is_string_view(array.type):
            array = array.cast(pa.large_string())
        is_time = pa.types.is_temporal(array.type) and not pa.types.is_duration(array.type)
        return _with_times_as_text(array) if is_time else array


def _with_times_as_text(array: pa.Array) -> pa.Array:
    """A time whose zone is unknown here is written in UTC."""
    as_text = _with_times(array.type, lambda _: pa.large_string())
    with suppress(pa.ArrowInvalid):
        return array.cast(as_text)
    in_utc = _with_times(array.type, lambda t: pa.timestamp(t.unit) if hasattr(t, "tz") else t)
    with refusing(_DAMAGED):
        return array.cast(in_utc).cast(as_text)


def _with_times(kind: pa.DataType, convert: Callable[[pa.DataType], pa.DataType]) -> pa.DataType:
    if pa.types.is_struct(kind):
        return pa.struct([each.with_type(_with_times(each.type, convert)) for each in kind])
    if isinstance(kind, arrow.LIST_TYPES):
        return pa.large_list(_with_times(kind.value_type, convert))
    return convert(kind) if pa.types.is_temporal(kind) else kind


def _are_integers(array: pa.Array) -> bool:
    return pa.types.is_integer(array.type) and not array.null_count


def _as_block(array: pa.Array) -> Any:
    """Integers, or equally long lists of them, as one NumPy array. None for any other array."""
    if not arrow.is_list(array):
        return arrow.as_numbers(array) if _are_integers(array) else None
    offsets = arrow.list_offsets(array)
    sizes = np.diff(offsets)
    if array.null_count or not sizes[:1].any() or (sizes != sizes[0]).any():
        return None
    items = _as_block(array.values[offsets[0] : offsets[-1]])
    return None if items is None else items.reshape(len(array), sizes[0], *items.shape[1:])


def _as_moves(array: pa.Array) -> TextColumn | None:
    """Lists of moves as text, which has a fast path for grading. None if they are not simple."""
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
        return None
    texts = names.spell(symbols.astype(np.uint32), offsets - offsets[0], True)
    return TextColumn(texts.data, texts.starts, texts.ends, dict.fromkeys(arrow.null_rows(array)))


def read_parquet(
    source: IO[bytes], check_unchanged: Callable[[], None], sniffer: Sniffer, hints: Hints
) -> Input:
    with refusing(_DAMAGED):
        file = pq.ParquetFile(source, buffer_size=_BUFFER_BYTES, pre_buffer=False)
        schema = file.schema_arrow
    empty = pa.RecordBatch.from_arrays([pa.nulls(0, kind) for kind in schema.types], schema=schema)
    batches = (
        _flat(each, hints) for each in chain(_batches(file, source, check_unchanged), [empty])
    )
    schema = (first := next(batches)).schema
    rows = list(zip(*map(_sniffed, first[:SNIFFED_ROWS].columns), strict=True))
    columns = named_columns(schema.names, rows, sniffer, hints)
    notes = ["format: Parquet", *notes_on_columns(schema.names, columns, sniffer)]
    notes += [
        f"the pandas index {brief(index['name'])} is no column, so only a Parquet output keeps "
        "it; to_parquet(index=True) makes it one"
        for index in arrow.pandas_metadata(schema).get("index_columns") or []
        if isinstance(index, dict) and index.get("name") is not None
    ]
    chunks = (Chunk.of(list(map(ArrowCells, b.columns)), len(b)) for b in chain([first], batches))
    return Input(schema.names, columns, chunks, lambda: notes, lambda: schema)


def _sniffed(array: pa.Array) -> list[Any]:
    """A column that cannot be converted holds no positions, and may still pass through."""
    try:
        cells = ArrowCells(array).for_solver()
    except InvalidInputError:
        return [None] * len(array)
    return list(cells.tolist() if isinstance(cells, np.ndarray) else cells)


def _flat(batch: pa.RecordBatch, hints: Hints) -> pa.RecordBatch:
    def members_of(array: pa.Array) -> dict[str, pa.Array]:
        is_struct = pa.types.is_struct(array.type)
        return dict(zip(array.type.names, array.flatten(), strict=True)) if is_struct else {}

    record = dict(zip(batch.schema.names, batch.columns, strict=True))
    flat = flattened(record, hints.nested, members_of)
    return batch if flat.keys() == record.keys() else pa.record_batch(flat)


def _batches(
    file: pq.ParquetFile, source: IO[bytes], check_unchanged: Callable[[], None]
) -> Iterator[pa.RecordBatch]:
    with refusing(_DAMAGED):
        for number in range(file.num_row_groups):
            _check_row(row_size := _row_size(file, source, number))
            size = max(1, min(MAX_CHUNK_ROWS, _MAX_CHUNK_BYTES // row_size))
            for batch in file.iter_batches(size, [number], use_threads=False):
                check_unchanged()
                batch.validate(full=True)  # for one, that its text is UTF-8
                for row in range(len(batch)) if batch.nbytes > LONGEST_ROW else ():
                    _check_row(batch[row : row + 1].nbytes)
                if batch.num_rows:
                    yield batch


def _check_row(size: int) -> None:
    if size > LONGEST_ROW:
        raise LimitError("a row of the Parquet file is longer than the limit of 32 MiB")


def _row_size(file: pq.ParquetFile, source: IO[bytes], number: int) -> int:
    """Estimate the bytes of one row of a row group, once it is read.

    The file holds a text that repeats only once, in a dictionary. So each row may have the longest
    text of each dictionary. Reading one row as a dictionary array brings all of its texts.
    """
    group = file.metadata.row_group(number)
    columns = list(map(group.column, range(group.num_columns)))
    mean = max(group.total_byte_size, sum(each.num_values for each in columns))
    texts = [each.path_in_schema for each in columns if each.has_dictionary_page]
    probe = pq.ParquetFile(
        source,
        metadata=file.metadata,
        read_dictionary=texts,
        buffer_size=_BUFFER_BYTES,
        pre_buffer=False,
    )
    first = next(probe.iter_batches(1, [number], use_threads=False), None)
    longest = 0 if first is None else sum(map(_longest_text, first.columns))
    return int(max(1, longest, mean // max(1, group.num_rows)))


def _longest_text(array: pa.Array) -> int:
    if pa.types.is_struct(array.type):
        return sum(map(_longest_text, array.flatten()))
    if arrow.is_list(array):
        return _longest_text(array.values)
    if not pa.types.is_dictionary(array.type):
        return 0
    texts = arrow.as_texts(array.dictionary.cast(pa.large_binary()))
    return int((texts.ends - texts.starts).max(initial=0))
