"""How results are written: what a format must offer, and CSV."""

import codecs
from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from typing import BinaryIO, NamedTuple, Protocol

import numpy as np

from fastpuzzle._io._write import write_table
from fastpuzzle._io.destination import Write
from fastpuzzle._io.records import CsvError, Delimited
from fastpuzzle._io.table import Table
from fastpuzzle._model import Int32, UInt8
from fastpuzzle._model.batch import STATUSES
from fastpuzzle._model.column import TextColumn


class Results(NamedTuple):
    """The columns that follow the input's own."""

    status: UInt8
    lengths: Int32  # -1 where there is no solution
    moves: TextColumn
    messages: TextColumn


class Writer(Protocol):
    """One output file's format. It is sent to the workers, so it holds no open file."""

    @property
    def header(self) -> bytes:
        """What the file begins with."""

    def encode(self, table: Table, results: Results) -> bytes:
        """On any worker: the table's first rows, one for each result."""

    def append(self, write: Write, encoded: bytes) -> None:
        """On the calling thread, in the order of the rows."""

    def recover(self, file: BinaryIO, first_rows: list[list[str]]) -> tuple[int, Counter[str]]:
        """Where the last whole row of an unfinished file ends, and each status's count up to there.

        Nothing is kept of a file whose writer cut the input into other `first_rows`.
        """


class CsvWriter:
    def __init__(self, names: list[str], raw_cells: bool, has_mark: bool) -> None:
        self._width, self._raw_cells = len(names), raw_cells
        self.header = codecs.BOM_UTF8 * has_mark + write_rows([names], raw_cells)

    def encode(self, table: Table, results: Results) -> bytes:
        statuses = TextColumn.of(list(STATUSES)).take(results.status.astype(np.int32))
        columns = statuses, _lengths_as_text(results.lengths), results.moves, results.messages
        parts = [(table.cells(), table.width), *((column, 1) for column in columns)]
        return write_table(len(results.status), parts, self._raw_cells)

    def append(self, write: Write, encoded: bytes) -> None:
        write(encoded)

    def recover(self, file: BinaryIO, first_rows: list[list[str]]) -> tuple[int, Counter[str]]:
        kept: Counter[str] = Counter()
        if file.read(len(self.header)) != self.header:
            return 0, kept
        end = read = len(self.header)
        expected, own_width = iter(first_rows), self._width - len(Results._fields)

        def lines() -> Iterator[str]:
            nonlocal read
            for line in file:
                if not line.endswith(b"\n"):
                    return
                read += len(line)
                yield line.decode()

        with suppress(UnicodeError, CsvError):  # the row that was being written
            for cells in Delimited().reader(lines(), strict=True):
                if len(cells) != self._width or (status := cells[own_width]) not in STATUSES:
                    break
                row = next(expected, None)
                if row and _unguarded(row) != _unguarded(cells[:own_width]):
                    return 0, Counter()
                kept[status] += 1
                end = read
        return end, kept


def write_rows(rows: list[list[str]], raw_cells: bool) -> bytes:
    """They must be equally long."""
    cells = TextColumn.of([cell for row in rows for cell in row])
    return write_table(len(rows), [(cells, len(rows[0]))], raw_cells) if rows else b""


def _lengths_as_text(lengths: Int32) -> TextColumn:
    longest = int(lengths.max(initial=0))
    if longest > len(lengths):
        return TextColumn.of(["" if length < 0 else str(length) for length in lengths.tolist()])
    return TextColumn.of([*map(str, range(longest + 1)), ""]).take(lengths)


def _unguarded(cells: list[str]) -> list[str]:
    return [cell.lstrip("'") for cell in cells]
