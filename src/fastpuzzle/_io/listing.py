"""Tables that are made rather than solved, such as generated problems, in any format."""

from itertools import chain
from typing import Any

import numpy as np

from fastpuzzle._engine.domain import COUNT_COLUMNS, Listing
from fastpuzzle._io.cells import Cells, TextCells
from fastpuzzle._io.chunk import Chunk
from fastpuzzle._io.destination import Write
from fastpuzzle._io.formats import Format
from fastpuzzle._io.tasks import Field
from fastpuzzle._io.writers import make_writer
from fastpuzzle._io.writers.writer import Heading
from fastpuzzle._model.column import TextColumn
from fastpuzzle._model.errors import LimitError


def write_listing(listing: Listing, format: Format, write: Write) -> None:
    """Write a table whose last columns may be counts. Its first rows show the others' types."""
    rest = iter(listing)
    [names], first = next(rest), next(rest, [])
    width = sum(name not in COUNT_COLUMNS for name in names)
    if format.name in ("csv", "tsv"):  # where a count is text too, and may have any size
        width = len(names)

    def chunk_of(rows: list[list[Any]]) -> Chunk:
        return Chunk.of([_cells([row[n] for row in rows], format) for n in range(width)], len(rows))

    def schema() -> Any:
        from fastpuzzle._io.arrow import schema_of

        return schema_of(names[:width], [chunk_of(first[:1]).column])

    heading = Heading(names[:width], dict.fromkeys(names[width:], "large count"))
    writer = make_writer(format, heading, schema if first else None)
    write(writer.header)
    with writer.appending(write) as append:
        for rows in filter(None, chain([first], rest)):
            counts = [_counts(rows, column) for column in range(width, len(names))]
            append(writer.encode(chunk_of(rows), counts))


def _cells(values: list[Any], format: Format) -> Cells:
    """Keep the type of a column if the format has it. A tuple is a list, or else text as 3,2,1."""
    if isinstance(values[0], tuple):
        values = [list(v) if format.has_lists else ",".join(map(str, v)) for v in values]
    return TextCells(TextColumn.of(values)) if isinstance(values[0], str) else Cells(values)


def _counts(rows: list[list[Any]], column: int) -> Field:
    try:
        return np.array([int(row[column]) for row in rows], np.int64)
    except OverflowError:
        raise LimitError("a count is past 64 bits; write CSV, which holds any") from None
