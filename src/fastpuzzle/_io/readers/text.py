"""CSV and other text, as tables of cells."""

import re
from itertools import islice
from typing import TYPE_CHECKING, NamedTuple

from fastpuzzle._io._scan import TableBuilder
from fastpuzzle._io.chunk import ChunkSource
from fastpuzzle._io.detect.columns import picked
from fastpuzzle._io.detect.foreign import refuse_by_text
from fastpuzzle._io.detect.layout import Hints, Layout
from fastpuzzle._io.detect.readings import detect
from fastpuzzle._io.lines import Text
from fastpuzzle._io.records import MAX_CHUNK_CHARACTERS, Records, filled_width, is_empty
from fastpuzzle._io.table import Misfit, Table
from fastpuzzle._model.batch import MOVES_COLUMN
from fastpuzzle._model.errors import InvalidInputError, PuzzleError, plural
from fastpuzzle._model.puzzle import Sniffer
from fastpuzzle._runtime.rows import SAMPLE_ROWS

if TYPE_CHECKING:
    import pyarrow as pa

_UNTIDY_RUN = 64  # the most rows that the parser takes before the scanner is tried again


class TextInput:
    def __init__(self, text: Text, puzzle: Sniffer, hints: Hints) -> None:
        refuse_by_text(text.head)
        layout = detect(text.head, text.head_is_all, puzzle, hints)
        self._text, self._sheet = text, Sheet(layout, puzzle)
        self._records = Records(text, layout.dialect, layout.first_line)
        self.names, self.columns = layout.names, layout.columns
        # Excel needs the mark to read UTF-8; a plain UTF-8 input shows it is not wanted.
        self.wants_mark = not (text.is_plain_utf8 or text.head.isascii())
        if (
            text.head_is_all and layout.stated_rows is not None
        ):  # a longer file is judged at its end
            self._sheet.check_count(sum(1 for _ in self._first_records()))

    def sample(self) -> Table:
        return TableSource(self._first_records(), self._sheet).take(SAMPLE_ROWS)

    def rows(self) -> "TableSource":
        return TableSource(self._records, self._sheet)

    def schema(self) -> "pa.Schema":
        return Table.schema(self.names)

    def notes(self) -> list[str]:
        notes = [f"encoding: {self._text.encoding}", *self._sheet.layout.notes]
        if self._records.skipped:
            notes.append(f"left out {plural(self._records.skipped, 'empty or comment row')}")
        return notes

    def _first_records(self) -> Records:
        layout = self._sheet.layout
        return Records([self._text.head], layout.dialect, layout.first_line)


class TableSource(ChunkSource):
    def __init__(self, records: Records, sheet: "Sheet") -> None:
        self._records, self._sheet, self._taken = records, sheet, 0

    def take(self, count: int) -> Table:
        """Up to `count` rows, or fewer if they are large."""
        builder = TableBuilder(self._sheet.width)
        misfits: dict[int, Misfit] = {}
        try:
            if self.fault is None:
                self._fill(builder, misfits, count)
                self._taken += builder.rows
                if not builder.rows:
                    self._sheet.check_count(self._taken)
        except (PuzzleError, OSError) as error:
            self.fault = error
        return Table(*builder.finish(), builder.width, misfits)

    def _fill(self, builder: TableBuilder, misfits: dict[int, Misfit], count: int) -> None:
        records, trusts_width = self._records, self._sheet.trusts_width
        max_characters, run = records.characters + MAX_CHUNK_CHARACTERS, 1
        while builder.rows < count and records.characters <= max_characters:
            if trusts_width and records.scan_into(builder, count):
                run = 1
                continue
            before = builder.rows
            for cells in islice(records, min(run, count - before)):
                if not trusts_width or len(cells) != builder.width:
                    misfits[builder.rows] = Misfit(cells, self._sheet.fault(cells))
                builder.add(self._sheet.fitted(cells))
                if records.characters > max_characters:
                    return
            if builder.rows == before:
                return
            run = min(2 * run, _UNTIDY_RUN)


class Sheet(NamedTuple):
    """How records that have too few or too many cells go into a table."""

    layout: Layout
    puzzle: Sniffer

    @property
    def width(self) -> int:
        return len(self.layout.names)

    @property
    def trusts_width(self) -> bool:
        """Whether a row is sound if it has a cell for each column, and nothing after them."""
        return self.layout.usual_width is None or self.layout.usual_width >= self.width

    def check_count(self, rows: int) -> None:
        if (stated := self.layout.stated_rows) not in (None, rows):
            raise InvalidInputError(
                f"the first line announces {stated:,}, but the file has "
                f"{plural(rows, self.puzzle.noun)}; correct that line, or take it out"
            )

    def fitted(self, cells: list[str]) -> list[str]:
        """With one cell for each column, as they are written."""
        if len(cells) == self.width:
            return cells
        return [*self._folded(cells), *[""] * (self.width - len(cells))]

    def fault(self, cells: list[str]) -> str | None:
        """A row with too few or too many cells may have only a part of its board in place."""
        layout, usual = self.layout, self.layout.usual_width
        start, goal = layout.columns[:2]
        if len(cells) == usual or (len(start) == self.width and not layout.has_header):
            return None
        for run in (start, goal):
            if len(run) > 1 and len(cells) <= max(run):
                return f"the row has {len(picked(cells, run))} of the board's {len(run)} cells"
        width = filled_width(cells)
        if width > self.width > layout.columns.options.get(MOVES_COLUMN, width) + 1:
            return f"the row has {width} cells, not {self.width}; quote each cell that has commas"
        if usual is None or max(start) + 1 == self.width:
            return None
        unclear = (
            f"the row has {len(cells)} cells, not {usual}, so it is unclear where its board ends"
        )
        if width <= usual:
            is_short = len(cells) < min(usual, self.width)
            return unclear if is_short and len(start) > 1 and layout.has_number_after else None
        spill = cells[max(start) + 1 : max(start) + 1 + width - usual]
        if len(start) > 1:
            is_spilt = all(cell.strip().isdigit() for cell in cells[max(start) + 1 : width])
        else:
            is_spilt = len(re.findall("[0-9]+", " ".join(spill))) > 2 and bool(
                self.puzzle.score(",".join([cells[start[0]], *spill]))
            )
        return unclear if is_spilt else None

    def _folded(self, cells: list[str]) -> list[str]:
        """Surplus cells join the capacity, as in 3,2,1, or else the last column. None is lost."""
        if len(cells) <= self.width or is_empty(cells[self.width :]):
            return cells[: self.width]
        options, first = self.layout.columns.options, self.width - 1
        first = first if MOVES_COLUMN in options else options.get("capacity", first)
        end = first + 1 + len(cells) - self.width
        return [*cells[:first], self.layout.dialect.delimiter.join(cells[first:end]), *cells[end:]]
