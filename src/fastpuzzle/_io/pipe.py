"""The live pipe: JSON Lines on standard input, each answered before the next is read."""

import codecs
import logging
import re
import warnings
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import asdict
from typing import IO, Any

from fastpuzzle._io.destination import Write
from fastpuzzle._io.detect.columns import LIKELY_GOAL, picked, simplified
from fastpuzzle._io.detect.layout import Hints, named_columns
from fastpuzzle._io.json_values import as_json, read_record
from fastpuzzle._io.lines import LONGEST_ROW, check_encoding, row_too_long, undecodable
from fastpuzzle._io.tasks import free_prefix
from fastpuzzle._model.batch import MOVES_COLUMN, STATUSES
from fastpuzzle._model.errors import (
    InvalidInputError,
    PuzzleError,
    as_puzzle_error,
    brief,
    out_of_memory,
    status_of,
    warn,
)
from fastpuzzle._model.grade import VERDICTS, Grade
from fastpuzzle._model.puzzle import FOR_SOLVING_ONLY, Moves, Puzzle, Question
from fastpuzzle._runtime.rows import Progress

_PREVIOUS = "previous"
# It may be faulty, but is no board in braces, and is not printed over several lines.
_REQUEST = re.compile(rb"\s*\{\s*(?:[}\"']|[A-Za-z_]{2})(?![^:]*,[^:]*\}[^:]*\Z)")
_MOST_EMPTY_LINES = 100

_log = logging.getLogger("fastpuzzle")


def first_line(file: IO[Any]) -> bytes:
    """With the empty lines before it. It waits for no more than that."""
    taken = b""
    for _ in range(_MOST_EMPTY_LINES):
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
    """None for one that is too long, of which no more is held."""
    *empty, line = re.findall(rb"[^\n]*\n|[^\n]+", taken.removeprefix(codecs.BOM_UTF8))
    yield from empty
    while line:
        is_too_long = len(line) > LONGEST_ROW
        yield None if is_too_long else line
        while is_too_long and line and not line.endswith(b"\n"):
            line = _read_line(file)
        line = _read_line(file)


class Conversation:
    """A reply is its request with the results of a batch added. No request can end it."""

    def __init__(
        self,
        puzzle: Puzzle,
        reopen: Callable[[dict[str, Any]], Puzzle],
        hints: Hints,
        prefix: str | None,
        encoding: str | None,
    ) -> None:
        self._puzzle, self._reopen, self._hints = puzzle, reopen, hints
        self._prefix, self._encoding = prefix, check_encoding(encoding)
        self._is_grading = hints.moves_column is not None
        unread = {"goal", *(FOR_SOLVING_ONLY if self._is_grading else ())}
        self._options = {simplified(name): name for name in puzzle.keywords - unread}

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
        with warnings.catch_warnings(record=True) as doubts:
            warnings.simplefilter("always", UserWarning)
            try:
                request = self._read(line, number)
                results = self._answer(request)
            except MemoryError:
                results = self._failure(out_of_memory())
            except Exception as error:
                results = self._failure(as_puzzle_error(error))
        remarks = [results["message"], *(f"warning: {doubt.message}" for doubt in doubts)]
        results["message"] = "; ".join(filter(None, dict.fromkeys(remarks)))
        request.pop(_PREVIOUS, None)  # or each reply would hold all before it
        prefix = free_prefix(list(request), list(results), None)
        if self._prefix:
            with suppress(InvalidInputError):  # the request has taken a name with that prefix
                prefix = free_prefix(list(request), list(results), self._prefix)
        reply = request | {prefix + name: value for name, value in results.items()}
        return next(iter(results.values())), reply

    def _read(self, line: bytes | None, number: int) -> dict[str, Any]:
        if line is None:
            raise row_too_long(number)
        try:
            return read_record(line.decode(self._encoding).strip(), number)
        except UnicodeError:
            raise undecodable(number, self._encoding) from None

    def _failure(self, error: PuzzleError) -> dict[str, Any]:
        if self._is_grading:
            return asdict(Grade("invalid", None, None, None, None, str(error)))
        return {"status": status_of(error), "length": None, "moves": None, "message": str(error)}

    def _answer(self, request: dict[str, Any]) -> dict[str, Any]:
        start, answer, options = self._parts(request)
        puzzle = self._reopen(options) if options else self._puzzle
        question = puzzle.ask(start, lax=False)
        if self._is_grading:
            return asdict(puzzle.grade(start, answer))
        solution = question.solve(question.start, self._previous(question, request.get(_PREVIOUS)))
        moves = question.listed(solution)
        return {
            "status": "optimal" if solution.optimal else "unproven",
            "length": len(solution),
            "moves": moves if isinstance(moves, list) else question.words(solution),
            "message": "",
        } | question.further_results()

    def _parts(self, request: dict[str, Any]) -> tuple[object, object, dict[str, Any]]:
        """Its start, its answer to grade, and its own options with its goal."""
        options, fields = {}, {}
        for key, value in request.items():
            if name := self._options.get(simplified(key)):
                if value is not None or name == "time_limit":
                    options[name] = value
            elif key != _PREVIOUS:
                fields[key] = value
        keys, values = list(fields), list(fields.values())
        appearance = self._puzzle.appearance
        try:
            columns = named_columns(keys, [values], appearance, self._hints)
        except InvalidInputError as error:
            raise InvalidInputError(f"among the request's keys, {error}") from None
        start, goal = (_joined(picked(values, where)) for where in columns[:2])
        if goal is not None:
            options["goal"] = goal
        elif not columns.goal and "goal" in appearance.row_options:
            for key in (key for key in keys if LIKELY_GOAL.fullmatch(simplified(key))):
                warn(f'{brief(key)} holds no position, and is not read; a goal goes under "goal"')
        answer = values[columns.options[MOVES_COLUMN]] if self._is_grading else None
        return start, answer, options

    def _previous(self, question: Question, previous: object) -> Moves | None:
        """It is an earlier reply, or the moves of one."""
        start: Any = None
        try:
            if isinstance(previous, dict):
                reply, names = previous, [key for key in previous if key.endswith(MOVES_COLUMN)]
                previous = reply[names[-1]] if names else None
                start = None if previous is None else self._parts(reply)[0]
            return None if previous is None else question.ending_with(previous, start)
        except InvalidInputError as error:
            raise InvalidInputError(f"{_PREVIOUS}: {error}") from None


def _joined(cells: list[object]) -> object:
    return cells if len(cells) > 1 else next(iter(cells), None)
