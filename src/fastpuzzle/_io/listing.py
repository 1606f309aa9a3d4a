"""Tables that are made rather than solved, such as generated problems, in any format."""

import numpy as np

from fastpuzzle._io.destination import Write
from fastpuzzle._io.formats import Format
from fastpuzzle._io.table import Table
from fastpuzzle._io.tasks import Field
from fastpuzzle._io.writers import make_writer
from fastpuzzle._io.writers.writer import Heading
from fastpuzzle._model.errors import LimitError
from fastpuzzle._model.puzzle import COUNT_COLUMNS, Slabs


def write_listing(slabs: Slabs, format: Format, write: Write) -> None:
    """Its last columns may be counts, and the others are text."""
    rest = iter(slabs)
    [names] = next(rest)
    width = sum(name not in COUNT_COLUMNS for name in names)
    if format.name in ("csv", "tsv"):  # where a count is text too, and may have any size
        width = len(names)
    heading = Heading(names[:width], dict.fromkeys(names[width:], "large count"))
    writer = make_writer(format, heading, lambda: Table.schema(heading.names))
    write(writer.header)
    with writer.appending(write) as append:
        for rows in filter(None, rest):
            counts = [_counts(rows, column) for column in range(width, len(names))]
            append(writer.encode(Table.of(rows, width), counts))


def _counts(rows: list[list[str]], column: int) -> Field:
    try:
        return np.array([int(row[column]) for row in rows], np.int64)
    except OverflowError:
        raise LimitError("a count is past 64 bits; write CSV, which holds any") from None
