"""Choosing among the readings of a file's first lines.

Each reading is named, and brings its evidence: the share of the lines that it makes positions of.
The one that explains most is taken, and of equals the first in the order of `_readings`. A fault
is named in that reading, even if another would have answered a few lines.
"""

import re
from collections.abc import Iterator, Sequence
from itertools import islice
from operator import mul
from typing import NamedTuple

from fastpuzzle._io.detect.columns import check_all_is_read, is_known_name, picked, position_columns
from fastpuzzle._io.detect.fragments import LIKE_A_BOARD, takes_fragments
from fastpuzzle._io.detect.layout import Hints, Layout, sample_records, table_layout
from fastpuzzle._io.detect.spaced import spacings
from fastpuzzle._io.detect.stacks import CountLine, OneGrid, Stack, read_count_line, stacks
from fastpuzzle._io.records import WHOLE_LINE, Delimited, Dialect, split_lines
from fastpuzzle._model.errors import InvalidInputError, PuzzleError, brief, plural
from fastpuzzle._model.puzzle import Columns, Sniffer
from fastpuzzle._model.text import is_comment, without_comment

_DELIMITER_NAMES = {",": "comma", ";": "semicolon", "\t": "tab", WHOLE_LINE: "none, one a line"}
_GOAL = r"(?:goal|target|final|end|solved|to)(?:[ _]?(?:state|board|position))?"
# Such a name before a board, or as a title or a comment above one.
_GOAL_TITLE = re.compile(
    rf"^[ \t]*+({_GOAL}(?=[:=,;\s]++(?:[0-9\[(]|\w\b))"
    rf"|[# ]*+{_GOAL}(?=[ 0-9]*+[:=]?[ \t]*+[\r\n]\W*+(?:[0-9]|\w\b)))",
    re.IGNORECASE | re.MULTILINE,
)
_FRAGMENTS = (
    "each line seems to be one board, of which this delimiter would take a part; leave out "
    "--delimiter, or choose the columns with --column"
)
_LINES_JUDGED, _WHOLE_LINES_JUDGED = 100, 20
_MAX_GRID_LINES = 300


class Evidence(NamedTuple):
    """Tables are ranked by all of this, in order; other readings by `explained` alone."""

    is_named: bool  # a header has a name that we know
    explained: float
    has_columns: bool = False
    is_usable: bool = False


_BEST_EVIDENCE = Evidence(True, 1, True, True)


class Reading(NamedTuple):
    name: str
    evidence: Evidence
    outcome: Layout | PuzzleError  # or why this reading gives no layout


class _Head(NamedTuple):
    lines: list[str]
    skipped: int  # comments at the top
    is_all: bool
    puzzle: Sniffer
    hints: Hints


def detect(text: str, is_all: bool, puzzle: Sniffer, hints: Hints) -> Layout:
    """`is_all` says whether this text is the whole file."""
    lines = split_lines(text)
    delimiters = [d for d in ",;\t" if d == "," or d in text]
    delimiters += [WHOLE_LINE] if hints.moves_column is None else []
    skipped = 0
    if lines and (stated := re.fullmatch(r'"?sep=(.)"?[,;\t]*\s*', lines[0], re.IGNORECASE)):
        delimiters, skipped = [stated[1]], 1
    if hints.delimiter is not None:
        delimiters = [hints.delimiter]
    while skipped < len(lines) and _is_comment(lines[skipped]):
        skipped += 1
    head = _Head(lines, skipped, is_all, puzzle, hints)
    readings = _readings(head, [_checked_delimiter(delimiter) for delimiter in delimiters])
    name, _, layout = max(readings, key=lambda reading: round(reading.evidence.explained, 6))
    if isinstance(layout, PuzzleError):
        raise layout
    header = layout.names if layout.has_header else None
    check_all_is_read(header, layout.first_rows, puzzle, layout.columns)
    _check_has_no_goal(head, layout)
    return layout._replace(notes=[name, *layout.notes])


def _readings(head: _Head, delimiters: list[str]) -> Iterator[Reading]:
    hints = head.hints
    has_columns = hints.header or hints.column or hints.goal_column or hints.moves_column
    may_be_grids = head.puzzle.has_grids and not has_columns
    if may_be_grids and (grid := _as_one_grid(head)):
        yield grid
        if grid.evidence.explained == 1:
            return
    count = _count_line(head)
    # A lone number at the top is no row of a table. Three may be a faulty one.
    below = head._replace(skipped=head.skipped + 1) if count and not count.shape else head
    table = _counted(_as_delimited(below, delimiters), below, head)
    yield table
    # Lines that are mostly boards cannot stack into any.
    if not head.puzzle.has_grids or (
        table.evidence.explained > 0.5 and not (count and count.shape)
    ):
        return
    if may_be_grids:
        yield from _as_stacks(head, count)
    if hints.delimiter is None and hints.moves_column is None:
        for dialect in spacings(head.lines[below.skipped :], head.puzzle):
            yield _counted(_as_table(below, dialect, "delimiter: spaces"), below, head)


def _count_line(head: _Head) -> CountLine | None:
    first, *rest = head.lines[head.skipped : head.skipped + 3] or [""]
    # A line that is as long as the next may be a faulty board such as 1231.
    is_shorter = len(first.strip()) < max((len(line.strip()) for line in rest), default=0)
    count = read_count_line(first)
    if count and (count.shape or is_shorter) and not head.hints.header:
        return None if head.puzzle.is_position(first) else count
    return None


def _counted(reading: Reading, below: _Head, head: _Head) -> Reading:
    """A table that was read below a count line, with what that line says."""
    if below is head or not isinstance(layout := reading.outcome, Layout):
        return reading
    line = head.lines[head.skipped].strip()
    first_rows = head.lines[layout.first_line : layout.first_line + 3]
    is_size = any(head.puzzle.is_position(f"{line}\n{row}") for row in first_rows)
    count = None if is_size or layout.has_header else read_count_line(line)
    notes = [_left_out(head), *layout.notes]
    return reading._replace(
        outcome=layout._replace(notes=notes, stated_rows=count and count.boards)
    )


def _left_out(head: _Head) -> str:
    return f"left out the first line: {brief(head.lines[head.skipped].strip())}"


def _check_has_no_goal(head: _Head, layout: Layout) -> None:
    """A start and then its goal must not pass for two boards, unless the user gives the goal."""
    if layout.has_header or not head.puzzle.has_grids or isinstance(layout.dialect, OneGrid):
        return
    if "goal" in head.puzzle.options.given:
        return
    if title := _GOAL_TITLE.search("".join(head.lines[: head.skipped + _MAX_GRID_LINES])):
        raise InvalidInputError(
            f"the board at {brief(title[1])} seems to be a goal, not one to solve; take it out and "
            "give it with --goal, or put starts and goals in two columns"
        )
    stack = layout.dialect
    if isinstance(stack, Stack) and head.is_all and not (stack.has_titles or layout.stated_rows):
        grids = [
            cells[-1] for cells in islice(stack.reader(head.lines[layout.first_line :], False), 3)
        ]
        if len(grids) == 2 and head.puzzle.may_be_goal(*grids):
            raise InvalidInputError(
                "the two grids may be a start and its goal; if so, give the file to solve, and "
                "else give their goal with --goal, such as --goal last"
            )


def _checked_delimiter(delimiter: str) -> str:
    names = {name: mark for mark, name in _DELIMITER_NAMES.items()} | {"\\t": "\t", "space": " "}
    mark = names.get(delimiter, delimiter) if isinstance(delimiter, str) else ""
    if len(mark) != 1 or mark in '"\r\n':
        raise InvalidInputError(f"the delimiter must be one character, not {brief(delimiter)}")
    return mark


def _is_comment(line: str) -> bool:
    """Headers such as "#,board" and ids such as "#1" are no comments."""
    text = line.strip()
    if not is_comment(text) or not text:
        return not text
    cells = re.split("[,;\t]", text[:1000])
    is_row = len(cells) > 1 and (cells[0] == "#" or cells[0][1:].isdigit())
    return not is_row and not (len(cells) > 1 and any(map(is_known_name, cells)))


def _as_delimited(head: _Head, delimiters: list[str]) -> Reading:
    if head.puzzle.is_exacting and WHOLE_LINE in delimiters and _has_whole_lines(head):
        delimiters = [WHOLE_LINE]
    tables = []
    for delimiter in delimiters:
        spaced = re.compile(rf'(?:^|{re.escape(delimiter)}) +"')
        dialect = Delimited(delimiter, any(map(spaced.search, head.lines[:60])))
        name = f"delimiter: {_DELIMITER_NAMES.get(delimiter, brief(delimiter))}"
        tables.append(_as_table(head, dialect, name))
        if tables[-1].evidence == _BEST_EVIDENCE:
            break
    return max(tables, key=lambda reading: reading.evidence)


def _has_whole_lines(head: _Head) -> bool:
    """Whether half of the lines are positions, a part of which might pass for another."""
    lines = [line for line in head.lines[head.skipped :][:_WHOLE_LINES_JUDGED] if line.strip()]
    return 2 * sum(head.puzzle.score(line.strip()) == 1 for line in lines) >= max(1, len(lines))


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
        is_board = not held and puzzle.score(head.lines[records[-1].end_line - 1])
        has_columns = len(rows[-1]) > 1 and not is_board
        return Reading(name, Evidence(is_named, held / len(rows), has_columns), fault or error)

    body = [record for record in records if record.first_line >= layout.first_line]
    held = sum(_holds(record.cells, layout.columns.start, puzzle) for record in body)
    is_guessed = puzzle.has_grids and not is_named and head.hints.column is None
    is_guessed = is_guessed and head.hints.moves_column is None  # an answer is like a board's rest
    if is_guessed and takes_fragments(layout, body, held, head.lines, puzzle):
        return Reading(name, Evidence(False, -1), InvalidInputError(_FRAGMENTS))
    titles = rows[: len(rows) - len(body) - layout.has_header]
    explained = held / max(1, len(body) + sum(puzzle.is_attempt(" ".join(t)) for t in titles))
    if len(layout.columns.start) == len(layout.names) > 1:  # cells that may as well be one text
        evidence = Evidence(is_named and layout.is_regular, explained, layout.is_regular)
    else:
        evidence = Evidence(is_named, explained, len(layout.names) > 1, True)
    return Reading(name, evidence, layout)


def _holds(row: list[str], columns: Sequence[int], puzzle: Sniffer) -> bool:
    return puzzle.is_position(",".join(picked(row, columns)))


def _as_one_grid(head: _Head) -> Reading | None:
    lines = [line for line in head.lines[head.skipped :] if line.strip()]
    if not (head.is_all and 2 <= len(lines) <= _MAX_GRID_LINES):
        return None
    # Several boards repeat their tiles, which is quick to see.
    words = re.findall(r"\w+", " ".join(map(without_comment, lines)))
    if 2 * len(set(words)) <= len(words) or not (score := head.puzzle.score("".join(lines))):
        return None
    layout = Layout(OneGrid(), head.skipped, [head.puzzle.noun], Columns((0,)), [])
    return Reading("the file is one grid", Evidence(False, score), layout)


def _as_stacks(head: _Head, count: CountLine | None) -> Iterator[Reading]:
    lines = head.lines[head.skipped :]
    if count is not None:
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
    score = list(map(head.puzzle.score, texts))
    # A count that is wrong may be a faulty board, or the size line of one grid.
    is_several = len(texts) > 1 or stack.has_titles
    if not is_counted and (stack.height == 1 or not is_several or (count and 1 not in score)):
        return
    heights = [text.count("\n") + 1 for text in texts]
    # Any line can be called a title, so a title is only half explained.
    titles = sum(len(record) > 1 and bool(record[0]) for record in records)
    explained = sum(map(mul, score, heights)) + titles / 2
    explained /= max(1, sum(heights) + titles)
    names = [*["title"] * stack.has_titles, head.puzzle.noun]
    layout = Layout(
        stack,
        first_line,
        names,
        Columns((len(names) - 1,)),
        [_left_out(head)] * (first_line - head.skipped),
        stated_rows=count.boards if count else None,
    )
    lines_each = "one a line" if stack.height == 1 else f"grids of {plural(stack.height, 'row')}"
    if explained >= LIKE_A_BOARD / 2:
        yield Reading(f"the boards are {lines_each}", Evidence(False, explained), layout)
