"""Choosing among the readings of a file's first lines.

Each reading is named, and brings its evidence: the share of the lines that it makes positions of.
The one that explains most is taken, and of equals the first in the order of `_readings`. A fault
is named in that reading, even if another would have answered a few lines.
"""

import re
from collections.abc import Iterator, Sequence
from itertools import islice
from operator import mul
from statistics import fmean
from typing import NamedTuple

from fastpuzzle._files.layout import Hints, Layout, Record, sample_records, table_layout
from fastpuzzle._files.records import WHOLE_LINE, Delimited, Dialect, split_lines
from fastpuzzle._files.spaced import spacings
from fastpuzzle._files.stacks import CountLine, OneGrid, Stack, read_count_line, stacks
from fastpuzzle._shared.columns import Appearance, Columns, is_known_name, picked, position_columns
from fastpuzzle._shared.errors import InvalidInputError, PuzzleError, brief, plural
from fastpuzzle._shared.text import is_number, without_comment

_DELIMITER_NAMES = {",": "comma", ";": "semicolon", "\t": "tab", WHOLE_LINE: "none, one a line"}
_WORD = re.compile(r"[\w.]+")
_LINES_JUDGED = 100
_MOST_GRID_LINES = 300
_LONGEST_GRID = 1 << 20
_LIKE_A_BOARD = 0.65
_OTHER_HEIGHT = 0.9  # for a stack in which gaps, not its own height, divide the grids


class Evidence(NamedTuple):
    """Tables are ranked by all of this, in order; other readings by `explained` alone."""

    is_named: bool  # a header has a name that we know
    explained: float
    has_columns: bool = False
    is_usable: bool = False


class Reading(NamedTuple):
    name: str
    evidence: Evidence
    outcome: Layout | PuzzleError  # or why this reading gives no layout


class _Head(NamedTuple):
    lines: list[str]
    skipped: int  # comments at the top
    is_all: bool
    puzzle: Appearance
    hints: Hints


def detect(text: str, is_all: bool, puzzle: Appearance, hints: Hints) -> Layout:
    """`is_all` says whether this text is the whole file."""
    lines = split_lines(text)
    delimiters = [d for d in ",;\t" if d == "," or d in text] + [WHOLE_LINE]
    skipped = 0
    if lines and (stated := re.fullmatch(r'"?sep=(.)"?[,;\t]*\s*', lines[0], re.IGNORECASE)):
        delimiters, skipped = [stated[1]], 1
    if hints.delimiter is not None:
        delimiters = [hints.delimiter]
    while skipped < len(lines) and _is_comment(lines[skipped]):
        skipped += 1
    head = _Head(lines, skipped, is_all, puzzle, hints)
    readings = _readings(head, [_checked_delimiter(delimiter) for delimiter in delimiters])
    best = max(readings, key=lambda reading: round(reading.evidence.explained, 6))
    if isinstance(best.outcome, PuzzleError):
        raise best.outcome
    return best.outcome._replace(notes=[best.name, *best.outcome.notes])


def _readings(head: _Head, delimiters: list[str]) -> Iterator[Reading]:
    tables = []
    for delimiter in delimiters:
        tables.append(_as_delimited(head, delimiter))
        if all(tables[-1].evidence) and tables[-1].evidence.explained == 1:
            break
    table = max(tables, key=lambda reading: reading.evidence)
    yield table
    if table.evidence.explained == 1 or not head.puzzle.has_grids:
        return
    hints = head.hints
    if hints.column is None and hints.goal_column is None and not hints.header:
        if head.is_all:
            yield from _as_one_grid(head)
        yield from _as_stacks(head)
    if hints.delimiter is None:
        for dialect in spacings(head.lines[head.skipped :], head.puzzle):
            yield _as_table(head, dialect, "delimiter: spaces")


def _checked_delimiter(delimiter: str) -> str:
    names = {name: mark for mark, name in _DELIMITER_NAMES.items()} | {"\\t": "\t", "space": " "}
    mark = names.get(delimiter, delimiter) if isinstance(delimiter, str) else ""
    if len(mark) != 1 or mark in '"\r\n':
        raise InvalidInputError(f"the delimiter must be one character, not {brief(delimiter)}")
    return mark


def _is_comment(line: str) -> bool:
    """Headers such as "#,board" and ids such as "#1" are no comments."""
    text = line.strip()
    if without_comment(text) or not text:
        return not text
    cells = re.split("[,;\t]", text[:1000])
    is_row = len(cells) > 1 and (cells[0] == "#" or cells[0][1:].isdigit())
    return not is_row and not (len(cells) > 1 and any(map(is_known_name, cells)))


def _as_delimited(head: _Head, delimiter: str) -> Reading:
    spaced = re.compile(rf'(?:^|{re.escape(delimiter)}) +"')
    dialect = Delimited(delimiter, any(map(spaced.search, head.lines[:60])))
    return _as_table(
        head, dialect, f"delimiter: {_DELIMITER_NAMES.get(delimiter, brief(delimiter))}"
    )


def _as_table(head: _Head, dialect: Dialect, name: str) -> Reading:
    puzzle = head.puzzle
    records, fault = sample_records(head.lines, head.skipped, dialect)
    if not records:
        outcome = fault or InvalidInputError("the file has no rows")
        return Reading(name, Evidence(False, 0, bool(fault)), outcome)
    rows = [record.cells for record in records]
    is_named = any(is_known_name(cell) for cells in rows[:30] for cell in cells[:256])
    try:
        layout = table_layout(records, dialect, puzzle, head.hints)
    except PuzzleError as error:
        holders = position_columns(rows, puzzle)
        held = sum(_holds(row, holders[0], puzzle) for row in rows) if holders else 0
        # Columns without a board are no evidence against lines that are boards.
        is_board = not held and puzzle.likeness(head.lines[records[-1].end_line - 1])
        has_columns = len(rows[-1]) > 1 and not is_board
        return Reading(name, Evidence(is_named, held / len(rows), has_columns), fault or error)

    body = [record for record in records if record.first_line >= layout.first_line]
    held = sum(_holds(record.cells, layout.columns.start, puzzle) for record in body)
    if not is_named and _is_chance(head, records, layout, held):
        return Reading(name, Evidence(False, -1), _part_of_a_line())
    titles = rows[: len(rows) - len(body) - layout.has_header]
    explained = held / max(1, len(body) + sum(puzzle.is_attempt(" ".join(t)) for t in titles))
    if len(layout.columns.start) == len(layout.names) > 1:  # cells that may as well be one text
        evidence = Evidence(is_named and layout.is_regular, explained, layout.is_regular)
    else:
        evidence = Evidence(is_named, explained, len(layout.names) > 1, True)
    return Reading(name, evidence, layout)


def _holds(row: list[str], columns: Sequence[int], puzzle: Appearance) -> bool:
    return puzzle.is_position(",".join(picked(row, columns)))


def _is_chance(head: _Head, records: list[Record], layout: Layout, held: int) -> bool:
    """Whether the columns that hold boards are only a part of each line's board."""
    others = [c for c in range(len(layout.names)) if c not in layout.columns.start]
    body = [record for record in records if record.first_line >= layout.first_line]
    if not (others and body and head.puzzle.has_grids) or head.hints.column is not None:
        return False
    if layout.has_header:  # which is no header, if it is a board and does not number the cells
        names = [name.strip() for name in picked(layout.names, layout.columns.start)]
        is_numbering = names[1:4] in (["1", "2", "3"], ["2", "3", "4"]) and names[0].isdigit()
        if is_numbering or not head.puzzle.likeness(head.lines[layout.first_line - 1]):
            return False
    left_out = [picked(record.cells, others) for record in body]
    if not isinstance(layout.dialect, Delimited) and held < 2 and any(map(is_number, left_out[0])):
        return True  # one line of 17 numbers is a faulty board
    words = max(len(_WORD.findall(" ".join(cells))) for cells in left_out)
    if words < 1 + isinstance(layout.dialect, Delimited):  # a delimiter sets one number apart
        return False
    body = body[:8]
    as_whole = [head.puzzle.likeness(head.lines[record.end_line - 1]) for record in body]
    if 2 * as_whole.count(1) >= len(body):
        return True
    # A board and one number more is always like a larger board, and with two it often is.
    least = 2 if len(body) < 3 else 3
    go_on = (
        _go_on(picked(r.cells, layout.columns.start), picked(r.cells, others), least) for r in body
    )
    return fmean(as_whole) >= _LIKE_A_BOARD and 2 * sum(go_on) > len(body)


def _go_on(inside: list[str], outside: list[str], least: int) -> bool:
    """Whether the cells left out are, but for a fault, the further tiles of a larger board."""
    tiles, rest = (_WORD.findall(" ".join(cells)) for cells in (inside, outside))
    further = set(rest) - set(tiles)
    if any(map(str.isdigit, tiles)):
        further &= {"0", "x", "_", *map(str, range(len(tiles) - 1, len(tiles) + len(rest) + 1))}
    return len(rest) >= least and len(further) >= len(rest) - 1 - len(rest) // 8


def _part_of_a_line() -> InvalidInputError:
    return InvalidInputError(
        "each line seems to be one board, of which this delimiter would take a part; leave out "
        "--delimiter, or choose the columns with --column"
    )


def _as_one_grid(head: _Head) -> Iterator[Reading]:
    lines = [line for line in head.lines[head.skipped :] if line.strip()]
    if 2 <= len(lines) <= _MOST_GRID_LINES and sum(map(len, lines)) < _LONGEST_GRID:
        layout = Layout(OneGrid(), head.skipped, [head.puzzle.noun], Columns((0,)), [])
        if likeness := head.puzzle.likeness("".join(lines)):
            yield Reading("the file is one grid", Evidence(False, likeness), layout)


def _as_stacks(head: _Head) -> Iterator[Reading]:
    lines = head.lines[head.skipped :]
    if lines and (count := read_count_line(lines[0])):
        for stack in stacks(lines[1:], head.puzzle, count):
            yield from _as_stack(head, stack, count)
    for stack in stacks(lines, head.puzzle, None):
        yield from _as_stack(head, stack, None)


def _as_stack(head: _Head, stack: Stack, count: CountLine | None) -> Iterator[Reading]:
    first_line = head.skipped + (count is not None)
    lines = head.lines[first_line:]
    records = list(islice(stack.reader(lines, False), 2 + _LINES_JUDGED // stack.height))
    texts = [record[-1] for record in records]
    is_counted = False
    if count is not None:
        found = sum(1 for _ in stack.reader(lines, False))
        is_counted = count.boards == found if head.is_all else count.boards >= found
        if count == (stack.height, None) and not (is_counted and head.is_all):
            count = None  # it is the size of every grid
    # A count that is wrong may be a faulty board, or the size line of one grid.
    if not is_counted and (stack.height == 1 or (len(texts) < 2 and not stack.has_titles)):
        return
    heights = [text.count("\n") + 1 for text in texts]
    # Any line can be called a title, so a title is only half explained.
    titles = sum(len(record) > 1 and bool(record[0]) for record in records)
    explained = sum(map(mul, map(head.puzzle.likeness, texts), heights)) + titles / 2
    explained /= max(1, sum(heights) + titles)
    explained *= 1 if 2 * heights.count(stack.height) >= len(heights) else _OTHER_HEIGHT
    names = [*["title"] * stack.has_titles, head.puzzle.noun]
    notes = [f"left out the first line: {brief(head.lines[head.skipped].strip())}"]
    layout = Layout(
        stack,
        first_line,
        names,
        Columns((len(names) - 1,)),
        notes * (first_line - head.skipped),
        stated_rows=count.boards if count else None,
    )
    lines_each = "one a line" if stack.height == 1 else f"grids of {plural(stack.height, 'row')}"
    if explained >= _LIKE_A_BOARD / 2:
        yield Reading(f"the boards are {lines_each}", Evidence(False, explained), layout)
