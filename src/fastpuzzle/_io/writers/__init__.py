"""One writer for each format, and the choice among them."""

from collections.abc import Callable
from typing import TYPE_CHECKING

from fastpuzzle._io.formats import Format
from fastpuzzle._io.writers.delimited import DelimitedWriter
from fastpuzzle._io.writers.gzipped import GzipWriter
from fastpuzzle._io.writers.json_lines import JsonLinesWriter
from fastpuzzle._io.writers.writer import Heading, TextWriter, Writer

if TYPE_CHECKING:
    import pyarrow as pa


def make_writer(
    format: Format,
    heading: Heading,
    schema: "Callable[[], pa.Schema]",
    raw_cells: bool = False,
    has_mark: bool = False,
) -> Writer:
    """`schema` gives the types of the input's own columns, for a format that needs them."""
    if format.name == "parquet":
        from fastpuzzle._io.writers.parquet import ParquetWriter

        return ParquetWriter(heading, schema())
    writer: TextWriter
    if format.name == "jsonl":
        writer = JsonLinesWriter(heading)
    else:
        writer = DelimitedWriter(
            heading, "\t" if format.name == "tsv" else ",", raw_cells, has_mark
        )
    return GzipWriter(writer) if format.is_gzipped else writer
