"""Writing a workbook. A run cannot be resumed, because the file is packed at its end."""

import datetime
import math
import zipfile
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from tempfile import TemporaryDirectory
from types import SimpleNamespace
from typing import Any

from fastpuzzle._io.chunk import Chunk
from fastpuzzle._io.destination import Write
from fastpuzzle._io.json_values import as_cell
from fastpuzzle._io.tasks import Field, values_of
from fastpuzzle._io.writers.writer import Heading, Writer
from fastpuzzle._model.errors import LimitError, brief, missing_extra

try:
    from xlsxwriter import Workbook
    from xlsxwriter.exceptions import FileCreateError
except ImportError:
    raise missing_extra("writing a workbook", "XlsxWriter", "excel") from None

# Excel's limits. It rounds a whole number of over 15 digits.
_MAX_ROWS, _MAX_COLUMNS, _MAX_WHOLE = 1 << 20, 1 << 14, 10**15
_TOO_LONG = -2  # what XlsxWriter returns when it has cut a text short
_TIME_FORMATS = {
    datetime.date: "yyyy-mm-dd",
    datetime.datetime: "yyyy-mm-dd hh:mm:ss",
    datetime.time: "hh:mm:ss",
    datetime.timedelta: "[h]:mm:ss",
}
_INSTEAD = "write .csv, .jsonl or .parquet instead"


class WorkbookWriter(Writer):
    def __init__(self, heading: Heading) -> None:
        self._names = [*heading.names, *heading.results]
        if len(self._names) > _MAX_COLUMNS:
            raise LimitError(f"a workbook holds at most {_MAX_COLUMNS:,} columns; {_INSTEAD}")

    def encode(self, chunk: Chunk, fields: list[Field]) -> list[list[Any]]:
        return [*(cells.values() for cells in chunk.columns()), *map(values_of, fields)]

    @contextmanager
    def appending(self, write: Write, threads: int | None = 1) -> Iterator[Callable[[Any], None]]:
        """The rows wait in temporary files. A run that fails still packs its finished rows."""

        def counted(data: bytes) -> int:
            write(data)
            return len(data)

        sink = SimpleNamespace(write=counted, flush=lambda: None)  # all that zipfile needs
        with TemporaryDirectory(ignore_cleanup_errors=True) as folder:
            options = {"constant_memory": True, "tmpdir": folder, "use_zip64": True}
            sheets = _Sheets(Workbook(sink, options), self._names)
            try:
                yield sheets.add
            except BaseException:
                with suppress(Exception):
                    sheets.close(keeps_empty=False)
                raise
            sheets.close(keeps_empty=True)

    def is_readable(self, unfinished: Path) -> bool:
        return zipfile.is_zipfile(unfinished)


class _Sheets:
    """Fills a workbook. When a sheet is full, the rows go on in a new one."""

    def __init__(self, book: Workbook, names: list[str]) -> None:
        self._book, self._names = book, names
        self._formats = {k: book.add_format({"num_format": f}) for k, f in _TIME_FORMATS.items()}
        self._begin_sheet()

    def add(self, columns: list[list[Any]]) -> None:
        for row in zip(*columns, strict=True):
            if self._row == _MAX_ROWS:
                self._begin_sheet()
            self._write(row)

    def close(self, keeps_empty: bool) -> None:
        try:
            if keeps_empty or self._row > 1:
                self._book.close()
        except FileCreateError as error:
            raise error.args[0] from None  # the OSError

    def _begin_sheet(self) -> None:
        self._sheet, self._row = self._book.add_worksheet(), 0
        self._sheet.freeze_panes(1, 0)
        self._write(self._names)

    def _write(self, values: Any) -> None:
        """Each type has its own method. XlsxWriter's `write` would make formulas of some text."""
        sheet, row = self._sheet, self._row
        for column, value in enumerate(values):
            kind = type(value)
            if (kind is int and abs(value) < _MAX_WHOLE) or (
                kind is float and math.isfinite(value)
            ):
                sheet.write_number(row, column, value)
            elif kind is bool:
                sheet.write_boolean(row, column, value)
            elif kind is not str and (format := self._format_of_time(value)):
                sheet.write_datetime(row, column, value, format)
            elif (text := as_cell(value)) and sheet.write_string(row, column, text) == _TOO_LONG:
                sheet.table[row].clear()  # so that the finished rows end before this one
                raise LimitError(
                    f"row {row + 1} has {len(text):,} characters under {brief(self._names[column])}"
                    f", and a workbook's cell holds at most 32,767; {_INSTEAD}"
                )
        self._row += 1

    def _format_of_time(self, value: Any) -> Any:
        """None unless it is a time that Excel can hold. pandas has subclasses of its own."""
        if getattr(value, "tzinfo", None) or getattr(value, "year", 2000) <= 1900:
            return None
        return next(filter(None, map(self._formats.get, type(value).__mro__)), None)
