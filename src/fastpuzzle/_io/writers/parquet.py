"""Writing Parquet. A run cannot be resumed, because the file has its index at its end."""

import json
from collections import deque
from collections.abc import Callable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import contextmanager, suppress
from pathlib import Path
from types import SimpleNamespace
from typing import Any

import numpy as np

from fastpuzzle._io import arrow
from fastpuzzle._io.arrow import pa, pq
from fastpuzzle._io.chunk import Chunk
from fastpuzzle._io.destination import Write
from fastpuzzle._io.source import refusing
from fastpuzzle._io.tasks import Field, MovesField
from fastpuzzle._io.writers.writer import Heading, Writer
from fastpuzzle._model.column import TextColumn
from fastpuzzle._model.fields import DictionaryColumn, Kind

_GROUP_ROWS, _GROUP_BYTES = 1 << 15, 16 << 20
_MAX_QUEUED_BATCHES = 4
_TYPES: dict[Kind, pa.DataType] = {
    "text": pa.string(),
    "count": pa.int32(),
    "large count": pa.int64(),
    "tiles": pa.list_(pa.int32()),
    "words": pa.list_(pa.string()),
    "pairs": pa.list_(pa.list_(pa.int32())),
}


class ParquetWriter(Writer):
    def __init__(self, heading: Heading, own: pa.Schema | None) -> None:
        """`own` has the types of the input's columns, unless they are all text."""
        own = pa.schema([(name, pa.string()) for name in heading.names]) if own is None else own
        self._own, self._results = own, heading.results
        fields = [f.with_name(n) for f, n in zip(own, heading.distinct_names(), strict=True)]
        fields += [pa.field(name, _TYPES[kind]) for name, kind in heading.results.items()]
        # pandas keeps its index and dtypes in the metadata. Our column names are all text.
        for_pandas = arrow.pandas_metadata(own)
        metadata = for_pandas and {"pandas": json.dumps(for_pandas | {"column_indexes": []})}
        self._schema = pa.schema(fields, metadata or None)

    def encode(self, chunk: Chunk, fields: list[Field]) -> pa.RecordBatch:
        arrays = [cells.array(own) for cells, own in zip(chunk.columns(), self._own, strict=True)]
        remarks: dict[int, str] = {}
        for field, kind in zip(fields, self._results.values(), strict=True):
            if isinstance(field, DictionaryColumn):
                # Only the message column follows the moves, so only it gets their remarks.
                arrays.append(arrow.from_texts(field.with_texts(remarks).column()))
            elif isinstance(field, MovesField):
                moves, remarks = _moves(field, kind)
                arrays.append(moves)
            else:
                arrays.append(arrow.from_numbers(field, field >= 0))
        return pa.RecordBatch.from_arrays(arrays, schema=self._schema)

    @contextmanager
    def appending(self, write: Write, threads: int | None = 1) -> Iterator[Callable[[Any], None]]:
        """Write row groups on a thread of their own, where Ctrl-C cannot cut one short.

        A run that fails still writes the index, so that its finished rows can be read.
        """
        groups, queued = _RowGroups(self._schema, write), deque[Future[None]]()
        with ThreadPoolExecutor(1, "fastpuzzle-parquet") as executor:
            try:
                executor.submit(int)
                has_thread = True
            except RuntimeError:  # the system refuses to start one
                has_thread = False

            def run(step: Callable[[Any], None], argument: object, max_queued: int) -> None:
                if not has_thread:
                    step(argument)
                    return
                queued.append(executor.submit(step, argument))
                while len(queued) > max_queued:
                    queued.popleft().result()

            try:
                yield lambda batch: run(groups.add, batch, _MAX_QUEUED_BATCHES * (threads != 1))
            except BaseException:
                with suppress(Exception):
                    run(groups.close, False, 0)
                raise
            run(groups.close, True, 0)

    def is_readable(self, unfinished: Path) -> bool:
        try:
            pq.read_metadata(unfinished)
        except (pa.ArrowException, OSError):  # a full disk had no room for the index
            return False
        return True


def _moves(field: MovesField, kind: Kind) -> tuple[pa.Array, dict[int, str]]:
    """Return the column of moves, and a message for each row whose moves it cannot hold."""
    names, symbols, offsets = field.lists()
    is_solved = field.results.lengths >= 0
    if kind == "words":
        words = TextColumn.of(list(map(str, names))).take(symbols.astype(np.int32))
        return arrow.from_lists(arrow.from_texts(words), offsets, is_solved), {}
    if kind == "pairs":
        ends = arrow.from_numbers(np.array(names, np.int32)[symbols].ravel())
        pairs = arrow.from_lists(ends, np.arange(0, len(ends) + 1, 2, dtype=np.int64))
        return arrow.from_lists(pairs, offsets, is_solved), {}
    fits = np.array([type(name) is int and abs(name) < 2**31 for name in names], np.bool_)
    remarks = {}
    if not fits.all():  # a row that moves a tile such as "A" gets null
        sizes, texts = np.diff(offsets), field.text()
        row_of_move = np.repeat(np.arange(len(sizes)), sizes)
        for row in np.unique(row_of_move[~fits[symbols]]).tolist():
            is_solved[row] = False
            remarks[row] = (
                f"the moves are not numbers, as those of the first rows are: {texts[row]}"
            )
        names = [name if is_fit else 0 for name, is_fit in zip(names, fits, strict=True)]
        symbols = symbols[is_solved[row_of_move]]
        offsets = np.cumsum([0, *sizes * is_solved], dtype=np.int64)
    is_plain = names == list(range(len(names)))
    tiles = symbols.astype(np.uint32, copy=False).view(np.int32)
    tiles = tiles if is_plain else np.array(names, np.int32).take(symbols)
    return arrow.from_lists(arrow.from_numbers(tiles), offsets, is_solved), remarks


class _RowGroups:
    """Gathers batches into row groups. Nothing is written before the first group."""

    def __init__(self, schema: pa.Schema, write: Write) -> None:
        self._schema = schema
        self._sink = SimpleNamespace(write=write, closed=False)  # all that pyarrow needs of a file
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
        with refusing("the rows cannot be written as Parquet"):
            self._file = self._file or pq.ParquetWriter(self._sink, self._schema)
            self._file.write_table(table)
