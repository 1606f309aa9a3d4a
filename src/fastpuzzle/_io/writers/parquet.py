"""Parquet. It has its index at the end, so it cannot be resumed."""

import json
from collections.abc import Callable
from contextlib import AbstractContextManager
from pathlib import Path
from typing import Any

import numpy as np

from fastpuzzle._io import arrow
from fastpuzzle._io.arrow import pa, pq
from fastpuzzle._io.chunk import Chunk
from fastpuzzle._io.destination import Write
from fastpuzzle._io.tasks import Field, MovesField
from fastpuzzle._io.writers.row_groups import writing_groups
from fastpuzzle._io.writers.writer import Heading, Writer
from fastpuzzle._model import Bool
from fastpuzzle._model.column import TextColumn
from fastpuzzle._model.fields import DictionaryColumn, Kind, MoveLists

_TYPES: dict[Kind, pa.DataType] = {
    "text": pa.string(),
    "count": pa.int32(),
    "large count": pa.int64(),
    "tiles": pa.list_(pa.int32()),
    "words": pa.list_(pa.string()),
    "pairs": pa.list_(pa.list_(pa.int32())),
}


class ParquetWriter(Writer):
    def __init__(self, heading: Heading, own: pa.Schema) -> None:
        self._own, self._results = own, heading.results
        fields = [f.with_name(n) for f, n in zip(own, heading.distinct_names(), strict=True)]
        fields += [pa.field(name, _TYPES[kind]) for name, kind in heading.results.items()]
        # pandas keeps its index and its dtypes there. The columns' names are all text now.
        for_pandas = arrow.pandas_metadata(own)
        metadata = for_pandas and {"pandas": json.dumps(for_pandas | {"column_indexes": []})}
        self._schema = pa.schema(fields, metadata or None)

    def encode(self, chunk: Chunk, fields: list[Field]) -> pa.RecordBatch:
        arrays, remarks = chunk.arrays(self._own), dict[int, str]()
        for field, kind in zip(fields, self._results.values(), strict=True):
            if isinstance(
                field, DictionaryColumn
            ):  # the last is the message, which follows the moves
                arrays.append(arrow.from_texts(field.with_texts(remarks).column()))
            elif isinstance(field, MovesField):
                moves, remarks = _moves(field, kind)
                arrays.append(moves)
            else:
                arrays.append(arrow.from_numbers(field, field >= 0))
        return pa.RecordBatch.from_arrays(arrays, schema=self._schema)

    def appending(
        self, write: Write, threads: int | None = 1
    ) -> AbstractContextManager[Callable[[Any], None]]:
        tiles = [name for name, kind in self._results.items() if kind == "tiles"]
        return writing_groups(self._schema, tiles, write, may_overlap=threads != 1)

    def is_readable(self, unfinished: Path) -> bool:
        try:
            pq.read_metadata(unfinished)
        except (pa.ArrowException, OSError):  # a full disk had no room for the index
            return False
        return True


def _moves(field: MovesField, kind: Kind) -> tuple[pa.Array, dict[int, str]]:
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
