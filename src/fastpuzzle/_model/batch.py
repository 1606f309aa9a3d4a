"""The results of a whole batch in memory."""

import operator
from bisect import bisect_right
from collections.abc import Iterable, Iterator
from typing import Any, Generic, Literal, SupportsIndex, TypeVar

import numpy as np
from numpy.typing import NDArray

from fastpuzzle._model import Bool, Codes, Int32, Int64, UInt8
from fastpuzzle._model.cached import cached_property
from fastpuzzle._model.errors import PuzzleError
from fastpuzzle._model.fields import DictionaryColumn, counts_as_list
from fastpuzzle._model.results import STATUSES, UNPROVEN, Results, joined_states
from fastpuzzle._model.stored import PICKLE_FORMAT, portable, stored_chunks

S_co = TypeVar("S_co", covariant=True)
_Item = TypeVar("_Item", bound=np.generic)


class Batch(Generic[S_co]):
    """The results of many problems, in input order.

    `batch[i]` is the solution of row i. It raises that row's error if the row has no solution.

    Attributes:
        lengths: the number of moves in each row, or -1 if it has no solution.
        codes: the moves of all rows, as numbers. For boards, each step of the blank is 0 to 3 for
            U, D, L and R. A move of dango or Hanoi is 16 * from + to. A move of tubes is 32 * from
            + to, and the array is then `uint16`.
        offsets: where each row's codes begin. Row i has `codes[offsets[i]:offsets[i + 1]]`.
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
        """For each row, a length that no solution goes below; 0 if it is invalid or unsolvable."""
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
        """Return three arrays: every position on every solution, its row, and its remaining moves.

        Starts and goals are included. Boards keep their labels. Stacks come as (positions, stacks,
        height), and are padded above their top: with -1 among numbers, "" among texts, and else
        None. The remaining moves are the true distance only in rows that are optimal.

        Raises:
            InvalidInputError: the rows differ in size.
        """
        solved = (part for part in self._parts if (part.lengths >= 0).any())
        parts = [part.problems.states(part.codes, part.offsets, part.lengths) for part in solved]
        rows = np.repeat(np.arange(len(self), dtype=np.int64), self.lengths + 1)
        last_states = np.cumsum(self.lengths + 1, dtype=np.int64) - 1
        remaining = (last_states[rows] - np.arange(len(rows))).astype(np.int32)
        return joined_states(parts), rows, remaining

    def columns(
        self, notation: Literal["numbers", "blank", "tile"] | None = None
    ) -> dict[str, list[Any]]:
        """Return the result columns as a file has them, for `frame.assign(**batch.columns())`.

        They are `status`, `length`, `moves` and `message`, and `shortest_paths` if those were
        counted. A row without a solution has the length None, and empty moves.

        Args:
            notation: for boards, how moves are written. "numbers" names the tiles. "blank" gives
                the directions in which the blank goes, and "tile" those in which the tile goes.
        """
        moves, messages = list[str](), list[str]()
        for part in self._parts:
            problems = part.problems if notation is None else part.problems.with_notation(notation)
            moves += problems.write_moves(part.codes, part.offsets)
            messages += part.messages().array().tolist()
        paths = self.shortest_paths
        return {
            "status": self.status.tolist(),
            "length": counts_as_list(self.lengths),
            "moves": moves,
            "message": messages,
        } | ({} if paths is None else {"shortest_paths": counts_as_list(paths)})

    def error(self, index: SupportsIndex) -> PuzzleError | None:
        """Return the error that `batch[index]` would raise, or None.

        Args:
            index: the row, from 0.
        """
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
        chunks = ((*part.problems.as_data(), *part.fields) for part in self._parts)
        return PICKLE_FORMAT, *map(portable, chunks)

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
