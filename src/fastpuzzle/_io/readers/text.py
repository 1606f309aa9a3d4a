"""Reading CSV and other text into chunks."""

import re
from collections.abc import Generator
from itertools import islice
from typing import NamedTuple

from fastpuzzle._io._scan import TableBuilder
from fastpuzzle._io.cells import Cells, TextCells
from fastpuzzle._io.chunk import MAX_CHUNK_CHARACTERS, MIN_CHUNK_ROWS, Chunk, Input
from fastpuzzle._io.detect.columns import joined_cells, picked
from fastpuzzle._io.detect.foreign import refuse_by_text
from fastpuzzle._io.detect.layout import Hints, Layout
from fastpuzzle._io.detect.readings import sniff_layout
from fastpuzzle._io.records import Records, filled_width
from fastpuzzle._io.source import Text
from fastpuzzle._model.column import TextColumn
from fastpuzzle._model.errors import InvalidInputError, PuzzleError, plural
from fastpuzzle._model.rows import MOVES_COLUMN
from fastpuzzle._model.sniffer import Sniffer

_MAX_SLOW_RUN = 64  # the most rows that are parsed one by one before the fast path is tried again


def read_text(text: Text, sniffer: Sniffer, hints: Hints) -> Input:
    refuse_by_text(text.head)
    layout = sniff_layout(text.head, text.head_is_all, sniffer, hints)
    fitter, records = RowFitter(layout, sniffer), Records(text, layout.dialect, layout.first_line)
    if text.head_is_all and layout.stated_rows is not None:  # a longer file is checked at its end
        fitter.check_count(sum(1 for _ in Records([text.head], layout.dialect, layout.first_line)))

    def notes() -> list[str]:
        skipped = f"left out {plural(records.skipped, 'empty or comment row')}"
        return [f"encoding: {text.encoding}", *layout.notes, *[skipped] * bool(records.skipped)]

    # Excel needs the mark to read UTF-8; a plain UTF-8 input shows that it is not wanted.
    wants_mark = not (text.is_plain_utf8 or text.head.isascii())
    chunks, has_semicolons = fitter.chunks(records), layout.dialect.delimiter == ";"
    return Input(layout.names, layout.columns, chunks, notes, None, wants_mark, has_semicolons)


class RowFitter(NamedTuple):
    """Puts records into chunks. A ragged row, with too few or too many cells, is made to fit."""

    layout: Layout
    sniffer: Sniffer

    @property
    def width(self) -> int:
        return len(self.layout.names)

    def chunks(self, records: Records) -> Generator[Chunk, int, None]:
        """Yield the records in chunks. An error is raised after the rows before it."""
        rows, wanted = 0, MIN_CHUNK_ROWS
        while True:
            builder, ragged = TableBuilder(self.width), dict[int, list[str]]()
            try:
                self._fill(builder, ragged, records, wanted)
            except (PuzzleError, OSError):
                yield self._chunk(builder, ragged)
                raise
            wanted = yield self._chunk(builder, ragged)
            if not builder.rows:
                break
            rows += builder.rows
        self.check_count(rows)

    def _chunk(self, builder: TableBuilder, ragged: dict[int, list[str]]) -> Chunk:
        text, bounds = builder.finish()

        def cells_of(column: int) -> Cells:
            starts, ends = bounds[column : -1 : self.width], bounds[column + 1 :: self.width]
            return TextCells(TextColumn(text, starts, ends - 1))

        def unpadded(run: tuple[int, ...]) -> dict[int, object]:
            """A short row's position loses the padding, which would be read as blanks."""
            last = max(run) if len(run) > 1 else -1
            return {
                n: joined_cells(cells, run) for n, cells in ragged.items() if len(cells) <= last
            }

        starts, goals = map(unpadded, self.layout.columns[:2])
        starts |= {n: InvalidInputError(why) for n in ragged if (why := self._error(ragged[n]))}
        return Chunk(range(builder.rows), self.width, cells_of, starts, goals)

    def _fill(
        self, builder: TableBuilder, ragged: dict[int, list[str]], records: Records, max_rows: int
    ) -> None:
        """Add one chunk's rows: by the fast path where it takes them, and else one by one."""
        width, run = self.width, 1
        max_characters = records.characters + MAX_CHUNK_CHARACTERS
        # If most rows are narrower than the table, a full row may have a cell too many.
        is_full_row_valid = (self.layout.usual_width or width) >= width
        while builder.rows < max_rows and records.characters <= max_characters:
            if is_full_row_valid and records.scan_into(builder, max_rows):
                run = 1
                continue
            before = builder.rows
            for cells in islice(records, min(run, max_rows - before)):
                if len(cells) != width or not is_full_row_valid:
                    ragged[builder.rows] = cells
                builder.add(self.fitted(cells))
                if records.characters > max_characters:
                    return
            if builder.rows == before:
                return
            run = min(2 * run, _MAX_SLOW_RUN)

    def check_count(self, rows: int) -> None:
        """Refuse a file whose count line announces another number of rows."""
        if (stated := self.layout.stated_rows) not in (None, rows):
            raise InvalidInputError(
                f"the first line announces {stated:,}, but the file has "
                f"{plural(rows, self.sniffer.noun)}; correct that line, or take it out"
            )

    def fitted(self, cells: list[str]) -> list[str]:
        """Give a record one cell for each column, and lose none of its text.

        Surplus cells are joined to the capacity, as in an unquoted 3,2,1, or else to the last cell.
        """
        width, options = self.width, self.layout.columns.options
        if len(cells) <= width or filled_width(cells) <= width:
            return cells[:width] + [""] * (width - len(cells))
        first = width - 1 if MOVES_COLUMN in options else options.get("capacity", width - 1)
        end = first + 1 + len(cells) - width
        return [*cells[:first], self.layout.dialect.delimiter.join(cells[first:end]), *cells[end:]]

    def _error(self, cells: list[str]) -> str | None:
        """Why a ragged row's board may be in the wrong columns, or None if it can be trusted."""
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
                self.sniffer.score(",".join([cells[start[0]], *spill]))
            )
        return unclear if is_spilt else None
