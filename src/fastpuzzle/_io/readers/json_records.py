"""Parsing JSON text into records: one a line, an array of them, or one after another."""

import json
import re
from collections.abc import Iterable, Iterator
from itertools import chain, islice
from typing import Any, NamedTuple

from fastpuzzle._io.detect.columns import GOAL_NAMES, START_NAMES
from fastpuzzle._io.json_values import (
    MAX_NESTING,
    check_size,
    describe,
    read_record,
    read_value,
)
from fastpuzzle._io.records import split_lines
from fastpuzzle._io.source import LONGEST_ROW, Text, row_too_long
from fastpuzzle._model.errors import InvalidInputError, PuzzleError
from fastpuzzle._model.sniffer import Sniffer
from fastpuzzle._model.text import simplified

UNREAD = "unread"  # the key that holds the text of a line that is not valid JSON

_COMMENT_MARKS = "#", "//", "```"  # these begin comment lines and Markdown fences
_SPACE = re.compile(rf"(?:\s+|(?:{'|'.join(_COMMENT_MARKS)})[^\r\n]*[\r\n])*+")
_RECORDS = re.compile(rf'(?:\[{_SPACE.pattern})?\{{\s*(?:"(?:[^"\\\n]|\\.)*"\s*:|\}})')
_TOO_DEEP = re.compile(rf"(?:\s*\[){{{MAX_NESTING + 2}}}")
_TWO_LINES = re.compile(r"\{[^\r\n]*[\r\n]+\{")
_LINE_BREAK = re.compile(r"[\r\n]\s*")
_SNIFFED_ITEMS = 20


class JsonRecord(NamedTuple):
    members: dict[str, Any]
    text: str | None = None  # as it was written, on one line
    error: str | None = None


def holds_records(start: str, sniffer: Sniffer) -> bool:
    """Whether a file that begins with this text holds JSON objects, or an array of positions."""
    if _RECORDS.match(start, _after_space(start)) or start.strip() == "[]":
        return True
    if not start.lstrip().startswith("["):
        return False
    if _TOO_DEEP.match(start) and "\n" not in start.strip():  # so that it is refused as JSON
        return True
    stream, items = _Stream([start]), list[Any]()
    try:
        items += (item for item, _ in islice(stream.array(), _SNIFFED_ITEMS))
    except PuzzleError:  # the start may end within an item
        return len(items) > 1 and _are_positions(items, sniffer)
    return (len(items) == _SNIFFED_ITEMS or not stream.peek()) and _are_positions(items, sniffer)


def _after_space(text: str, start: int = 0) -> int:
    space = _SPACE.match(text, start)
    return space.end() if space else start


def _are_positions(items: list[Any], sniffer: Sniffer) -> bool:
    """Whether the items are positions, and not the rows or the stacks of one position."""
    sample = items[:_SNIFFED_ITEMS]
    held = sum(
        sniffer.is_position(item)
        for item in sample
        if sniffer.has_grids
        or _has_lists(item)
        or (isinstance(item, str) and sniffer.is_attempt(item))
    )
    return 2 * held > len(sample)


def _has_lists(value: object) -> bool:
    return isinstance(value, list) and any(isinstance(item, list) for item in value)


def read_records(text: Text, sniffer: Sniffer) -> Iterator[JsonRecord]:
    """Yield the records. A bad line of JSON Lines is a record with an error; other JSON raises."""
    records = _from_lines(text) if _is_lines(text.start) else _from_values(text, sniffer)
    head: list[JsonRecord] = []
    try:
        head += islice(records, 2)
    except PuzzleError:
        yield from head
        raise
    if len(head) == 1 and (inner := _unwrapped(head[0].members, sniffer)):
        head = inner
    yield from chain(head, records)


def _is_lines(start: str) -> bool:
    """Whether a file that begins with this text is JSON Lines."""
    start = start[_after_space(start) :]
    first_line = re.split(r"[\r\n]", start, maxsplit=1)[0].rstrip(" \t,")
    if _TWO_LINES.match(start):
        return True
    try:
        return first_line[:1] == "{" and read_value(first_line, 0)[1] == len(first_line)
    except ValueError:
        return False


def _from_lines(text: Text) -> Iterator[JsonRecord]:
    lines = chain.from_iterable(map(split_lines, text))
    for number, line in enumerate(map(str.strip, lines), 1):
        if line and not line.startswith(_COMMENT_MARKS):
            try:
                members = read_record(line, number)
            except InvalidInputError as error:
                yield JsonRecord({UNREAD: line}, None, str(error))
            else:
                yield JsonRecord(members, line.rstrip(" \t,"))


def _from_values(text: Text, sniffer: Sniffer) -> Iterator[JsonRecord]:
    stream = _Stream(text.pieces())
    while mark := stream.peek():
        for value, written in stream.array() if mark == "[" else [stream.value()]:
            if isinstance(value, dict):
                yield JsonRecord(value, _LINE_BREAK.sub(" ", written))  # no string has a raw break
            else:
                yield JsonRecord({sniffer.noun: value})
        stream.accept(",")


def _unwrapped(members: dict[str, Any], sniffer: Sniffer) -> list[JsonRecord] | None:
    """Find the records inside a file's only object, or return None if it is itself a record.

    The object may hold a list of records, or a list for each column. Each record gets the object's
    other keys.
    """
    if members.keys() - {"index"} == {"columns", "data"}:
        raise InvalidInputError(
            'this is pandas\' layout orient="split", which is not read; write orient="records"'
        )
    lists = {key: value for key, value in members.items() if isinstance(value, list) and value}
    of_objects = [key for key, value in lists.items() if all(type(item) is dict for item in value)]
    positions = [key for key, value in lists.items() if _are_positions(value, sniffer)]
    items: Iterable[dict[str, Any]]
    if len(of_objects) == 1:
        items, used = lists[of_objects[0]], of_objects
    elif positions:
        used = [
            key
            for key, value in lists.items()
            if len(value) == len(lists[positions[0]])
            and (
                key in positions
                or not (simplified(key) in GOAL_NAMES and sniffer.is_position(value))
            )
        ]
        rows = zip(*map(lists.__getitem__, used), strict=True)
        items = (dict(zip(used, row, strict=True)) for row in rows)
    else:
        return None
    shared = {key: value for key, value in members.items() if key not in used}
    is_one_problem = not START_NAMES.isdisjoint(map(simplified, shared))
    return None if is_one_problem else [JsonRecord(shared | item) for item in items]


class _Stream:
    """Parses JSON values from pieces of text, and holds little more than one value's text."""

    def __init__(self, pieces: Iterable[str]) -> None:
        self._pieces, self._text, self._at, self._line = iter(pieces), "", 0, 1

    def peek(self) -> str:
        """The next character that is no space, or "" at the end."""
        while True:
            self._at = _after_space(self._text, self._at)
            ahead = self._text[self._at : self._at + 3]
            is_open_comment = ahead.startswith(_COMMENT_MARKS)  # its line has not ended yet
            if (len(ahead) == 3 and not is_open_comment) or not self._read_more():
                return "" if is_open_comment else ahead[:1]

    def accept(self, mark: str) -> bool:
        is_next = self.peek() == mark
        self._at += is_next
        return is_next

    def array(self) -> Iterator[tuple[Any, str]]:
        self.accept("[")
        while not self.accept("]"):
            yield self.value()
            if not self.accept(",") and self.peek() != "]":
                why = "needs a comma between two items" if self.peek() else "ends within an array"
                raise InvalidInputError(f"line {self._line_at(self._at)} {why}")

    def value(self) -> tuple[Any, str]:
        """Parse the next value. Returns it with its text."""
        self.peek()
        while True:
            try:
                if not self._at:  # so once for each text that is held
                    check_size(self._text)
                value, end = read_value(self._text, self._at)
            except json.JSONDecodeError as error:
                if _may_be_truncated(error) and self._read_more():
                    continue
                line = self._line_at(error.pos)
                raise InvalidInputError(f"line {line} is not JSON: {describe(error)}") from None
            except InvalidInputError as error:
                raise InvalidInputError(f"line {self._line_at(self._at)} {error}") from None
            if end + 2 < len(self._text) or not self._read_more():  # a number may go on, as in 1e+
                written, self._at = self._text[self._at : end], end
                return value, written

    def _read_more(self) -> bool:
        """Multiply the text that is held, so that a long value is parsed only a few times."""
        held = len(self._text) - self._at
        if held > LONGEST_ROW:
            raise row_too_long(self._line_at(self._at))
        more, size = [], 0
        while (
            size <= min(3 * held, LONGEST_ROW - held)
            and (piece := next(self._pieces, None)) is not None
        ):
            more.append(piece)
            size += len(piece)
        if size:
            self._line = self._line_at(self._at)
            self._text, self._at = "".join([self._text[self._at :], *more]), 0
        return bool(size)

    def _line_at(self, place: int) -> int:
        return self._line + self._text.count("\n", 0, place)


def _may_be_truncated(error: json.JSONDecodeError) -> bool:
    return error.msg.startswith("Unterminated") or len(error.doc) - error.pos < len("-Infinity ")
