"""What a format that is written must supply."""

from abc import ABC, abstractmethod
from collections import Counter
from collections.abc import Callable, Iterable
from contextlib import AbstractContextManager, nullcontext
from itertools import count
from pathlib import Path
from typing import Any, BinaryIO, NamedTuple

from fastpuzzle._io.chunk import Chunk
from fastpuzzle._io.destination import Write
from fastpuzzle._io.tasks import Field
from fastpuzzle._model import Int32, Int64
from fastpuzzle._model.column import TextColumn
from fastpuzzle._model.fields import Kind


class Heading(NamedTuple):
    """An output's columns: the input's own, and then the results."""

    names: list[str]
    results: dict[str, Kind]
    outcomes: tuple[str, ...] = ()  # what the first of the results may hold

    def distinct_names(self) -> list[str]:
        """For formats that know columns by name. A second "note" becomes "note_2"."""
        taken, names = {*self.names, *self.results}, dict[str, None]()
        for name in self.names:
            if name in names:
                name = next(new for n in count(2) if (new := f"{name}_{n}") not in taken)
            taken.add(name)
            names[name] = None
        return list(names)


class Writer(ABC):
    """One output file's format. It is sent to the workers, so it holds no open file."""

    header = b""  # what the file begins with

    @abstractmethod
    def encode(self, chunk: Chunk, fields: list[Field]) -> Any:
        """On any worker: the chunk's rows, each with its results."""

    def appending(
        self, write: Write, threads: int | None = 1
    ) -> AbstractContextManager[Callable[[Any], None]]:
        """What takes the encoded chunks, on the calling thread and in the order of the rows."""
        return nullcontext(write)

    def recover(self, file: BinaryIO, sample: Chunk) -> tuple[int, Counter[str]]:
        """Where the last whole row of an unfinished file ends, and each outcome's count to there.

        Nothing is kept of a file whose first rows are not those of the input's `sample`.
        """
        return 0, Counter()

    def is_readable(self, unfinished: Path) -> bool:
        """Whether the rows of a file that a failed run has left can still be read."""
        return True


class TextWriter(Writer):
    """One whose chunks are bytes that end at line ends."""

    def recover(self, file: BinaryIO, sample: Chunk) -> tuple[int, Counter[str]]:
        return self.recover_lines(file, sample)

    @abstractmethod
    def recover_lines(self, lines: Iterable[bytes], sample: Chunk) -> tuple[int, Counter[str]]: ...


def counts_as_text(counts: Int32 | Int64, missing: str) -> TextColumn:
    most = int(counts.max(initial=0))
    if most > len(counts):
        return TextColumn.of([missing if each < 0 else str(each) for each in counts.tolist()])
    return TextColumn.of([*map(str, range(most + 1)), missing]).take(counts)
