"""What the reader of an input format supplies: an `Input`, whose rows come in `Chunk`s."""

from collections.abc import Callable, Generator, Iterator, Mapping
from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING, Any

from fastpuzzle._io.cells import Cells
from fastpuzzle._model.column import TextColumn
from fastpuzzle._model.errors import LimitError, PuzzleError
from fastpuzzle._model.rows import MOVES_COLUMN, Column, Rows
from fastpuzzle._model.sniffer import Columns
from fastpuzzle._runtime.row_source import SAMPLE_ROWS

if TYPE_CHECKING:
    import pyarrow as pa

MAX_CHUNK_ROWS, MAX_CHUNK_CHARACTERS = 1 << 14, 1 << 20
MIN_CHUNK_ROWS = 1 << 12  # so many are read ahead, which shows the searches that a batch is long

_MAX_COLUMNS = 30_000  # a 100x100 board and its goal take 20,000
_MAX_CHUNK_CELLS = 1 << 22


@dataclass(frozen=True)
class Chunk:
    """Consecutive rows of an input, by column. A worker converts the columns that it needs.

    Attributes:
        rows: which of the rows of `cells_of` and of the attributes below belong to this chunk.
        cells_of: returns the column of this number.
        starts, goals: by row, an error or a position that takes the place of the row's cells.
        objects: each row as it was written, if the input is JSON.
    """

    rows: range
    width: int
    cells_of: Callable[[int], Cells]
    starts: Mapping[int, object] = field(default_factory=dict)
    goals: Mapping[int, object] = field(default_factory=dict)
    objects: TextColumn | None = None

    @staticmethod
    def of(columns: list[Cells], rows: int) -> "Chunk":
        return Chunk(range(rows), len(columns), columns.__getitem__)

    def __len__(self) -> int:
        return len(self.rows)

    def __getitem__(self, rows: slice) -> "Chunk":
        return replace(self, rows=self.rows[rows])

    def __reduce__(self) -> tuple[Any, ...]:
        """Pickle only this chunk's rows."""
        columns = range(len(self)), self.width, list(self.columns()).__getitem__
        return Chunk, (*columns, self._own(self.starts), self._own(self.goals), self.as_written())

    def column(self, number: int) -> Cells:
        return self.cells_of(number)[self.rows.start : self.rows.stop]

    def columns(self) -> Iterator[Cells]:
        return map(self.column, range(self.width))

    def as_written(self) -> TextColumn | None:
        return None if self.objects is None else self.objects[self.rows.start : self.rows.stop]

    def problems(self, columns: Columns) -> Rows:
        """Return each row's start, goal and options, not yet parsed."""
        own = columns.options.items()
        options = {name: self.column(c).for_solver(name == MOVES_COLUMN) for name, c in own}
        goals = self._positions(columns.goal, self.goals) if columns.goal else None
        return Rows(self._positions(columns.start, self.starts), goals, options)

    def _positions(self, numbers: tuple[int, ...], others: Mapping[int, object]) -> Column:
        first, *rest = map(self.column, numbers)
        found = first.joined([first, *rest]) if rest else first.for_solver()
        if not (own := self._own(others)):
            return found
        if isinstance(found, TextColumn):
            return TextColumn(found.data, found.starts, found.ends, found.others | own)
        return [own.get(row, position) for row, position in enumerate(found)]

    def _own(self, by_row: Mapping[int, object]) -> dict[int, object]:
        return {row - self.rows.start: each for row, each in by_row.items() if row in self.rows}


def check_width(columns: int) -> None:
    if columns > _MAX_COLUMNS:
        raise LimitError(f"the file has over {_MAX_COLUMNS:,} columns or different keys")


@dataclass
class Input:
    """An open file whose columns have been found. The runner takes its rows from here.

    Attributes:
        names: the name of every column.
        chunks: yields the rows. The first chunk must come without an error, and may be empty. The
            generator is sent how many rows are wanted next, and may ignore that.
        notes: returns all that was detected. Call it after the rows have been read.
        schema: returns the Arrow types of the columns. Without it, they are all text.
        wants_mark: a CSV output should begin with a byte order mark, for Excel.
        has_semicolons: the input is CSV with that delimiter, which a CSV output should keep.
        error: the error that ended the rows early. Raise it after the rows before it are written.
    """

    names: list[str]
    columns: Columns
    chunks: Generator[Chunk, Any, None]
    notes: Callable[[], list[str]]
    schema: "Callable[[], pa.Schema] | None" = None
    wants_mark: bool = False
    has_semicolons: bool = False
    error: PuzzleError | OSError | None = None
    remaining: int | None = None  # for the runner: the number of rows is not known

    def __post_init__(self) -> None:
        check_width(len(self.names))
        self._untaken = next(self.chunks)

    @property
    def rows_ahead(self) -> int:
        return len(self._untaken)

    @property
    def min_rows(self) -> int:
        """Converting a column takes about as long for a few rows as for one."""
        return 1 + len(self.names) // 16

    def sample(self) -> Chunk:
        """Return the first rows without using them up. Call it before `take`."""
        return self._untaken[: min(SAMPLE_ROWS, _MAX_CHUNK_CELLS // len(self.names))]

    def take(self, count: int) -> Chunk:
        """Return up to `count` rows. The chunk is empty only at the end of the input."""
        try:
            while not len(self._untaken):
                self._untaken = self.chunks.send(max(count, MIN_CHUNK_ROWS))
        except StopIteration:
            pass
        except (PuzzleError, OSError) as error:
            self.error = error
        count = min(count, _MAX_CHUNK_CELLS // len(self.names))
        taken, self._untaken = self._untaken[:count], self._untaken[count:]
        return taken

    def skip(self, count: int) -> None:
        while count and (taken := len(self.take(min(count, MAX_CHUNK_ROWS)))):
            count -= taken
