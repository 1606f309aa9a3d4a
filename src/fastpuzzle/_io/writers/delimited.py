"""CSV and TSV."""

import codecs
from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import suppress
from itertools import islice

from fastpuzzle._io._write import write_table
from fastpuzzle._io.chunk import Chunk
from fastpuzzle._io.records import CsvError, Delimited
from fastpuzzle._io.tasks import Field, MovesField
from fastpuzzle._io.writers.writer import Heading, TextWriter, counts_as_text
from fastpuzzle._model.column import TextColumn
from fastpuzzle._model.fields import DictionaryColumn


class DelimitedWriter(TextWriter):
    def __init__(self, heading: Heading, delimiter: str, raw_cells: bool, has_mark: bool) -> None:
        self._heading, self._delimiter, self._raw_cells = heading, delimiter, raw_cells
        names = TextColumn.of([*heading.names, *heading.results])
        self.header = codecs.BOM_UTF8 * has_mark + self._write(1, [(names, len(names))])

    def encode(self, chunk: Chunk, fields: list[Field]) -> bytes:
        return self._write(len(chunk), [*chunk.cells(), *((_cells(each), 1) for each in fields)])

    def recover_lines(self, lines: Iterable[bytes], sample: Chunk) -> tuple[int, Counter[str]]:
        kept: Counter[str] = Counter()
        lines = iter(lines)
        if b"".join(islice(lines, self.header.count(b"\n"))) != self.header:
            return 0, kept
        end = read = len(self.header)
        names, results, outcomes = self._heading
        expected = _records(sample)

        def whole_lines() -> Iterator[str]:
            nonlocal read
            for line in lines:
                if not line.endswith(b"\n"):
                    return
                read += len(line)
                yield line.decode()

        with suppress(UnicodeError, CsvError):  # the row that was being written
            for cells in Delimited(self._delimiter).reader(whole_lines(), strict=True):
                if len(cells) != len(names) + len(results) or cells[len(names)] not in outcomes:
                    break
                row = next(expected, None)
                if row and _unguarded(row) != _unguarded(cells[: len(names)]):
                    return 0, Counter()
                kept[cells[len(names)]] += 1
                end = read
        return end, kept

    def _write(self, rows: int, parts: list[tuple[TextColumn, int]]) -> bytes:
        return write_table(rows, parts, self._raw_cells, ord(self._delimiter))


def _cells(field: Field) -> TextColumn:
    if isinstance(field, DictionaryColumn):
        return field.column()
    return field.text() if isinstance(field, MovesField) else counts_as_text(field, "")


def _records(chunk: Chunk) -> Iterator[list[str]]:
    parts = [(iter(cells), width) for cells, width in chunk.cells()]
    for _ in range(len(chunk)):
        yield [cell for cells, width in parts for cell in islice(cells, width)]


def _unguarded(cells: list[str]) -> list[str]:
    return [cell.lstrip("'") for cell in cells]
