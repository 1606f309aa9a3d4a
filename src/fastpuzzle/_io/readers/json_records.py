"""Splitting JSON text into records: one a line, an array of them, or one after another."""

import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from itertools import chain, islice
from typing import Any, NamedTuple

import msgspec

from fastpuzzle._io._measure import measure
from fastpuzzle._io.detect.json_layouts import SNIFFED_ITEMS, are_positions, are_rows, unwrapped
from fastpuzzle._io.detect.layout import Hints
from fastpuzzle._io.json_parser import (
    Members,
    items_of,
    parse_clean_objects,
    parse_object,
    parse_value,
    value_of,
)
from fastpuzzle._io.json_values import as_json
from fastpuzzle._io.records import split_lines
from fastpuzzle._io.source import LONGEST_ROW, Text, row_too_long
from fastpuzzle._model.errors import InvalidInputError, PuzzleError
from fastpuzzle._model.sniffer import Sniffer

_UNREAD = "unread"  # the key that holds the text of a line that is not valid JSON
_COMMENT_MARKS = "#", "//", "```"  # these begin comment lines and Markdown fences
_SPACE = rf"(?:\s+|(?:{'|'.join(_COMMENT_MARKS)})[^\r\n]*[\r\n])*+"
_SKIPPED = re.compile(_SPACE)
_RECORDS = re.compile(
    rf'{_SPACE}(?:(?:\[{_SPACE})?\{{\s*(?:"(?:[^"\\\n]|\\.)*"\s*:|\}})|\[\]\s*\Z|\[{{34}})'
)
_OPENING = re.compile(r"\{[^:]{1,200}:")
_FIRST_LINE = re.compile(rf"{_SPACE}(\{{[^\r\n]*)([\r\n]+\{{)?")


class Parsed(NamedTuple):
    """Consecutive records."""

    texts: list[str]  # each on one line
    rows: list[Members]
    error: InvalidInputError | None = None  # of a faulty line, which comes alone


def holds_records(start: str, sniffer: Sniffer) -> bool:
    """Whether a file that begins with this text holds JSON objects, or an array of problems."""
    if _RECORDS.match(start):
        return True
    items = _first_items(start)
    return are_positions(items, sniffer) or are_rows(items, sniffer)


def _first_items(start: str) -> list[Any]:
    """The first items of the array that the file is. There are none if it is something else."""
    stream, items = _Stream([start]), list[Any]()
    try:
        for _ in islice(stream.array(), SNIFFED_ITEMS) if stream.peek() == "[" else ():
            items.append(parse_value(*stream.value()))
    except PuzzleError:  # the start may end within an item
        return items if len(items) > 1 else []
    return items if len(items) == SNIFFED_ITEMS or not stream.peek() else []


def read_records(text: Text, sniffer: Sniffer, hints: Hints) -> Iterator[Parsed]:
    """Yield the records. A bad line of JSON Lines is a record with an error; other JSON raises."""
    parts = _from_lines(text) if _is_lines(text.start) else _from_values(text, sniffer)
    head: list[Parsed] = []
    try:
        head += islice(parts, 2)
    except PuzzleError:
        yield from head
        raise
    texts = [text for part in head for text in part.texts]
    if len(texts) == 1 and (inner := unwrapped(value_of(texts[0]), sniffer, hints)):
        yield from (_one(as_json(record), 1) for record in inner)
    else:
        yield from chain(head, parts)


def _one(text: str, line: int) -> Parsed:
    text, members = parse_object(text, line)
    return Parsed([text], [members])


def _is_lines(start: str) -> bool:
    """Whether the first line is a whole object, or else the second begins another."""
    with suppress(InvalidInputError):
        if found := _FIRST_LINE.match(start):
            return bool(found[2] or parse_object(found[1].rstrip(" \t,"), 1))
    return False


def _from_lines(text: Text) -> Iterator[Parsed]:
    first = 1
    for block in text:
        lines = list(map(str.strip, split_lines(block)))
        if rows := parse_clean_objects(texts := list(filter(None, lines))):
            yield Parsed(texts, rows)
        else:
            for number, line in enumerate(lines, first):
                if line and not line.startswith(_COMMENT_MARKS):
                    yield _from_line(line, number)
        first += len(lines)


def _from_line(line: str, number: int) -> Parsed:
    try:
        return _one(line.rstrip(" \t,"), number)
    except InvalidInputError as error:
        return _one(as_json({_UNREAD: line}), number)._replace(error=error)


def _from_values(text: Text, sniffer: Sniffer) -> Iterator[Parsed]:
    stream, has_rows = _Stream(text.pieces()), are_rows(_first_items(text.start), sniffer)
    while mark := stream.peek():
        for _ in stream.array() if mark == "[" else [None]:
            if run := mark == "[" and stream.clean_run():
                yield run
                continue
            item, line = stream.value()
            if has_rows and item[:1] == "[":
                cells = enumerate(parse_value(item, line), 1)
                item = as_json({f"column{number}": cell for number, cell in cells})
            elif item[:1] != "{":
                item = f'{{"{sniffer.noun}": {item}}}'
            written, members = parse_object(item, line)
            yield Parsed([msgspec.json.format(written, indent=0)], [members])
        stream.accept(",")


class _Stream:
    """Splits pieces of text into JSON values, and holds little more than one value's text."""

    def __init__(self, pieces: Iterable[str]) -> None:
        self._pieces, self._text, self._at, self._line = iter(pieces), "", 0, 1
        self._has_tried_run = False

    def peek(self) -> str:
        """The next character that is no space, or "" at the end."""
        while True:
            if skipped := _SKIPPED.match(self._text, self._at):
                self._take(skipped.end())
            ahead = self._text[self._at : self._at + 3]
            is_open_comment = ahead.startswith(_COMMENT_MARKS)  # its line has not ended yet
            if (len(ahead) == 3 and not is_open_comment) or not self._read_more():
                return "" if is_open_comment else ahead[:1]

    def accept(self, mark: str) -> bool:
        is_next = self.peek() == mark
        self._at += is_next
        return is_next

    def array(self) -> Iterator[None]:
        """Pause before each item of an array. The caller then takes one item, or a run of them."""
        self.accept("[")
        while not self.accept("]"):
            yield
            if not self.accept(",") and self.peek() != "]":
                why = "needs a comma between two items" if self.peek() else "ends within an array"
                raise InvalidInputError(f"line {self._line} {why}")

    def value(self) -> tuple[str, int]:
        """Return the text of the value that `peek` has found, and its first line."""
        while True:
            try:
                end, line = measure(self._text, self._at)[0], self._line
            except InvalidInputError as error:
                raise InvalidInputError(f"line {self._line} {error}") from None
            if end < len(self._text) or not self._read_more():
                return self._take(end), line

    def clean_run(self) -> Parsed | None:
        """The fast path: take the objects up to the last that begins as the next one does.

        If that place is within an object, the run is no JSON. It is tried once for each text.
        """
        opening = not self._has_tried_run and _OPENING.match(self._text, self._at)
        if not opening:
            return None
        self._has_tried_run = True
        run = self._text[self._at : self._text.rfind(opening[0])].rstrip().removesuffix(",")
        with suppress(msgspec.DecodeError, RecursionError):
            items = items_of(msgspec.json.format(f"[{run}]", indent=0))
            if rows := parse_clean_objects(texts := [str(item, "utf-8") for item in items]):
                self._take(self._at + len(run))
                return Parsed(texts, rows)
        return None

    def _take(self, end: int) -> str:
        taken, self._at = self._text[self._at : end], end
        self._line += taken.count("\n")
        return taken

    def _read_more(self) -> bool:
        """Multiply the text that is held, so that a long value is measured only a few times."""
        more = [self._text[self._at :]]
        if (held := len(more[0])) > LONGEST_ROW:
            raise row_too_long(self._line)
        size = held
        while size <= min(4 * held, LONGEST_ROW) and (piece := next(self._pieces, "")):
            more.append(piece)
            size += len(piece)
        self._text, self._at, self._has_tried_run = "".join(more), 0, False
        return size > held
