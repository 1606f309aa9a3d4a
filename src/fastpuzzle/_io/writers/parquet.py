"""Parquet, written a row group at a time. It has its index at the end, so it cannot be resumed."""

import io
import json
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager, suppress
from functools import partial
from typing import Any

import numpy as np

from fastpuzzle._io import arrow
from fastpuzzle._io.arrow import pa, pq
from fastpuzzle._io.chunk import Chunk
from fastpuzzle._io.destination import Write
from fastpuzzle._io.tasks import Field, Moves
from fastpuzzle._io.writers.writer import Heading, Writer
from fastpuzzle._model import Bool
from fastpuzzle._model.column import TextColumn
from fastpuzzle._model.fields import Kind, MoveLists, Words

_TYPES: dict[Kind, pa.DataType] = {
    "text": pa.string(),
    "count": pa.int32(),
    "large count": pa.int64(),
    "tiles": pa.list_(pa.int32()),
    "words": pa.list_(pa.string()),
    "pairs": pa.list_(pa.list_(pa.int32())),
}
# A group is written while the workers do the next chunks, so it is no larger than those together.
_GROUP_ROWS, _GROUP_BYTES = 1 << 15, 16 << 20
_ROWS_JUDGED = 1000


class ParquetWriter(Writer):
    def __init__(self, heading: Heading, own: pa.Schema) -> None:
        self._own, self._kinds = own, list(heading.results.values())
        fields = [f.with_name(n) for f, n in zip(own, heading.distinct_names(), strict=True)]
        fields += [pa.field(name, _TYPES[kind]) for name, kind in heading.results.items()]
        # pandas keeps its index and its dtypes there. The columns' names are all text now.
        for_pandas = arrow.pandas_metadata(own)
        metadata = for_pandas and {"pandas": json.dumps(for_pandas | {"column_indexes": []})}
        self._schema = pa.schema(fields, metadata or None)

    def encode(self, chunk: Chunk, fields: list[Field]) -> pa.RecordBatch:
        arrays, remarks = chunk.arrays(self._own), dict[int, str]()
        for field, kind in zip(fields, self._kinds, strict=True):
            if isinstance(field, Words):  # the last is the message, which follows the moves
                arrays.append(arrow.from_texts(field.with_texts(remarks).column()))
            elif isinstance(field, Moves):
                moves, remarks = _moves(field, kind)
                arrays.append(moves)
            else:
                arrays.append(arrow.from_numbers(field, field >= 0))
        return pa.RecordBatch.from_arrays(arrays, schema=self._schema)

    @contextmanager
    def appending(self, write: Write) -> Iterator[Callable[[Any], None]]:
        """A run that fails still ends the file, so that its finished rows can be read."""
        groups = _RowGroups(self._schema, write)
        # Ctrl-C reaches only the main thread, so it cannot cut a group short on this one.
        with ThreadPoolExecutor(1, "fastpuzzle-parquet") as scribe:

            def unbroken(step: Callable[[Any], None], argument: object) -> None:
                try:
                    done = scribe.submit(step, argument)
                except RuntimeError:  # the system refuses a thread
                    scribe.shutdown(cancel_futures=True)
                    return step(argument)
                return done.result()

            try:
                yield partial(unbroken, groups.add)
            except BaseException:
                with suppress(Exception):
                    unbroken(groups.close, False)
                raise
            unbroken(groups.close, True)


def _moves(field: Moves, kind: Kind) -> tuple[pa.Array, dict[int, str]]:
    """With a message for each row whose moves the column cannot hold."""
    moves, is_solved = field.lists(), field.answers.lengths >= 0
    names, symbols, offsets = moves
    if kind == "words":
        words = TextColumn.of(list(map(str, names))).take(symbols.astype(np.int32))
        return arrow.from_lists(arrow.from_texts(words), offsets, is_solved), {}
    if kind == "pairs":
        ends = arrow.from_numbers(np.array(names, np.int32)[symbols].ravel())
        pairs = arrow.from_lists(ends, np.arange(0, len(ends) + 1, 2, dtype=np.int64))
        return arrow.from_lists(pairs, offsets, is_solved), {}
    fits = np.array([type(name) is int and abs(name) < 2**31 for name in names], np.bool_)
    remarks = {}
    if not fits.all():
        (names, symbols, offsets), is_misfit = _without_misfits(moves, fits)
        is_solved &= ~is_misfit
        texts = field.text()
        for row in np.flatnonzero(is_misfit).tolist():
            remarks[row] = (
                f"the moves are not numbers, as those of the first rows are: {texts[row]}"
            )
    is_plain = names == list(range(len(names)))
    tiles = symbols.astype(np.uint32, copy=False).view(np.int32)
    tiles = tiles if is_plain else np.array(names, np.int32).take(symbols)
    return arrow.from_lists(arrow.from_numbers(tiles), offsets, is_solved), remarks


def _without_misfits(moves: MoveLists, fits: Bool) -> tuple[MoveLists, Bool]:
    sizes = np.diff(moves.offsets)
    owners = np.repeat(np.arange(len(sizes)), sizes)
    is_misfit = np.bincount(owners[~fits[moves.symbols]], minlength=len(sizes)) > 0
    names = [name if is_fit else 0 for name, is_fit in zip(moves.names, fits, strict=True)]
    offsets = np.cumsum([0, *sizes * ~is_misfit], dtype=np.int64)
    return MoveLists(names, moves.symbols[~is_misfit[owners]], offsets), is_misfit


def _tuning(first: pa.Table) -> dict[str, Any]:
    """Encoding is most of a run's time. A dictionary pays only where values repeat."""
    sample = first[:_ROWS_JUDGED]
    repeating, numeric = [], []
    for field, column in zip(sample.schema, sample.columns, strict=True):
        path, kind = field.name, field.type
        while arrow.is_list_type(kind):
            path, kind = f"{path}.list.element", kind.value_type
        if pa.types.is_integer(kind) and path == field.name:
            numeric.append(path)
        if path != field.name or not _are_distinct(column):
            repeating.append(path)
    return {"use_dictionary": repeating, "write_statistics": numeric}


def _are_distinct(column: pa.ChunkedArray) -> bool:
    is_simple = pa.types.is_integer(column.type) or arrow.is_text(column)
    return is_simple and 2 * len(set(column.to_pylist())) > len(column)


class _Sink(io.RawIOBase):
    def __init__(self, write: Write) -> None:
        self._write = write

    def writable(self) -> bool:
        return True

    def write(self, data: Any) -> int:
        self._write(data)
        return len(data)


class _RowGroups:
    def __init__(self, schema: pa.Schema, write: Write) -> None:
        self._schema, self._sink = schema, _Sink(write)
        self._file: pq.ParquetWriter | None = None
        self._waiting: list[pa.RecordBatch] = []
        self._rows = self._bytes = 0

    def add(self, batch: pa.RecordBatch) -> None:
        self._waiting.append(batch)
        self._rows, self._bytes = self._rows + batch.num_rows, self._bytes + batch.nbytes
        if self._rows >= _GROUP_ROWS or self._bytes >= _GROUP_BYTES:
            self._flush()

    def close(self, keeps_empty: bool) -> None:
        if self._waiting or (keeps_empty and self._file is None):
            self._flush()
        if self._file is not None:
            self._file.close()

    def _flush(self) -> None:
        table = pa.Table.from_batches(self._waiting, self._schema)
        self._waiting, self._rows, self._bytes = [], 0, 0
        with arrow.refusing("the rows cannot be written as Parquet"):
            self._file = self._file or pq.ParquetWriter(self._sink, self._schema, **_tuning(table))
            self._file.write_table(table)
