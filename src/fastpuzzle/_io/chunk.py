"""What the reader of an input format supplies: an `Input`, whose rows come in `Chunk`s."""

from collections.abc import Callable, Generator, Iterable
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, Protocol, Self

import numpy as np

from fastpuzzle._io._write import concatenate
from fastpuzzle._model.column import TextColumn
from fastpuzzle._model.errors import PuzzleError
from fastpuzzle._model.rows import Rows
from fastpuzzle._model.sniffer import Columns
from fastpuzzle._runtime.row_source import SAMPLE_ROWS

if TYPE_CHECKING:
    import pyarrow as pa

MAX_CHUNK_ROWS, MAX_CHUNK_CHARACTERS = 1 << 14, 1 << 20
MIN_CHUNK_ROWS = 1 << 12  # so many are read ahead, which shows the searches that a batch is long


class Chunk(Protocol):
    """Consecutive rows of an input. A worker converts them for the solver and for the writer."""

    def __len__(self) -> int: ...
    def __getitem__(self, rows: slice, /) -> Self: ...
    def problems(self, columns: Columns) -> Rows:
        """For the solver: each row's start, goal and options, not yet parsed."""

    def cells(self) -> list[tuple[TextColumn, int]]:
        """For CSV: groups of adjacent columns, each as (its cells row by row, its width)."""

    def objects(self, keys: list[bytes]) -> TextColumn:
        """For JSON Lines: each row as an object without its closing brace. `keys` are JSON."""

    def arrays(self, schema: "pa.Schema") -> "list[pa.Array]":
        """For Parquet: an Arrow array for each column, of the type that `schema` gives it."""


def open_objects(rows: int, keys: list[bytes], columns: Iterable[TextColumn]) -> TextColumn:
    """Join columns of JSON values into the objects that `Chunk.objects` returns."""
    parts: list[TextColumn | bytes] = []
    for key, values in zip(keys, columns, strict=True):
        parts += [(b", " if parts else b"{") + key + b": ", values]
    text, offsets = concatenate(rows, parts)
    return TextColumn.between(np.frombuffer(text, np.uint8), offsets)


@dataclass
class Input:
    """An open file whose columns have been found. The runner takes its rows from here.

    Attributes:
        names: the name of every column.
        chunks: yields the rows. The first chunk must come without an error, and may be empty. The
            generator is sent how many rows are wanted next, and may ignore that.
        schema: returns the Arrow types of the columns.
        notes: returns all that was detected. Call it after the rows have been read.
        wants_mark: a CSV output should begin with a byte order mark, for Excel.
        error: the error that ended the rows early. Raise it after the rows before it are written.
    """

    names: list[str]
    columns: Columns
    chunks: Generator[Chunk, Any, None]
    schema: "Callable[[], pa.Schema]"
    notes: Callable[[], list[str]]
    wants_mark: bool = False
    error: PuzzleError | OSError | None = None
    remaining: int | None = None  # for the runner: the number of rows is not known

    def __post_init__(self) -> None:
        self._untaken = next(self.chunks)

    @property
    def rows_ahead(self) -> int:
        return len(self._untaken)

    def sample(self) -> Chunk:
        """Return the first rows without using them up. Call it before `take`."""
        return self._untaken[:SAMPLE_ROWS]

    def take(self, count: int) -> Chunk:
        """Return up to `count` rows. The chunk is empty only at the end of the input."""
        try:
            while not len(self._untaken):
                self._untaken = self.chunks.send(max(count, MIN_CHUNK_ROWS))
        except StopIteration:
            pass
        except (PuzzleError, OSError) as error:
            self.error = error
        taken, self._untaken = self._untaken[:count], self._untaken[count:]
        return taken

    def skip(self, count: int) -> None:
        while count and (taken := len(self.take(min(count, MAX_CHUNK_ROWS)))):
            count -= taken
