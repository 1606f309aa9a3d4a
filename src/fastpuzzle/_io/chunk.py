"""What a format that is read must supply: an `Input`, whose rows come in chunks."""

from abc import ABC, abstractmethod
from collections.abc import Iterable
from typing import TYPE_CHECKING, Protocol, Self

from fastpuzzle._io._write import concatenate
from fastpuzzle._model.batch import Rows
from fastpuzzle._model.column import TextColumn
from fastpuzzle._model.errors import PuzzleError
from fastpuzzle._model.puzzle import Columns

if TYPE_CHECKING:
    import pyarrow as pa


class Chunk(Protocol):
    """Some rows, which go to a worker. It gives them in the form that each writer wants."""

    def __len__(self) -> int: ...
    def __getitem__(self, rows: slice, /) -> Self: ...
    def problems(self, columns: Columns) -> Rows: ...
    def cells(self) -> list[tuple[TextColumn, int]]:
        """As text, in parts that stand side by side: their cells row by row, and their width."""

    def objects(self, keys: list[bytes]) -> TextColumn:
        """As JSON objects without their closing braces. `keys` has the names as JSON strings."""

    def arrays(self, schema: "pa.Schema") -> "list[pa.Array]":
        """With the types of the input's `schema`."""


def open_objects(rows: int, keys: list[bytes], columns: Iterable[TextColumn]) -> TextColumn:
    """For `Chunk.objects`, from columns of JSON values."""
    parts: list[TextColumn | bytes] = []
    for key, values in zip(keys, columns, strict=True):
        parts += [(b", " if parts else b"{") + key + b": ", values]
    return concatenate(rows, parts)


class ChunkSource(ABC):
    """A fault in the file ends the rows, and waits in `fault` until those before it are done."""

    remaining: int | None = None
    fault: PuzzleError | OSError | None = None

    @abstractmethod
    def take(self, count: int) -> Chunk:
        """Up to `count` rows; none only at the end."""

    def skip(self, count: int) -> None:
        while count and (taken := len(self.take(min(count, 10_000)))):
            count -= taken


class Input(Protocol):
    """An open file whose columns have been found."""

    @property
    def names(self) -> list[str]: ...
    @property
    def columns(self) -> Columns: ...
    @property
    def wants_mark(self) -> bool:
        """Whether its text should be written with a byte order mark, for Excel."""

    def sample(self) -> Chunk:
        """The first rows, without using them up. The last may be cut short."""

    def rows(self) -> ChunkSource:
        """It is called once."""

    def schema(self) -> "pa.Schema": ...
    def notes(self) -> list[str]:
        """All that was detected, once the rows have been read."""
