"""Splitting lines of text into records, which are lists of cells, in bounded memory."""

import importlib.util
from collections.abc import Iterable, Iterator
from itertools import islice
from typing import Any, NamedTuple, Protocol

from fastpuzzle._io._scan import Lines, TableBuilder
from fastpuzzle._io.source import LONGEST_ROW, row_too_long
from fastpuzzle._model.errors import InvalidInputError
from fastpuzzle._model.text import is_comment

WHOLE_LINE = "\x1f"  # the delimiter of a file that has one position a line
_MAX_CELLS = 1 << 20
_MAX_SPANNED = LONGEST_ROW + (1 << 20)  # a row's first and last blocks hold other rows too


def _private_csv() -> Any:
    """Load our own copy of the csv engine, so that raising its field limit affects nobody else."""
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
    """A way to split lines into records. detect/readings.py chooses a file's dialect."""

    @property
    def delimiter(self) -> str: ...
    def reader(self, lines: Iterable[str], strict: bool) -> Iterator[list[str]]:
        """Yield the records. Malformed lines raise an error only if `strict`."""


class Delimited(NamedTuple):
    """The dialect of CSV and its relatives."""

    delimiter: str = ","
    space_before_quotes: bool = False

    def reader(self, lines: Iterable[str], strict: bool) -> Iterator[list[str]]:
        records: Iterator[list[str]] = _csv.reader(
            lines,
            delimiter=self.delimiter,
            quoting=_csv.QUOTE_NONE if self.delimiter == WHOLE_LINE else _csv.QUOTE_MINIMAL,
            skipinitialspace=self.space_before_quotes,
            strict=strict,
        )
        return records


def split_lines(text: str) -> list[str]:
    """Split after LF, CRLF and CR. `str.splitlines` would split at other characters too."""
    return list(Lines([text]))


def filled_width(cells: list[str]) -> int:
    """The number of cells up to the last one that is not blank."""
    end = len(cells)
    while end and not cells[end - 1].strip():
        end -= 1
    return end


def is_skipped(cells: list[str]) -> bool:
    """Whether a record is empty, or only a comment."""
    return filled_width(cells) <= 1 and is_comment(cells[0] if cells else "")


class Records:
    """The records in some blocks of lines, without empty ones and comments.

    Attributes:
        skipped: how many records were empty or comments.
        line: how many lines had been read when the latest record ended.
        characters: the total length of the blocks that have been begun.
    """

    def __init__(self, blocks: Iterable[str], dialect: Dialect, first_line: int = 0) -> None:
        self.skipped, self.line, self.characters = 0, first_line, 0
        self._dialect, self._lines = dialect, Lines(self._within_limits(blocks))
        self._reader = dialect.reader(islice(self._lines, first_line, None), strict=True)

    def scan_into(self, table: TableBuilder, count: int) -> int:
        """Add the next rows that the fast path can take, until the table has `count` rows.

        Returns how many it added.
        """
        dialect, mark = self._dialect, self._dialect.delimiter
        is_above_data = self._lines.count < self.line
        if is_above_data or not isinstance(dialect, Delimited) or mark == " " or not mark.isascii():
            return 0
        has_quotes = mark != WHOLE_LINE
        added = table.scan(self._lines, count, ord(mark), has_quotes, dialect.space_before_quotes)
        self.line += added
        return added

    def __iter__(self) -> Iterator[list[str]]:
        """Yield the next records. A new iterator goes on where the last one was left."""
        while True:
            try:
                cells = next(self._reader, None)
            except CsvError as error:
                cells = self._recover(str(error))
            if cells is None:
                return
            self.line = self._lines.count
            if is_skipped(cells):
                self.skipped += 1
            else:
                yield cells

    def _recover(self, problem: str) -> list[str]:
        """Accept a record of one line with text after a closing quote. Refuse any other error."""
        first = self.line + 1
        if "field limit" in problem:
            raise row_too_long(first)
        if first == self._lines.count and "expected after" in problem:
            lines = iter([self._lines.last, "the next line"])
            cells = next(self._dialect.reader(lines, strict=False))
            if next(lines, None):  # no open quote has swallowed it
                return cells
        raise InvalidInputError(f"line {first} has an unclosed quote")

    def _within_limits(self, blocks: Iterable[str]) -> Iterator[str]:
        """Pass the blocks on, but refuse a record that spans too many characters or cells."""
        line = size = cells = 0  # where the open record begins, and what it has spanned
        for block in blocks:
            if self.line > line or self.line >= self._lines.count:
                line, size, cells = self.line, 0, 0
            size += len(block)
            if size > _MAX_SPANNED:
                raise InvalidInputError(
                    f"line {line + 1} has an unclosed quote, or a row past the limit of 32 MiB"
                )
            # Counting takes time, so it begins only once the record is long.
            cells += block.count(self._dialect.delimiter) if size > _MAX_CELLS else 0
            if cells > _MAX_CELLS:
                raise InvalidInputError(
                    f"line {line + 1} has an unclosed quote, or over {_MAX_CELLS:,} cells"
                )
            self.characters += len(block)
            yield block
