"""The grade of a submission, which is someone's answer to a problem."""

import operator
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import Any, Literal, NamedTuple, SupportsIndex, TypeAlias, get_args

import numpy as np
from numpy.typing import NDArray

from fastpuzzle._model import Bool, Int32, UInt8
from fastpuzzle._model.cached import cached_property
from fastpuzzle._model.errors import as_puzzle_error, illegal_move
from fastpuzzle._model.fields import DictionaryColumn
from fastpuzzle._model.stored import PICKLE_FORMAT, portable, stored_fields

# Pickles hold the numbers of the verdicts, so a new verdict goes last.
Verdict: TypeAlias = Literal[
    "shortest",
    "longer",
    "solved",
    "unfinished",
    "illegal",
    "unreadable",
    "invalid",
    "unsolvable",
    "gave_up",
    "undecided",
]
VERDICTS: tuple[Verdict, ...] = get_args(Verdict)
SHORTEST, LONGER, SOLVED, UNFINISHED, ILLEGAL, UNREADABLE, NO_PROBLEM = range(7)
NO_SOLUTION, GAVE_UP, UNDECIDED = range(7, 10)
_RIGHT = SHORTEST, LONGER, SOLVED, NO_SOLUTION


@dataclass(frozen=True)
class Grade:
    """How good an answer is. A number is None where it does not apply or is unknown.

    Attributes:
        verdict: "shortest" or "longer" if the answer reaches the goal, or "solved" if it could not
            be proven in time which of the two. Else "unfinished", "illegal" or "unreadable". In a
            batch, "invalid" is for a row whose position is faulty. An answer that says that
            there is no solution is "unsolvable" if it is right, "gave_up" if it is wrong, and
            "undecided" if a search could not tell in time.
        length: how many moves the answer has.
        shortest: the fewest moves from the start.
        remaining: the fewest moves from where the answer ends, or from before its illegal move.
        illegal_at: the index of the first illegal move, from 0.
        message: why the answer is illegal or unreadable, and why a number is unknown.
    """

    __module__ = "fastpuzzle"

    verdict: Verdict
    length: int | None
    shortest: int | None
    remaining: int | None
    illegal_at: int | None
    message: str

    _lower_bound = 0  # on `shortest`. It is no field, and `Grades` sets it

    @property
    def ok(self) -> bool:
        """Whether the answer reaches the goal, or rightly says that there is no solution."""
        return VERDICTS.index(self.verdict) in _RIGHT

    @property
    def reward(self) -> float:
        """A score from 0 to 1: `shortest / length` for a solution, and 1 for a right "no solution".

        Any other answer gets 0. Where `shortest` is unknown, its proven lower bound is used.
        """
        if not (self.ok and self.length):
            return float(self.ok)
        return (self._lower_bound if self.shortest is None else self.shortest) / self.length


class Replays:
    """What the submissions of a chunk did when they were played, by row."""

    def __init__(self, rows: int) -> None:
        self.has_problem: Bool = np.zeros(rows, np.bool_)  # false if the row could not be parsed
        self.has_arrived: Bool = np.zeros(rows, np.bool_)
        self.lengths: Int32 = np.full(rows, -1, np.int32)  # -1 if the submission is unreadable
        self.illegal_at: Int32 = np.full(rows, -1, np.int32)
        self.claims: UInt8 = np.zeros(rows, np.uint8)  # the verdict on a "no solution", or else 0
        self._messages = {"": 0}
        self._message_of_row: Int32 = np.zeros(rows, np.int32)

    def record(self, row: int, length: int, legal_moves: int, why_illegal: str | None) -> None:
        """Record a submission that was read and played."""
        self.lengths[row] = length
        if why_illegal:
            self.illegal_at[row] = legal_moves
            self.blame(row, illegal_move(legal_moves, why_illegal))

    def blame(self, rows: Any, error: Exception) -> None:
        """Record why the submission of one row, or of several, is illegal or unreadable."""
        text = str(as_puzzle_error(error))
        self._message_of_row[rows] = self._messages.setdefault(text, len(self._messages))

    def messages(self, rows: int) -> DictionaryColumn:
        return DictionaryColumn(list(self._messages), self._message_of_row[:rows])


class GradeColumns(NamedTuple):
    """The fields of `Grade`, for the finished rows of one chunk."""

    verdict: DictionaryColumn
    length: Int32
    shortest: Int32
    remaining: Int32
    illegal_at: Int32
    message: DictionaryColumn


class Graded:
    """The grades of one chunk, as the runner takes them. Its length is the number of rows."""

    def __init__(self, columns: GradeColumns, lower_bounds: Int32) -> None:
        self.columns, self.lower_bounds = columns, lower_bounds

    def __len__(self) -> int:
        return len(self.columns.length)


class Grades:
    """The grades of many answers, in input order. `grades[i]` is a `Grade`.

    Attributes:
        length: how many moves each answer has. In these four arrays, -1 stands for None.
        shortest: the fewest moves from each start.
        remaining: the fewest moves from where each answer ends, or from before its illegal move.
        illegal_at: the index of each answer's first illegal move.
    """

    __module__ = "fastpuzzle"

    def __init__(self, graded: Iterable[Graded]) -> None:
        parts = list(graded)
        columns = [part.columns for part in parts]
        self._lower_bounds: Int32 = _joined([part.lower_bounds for part in parts])
        names: list[str] = []
        numbers = []
        for part in columns:
            numbers.append(part.message.numbers + np.int32(len(names)))
            names += part.message.names
        self._verdicts: UInt8 = _joined([part.verdict.numbers for part in columns], np.uint8)
        self.length: Int32 = _joined([part.length for part in columns])
        self.shortest: Int32 = _joined([part.shortest for part in columns])
        self.remaining: Int32 = _joined([part.remaining for part in columns])
        self.illegal_at: Int32 = _joined([part.illegal_at for part in columns])
        self._messages = DictionaryColumn(names, _joined(numbers))

    @cached_property
    def verdict(self) -> NDArray[np.str_]:
        """Each row's verdict."""
        return np.array(VERDICTS)[self._verdicts]

    @cached_property
    def message(self) -> NDArray[np.object_]:
        """Each row's message, which is empty if there is nothing to explain."""
        return self._messages.array()

    @cached_property
    def ok(self) -> Bool:
        """Whether each answer reaches the goal, or rightly says that there is no solution."""
        return np.isin(self._verdicts, _RIGHT)

    @cached_property
    def reward(self) -> NDArray[np.float64]:
        """Each row's score from 0 to 1, as for `Grade.reward`."""
        least = np.where(self.shortest < 0, self._lower_bounds, self.shortest)
        return np.where(self.ok & (self.length > 0), least / np.maximum(self.length, 1), self.ok)

    def __len__(self) -> int:
        return len(self.length)

    def __getitem__(self, index: SupportsIndex) -> Grade:
        row = operator.index(index)
        length, shortest, remaining, illegal_at = (
            None if counts[row] < 0 else int(counts[row]) for counts in self._counts
        )
        message = self._messages.names[self._messages.numbers[row]]
        verdict = VERDICTS[self._verdicts[row]]
        grade = Grade(verdict, length, shortest, remaining, illegal_at, message)
        if verdict == "solved":
            vars(grade)["_lower_bound"] = int(self._lower_bounds[row])
        return grade

    def __iter__(self) -> Iterator[Grade]:
        return (self[row] for row in range(len(self)))

    def __repr__(self) -> str:
        return f"<Grades of {DictionaryColumn(VERDICTS, self._verdicts).describe()}>"

    def __getstate__(self) -> tuple[Any, ...]:
        fields = self._verdicts, self._counts, tuple(self._messages), self._lower_bounds
        return PICKLE_FORMAT, *portable(fields)

    def __setstate__(self, state: tuple[Any, ...]) -> None:
        self._verdicts, counts, messages, *bounds = stored_fields(state)
        self._lower_bounds = bounds[0] if bounds else np.zeros(len(self._verdicts), np.int32)
        self.length, self.shortest, self.remaining, self.illegal_at = counts
        self._messages = DictionaryColumn(*messages)

    @property
    def _counts(self) -> tuple[Int32, ...]:
        return self.length, self.shortest, self.remaining, self.illegal_at


def _joined(parts: list[Any], dtype: Any = np.int32) -> Any:
    return np.concatenate([np.empty(0, dtype), *parts])
