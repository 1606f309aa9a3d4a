"""Tables that are made rather than solved, such as generated problems, in any format."""

import numpy as np

from fastpuzzle._engine.domain import PAR_COLUMN, PATHS_COLUMN, Listing
from fastpuzzle._io.cells import Cells, TextCells
from fastpuzzle._io.chunk import Chunk
from fastpuzzle._io.destination import Write
from fastpuzzle._io.formats import Format
from fastpuzzle._io.tasks import Field
from fastpuzzle._io.writers import make_writer
from fastpuzzle._io.writers.writer import Heading
from fastpuzzle._model.column import TextColumn
from fastpuzzle._model.errors import LimitError

_COUNT_COLUMNS = frozenset({"distance", PAR_COLUMN, PATHS_COLUMN})


def write_listing(listing: Listing, format: Format, write: Write) -> None:
    """Write a table whose last columns may be counts, and whose other columns are text."""
    rest = iter(listing)
    [names] = next(rest)
    width = sum(name not in _COUNT_COLUMNS for name in names)
    if format.name in ("csv", "tsv"):  # where a count is text too, and may have any size
        width = len(names)
    heading = Heading(names[:width], dict.fromkeys(names[width:], "large count"))
    writer = make_writer(format, heading)
    write(writer.header)
    with writer.appending(write) as append:
        for rows in filter(None, rest):
            counts = [_counts(rows, column) for column in range(width, len(names))]
            texts = (TextColumn.of([row[column] for row in rows]) for column in range(width))
            columns: list[Cells] = list(map(TextCells, texts))
            append(writer.encode(Chunk.of(columns, len(rows)), counts))


def _counts(rows: list[list[str]], column: int) -> Field:
    try:
        return np.array([int(row[column]) for row in rows], np.int64)
    except OverflowError:
        raise LimitError("a count is past 64 bits; write CSV, which holds any") from None
