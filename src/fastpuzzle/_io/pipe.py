"""The live pipe: JSON Lines on standard input, each answered before the next is read."""

import codecs
import logging
import math
import re
from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import asdict
from functools import partial
from typing import IO, Any

from fastpuzzle._engine.domain import PATHS_COLUMN, DomainType, Problem
from fastpuzzle._engine.grading import grade
from fastpuzzle._engine.moves import solution_with
from fastpuzzle._engine.paths import count_solutions
from fastpuzzle._engine.solve import solve
from fastpuzzle._io.destination import Write
from fastpuzzle._io.detect.columns import position_in
from fastpuzzle._io.detect.layout import Hints, flattened, named_columns
from fastpuzzle._io.json_values import as_json
from fastpuzzle._io.source import LONGEST_ROW, check_encoding, row_too_long, undecodable
from fastpuzzle._io.tasks import free_prefix
from fastpuzzle._model.errors import (
    InvalidInputError,
    PuzzleError,
    as_puzzle_error,
    out_of_memory,
    status_of,
)
from fastpuzzle._model.grade import VERDICTS, Grade
from fastpuzzle._model.options import Options
from fastpuzzle._model.results import STATUSES
from fastpuzzle._model.rows import MOVES_COLUMN
from fastpuzzle._runtime.row_source import Progress

_PREVIOUS = "previous"
_LIFTED = "time_limit", None  # null leaves any other option as the command has it
# It may be faulty, but is no board in braces, and is not printed over several lines.
_REQUEST = re.compile(rb"\s*\{\s*(?:[}\"']|[A-Za-z_]{2})(?![^:]*,[^:]*\}[^:]*\Z)")
_MAX_EMPTY_LINES = 100

_log = logging.getLogger("fastpuzzle")


def first_line(file: IO[Any]) -> bytes:
    """Read the first line that is not empty, with the empty lines before it, and no further."""
    taken = b""
    for _ in range(_MAX_EMPTY_LINES):
        taken += (line := _read_line(file))
        if not line or line.removeprefix(codecs.BOM_UTF8).strip():
            break
    return taken


def is_request(line: bytes) -> bool:
    return _REQUEST.match(line.removeprefix(codecs.BOM_UTF8)[:10_000]) is not None


def _read_line(file: IO[Any]) -> bytes:
    line: str | bytes = file.readline(LONGEST_ROW + 1)
    return line.encode("utf-8", "replace") if isinstance(line, str) else line


def _lines(taken: bytes, file: IO[Any]) -> Iterator[bytes | None]:
    """Yield the lines. A line that is too long is skipped, and yields None."""
    *empty, line = re.findall(rb"[^\n]*\n|[^\n]+", taken.removeprefix(codecs.BOM_UTF8))
    yield from empty
    while line:
        is_too_long = len(line) > LONGEST_ROW
        yield None if is_too_long else line
        while is_too_long and line and not line.endswith(b"\n"):
            line = _read_line(file)
        line = _read_line(file)


def read_request(
    request: dict[str, Any], domain_type: DomainType, options: Options, hints: Hints
) -> tuple[Options, object, object]:
    """Return a request's options, its start, and its submission to grade.

    A key that is named as an option is always that option. One value cannot show that it belongs
    to an ordinary column, and it may be a slip.
    """
    is_grading, cells, fields = hints.moves_column is not None, {}, {}
    flat = flattened(request, hints.nested, lambda value: value if type(value) is dict else None)
    for key, value in flat.items():
        if (option := options.named(key)) is None:
            fields[key] = value
        elif not (is_grading and option.is_for_solving):
            cells[option.name] = math.inf if (option.name, value) == _LIFTED else value
    fields.pop(_PREVIOUS, None)
    options = options.for_row(cells) if cells else options
    values, sniffer = list(fields.values()), domain_type.sniffer(options)
    try:
        columns = named_columns(list(fields), [values], sniffer, hints)
    except InvalidInputError as error:
        raise InvalidInputError(f"among the request's keys, {error}") from None
    # These are the submission, and any options beside a nested start, such as task.metric.
    own = {name: values[column] for name, column in columns.options.items()}
    submission = own.pop(MOVES_COLUMN, None)
    options = options.for_row(own) if own else options
    if (goal := position_in(values, columns.goal)) is not None:
        options = options.replace(goal=goal)
    return options, position_in(values, columns.start), submission


class Conversation:
    """A reply is its request with the results of a batch added. No request can end it."""

    def __init__(
        self,
        domain_type: DomainType,
        options: Options,
        hints: Hints,
        prefix: str | None,
        encoding: str | None,
    ) -> None:
        self._domain_type = domain_type
        self._parts = partial(read_request, domain_type=domain_type, options=options, hints=hints)
        self._prefix, self._encoding = prefix, check_encoding(encoding)
        self._is_grading = hints.moves_column is not None

    def run(
        self, taken: bytes, file: IO[Any], write: Write, progress: Progress | None
    ) -> dict[str, int]:
        """Returns the count of each outcome."""
        _log.debug("requests are answered as they come", extra={"is_live": True})
        counts: Counter[str] = Counter()
        for number, line in enumerate(_lines(taken, file), 1):
            if line is None or line.strip():
                outcome, reply = self._reply(line, number)
                write(as_json(reply, is_ascii=True).encode() + b"\n")
                counts[outcome] += 1
                if progress is not None:
                    progress(counts.total(), None)
        outcomes = VERDICTS if self._is_grading else STATUSES
        return {each: counts[each] for each in outcomes}

    def _reply(self, line: bytes | None, number: int) -> tuple[str, dict[str, Any]]:
        request: dict[str, Any] = {}
        try:
            request = self._read(line, number)
            results = self._answer(request)
        except MemoryError:
            results = self._failure(out_of_memory())
        except Exception as error:
            results = self._failure(as_puzzle_error(error))
        request.pop(_PREVIOUS, None)  # or each reply would hold all before it
        prefix = free_prefix(list(request), list(results), None)
        if self._prefix:
            with suppress(InvalidInputError):  # the request has taken a name with that prefix
                prefix = free_prefix(list(request), list(results), self._prefix)
        reply = request | {prefix + name: value for name, value in results.items()}
        return next(iter(results.values())), reply

    def _read(self, line: bytes | None, number: int) -> dict[str, Any]:
        from fastpuzzle._io.json_parser import parse_record

        if line is None:
            raise row_too_long(number)
        try:
            return parse_record(line.decode(self._encoding).strip().rstrip(","), number)
        except UnicodeError:
            raise undecodable(number, self._encoding) from None

    def _failure(self, error: PuzzleError) -> dict[str, Any]:
        if self._is_grading:
            return asdict(Grade("invalid", None, None, None, None, str(error)))
        return {"status": status_of(error), "length": None, "moves": None, "message": str(error)}

    def _answer(self, request: dict[str, Any]) -> dict[str, Any]:
        options, start, submission = self._parts(request)
        if self._is_grading:
            return asdict(grade(self._domain_type, start, submission, options))
        problem = self._domain_type.parse(start, options)
        solution = solve(problem, self._previous(problem, request.get(_PREVIOUS)))
        notation = problem.domain.notation
        moves = notation.as_json(solution)
        return {
            "status": "optimal" if solution.optimal else "unproven",
            "length": len(solution),
            "moves": moves if isinstance(moves, list) else notation.tokens(solution),
            "message": "",
        } | ({PATHS_COLUMN: count_solutions(problem)} if options.counts_solutions else {})

    def _previous(self, problem: Problem, previous: object) -> Any:
        """Rebuild an earlier solution from an earlier reply, or from the moves of one."""
        start = None
        try:
            if isinstance(previous, dict):
                reply, names = previous, [key for key in previous if key.endswith(MOVES_COLUMN)]
                previous = reply[names[-1]] if names else None
                start = None if previous is None else self._parts(reply)[1]
            return None if previous is None else solution_with(problem, previous, start)
        except InvalidInputError as error:
            raise InvalidInputError(f"{_PREVIOUS}: {error}") from None
