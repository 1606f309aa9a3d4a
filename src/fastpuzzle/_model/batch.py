"""Many rows: as they were given, and their results, held as arrays."""

import operator
from abc import ABC, abstractmethod
from bisect import bisect_right
from collections.abc import Iterable, Iterator
from typing import Any, Generic, Self, SupportsIndex, TypeAlias, TypeVar

import numpy as np
from numpy.typing import NDArray

from fastpuzzle._model import Bool, Codes, Int32, Int64, UInt8
from fastpuzzle._model.cached import cached_property
from fastpuzzle._model.column import TextColumn
from fastpuzzle._model.errors import InvalidInputError, LimitError, PuzzleError, UnsolvableError
from fastpuzzle._model.fields import DictionaryColumn, MoveLists
from fastpuzzle._model.solution import Path, Solution
from fastpuzzle._model.stored import PICKLE_FORMAT, stored_chunks

STATUSES = ("optimal", "unproven", "unsolvable", "invalid", "limit")
OPTIMAL, UNPROVEN, UNSOLVABLE, INVALID, LIMIT, PENDING = range(6)
MOVES_COLUMN = "moves"  # the option under which rows have the submissions to grade

Column: TypeAlias = list[Any] | NDArray[Any] | TextColumn
S_co = TypeVar("S_co", covariant=True)
_Item = TypeVar("_Item", bound=np.generic)


class Rows:
    """Unread starts, with a goal for each and options by name where the batch has those."""

    def __init__(
        self, starts: Column, goals: Column | None = None, options: dict[str, Column] | None = None
    ) -> None:
        self.starts, self.goals, self.options = starts, goals, options or {}

    def __len__(self) -> int:
        return len(self.starts)

    def __getitem__(self, rows: slice) -> Self:
        goals = None if self.goals is None else self.goals[rows]
        options = {name: column[rows] for name, column in self.options.items()}
        return type(self)(self.starts[rows], goals, options)

    def take(self, rows: Int64) -> "Rows":
        """The starts and goals of these rows, which ascend."""
        return Rows(
            _taken(self.starts, rows), None if self.goals is None else _taken(self.goals, rows)
        )

    def without_submissions(self) -> "tuple[Rows, Column]":
        """Return the problems alone, and the submissions to grade."""
        options = dict(self.options)
        submissions = options.pop(MOVES_COLUMN)
        return Rows(self.starts, self.goals, options), submissions


def _taken(column: Column, rows: Int64) -> Column:
    if len(rows) == len(column):
        return column
    if isinstance(column, np.ndarray):
        return column[rows]
    if isinstance(column, TextColumn) and not column.others:
        return column.take(rows)
    return [column[row] for row in rows.tolist()]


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

    @abstractmethod
    def list_moves(self, codes: Codes, offsets: Int64) -> MoveLists:
        """List the moves of each row, with an item for each move."""

    @abstractmethod
    def states(self, codes: Codes, offsets: Int64, lengths: Int32) -> NDArray[Any]:
        """List the start and the position after each move, for the rows that have a solution."""

    @abstractmethod
    def as_data(self) -> tuple[type[Solution[Any]], Any]:
        """Return plain data for a pickle, after the public class whose domain reads it back."""


class Results:
    """The finished rows of one chunk, held by column. Slow rows may leave the last ones undone."""

    def __init__(
        self,
        problems: ProblemColumns,
        status: UInt8,
        lengths: Int32,
        codes: Codes,
        offsets: Int64,
        lower_bounds: Int32,
        nodes: Int64,
        messages: dict[int, str],
        shortest_paths: Int64 | None = None,  # where they were counted
    ) -> None:
        self.problems, self.status, self.lengths = problems, status, lengths
        self.codes, self.offsets, self.lower_bounds = codes, offsets, lower_bounds
        self.nodes, self._messages = nodes, messages
        self.shortest_paths = shortest_paths

    @property
    def fields(self) -> tuple[Any, ...]:
        """The constructor's arguments after `problems`."""
        moves = self.lengths, self.codes, self.offsets
        counts = () if self.shortest_paths is None else (self.shortest_paths,)
        return self.status, *moves, self.lower_bounds, self.nodes, self._messages, *counts

    def __len__(self) -> int:
        return len(self.lengths)

    def message(self, row: int) -> str:
        if row in self._messages:
            return self._messages[row]
        return self.problems.why_unsolvable(row) if self.status[row] == UNSOLVABLE else ""

    def messages(self) -> DictionaryColumn:
        words, texts = DictionaryColumn([""], np.zeros(len(self), np.int32)), self._messages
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
        search = self.lower_bounds[:rows], self.nodes[:rows], self._messages
        return Results(self.problems, self.status[:rows], *moves, *search, shortest_paths)

    def remark(self, row: int, message: str) -> None:
        """Give a message to a row that has a solution."""
        self._messages[row] = message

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


class Batch(Generic[S_co]):
    """The results of a batch, in input order. `batch[i]` is a solution, or raises its error.

    Attributes:
        lengths: the number of moves in each row; -1 where there is no solution.
        codes: all moves, a byte each, or for each step of a push; for tubes, 16 bits each. Row i
            has `codes[offsets[i]:offsets[i + 1]]`.
        offsets: one more than there are rows.
    """

    __module__ = "fastpuzzle"

    def __init__(self, parts: Iterable[Results]) -> None:
        self._parts = list(parts)
        self._first_rows = [0]
        for part in self._parts:
            self._first_rows.append(self._first_rows[-1] + len(part))
        self._status: UInt8 = self._joined("status", np.uint8)
        self.lengths: Int32 = self._joined("lengths", np.int32)
        self.codes: Codes = self._joined("codes", np.uint8)
        self.offsets: Int64 = np.zeros(len(self) + 1, np.int64)
        for part, row in zip(self._parts, self._first_rows, strict=False):
            np.add(part.offsets, self.offsets[row], out=self.offsets[row : row + len(part) + 1])
            # A view, so that the moves are held once.
            part.codes = self.codes[self.offsets[row] : self.offsets[row + len(part)]]
        self.codes.flags.writeable = False

    @cached_property
    def status(self) -> NDArray[np.str_]:
        """Each row's status: optimal, unproven, unsolvable, invalid or limit."""
        return np.array(STATUSES)[self._status]

    @cached_property
    def ok(self) -> Bool:
        """Whether each row has a solution."""
        return self._status <= UNPROVEN

    @cached_property
    def first_codes(self) -> NDArray[np.int16]:
        """The code of each row's first move; -1 where it has none."""
        first = np.full(len(self), -1, np.int16)
        moving = self.offsets[1:] > self.offsets[:-1]
        first[moving] = self.codes[self.offsets[:-1][moving]]
        return first

    @cached_property
    def lower_bounds(self) -> Int32:
        """No solution of a row is shorter than this; 0 for invalid and unsolvable rows."""
        return self._joined("lower_bounds", np.int32)

    @cached_property
    def nodes(self) -> Int64:
        """How many positions each row's search looked at."""
        return self._joined("nodes", np.int64)

    @cached_property
    def shortest_paths(self) -> Int64 | None:
        """With `count_solutions`: each row's number of shortest solutions, or -1."""
        is_counted = self._parts and self._parts[0].shortest_paths is not None
        return self._joined("shortest_paths", np.int64) if is_counted else None

    def states(self) -> tuple[NDArray[Any], Int64, Int32]:
        """Every position on every solution, from start to goal; its row; and the moves after it.

        Boards are (rows, cols) and have the caller's labels. Skewers and tubes are padded beyond
        their top: with -1 among numbers, "" among texts, and else None. The moves that remain are
        the position's distance from the goal only in the rows that are optimal.

        Raises:
            InvalidInputError: the rows differ in size.
        """
        solved = (part for part in self._parts if (part.lengths >= 0).any())
        parts = [part.problems.states(part.codes, part.offsets, part.lengths) for part in solved]
        rows = np.repeat(np.arange(len(self), dtype=np.int64), self.lengths + 1)
        last_states = np.cumsum(self.lengths + 1, dtype=np.int64) - 1
        remaining = (last_states[rows] - np.arange(len(rows))).astype(np.int32)
        return joined_states(parts), rows, remaining

    def error(self, index: SupportsIndex) -> PuzzleError | None:
        """The error that `batch[index]` would raise, or None."""
        part, row = self._locate(index)
        return part.error(row)

    def __len__(self) -> int:
        return self._first_rows[-1]

    def __getitem__(self, index: SupportsIndex) -> S_co:
        part, row = self._locate(index)
        solution: S_co = part.solution(row)
        return solution

    def __iter__(self) -> Iterator[S_co]:
        return (self[index] for index in range(len(self)))

    def __repr__(self) -> str:
        return f"<Batch of {DictionaryColumn(STATUSES, self._status).describe()}>"

    def __getstate__(self) -> tuple[Any, ...]:
        return PICKLE_FORMAT, *((*part.problems.as_data(), *part.fields) for part in self._parts)

    def __setstate__(self, state: tuple[Any, ...] | dict[str, Any]) -> None:
        chunks = (
            Results(solution_type._domain_type.problems_from_data(data), *fields)
            for solution_type, data, *fields in stored_chunks(state)
        )
        Batch.__init__(self, chunks)

    def _joined(self, field: str, dtype: type[_Item]) -> NDArray[_Item]:
        return np.concatenate([np.empty(0, dtype), *(getattr(p, field) for p in self._parts)])

    def _locate(self, index: SupportsIndex) -> tuple[Results, int]:
        row = operator.index(index)
        if not -len(self) <= row < len(self):
            raise IndexError(f"row {row} is outside a batch of {len(self)}")
        row %= len(self)
        part = bisect_right(self._first_rows, row) - 1
        return self._parts[part], row - self._first_rows[part]
