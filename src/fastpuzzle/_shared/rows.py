"""A batch's input as the user gave it, cut into chunks."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence, Set, Sized
from itertools import islice, zip_longest
from typing import TYPE_CHECKING, Any, NamedTuple, Self, TypeAlias, TypeVar

import numpy as np
from numpy.typing import NDArray

from fastpuzzle._shared.errors import InvalidInputError
from fastpuzzle._shared.runner import Work, run_in_order

if TYPE_CHECKING:
    from concurrent.futures import Executor

Column: TypeAlias = list[Any] | NDArray[Any]
Progress: TypeAlias = Callable[[int, int | None], object]
Result = TypeVar("Result", bound=Sized)

_MISSING = object()


class Rows:
    """Unread starts, with a goal and a capacity for each where the batch has those."""

    def __init__(
        self, starts: Column, goals: Column | None = None, capacities: Column | None = None
    ) -> None:
        self.starts, self.goals, self.capacities = starts, goals, capacities

    def __len__(self) -> int:
        return len(self.starts)

    def __getitem__(self, rows: slice) -> Self:
        goals, capacities = (
            None if column is None else column[rows] for column in (self.goals, self.capacities)
        )
        return type(self)(self.starts[rows], goals, capacities)


class Inputs(NamedTuple):
    """The columns of a batch, each as any iterable."""

    starts: Iterable[Any]
    goals: Iterable[Any] | None = None
    capacities: Iterable[Any] | None = None


class RowSource:
    """Hands out chunks. Arrays are sliced, and iterators are read only as far as needed."""

    def __init__(self, inputs: Inputs) -> None:
        given = [None if column is None else _as_column(column) for column in inputs]
        present = [column for column in given if column is not None]
        if given[0] is None:
            raise InvalidInputError("a batch needs an array or an iterable of positions, not None")
        sizes = [len(column) for column in present if not isinstance(column, Iterator)]
        if len(set(sizes)) > 1:
            raise InvalidInputError(f"there are {sizes[0]} starts but {sizes[1]} goals")
        self.total = sizes[0] if len(sizes) == len(present) else None
        self._given = given
        self._taken = 0
        if self.total is None:
            self._records = zip_longest(*present, fillvalue=_MISSING)
            self._ahead = list(islice(self._records, 1000))

    @property
    def remaining(self) -> int | None:
        return None if self.total is None else self.total - self._taken

    def sample(self) -> Column:
        """The first starts, without using them up."""
        starts = self._given[0]
        if self.total is None:
            return [record[0] for record in self._ahead]
        assert isinstance(starts, list | np.ndarray)
        return starts[:1000]

    def take(self, count: int) -> Rows:
        columns: list[Any]
        if self.total is None:
            records, self._ahead = self._ahead[:count], self._ahead[count:]
            records += islice(self._records, count - len(records))
            if any(value is _MISSING for record in records[-1:] for value in record):
                raise InvalidInputError("the starts and the goals differ in number")
            fields = iter(range(3))
            columns = [
                None if column is None else _field(records, next(fields)) for column in self._given
            ]
        else:
            rows = slice(self._taken, self._taken + count)
            columns = [c[rows] if isinstance(c, list | np.ndarray) else None for c in self._given]
        self._taken += len(columns[0])
        return Rows(*columns)


def gather(
    work: Work[Rows, Result],
    source: RowSource,
    threads: int | None,
    progress: Progress | None,
    executor: "Executor | None",
    in_flight: int | None,
) -> list[Result]:
    """The results for all rows of the source, in order."""
    parts, done = [], 0
    results = run_in_order(work, source, threads=threads, executor=executor, in_flight=in_flight)
    try:
        for part in results:
            parts.append(part)
            done += len(part)
            if progress is not None:
                progress(done, source.total)
    finally:
        results.close()
    return parts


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
        "for a single position use solve_slide or solve_dango, and for a file solve_csv"
    )
