"""What a job does with its rows: solving or grading, and the columns that either adds."""

from collections.abc import Callable, Sequence
from functools import partial
from itertools import chain, count
from typing import Any, NamedTuple, TypeAlias

from fastpuzzle._engine.domain import PATHS_COLUMN, DomainType
from fastpuzzle._engine.grading import grader
from fastpuzzle._engine.run import counts_solutions, run
from fastpuzzle._model import Int32, Int64
from fastpuzzle._model.column import TextColumn
from fastpuzzle._model.errors import InvalidInputError, brief
from fastpuzzle._model.fields import DictionaryColumn, Kind, MoveLists, counts_as_list
from fastpuzzle._model.grade import VERDICTS, GradeColumns
from fastpuzzle._model.options import Options
from fastpuzzle._model.results import STATUSES, Results
from fastpuzzle._model.rows import Rows
from fastpuzzle._runtime.results import TimeSlice
from fastpuzzle._runtime.threads import ThreadPool


class MovesField(NamedTuple):
    """A chunk's solutions, which each format writes in its own way."""

    answers: Results

    def text(self) -> TextColumn:
        return self.answers.problems.write_moves(self.answers.codes, self.answers.offsets)

    def lists(self) -> MoveLists:
        return self.answers.problems.list_moves(self.answers.codes, self.answers.offsets)


Field: TypeAlias = (
    DictionaryColumn | MovesField | Int32 | Int64
)  # a count is -1 where there is none


def values_of(field: Field) -> list[Any]:
    """Return a field as Python values, with the moves as text."""
    if isinstance(field, MovesField):
        return list(field.text())
    return list(field.array()) if isinstance(field, DictionaryColumn) else counts_as_list(field)


class Task(NamedTuple):
    """The first of the fields has each row's outcome."""

    kinds: dict[str, Kind]  # of the fields, by name
    outcomes: tuple[str, ...]
    work: Callable[[Rows, ThreadPool, TimeSlice], list[Field]]


def solving(domain_type: DomainType, sample: Rows, options: Options, kind_of_moves: Kind) -> Task:
    kinds: dict[str, Kind] = {"status": "text", "length": "count", "moves": kind_of_moves}
    kinds["message"] = "text"
    if counts_solutions(sample, options):
        kinds[PATHS_COLUMN] = "large count"
    return Task(kinds, STATUSES, partial(_solve, domain_type, options))


def grading(domain_type: DomainType, sample: Rows, options: Options) -> Task:
    kinds: dict[str, Kind] = dict.fromkeys(GradeColumns._fields, "count")
    kinds["verdict"] = kinds["message"] = "text"
    return Task(kinds, VERDICTS, partial(_grade, grader(domain_type, sample, options)))


def _solve(*arguments: Any) -> list[Field]:
    answers = run(*arguments)
    statuses, moves = DictionaryColumn(STATUSES, answers.status), MovesField(answers)
    counts = [] if answers.shortest_paths is None else [answers.shortest_paths]
    return [statuses, answers.lengths, moves, answers.messages(), *counts]


def _grade(grade: Any, *work: Any) -> list[Field]:
    return list(grade(*work).columns)


def free_prefix(names: Sequence[str], results: Sequence[str], wanted: str | None) -> str:
    """Choose a prefix that keeps the names of the result columns apart from the input's."""
    taken = {name.strip().casefold() for name in names}

    def is_free(prefix: str) -> bool:
        return not any((prefix + name).casefold() in taken for name in results)

    if wanted is None:
        numbered = (f"fastpuzzle{number}_" for number in count(2))
        return next(filter(is_free, chain(("", "fastpuzzle_"), numbered)))
    if not is_free(wanted):
        raise InvalidInputError(f"with the prefix {brief(wanted)}, a result column's name is taken")
    return wanted
