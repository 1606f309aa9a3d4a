"""What the writer of an output format supplies."""

from abc import ABC, abstractmethod
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator
from contextlib import AbstractContextManager, nullcontext
from itertools import count
from pathlib import Path
from typing import Any, NamedTuple

from fastpuzzle._io.chunk import Chunk
from fastpuzzle._io.destination import Write
from fastpuzzle._io.tasks import Field
from fastpuzzle._model.fields import Kind


class Heading(NamedTuple):
    """An output's columns: the input's own, and then the results."""

    names: list[str]
    results: dict[str, Kind]
    outcomes: tuple[str, ...] = ()  # what the first of the results may hold
    start: tuple[int, ...] = ()  # the columns by which a resumed run knows its rows

    def distinct_names(self) -> list[str]:
        """Number the input's names that repeat, so that a second "note" becomes "note_2"."""
        taken, names = {*self.names, *self.results}, dict[str, None]()
        numbers: dict[str, Iterator[int]] = defaultdict(lambda: count(2))
        for name in self.names:
            if name in names:
                name = next(new for n in numbers[name] if (new := f"{name}_{n}") not in taken)
            taken.add(name)
            names[name] = None
        return list(names)


class Writer(ABC):
    """Encodes rows in one format. It is sent to the workers, so it must hold no open file."""

    header = b""  # what the file begins with

    @abstractmethod
    def encode(self, chunk: Chunk, fields: list[Field]) -> Any:
        """Encode the chunk's rows, each with its results. This runs on any worker."""

    def appending(
        self, write: Write, threads: int | None = 1
    ) -> AbstractContextManager[Callable[[Any], None]]:
        """Provide the function that appends an encoded chunk to the file.

        The calling thread passes it the chunks in the order of their rows.
        """
        return nullcontext(write)

    def recover(self, file: Iterable[bytes], sample: Chunk) -> tuple[int, Counter[str]]:
        """Read the lines of an unfinished file, to find how much of it a resumed run can keep.

        Returns where the last whole row ends, and the count of each outcome up to there. Nothing is
        kept if the file's first rows are not those of `sample`, the input's first rows.
        """
        return 0, Counter()

    def is_readable(self, unfinished: Path) -> bool:
        """Whether the rows of a file that a failed run has left can still be read."""
        return True
