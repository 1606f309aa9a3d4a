"""Writing Arrow batches as the row groups of a Parquet file, which is most of such a run."""

import io
from collections import deque
from collections.abc import Callable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import contextmanager, suppress
from typing import Any

from fastpuzzle._io import arrow
from fastpuzzle._io.arrow import pa, pq
from fastpuzzle._io.destination import Write

_GROUP_ROWS, _GROUP_BYTES = 1 << 15, 16 << 20
_MAX_WAITING = 4  # batches
_ROWS_JUDGED = 1000


@contextmanager
def writing_groups(
    schema: pa.Schema, tiles: list[str], write: Write, may_overlap: bool
) -> Iterator[Callable[[pa.RecordBatch], None]]:
    """A run that fails still ends the file, so that its finished rows can be read.

    The work is done on a thread of its own, where Ctrl-C cannot cut a group short. `tiles` are the
    columns that hold lists of them.
    """
    groups, waiting = _RowGroups(schema, tiles, write), deque[Future[None]]()
    with ThreadPoolExecutor(1, "fastpuzzle-parquet") as scribe:
        try:
            scribe.submit(int)
            has_thread = True
        except RuntimeError:  # the system refuses one
            has_thread = False

        def order(step: Callable[[Any], None], argument: object, max_waiting: int) -> None:
            if not has_thread:
                step(argument)
                return
            waiting.append(scribe.submit(step, argument))
            while len(waiting) > max_waiting:
                waiting.popleft().result()

        try:
            yield lambda batch: order(groups.add, batch, _MAX_WAITING * may_overlap)
        except BaseException:
            with suppress(Exception):
                order(groups.close, False, 0)
            raise
        order(groups.close, True, 0)


class _RowGroups:
    def __init__(self, schema: pa.Schema, tiles: list[str], write: Write) -> None:
        self._schema, self._tiles, self._sink = schema, tiles, _Sink(write)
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
            if self._file is None:
                encodings = _encodings(table[:_ROWS_JUDGED], self._tiles)
                self._file = pq.ParquetWriter(self._sink, self._schema, **encodings)
            self._file.write_table(table)


def _encodings(sample: pa.Table, tiles: list[str]) -> dict[str, Any]:
    """A dictionary pays only where values repeat, and packing tiles is quicker still."""
    repeating, numeric, packed = [], [], []
    for field, column in zip(sample.schema, sample.columns, strict=True):
        path, kind = field.name, field.type
        if pa.types.is_integer(kind):
            numeric.append(path)
        while arrow.is_list_type(kind):
            path, kind = f"{path}.list.element", kind.value_type
        if field.name in tiles:
            packed.append(path)
        elif not _are_distinct(column):
            repeating.append(path)
    return {
        "use_dictionary": repeating,
        "write_statistics": numeric,
        "column_encoding": dict.fromkeys(packed, "DELTA_BINARY_PACKED"),
    }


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
