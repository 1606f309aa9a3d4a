"""Reading one sheet of a workbook. Its columns are found as they would be in CSV."""

import csv
import io
from collections.abc import Generator, Iterable, Iterator
from contextlib import suppress
from itertools import islice
from typing import IO, TYPE_CHECKING, Any

from fastpuzzle._io.cells import Cells, SheetCells
from fastpuzzle._io.chunk import MIN_CHUNK_ROWS, Chunk, Input
from fastpuzzle._io.detect.columns import position_columns
from fastpuzzle._io.detect.layout import SNIFFED_ROWS, Hints, Layout
from fastpuzzle._io.detect.readings import sniff_layout
from fastpuzzle._io.json_values import as_cell
from fastpuzzle._io.readers.text import read_text
from fastpuzzle._io.readers.workbook_limits import check_limits
from fastpuzzle._io.records import Delimited, is_skipped, split_lines
from fastpuzzle._io.source import Bytes, Text, refusing
from fastpuzzle._model.errors import InvalidInputError, brief, missing_extra
from fastpuzzle._model.sniffer import Sniffer

try:
    from python_calamine import CalamineSheet, CalamineWorkbook, CellError, SheetTypeEnum
except ImportError:
    raise missing_extra("reading a workbook", "python-calamine", "excel") from None

if TYPE_CHECKING:
    import pyarrow as pa

_DAMAGED = "the workbook cannot be read"
_HEAD_ROWS = 600  # enough for a few of the tallest grids
_EXACT_FLOATS = 2**53


class _Sheet:
    def __init__(self, sheet: CalamineSheet, sniffer: Sniffer, hints: Hints) -> None:
        self.name, self._sheet, self._sniffer = sheet.name, sheet, sniffer
        self._hints = hints._replace(delimiter=",")
        self.head = [list(map(as_cell, row)) for row in islice(self._rows(), _HEAD_ROWS)]

    def _rows(self) -> Iterator[list[Any]]:
        if self._sheet.height:
            for row in self._sheet.iter_rows(preserve_errors=True, empty_as_none=True):
                yield list(map(_plain, row))

    def _layout(self) -> Layout:
        is_all = len(self.head) < _HEAD_ROWS
        return sniff_layout(_as_csv(self.head), is_all, self._sniffer, self._hints)

    def has_positions(self) -> bool:
        with suppress(InvalidInputError):
            if not isinstance(self._layout().dialect, Delimited):
                return True
        filled = [row for row in self.head if any(row)]
        return bool(position_columns(filled[:SNIFFED_ROWS], self._sniffer))

    def read(self) -> Input:
        layout, sheet = self._layout(), f"sheet: {brief(self.name)}"
        # Grids, and boards under a count line, are read as text. They have no types to keep.
        if not isinstance(layout.dialect, Delimited) or layout.stated_rows is not None:
            text = _as_csv(list(map(as_cell, row)) for row in self._rows())
            grids = read_text(Text(Bytes(io.StringIO(text)), None), self._sniffer, self._hints)
            grids.notes = lambda: [sheet, *layout.notes]
            return grids
        above = split_lines(_as_csv(self.head))[: layout.first_line]
        first = sum(1 for _ in layout.dialect.reader(above, strict=False))
        unnamed = range(len(layout.names), self._sheet.width)
        names = layout.names + [f"column{column + 1}" for column in unnamed]

        def schema() -> "pa.Schema":
            from fastpuzzle._io.arrow import schema_of

            return schema_of(names, (chunk.column for chunk in self._chunks(first)))

        notes = [sheet, *layout.notes[1:]]  # the first names the delimiter
        return Input(names, layout.columns, self._chunks(first), lambda: notes, schema)

    def _chunks(self, first: int) -> Generator[Chunk, int, None]:
        rows = (row for row in islice(self._rows(), first, None) if _is_data(row))
        while True:
            taken = list(islice(rows, MIN_CHUNK_ROWS))
            columns: list[Cells] = [
                SheetCells([row[column] for row in taken]) for column in range(self._sheet.width)
            ]
            yield Chunk.of(columns, len(taken))
            if not taken:
                return


def _plain(cell: Any) -> object:
    """A workbook holds every number as a float. An error is text, as in CSV."""
    if type(cell) is float:
        return int(cell) if cell.is_integer() and abs(cell) <= _EXACT_FLOATS else cell
    return cell.value if type(cell) is CellError else cell


def _is_data(row: list[Any]) -> bool:
    return (row[-1] is not None and len(row) > 1) or not is_skipped(list(map(as_cell, row)))


def _as_csv(rows: Iterable[list[str]]) -> str:
    csv.writer(text := io.StringIO(), lineterminator="\r\n").writerows(
        row if any(row) else [] for row in rows
    )
    return text.getvalue()


def read_workbook(file: IO[bytes], sniffer: Sniffer, hints: Hints) -> Input:
    with refusing(_DAMAGED):
        check_limits(file)
        file.seek(0)
        book = CalamineWorkbook.from_filelike(file)
    names = [each.name for each in book.sheets_metadata if each.typ == SheetTypeEnum.WorkSheet]
    sheets = []
    for name in names if hints.sheet is None else [_chosen(names, str(hints.sheet))]:
        with refusing(_DAMAGED):
            sheets.append(
                _Sheet(book.get_sheet_by_name(name, load_merged_cells=False), sniffer, hints)
            )
    filled = [sheet for sheet in sheets if sheet.head]
    found = [sheet for sheet in filled if len(filled) > 1 and sheet.has_positions()]
    if len(found) > 1:
        listed = ", ".join(brief(sheet.name) for sheet in found[:30])
        raise InvalidInputError(
            f"several sheets hold {sniffer.noun}s: {listed}; choose one with --sheet (sheet=)"
        )
    if not filled:
        raise InvalidInputError("the file has no rows")
    return (found or filled)[0].read()


def _chosen(names: list[str], wanted: str) -> str:
    """Find the sheet of this name, or else of this number from 1."""
    by_number = {str(number): name for number, name in enumerate(names, 1)}
    by_name = {name.strip().casefold(): name for name in names}
    if (name := (by_number | by_name).get(wanted.strip().casefold())) is None:
        listed = ", ".join(map(brief, names[:30]))
        raise InvalidInputError(f"there is no sheet {brief(wanted)}; the sheets are {listed}")
    return name
