"""The live pipe: JSON Lines on standard input, each answered before the next is read."""

import codecs
import logging
import re
from collections import Counter
from collections.abc import Iterator
from typing import IO, Any

from fastpuzzle._io.destination import Write
from fastpuzzle._io.json_values import as_json
from fastpuzzle._io.request import Request
from fastpuzzle._io.source import LONGEST_ROW, check_encoding, row_too_long, undecodable
from fastpuzzle._io.verbs import Members, reply_to, results_of, verbs_of
from fastpuzzle._model.grade import VERDICTS
from fastpuzzle._model.results import STATUSES
from fastpuzzle._runtime.row_source import Progress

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


class Conversation:
    """Answers each line with one line. No request can end it.

    `blank` is a request without members. It has the puzzle and the defaults of the command.
    """

    def __init__(self, blank: Request, prefix: str | None, encoding: str | None) -> None:
        self._blank, self._prefix, self._encoding = blank, prefix, check_encoding(encoding)
        is_grading = blank.hints.moves_column is not None
        self._verb = verbs_of(blank.domain_type)["grade" if is_grading else "solve"]
        self._outcomes = VERDICTS if is_grading else STATUSES

    def run(
        self, taken: bytes, file: IO[Any], write: Write, progress: Progress | None
    ) -> dict[str, int]:
        """Return the count of each outcome."""
        _log.debug("requests are answered as they come", extra={"is_live": True})
        counts = Counter(dict.fromkeys(self._outcomes, 0))
        for number, line in enumerate(_lines(taken, file), 1):
            if line is None or line.strip():
                members, results = self._answer(line, number)
                write(as_json(reply_to(members, results, self._prefix), True).encode() + b"\n")
                counts[next(iter(results.values()))] += 1
                if progress is not None:
                    progress(counts.total(), None)
        return dict(counts)

    def _answer(self, line: bytes | None, number: int) -> tuple[Members, Members]:
        """Return the request's members, and its results."""
        try:
            members = self._read(line, number)
        except Exception as error:
            return {}, self._verb.failure(error)
        return members, results_of(self._blank._replace(members=members), self._verb)

    def _read(self, line: bytes | None, number: int) -> Members:
        from fastpuzzle._io.json_parser import parse_record

        if line is None:
            raise row_too_long(number)
        try:
            return parse_record(line.decode(self._encoding).strip().rstrip(","), number)
        except UnicodeError:
            raise undecodable(number, self._encoding) from None
