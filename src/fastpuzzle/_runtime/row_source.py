"""A batch's input as the user gave it, cut into chunks."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence, Set
from itertools import count, islice, zip_longest
from typing import Any, NamedTuple, TypeAlias

import numpy as np

from fastpuzzle._model.errors import InvalidInputError
from fastpuzzle._model.results import PENDING
from fastpuzzle._model.rows import MOVES_COLUMN, Column, Rows
from fastpuzzle._runtime.cancel import CancelToken
from fastpuzzle._runtime.results import ResultBuffer

Progress: TypeAlias = Callable[[int, int | None], object]

SAMPLE_ROWS = 1000

_MISSING = object()


class Inputs(NamedTuple):
    """The columns of a batch, each as any iterable."""

    starts: Iterable[Any]
    goals: Iterable[Any] | None = None
    options: Mapping[str, Iterable[Any]] = {}


class RowSource:
    """Hands out chunks. Arrays are sliced, and iterators are read only as far as needed."""

    def __init__(self, inputs: Inputs) -> None:
        columns = inputs.starts, inputs.goals, *inputs.options.values()
        given = [None if column is None else _as_column(column) for column in columns]
        present = [column for column in given if column is not None]
        if given[0] is None:
            raise InvalidInputError("a batch needs an array or an iterable of positions, not None")
        others = ["answers" if name == MOVES_COLUMN else name for name in inputs.options]
        nouns = zip(("starts", "goals", *others), given, strict=True)
        self._nouns = {noun: column for noun, column in nouns if column is not None}
        sizes = {noun: len(c) for noun, c in self._nouns.items() if not isinstance(c, Iterator)}
        if len(set(sizes.values())) > 1:
            counts = " but ".join(f"{size} {noun}" for noun, size in sizes.items())
            raise InvalidInputError(f"there are {counts}")
        self.total = sizes["starts"] if len(sizes) == len(present) else None
        self._given, self._names = given, list(inputs.options)
        self._taken = 0
        if self.total is None:
            self._records = zip_longest(*present, fillvalue=_MISSING)
            self._ahead = list(islice(self._records, SAMPLE_ROWS))

    @property
    def remaining(self) -> int | None:
        return None if self.total is None else self.total - self._taken

    @property
    def min_rows(self) -> int:
        return 1

    @property
    def rows_ahead(self) -> int:
        return len(self._ahead) if self.total is None else self.total - self._taken

    def sample(self) -> Rows:
        """The first rows, without using them up."""
        if self.total is None:
            return self._rows_of(self._ahead)
        return self._sliced(slice(SAMPLE_ROWS))

    def take(self, count: int) -> Rows:
        if self.total is None:
            records, self._ahead = self._ahead[:count], self._ahead[count:]
            records += islice(self._records, count - len(records))
            rows = self._rows_of(records)
        else:
            rows = self._sliced(slice(self._taken, self._taken + count))
        self._taken += len(rows)
        return rows

    def _rows_of(self, records: list[tuple[Any, ...]]) -> Rows:
        if any(value is _MISSING for record in records[-1:] for value in record):
            raise InvalidInputError(f"the {' and the '.join(self._nouns)} differ in number")
        fields = count()
        columns: list[Any] = [
            None if column is None else _field(records, next(fields)) for column in self._given
        ]
        return self._named(*columns)

    def _sliced(self, rows: slice) -> Rows:
        columns: list[Any] = [
            c[rows] if isinstance(c, list | np.ndarray) else None for c in self._given
        ]
        return self._named(*columns)

    def _named(self, starts: Column, goals: Column | None, *options: Column) -> Rows:
        return Rows(starts, goals, dict(zip(self._names, options, strict=True)))


def admitted_rows(results: ResultBuffer, token: CancelToken) -> Iterator[int]:
    """Yield the pending rows in order, until the chunk's time slice ends."""
    for row in np.flatnonzero(results.status == PENDING).tolist():
        if not results.may_begin(row):
            return
        token.check()
        yield row


def _field(records: Sequence[tuple[Any, ...]], index: int) -> list[Any]:
    return [record[index] for record in records]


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
