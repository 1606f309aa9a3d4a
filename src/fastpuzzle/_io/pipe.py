"""The live pipe: JSON Lines on standard input, each answered before the next is read."""

import codecs
import logging
import re
from collections import Counter
from collections.abc import Iterator
from typing import IO, Any

from fastpuzzle._io.destination import Write
from fastpuzzle._io.request import Request
from fastpuzzle._io.source import LONGEST_ROW, row_too_long, undecodable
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


def converse(
    taken: bytes,
    file: IO[Any],
    encoding: str,
    blank: Request,
    prefix: str | None,
    write: Write,
    progress: Progress | None,
) -> dict[str, int]:
    """Answer each line with one line, and return the count of each outcome. No request can end it.

    `blank` is a request without members. It has the puzzle and the defaults of the command.
    """
    _log.debug("requests are answered as they come", extra={"is_live": True})
    is_grading = blank.hints.moves_column is not None
    verb = verbs_of(blank.domain_type)["grade" if is_grading else "solve"]
    counts = Counter(dict.fromkeys(VERDICTS if is_grading else STATUSES, 0))
    for number, line in enumerate(_lines(taken, file), 1):
        if line is not None and not line.strip():
            continue
        try:
            members = _members(line, number, encoding)
        except Exception as error:
            members, results = {}, verb.failure(error)
        else:
            results = results_of(blank._replace(members=members), verb)
        write(reply_to(members, results, prefix).encode() + b"\n")
        counts[next(iter(results.values()))] += 1
        if progress is not None:
            progress(counts.total(), None)
    return dict(counts)


def _members(line: bytes | None, number: int, encoding: str) -> Members:
    from fastpuzzle._io.json_parser import parse_record

    if line is None:
        raise row_too_long(number)
    try:
        return parse_record(line.decode(encoding).strip().rstrip(","), number)
    except UnicodeError:
        raise undecodable(number, encoding) from None
