"""One writer for each output format. `make_writer` chooses among them."""

from collections.abc import Callable
from typing import TYPE_CHECKING

from fastpuzzle._io.formats import Format
from fastpuzzle._io.writers.text import DelimitedWriter, GzipWriter, JsonLinesWriter
from fastpuzzle._io.writers.writer import Heading, Writer

if TYPE_CHECKING:
    import pyarrow as pa


def make_writer(
    format: Format,
    heading: Heading,
    schema: "Callable[[], pa.Schema] | None" = None,
    raw_cells: bool = False,
    has_mark: bool = False,
) -> Writer:
    """Make the writer of a format. `schema` returns the Arrow types of the input's columns."""
    if format.name == "parquet":
        from fastpuzzle._io.writers.parquet import ParquetWriter

        return ParquetWriter(heading, schema and schema())
    if format.name == "xlsx":
        from fastpuzzle._io.writers.workbook import WorkbookWriter

        return WorkbookWriter(heading)
    writer: Writer
    if format.name == "jsonl":
        writer = JsonLinesWriter(heading)
    else:
        delimiter = format.delimiter or ("\t" if format.name == "tsv" else ",")
        writer = DelimitedWriter(heading, delimiter, raw_cells, has_mark)
    return GzipWriter(writer) if format.is_gzipped else writer
