"""What a job does with its rows: solving or grading, and the columns that either adds."""

from collections.abc import Callable, Sequence
from functools import partial
from itertools import chain, count
from operator import attrgetter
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
from fastpuzzle._model.results import RESULT_COLUMNS, STATUSES, Results
from fastpuzzle._model.rows import Rows
from fastpuzzle._runtime.runner import Work


class MovesField(NamedTuple):
    """A chunk's solutions, which each format writes in its own way."""

    results: Results

    def text(self) -> TextColumn:
        return self.results.problems.write_moves(self.results.codes, self.results.offsets)

    def lists(self) -> MoveLists:
        return self.results.problems.list_moves(self.results.codes, self.results.offsets)


# A count is -1 where there is none.
Field: TypeAlias = DictionaryColumn | MovesField | Int32 | Int64


def values_of(field: Field) -> list[Any]:
    """Return a field as Python values, with the moves as text."""
    if isinstance(field, MovesField):
        return list(field.text())
    return list(field.array()) if isinstance(field, DictionaryColumn) else counts_as_list(field)


class Task(NamedTuple):
    """Solving or grading. The first of its fields has each row's outcome."""

    kinds: dict[str, Kind]  # of the fields, by name
    outcomes: tuple[str, ...]
    work: Work[Rows, Any]
    fields_of: Callable[[Any], Sequence[Field]]  # takes what `work` returns


def solving(domain_type: DomainType, sample: Rows, options: Options, kind_of_moves: Kind) -> Task:
    kinds: dict[str, Kind] = dict.fromkeys(RESULT_COLUMNS, "text")
    kinds |= {"length": "count", "moves": kind_of_moves}
    if counts_solutions(sample, options):
        kinds[PATHS_COLUMN] = "large count"
    return Task(kinds, STATUSES, partial(run, domain_type, options), _fields_of)


def grading(domain_type: DomainType, sample: Rows, options: Options) -> Task:
    kinds: dict[str, Kind] = dict.fromkeys(GradeColumns._fields, "count")
    kinds |= {"verdict": "text", "message": "text"}
    return Task(kinds, VERDICTS, grader(domain_type, sample, options), attrgetter("columns"))


def _fields_of(results: Results) -> list[Field]:
    statuses = DictionaryColumn(STATUSES, results.status)
    counts = [] if results.shortest_paths is None else [results.shortest_paths]
    return [statuses, results.lengths, MovesField(results), results.messages(), *counts]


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
