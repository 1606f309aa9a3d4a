"""A file's rows on their way through the runner: records in, CSV bytes out."""

from operator import itemgetter
from typing import Any, NamedTuple

import numpy as np

from fastpuzzle._files._write import write_results
from fastpuzzle._files.records import Records, is_empty
from fastpuzzle._shared.columns import Columns, picked
from fastpuzzle._shared.crew import Crew
from fastpuzzle._shared.errors import PuzzleError
from fastpuzzle._shared.results import STATUSES, UNSOLVABLE, Answers
from fastpuzzle._shared.rows import Rows
from fastpuzzle._shared.runner import Work


class Cells:
    """A chunk of records. It is a class of its own so that Dask does not look inside."""

    def __init__(self, records: list[list[str]]) -> None:
        self.records = records

    def __len__(self) -> int:
        return len(self.records)

    def __getitem__(self, rows: slice) -> "Cells":
        return Cells(self.records[rows])


class Written:
    """Output rows, and how many have each status."""

    def __init__(self, text: bytes, counts: list[int]) -> None:
        self.text, self.counts = text, counts

    def __len__(self) -> int:
        return sum(self.counts)


class RecordSource:
    """A fault in the file ends the rows, and waits in `fault` until those before it are done."""

    remaining = None

    def __init__(self, records: Records) -> None:
        self._records = records
        self.fault: PuzzleError | OSError | None = None

    def take(self, count: int) -> Cells:
        rows: list[list[str]] = []
        try:
            if self.fault is None:
                self._records.read_into(rows, count)
        except (PuzzleError, OSError) as error:
            self.fault = error
        return Cells(rows)

    def skip(self, count: int) -> None:
        while count and (taken := len(self.take(min(count, 10_000)))):
            count -= taken


class Sheet(NamedTuple):
    """How records become problems, and answers become rows."""

    columns: Columns
    width: int
    delimiter: str
    notation: str
    raw_cells: bool

    def problems(self, records: list[list[str]]) -> Rows:
        if not self._all_fit(records):
            records = [self._folded(cells) for cells in records]
        start, goal, capacity, _ = self.columns
        return Rows(
            _column(records, start),
            _column(records, goal) if goal else None,
            _column(records, capacity) if capacity else None,
        )

    def answer(
        self, work: Work[Rows, Answers[Any]], chunk: Cells, crew: Crew, patience: float
    ) -> Written:
        answers = work(self.problems(chunk.records), crew, patience)
        records = chunk.records[: len(answers)]
        if not self._all_fit(records):
            records = [
                [*self._folded(cells), *[""] * (self.width - len(cells))] for cells in records
            ]
        messages = [""] * len(answers)
        for row in np.flatnonzero(answers.status >= UNSOLVABLE).tolist():
            messages[row] = answers.message(row)
        moves = answers.problems.write_moves(answers.codes, answers.offsets, self.notation)
        text = write_results(
            records, answers.status, answers.lengths, moves, messages, self.raw_cells
        )
        return Written(text, np.bincount(answers.status, minlength=len(STATUSES)).tolist())

    def _all_fit(self, records: list[list[str]]) -> bool:
        return set(map(len, records)) <= {self.width}

    def _folded(self, cells: list[str]) -> list[str]:
        """Surplus cells join the capacity, as in 3,2,1, or else the last column. None is lost."""
        if len(cells) <= self.width or is_empty(cells[self.width :]):
            return cells[: self.width]
        first = self.columns.capacity[0] if self.columns.capacity else self.width - 1
        end = first + 1 + len(cells) - self.width
        return [*cells[:first], self.delimiter.join(cells[first:end]), *cells[end:]]


def _column(records: list[list[str]], columns: tuple[int, ...]) -> list[str]:
    pick = itemgetter(*columns)
    try:
        return list(map(pick, records) if len(columns) == 1 else map(",".join, map(pick, records)))
    except IndexError:  # a missing cell must not pass for an empty one, which is a blank
        return [",".join(picked(cells, columns)) for cells in records]
