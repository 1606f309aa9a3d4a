"""Sniffing a text file's layout, by trying each dialect on its first lines.

A reading is one dialect with the layout that it gives, and the share of the lines that it explains
as positions. The reading that explains most is taken. A tie goes to the first that `_readings`
yields. An error is reported in that reading, even if another would have solved a few lines.
"""

import re
from collections.abc import Iterator, Sequence
from itertools import islice
from operator import mul
from typing import NamedTuple

from fastpuzzle._io.chunk import check_width
from fastpuzzle._io.detect.columns import (
    check_all_is_read,
    is_known_name,
    joined_cells,
    position_columns,
)
from fastpuzzle._io.detect.foreign import refuse_yaml
from fastpuzzle._io.detect.fragments import BOARD_SCORE, takes_fragments
from fastpuzzle._io.detect.grids import CountLine, Grids, OneGrid, grid_dialects, read_count_line
from fastpuzzle._io.detect.layout import Hints, Layout, sample_records, table_layout
from fastpuzzle._io.detect.spaced import spaced_dialects
from fastpuzzle._io.records import WHOLE_LINE, Delimited, Dialect, split_lines
from fastpuzzle._model.errors import InvalidInputError, PuzzleError, brief, plural
from fastpuzzle._model.sniffer import Columns, Sniffer
from fastpuzzle._model.text import is_comment, without_comment

_DELIMITER_NAMES = {",": "comma", ";": "semicolon", "\t": "tab", WHOLE_LINE: "none, one a line"}
_GOAL = r"(?:goal|target|final|end|solved|to)(?:[ _]?(?:state|board|position))?"
# A word for "goal" before a board, or in a title or a comment above one.
_GOAL_TITLE = re.compile(
    rf"^[ \t]*+({_GOAL}(?=[:=,;\s]++(?:[0-9\[(]|\w\b))"
    rf"|[# ]*+{_GOAL}(?=[ 0-9]*+[:=]?[ \t]*+[\r\n]\W*+(?:[0-9]|\w\b)))",
    re.IGNORECASE | re.MULTILINE,
)
_FRAGMENTS = (
    "each line seems to be one board, of which this delimiter would take a part; leave out "
    "--delimiter, or choose the columns with --column"
)
_SNIFFED_GRID_LINES, _SNIFFED_WHOLE_LINES = 100, 20
_MAX_GRID_LINES = 300


class Evidence(NamedTuple):
    """Delimiters are ranked by all of these fields in order; readings by `explained` alone."""

    is_named: bool  # a header has a name that we know
    explained: float  # the share of the lines that hold positions
    has_columns: bool = False  # the delimiter does split the lines
    is_usable: bool = False  # there is a layout, and its columns are not just one board's cells


_BEST_EVIDENCE = Evidence(True, 1, True, True)


class Reading(NamedTuple):
    name: str  # for the summary
    evidence: Evidence
    outcome: Layout | PuzzleError  # the error says why this reading gives no layout


class _Head(NamedTuple):
    """The first lines of the file, and what is needed to judge them."""

    lines: list[str]
    skipped: int  # the number of comment lines at the top
    is_all: bool  # the lines are the whole file
    sniffer: Sniffer
    hints: Hints


def sniff_layout(text: str, is_all: bool, sniffer: Sniffer, hints: Hints) -> Layout:
    """Find the layout of a file that begins with `text`. `is_all` says that this is all of it."""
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
    head = _Head(lines, skipped, is_all, sniffer, hints)
    readings = _readings(head, [checked_delimiter(delimiter) for delimiter in delimiters])
    name, _, layout = max(readings, key=lambda reading: round(reading.evidence.explained, 6))
    if isinstance(layout, PuzzleError):
        refuse_yaml(text)
        raise layout
    check_width(len(layout.names))
    header = layout.names if layout.has_header else None
    check_all_is_read(header, layout.first_rows, sniffer, layout.columns)
    _check_has_no_goal(head, layout)
    return layout._replace(notes=[name, *layout.notes])


def _readings(head: _Head, delimiters: list[str]) -> Iterator[Reading]:
    """Yield each plausible reading of the file. A new dialect gets its turn here."""
    hints = head.hints
    has_columns = hints.header or hints.column or hints.goal_column or hints.moves_column
    may_be_grids = head.sniffer.has_grids and not has_columns
    if may_be_grids and (grid := _as_one_grid(head)):
        yield grid
        if grid.evidence.explained == 1:
            return
    count = _count_line(head)
    # One number at the top is no row of a table. Three numbers may be a malformed row.
    below = head._replace(skipped=head.skipped + 1) if count and not count.shape else head
    table = _counted(_as_delimited(below, delimiters), below, head)
    yield table
    # Lines that are mostly boards cannot be the rows of larger boards.
    is_settled = table.evidence.explained > 0.5 and not (count and count.shape)
    if is_settled or not head.sniffer.has_grids:
        return
    if may_be_grids:
        for stated in (count, None) if count else (None,):
            lines = head.lines[head.skipped + (stated is not None) :]
            for grids in grid_dialects(lines, head.sniffer, stated):
                yield from _as_grids(head, grids, stated)
    if hints.delimiter is None and hints.moves_column is None:
        for dialect in spaced_dialects(head.lines[below.skipped :], head.sniffer):
            yield _counted(_as_table(below, dialect, "delimiter: spaces"), below, head)


def _count_line(head: _Head) -> CountLine | None:
    """Parse the first line as a count line, if it is unlikely to be a row of data."""
    first, *rest = head.lines[head.skipped : head.skipped + 3] or [""]
    # A line that is as long as the next may be a malformed board such as 1231.
    is_shorter = len(first.strip()) < max((len(line.strip()) for line in rest), default=0)
    count = read_count_line(first)
    if count and (count.shape or is_shorter) and not head.hints.header:
        return None if head.sniffer.is_position(first) else count
    return None


def _counted(reading: Reading, below: _Head, head: _Head) -> Reading:
    """Add what the count line says to the reading of the table that is `below` it."""
    if below is head or not isinstance(layout := reading.outcome, Layout):
        return reading
    line = head.lines[head.skipped].strip()
    first_rows = head.lines[layout.first_line : layout.first_line + 3]
    is_size = any(head.sniffer.is_position(f"{line}\n{row}") for row in first_rows)
    count = None if is_size or layout.has_header else read_count_line(line)
    notes, stated_rows = [_left_out(head), *layout.notes], count and count.boards
    return reading._replace(outcome=layout._replace(notes=notes, stated_rows=stated_rows))


def _left_out(head: _Head) -> str:
    return f"left out the first line: {brief(head.lines[head.skipped].strip())}"


def _check_has_no_goal(head: _Head, layout: Layout) -> None:
    """Refuse a file whose second board may be the goal of its first, unless a goal is given."""
    if layout.has_header or not head.sniffer.has_grids or isinstance(layout.dialect, OneGrid):
        return
    if "goal" in head.sniffer.options.given:
        return
    if title := _GOAL_TITLE.search("".join(head.lines[: head.skipped + _MAX_GRID_LINES])):
        raise InvalidInputError(
            f"the board at {brief(title[1])} seems to be a goal, not one to solve; take it out and "
            "give it with --goal, or put starts and goals in two columns"
        )
    grids = layout.dialect
    if isinstance(grids, Grids) and head.is_all and not (grids.has_titles or layout.stated_rows):
        records = islice(grids.reader(head.lines[layout.first_line :], strict=False), 3)
        boards = [cells[-1] for cells in records]
        if len(boards) == 2 and head.sniffer.may_be_goal(*boards):
            raise InvalidInputError(
                "the two grids may be a start and its goal; if so, give the file to solve, and "
                "else give their goal with --goal, such as --goal last"
            )


def checked_delimiter(delimiter: str) -> str:
    names = {name: mark for mark, name in _DELIMITER_NAMES.items()} | {"\\t": "\t", "space": " "}
    mark = names.get(delimiter, delimiter) if isinstance(delimiter, str) else ""
    if len(mark) != 1 or mark in '"\r\n':
        raise InvalidInputError(f"the delimiter must be one character, not {brief(delimiter)}")
    return mark


def _is_comment(line: str) -> bool:
    """Whether a line at the top is empty or a comment. "#,board" and "#1,..." are rows."""
    text = line.strip()
    if not is_comment(text):
        return False
    cells = re.split("[,;\t]", text[:1000])
    is_row = cells[0] == "#" or cells[0][1:].isdigit() or any(map(is_known_name, cells))
    return len(cells) == 1 or not is_row


def _as_delimited(head: _Head, delimiters: list[str]) -> Reading:
    """The reading under the best of these delimiters."""
    if head.sniffer.is_exacting and WHOLE_LINE in delimiters and _has_whole_lines(head):
        delimiters = [WHOLE_LINE]
    tables = []
    for delimiter in delimiters:
        # Each quoted cell is matched whole, so that a space and a quote within one do not count.
        quoted = rf'(?:^|[\r\n{re.escape(delimiter)}])( *+)"(?:[^"]++|"")*+'
        dialect = Delimited(delimiter, any(re.findall(quoted, "".join(head.lines[:60]))))
        name = f"delimiter: {_DELIMITER_NAMES.get(delimiter, brief(delimiter))}"
        tables.append(_as_table(head, dialect, name))
        if tables[-1].evidence == _BEST_EVIDENCE:
            break
    return max(tables, key=lambda reading: reading.evidence)


def _has_whole_lines(head: _Head) -> bool:
    """Whether half of the lines are positions. Split by a delimiter, they might be misread."""
    lines = [line for line in head.lines[head.skipped :][:_SNIFFED_WHOLE_LINES] if line.strip()]
    return 2 * sum(head.sniffer.score(line.strip()) == 1 for line in lines) >= max(1, len(lines))


def _as_table(head: _Head, dialect: Dialect, name: str) -> Reading:
    sniffer = head.sniffer
    records, parse_error = sample_records(head.lines, head.skipped, dialect)
    if not records:
        outcome = parse_error or InvalidInputError("the file has no rows")
        return Reading(name, Evidence(False, 0, bool(parse_error)), outcome)
    rows = [record.cells for record in records]
    is_named = any(is_known_name(cell) for cells in rows[:30] for cell in cells[:256])
    try:
        layout = table_layout(records, dialect, sniffer, head.hints)
    except PuzzleError as error:
        candidates = position_columns(rows, sniffer)
        valid = _count_positions(rows, candidates[0], sniffer) if candidates else 0
        # Columns without a board are no evidence against lines that are boards.
        is_board = not valid and sniffer.score(head.lines[records[-1].end_line - 1])
        has_columns = len(rows[-1]) > 1 and not is_board
        evidence = Evidence(is_named, valid / len(rows), has_columns)
        return Reading(name, evidence, parse_error or error)

    body = [record for record in records if record.first_line >= layout.first_line]
    valid = _count_positions([record.cells for record in body], layout.columns.start, sniffer)
    is_guessed = sniffer.has_grids and not is_named and head.hints.column is None
    is_guessed = is_guessed and head.hints.moves_column is None  # moves look like tiles
    if is_guessed and takes_fragments(layout, body, valid, head.lines, sniffer):
        return Reading(name, Evidence(False, -1), InvalidInputError(_FRAGMENTS))
    titles = rows[: len(rows) - len(body) - layout.has_header]
    explained = valid / max(1, len(body) + sum(sniffer.is_attempt(" ".join(t)) for t in titles))
    if len(layout.columns.start) == len(layout.names) > 1:  # the cells may as well be one text
        evidence = Evidence(is_named and layout.is_regular, explained, layout.is_regular)
    else:
        evidence = Evidence(is_named, explained, len(layout.names) > 1, True)
    return Reading(name, evidence, layout)


def _count_positions(rows: list[list[str]], columns: Sequence[int], sniffer: Sniffer) -> int:
    return sum(sniffer.is_position(joined_cells(row, columns)) for row in rows)


def _as_one_grid(head: _Head) -> Reading | None:
    lines = [line for line in head.lines[head.skipped :] if line.strip()]
    if not (head.is_all and 2 <= len(lines) <= _MAX_GRID_LINES):
        return None
    # Several boards repeat their tiles, which is quick to see.
    words = re.findall(r"\w+", " ".join(map(without_comment, lines)))
    if 2 * len(set(words)) <= len(words) or not (score := head.sniffer.score("".join(lines))):
        return None
    layout = Layout(OneGrid(), head.skipped, [head.sniffer.noun], Columns((0,)), [])
    return Reading("the file is one grid", Evidence(False, score), layout)


def _as_grids(head: _Head, grids: Grids, count: CountLine | None) -> Iterator[Reading]:
    """Yield the reading as grids one below the other, if it is plausible."""
    first_line = head.skipped + (count is not None)
    lines = head.lines[first_line:]
    records = list(
        islice(grids.reader(lines, strict=False), 2 + _SNIFFED_GRID_LINES // grids.height)
    )
    texts = [record[-1] for record in records]
    is_counted = False
    if count is not None:
        found = sum(1 for _ in grids.reader(lines, strict=False))
        is_counted = count.boards == found if head.is_all else count.boards >= found
        if count == (grids.height, None) and not (is_counted and head.is_all):
            count = None  # it is the size of every grid
    scores = list(map(head.sniffer.score, texts))
    # A count that is wrong may be a malformed board, or the size line of one grid.
    is_several = len(texts) > 1 or grids.has_titles
    if not is_counted and (grids.height == 1 or not is_several or (count and 1 not in scores)):
        return
    heights = [text.count("\n") + 1 for text in texts]
    # Any line can be called a title, so a title is only half explained.
    titles = sum(len(record) > 1 and bool(record[0]) for record in records)
    explained = sum(map(mul, scores, heights)) + titles / 2
    explained /= max(1, sum(heights) + titles)
    names = [*["title"] * grids.has_titles, head.sniffer.noun]
    layout = Layout(
        grids,
        first_line,
        names,
        Columns((len(names) - 1,)),
        [_left_out(head)] * (first_line - head.skipped),
        stated_rows=count.boards if count else None,
    )
    lines_each = "one a line" if grids.height == 1 else f"grids of {plural(grids.height, 'row')}"
    if explained >= BOARD_SCORE / 2:
        yield Reading(f"the boards are {lines_each}", Evidence(False, explained), layout)
