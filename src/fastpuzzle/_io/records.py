"""Records from blocks of lines, in bounded memory."""

import importlib.util
from collections.abc import Iterable, Iterator
from itertools import islice
from typing import Any, NamedTuple, Protocol

from fastpuzzle._io._scan import Lines, TableBuilder
from fastpuzzle._io.lines import LONGEST_ROW, row_too_long
from fastpuzzle._model.errors import InvalidInputError
from fastpuzzle._model.text import is_comment

WHOLE_LINE = "\x1f"  # the delimiter of a file that has one position a line
_MAX_CELLS = 1 << 20
MAX_CHUNK_CHARACTERS = 1 << 20


def _private_csv() -> Any:
    """A copy of the csv module's engine, whose field size limit is ours alone to raise."""
    spec = importlib.util.find_spec("_csv")
    assert spec is not None
    assert spec.loader is not None
    module = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(module)
    module.field_size_limit(LONGEST_ROW)
    return module


_csv = _private_csv()
CsvError: type[Exception] = _csv.Error


class Dialect(Protocol):
    """A way to cut lines into records."""

    @property
    def delimiter(self) -> str: ...
    def reader(self, lines: Iterable[str], strict: bool) -> Any:
        """As `csv.reader`: an iterator of records, whose `line_num` is where the last one ended."""


class Reader:
    """A reader made from records that each come with their last line."""

    def __init__(self, records: Iterator[tuple[int, list[str]]]) -> None:
        self._records = records
        self.line_num = 0

    def __iter__(self) -> "Reader":
        return self

    def __next__(self) -> list[str]:
        self.line_num, cells = next(self._records)
        return cells


class Delimited(NamedTuple):
    """CSV and its relatives."""

    delimiter: str = ","
    space_before_quotes: bool = False

    def reader(self, lines: Iterable[str], strict: bool) -> Any:
        quoting = _csv.QUOTE_NONE if self.delimiter == WHOLE_LINE else _csv.QUOTE_MINIMAL
        return _csv.reader(
            lines,
            delimiter=self.delimiter,
            quoting=quoting,
            skipinitialspace=self.space_before_quotes,
            strict=strict,
        )


def split_lines(text: str) -> list[str]:
    """At LF, CRLF and CR only, which `str.splitlines` goes beyond."""
    return list(Lines([text]))


def is_empty(cells: list[str]) -> bool:
    return not "".join(cells).strip()


def filled_width(cells: list[str]) -> int:
    """Without trailing separators."""
    end = len(cells)
    while end and not cells[end - 1].strip():
        end -= 1
    return end


class Records:
    """The rows that hold anything but a comment.

    Attributes:
        skipped: how many did not.
        line: the last line of the last record read.
        characters: in the blocks that have been begun.
    """

    def __init__(self, blocks: Iterable[str], dialect: Dialect, first_line: int = 0) -> None:
        self.skipped = 0
        self._dialect, self._first_line = dialect, first_line
        self.characters = self._record_start = self._lines_read = self._lines_scanned = 0
        self._lines = Lines(self._checked(blocks))
        self._reader = dialect.reader(islice(self._lines, first_line, None), strict=True)

    @property
    def line(self) -> int:
        return self._first_line + self._lines_read + self._lines_scanned

    def scan_into(self, table: TableBuilder, count: int) -> int:
        """Add the tidy rows that come next, up to `count` in all. Returns how many it added."""
        dialect = self._dialect
        if not isinstance(dialect, Delimited) or self._lines.count < self._first_line:
            return 0
        if not dialect.delimiter.isascii() or dialect.delimiter in ' "\r\n':
            return 0
        has_quotes = dialect.delimiter != WHOLE_LINE
        added = table.scan(
            self._lines, count, ord(dialect.delimiter), has_quotes, dialect.space_before_quotes
        )
        self._lines_scanned += added
        return added

    def __iter__(self) -> Iterator[list[str]]:
        """The next records. It may be left at any one, and begun again."""
        reader = self._reader
        while True:
            try:
                for cells in reader:
                    self._lines_read = reader.line_num
                    # Most rows begin with a digit or a letter, which is quick to see.
                    if (cells and "$" <= cells[0] < "~") or self._is_data(cells):
                        yield cells
                return
            except CsvError as error:
                cells = self._recover(str(error))
            if self._is_data(cells):
                yield cells

    def _is_data(self, cells: list[str]) -> bool:
        if not cells or (is_comment(cells[0]) and is_empty(cells[1:])):
            self.skipped += 1
            return False
        return True

    def _recover(self, problem: str) -> list[str]:
        """Text after a closing quote is kept, if the record does not run on to another line."""
        first, last = self.line + 1, self._first_line + self._reader.line_num + self._lines_scanned
        if "field limit" in problem:
            raise row_too_long(first)
        if first == last and "expected after" in problem:
            lenient = self._dialect.reader([self._lines.last, ""], False)
            cells: list[str] = next(lenient)
            if lenient.line_num == 1:
                self._lines_read += 1
                return cells
        raise InvalidInputError(f"line {first} has an unclosed quote")

    def _checked(self, blocks: Iterable[str]) -> Iterator[str]:
        open_size = open_cells = 0  # of a record that has spanned whole blocks
        uncounted: list[str] = []  # of those blocks, while they are too short for too many cells
        for block in blocks:
            if self.line > self._record_start or self.line >= self._lines.count:
                open_size, open_cells, uncounted = 0, 0, []
            self._record_start = self.line
            open_size += len(block)
            uncounted.append(block)
            while uncounted and open_size > _MAX_CELLS:
                open_cells += uncounted.pop().count(self._dialect.delimiter)
            if open_size > LONGEST_ROW + MAX_CHUNK_CHARACTERS:
                raise InvalidInputError(
                    f"line {self.line + 1} has an unclosed quote, or a row past the limit of 32 MiB"
                )
            if open_cells > _MAX_CELLS:
                raise InvalidInputError(
                    f"line {self.line + 1} has an unclosed quote, or over {_MAX_CELLS:,} cells"
                )
            self.characters += len(block)
            yield block
