"""The results of one chunk of rows, held by column. Batches and all writers read these."""

from abc import ABC, abstractmethod
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from fastpuzzle._model import Codes, Int32, Int64, UInt8
from fastpuzzle._model.column import TextColumn
from fastpuzzle._model.errors import InvalidInputError, LimitError, PuzzleError, UnsolvableError
from fastpuzzle._model.fields import DictionaryColumn, MoveLists
from fastpuzzle._model.solution import Path, Solution

RESULT_COLUMNS = "status", "length", "moves", "message"  # what solving adds to a row
STATUSES = ("optimal", "unproven", "unsolvable", "invalid", "limit")
OPTIMAL, UNPROVEN, UNSOLVABLE, INVALID, LIMIT, PENDING = range(6)


class ProblemColumns(ABC):
    """The problems of one chunk, as far as its results need them.

    The methods that write moves take the codes of all rows, and each row's offset among them.
    """

    has_one_reason = False  # whether all unsolvable rows have the same message

    @abstractmethod
    def solution(self, row: int, path: Path) -> Solution[Any]: ...
    @abstractmethod
    def why_unsolvable(self, row: int) -> str: ...
    @abstractmethod
    def write_moves(self, codes: Codes, offsets: Int64) -> TextColumn:
        """Write the moves of each row as text, in the notation of that row's options."""

    def with_notation(self, notation: str) -> "ProblemColumns":
        """Return the same problems, whose moves are written in this notation."""
        raise InvalidInputError("notation applies only to sliding puzzles")

    @abstractmethod
    def list_moves(self, codes: Codes, offsets: Int64) -> MoveLists:
        """List the moves of each row, with an item for each move."""

    @abstractmethod
    def states(self, codes: Codes, offsets: Int64, lengths: Int32) -> NDArray[Any]:
        """List the start and the position after each move, for the rows that have a solution."""

    @abstractmethod
    def as_data(self) -> tuple[type[Solution[Any]], Any]:
        """Return plain data for a pickle, after the public class whose domain reads it back."""


@dataclass(eq=False)
class Results:
    """The finished rows of one chunk, held by column. Slow rows may leave the last ones undone."""

    problems: ProblemColumns
    status: UInt8
    lengths: Int32
    codes: Codes
    offsets: Int64
    lower_bounds: Int32
    nodes: Int64
    remarks: dict[int, str]  # by row; an unsolvable row may have none, and is explained on demand
    shortest_paths: Int64 | None = None  # where they were counted

    @property
    def fields(self) -> tuple[Any, ...]:
        """The constructor's arguments after `problems`, for a pickle."""
        moves = self.lengths, self.codes, self.offsets
        counts = () if self.shortest_paths is None else (self.shortest_paths,)
        return self.status, *moves, self.lower_bounds, self.nodes, self.remarks, *counts

    def __len__(self) -> int:
        return len(self.lengths)

    def message(self, row: int) -> str:
        if row in self.remarks:
            return self.remarks[row]
        return self.problems.why_unsolvable(row) if self.status[row] == UNSOLVABLE else ""

    def messages(self) -> DictionaryColumn:
        words, texts = DictionaryColumn([""], np.zeros(len(self), np.int32)), self.remarks
        is_unsolvable = self.status == UNSOLVABLE
        if not self.problems.has_one_reason:
            texts = {r: self.message(r) for r in np.flatnonzero(is_unsolvable).tolist()} | texts
        elif is_unsolvable.any():
            shared = self.problems.why_unsolvable(int(is_unsolvable.argmax()))
            words = DictionaryColumn(["", shared], is_unsolvable.view(np.uint8))
        return words.with_texts(texts)

    def counted(self, shortest_paths: Int64) -> "Results":
        """Return the first rows, with their numbers of shortest solutions."""
        rows = len(shortest_paths)
        moves = self.lengths[:rows], self.codes[: self.offsets[rows]], self.offsets[: rows + 1]
        search = self.lower_bounds[:rows], self.nodes[:rows], self.remarks
        return Results(self.problems, self.status[:rows], *moves, *search, shortest_paths)

    def error(self, row: int) -> PuzzleError | None:
        status = self.status[row]
        if status == LIMIT:
            return LimitError(self.message(row), int(self.lower_bounds[row]))
        if status == INVALID:
            return InvalidInputError(self.message(row))
        return UnsolvableError(self.message(row)) if status == UNSOLVABLE else None

    def path(self, row: int) -> Path:
        """Return what was found for a row, or raise its error."""
        if error := self.error(row):
            raise error
        codes = self.codes[self.offsets[row] : self.offsets[row + 1]].tobytes()
        lower_bound = None if self.status[row] == OPTIMAL else int(self.lower_bounds[row])
        return Path(codes, int(self.nodes[row]), lower_bound)

    def solution(self, row: int) -> Any:
        return self.problems.solution(row, self.path(row))


def joined_states(parts: list[NDArray[Any]]) -> NDArray[Any]:
    if len({part.shape[1:] for part in parts}) > 1:
        raise sizes_differ()
    if len({part.dtype.kind in "iu" for part in parts}) > 1:  # numbers must not become texts
        parts = [part.astype(object) for part in parts]
    return np.concatenate(parts) if parts else np.empty((0, 0, 0), np.uint16)


def sizes_differ() -> InvalidInputError:
    return InvalidInputError("states needs rows of one size; solve each size as its own batch")
