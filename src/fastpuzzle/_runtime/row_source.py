"""A batch's input as the user gave it, cut into chunks."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence, Set
from itertools import chain, islice, zip_longest
from typing import Any, TypeAlias

import numpy as np

from fastpuzzle._model.errors import InvalidInputError
from fastpuzzle._model.results import PENDING
from fastpuzzle._model.rows import MOVES_COLUMN, Column, Rows
from fastpuzzle._runtime.cancel import CancelToken
from fastpuzzle._runtime.results import ResultBuffer

Progress: TypeAlias = Callable[[int, int | None], object]

SAMPLE_ROWS = 1000

_MISSING = object()


class RowSource:
    """Hands out chunks. Arrays are sliced, and iterators are read only as far as needed.

    Attributes:
        total: the number of rows, unless a column is an iterator.
    """

    min_rows = 1

    def __init__(self, starts: Any, goals: Any = None, options: Mapping[str, Any] = {}) -> None:
        if starts is None:
            raise InvalidInputError("a batch needs an array or an iterable of positions, not None")
        given = {"starts": starts, "goals": goals, **options}
        columns = {name: _as_column(each) for name, each in given.items() if each is not None}
        sizes = {name: len(c) for name, c in columns.items() if not isinstance(c, Iterator)}
        if len(set(sizes.values())) > 1:
            counts = " but ".join(f"{size} {_noun(name)}" for name, size in sizes.items())
            raise InvalidInputError(f"there are {counts}")
        self.total = sizes["starts"] if len(sizes) == len(columns) else None
        self._names, self._taken = list(columns), 0
        if self.total is None:
            records = zip_longest(*columns.values(), fillvalue=_MISSING)
            first = list(islice(records, SAMPLE_ROWS))
            self._first_rows, self._records = self._rows_of(first), chain(first, records)
        else:
            self._first_rows = _as_rows(**columns)  # which are all of them

    @property
    def remaining(self) -> int | None:
        return None if self.total is None else self.total - self._taken

    @property
    def rows_ahead(self) -> int:
        return max(0, len(self._first_rows) - self._taken)

    def sample(self) -> Rows:
        """The first rows, without using them up."""
        return self._first_rows[:SAMPLE_ROWS]

    def take(self, count: int) -> Rows:
        if self.total is None:
            rows = self._rows_of(list(islice(self._records, count)))
        else:
            rows = self._first_rows[self._taken : self._taken + count]
        self._taken += len(rows)
        return rows

    def _rows_of(self, records: list[tuple[Any, ...]]) -> Rows:
        if any(value is _MISSING for record in records[-1:] for value in record):
            nouns = " and the ".join(map(_noun, self._names))
            raise InvalidInputError(f"the {nouns} differ in number")
        return _as_rows(**{name: [r[n] for r in records] for n, name in enumerate(self._names)})


def _as_rows(starts: Any, goals: Any = None, **options: Any) -> Rows:
    return Rows(starts, goals, options)


def _noun(column: str) -> str:
    return "answers" if column == MOVES_COLUMN else column


def admitted_rows(results: ResultBuffer, token: CancelToken) -> Iterator[int]:
    """Yield the pending rows in order, until the chunk's time slice ends."""
    for row in np.flatnonzero(results.status == PENDING).tolist():
        if not results.may_begin(row):
            return
        token.check()
        yield row


def _as_column(values: Iterable[Any]) -> Column | Iterator[Any]:
    if isinstance(values, np.ma.MaskedArray):
        return list(values.tolist())
    if hasattr(values, "__array__"):
        array = np.asarray(values)
        if array.ndim:
            return array
    elif isinstance(values, Sequence) and not isinstance(values, str | bytes):
        return list(values)
    elif isinstance(values, Iterable) and not isinstance(values, str | bytes | Mapping):
        return list(values) if isinstance(values, Set) else iter(values)
    raise InvalidInputError(
        f"a batch needs an array or an iterable of positions, not one {type(values).__name__}; "
        "for a single position use solve_slide or the like, and for a file solve_file"
    )
