"""Detecting a file's layout from its first lines, and saying what was decided."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import islice
from typing import NamedTuple

from fastpuzzle._files.header import Top, find_top
from fastpuzzle._files.records import WHOLE_LINE, Dialect, Records, is_empty, split_lines
from fastpuzzle._shared.columns import (
    Appearance,
    Columns,
    choose,
    find_columns,
    is_known_name,
    label,
    picked,
    position_columns,
    simplified,
)
from fastpuzzle._shared.errors import InvalidInputError, PuzzleError, brief, plural
from fastpuzzle._shared.text import is_number

_SAMPLE_RECORDS = 60
_DELIMITER_NAMES = {",": "comma", ";": "semicolon", "\t": "tab", WHOLE_LINE: "none, one a line"}


class Hints(NamedTuple):
    """What the user has settled."""

    column: str | int | None = None
    goal_column: str | int | None = None
    delimiter: str | None = None
    header: bool | None = None


class Layout(NamedTuple):
    dialect: Dialect
    first_line: int  # how many lines stand above the data
    names: list[str]  # of every column; made up where the file has none
    columns: Columns
    notes: list[str]


class _Record(NamedTuple):
    first_line: int
    end_line: int
    cells: list[str]


class _Trial(NamedTuple):
    """The layout under one delimiter, or why there is none, and how well the file fits."""

    fit: tuple[int, ...]
    outcome: Layout | PuzzleError


def detect(head: str, puzzle: Appearance, hints: Hints) -> Layout:
    """Try each delimiter, and keep the one under which most rows hold positions."""
    lines = split_lines(head)
    delimiters = [d for d in ",;\t" if d == "," or d in head] + [WHOLE_LINE]
    skipped = 0
    if lines and (stated := re.fullmatch(r'"?sep=(.)"?[,;\t]*\s*', lines[0], re.IGNORECASE)):
        delimiters, skipped = [stated[1]], 1
    if hints.delimiter is not None:
        delimiters = [hints.delimiter]
    delimiters = [_checked_delimiter(delimiter) for delimiter in delimiters]
    while skipped < len(lines) and _is_comment(lines[skipped]):
        skipped += 1
    trials = [_try(lines, skipped, delimiter, puzzle, hints) for delimiter in delimiters]
    best = max(trials, key=lambda trial: trial.fit).outcome
    if isinstance(best, PuzzleError):
        raise best
    return best


def _checked_delimiter(delimiter: str) -> str:
    names = {name: mark for mark, name in _DELIMITER_NAMES.items()} | {"\\t": "\t", "space": " "}
    mark = names.get(delimiter, delimiter) if isinstance(delimiter, str) else ""
    if len(mark) != 1 or mark in '"\r\n':
        raise InvalidInputError(f"the delimiter must be one character, not {brief(delimiter)}")
    return mark


def _is_comment(line: str) -> bool:
    """Headers such as "#,board" and ids such as "#1" are no comments."""
    text = line.strip()
    if not text.startswith("#"):
        return not text
    cells = re.split("[,;\t]", text[:1000])
    is_row = len(cells) > 1 and (cells[0] == "#" or cells[0][1:].isdigit())
    return not is_row and not (len(cells) > 1 and any(map(is_known_name, cells)))


def _sample(lines: list[str], skipped: int, dialect: Dialect) -> Iterator[_Record]:
    records = Records(["".join(lines[: skipped + 20_000])], dialect, skipped)
    while True:
        rows: list[list[str]] = []
        first_line = records.line
        records.read_into(rows, 1)
        if not rows:
            return
        yield _Record(first_line, records.line, rows[0])


def _try(
    lines: list[str], skipped: int, delimiter: str, puzzle: Appearance, hints: Hints
) -> _Trial:
    spaced = re.compile(rf'(?:^|{re.escape(delimiter)}) +"')
    dialect = Dialect(delimiter, any(map(spaced.search, lines[:_SAMPLE_RECORDS])))
    records: list[_Record] = []
    fault = None
    try:
        records.extend(islice(_sample(lines, skipped, dialect), _SAMPLE_RECORDS))
    except PuzzleError as error:  # reading meets it again, unless the head merely ended in a cell
        fault = error
    if not records:
        return _Trial((0, 0, bool(fault)), fault or InvalidInputError("the file has no rows"))
    table = [record.cells for record in records]
    named = any(is_known_name(cell) for cells in table[:30] for cell in cells[:256])
    try:
        chosen = [str(name) for name in (hints.column, hints.goal_column) if name is not None]
        names = {simplified(name) for name in chosen if not is_number(name)}
        top = find_top(table, puzzle, hints.header, names)
        layout = _layout(records, top, dialect, puzzle, hints)
    except PuzzleError as error:
        holders = position_columns(table, puzzle)
        held = _count_positions(table, holders[0], puzzle) if holders else 0
        return _Trial((named, held, len(table[-1]) > 1), fault or error)
    held = _count_positions(table, layout.columns.start, puzzle)
    body = table[top.header or top.first_data :]
    regular = 1 in (len(set(map(len, body))), len(set(map(_width, body))))
    if len(layout.columns.start) == len(layout.names) > 1:
        regular &= top.header is None or _width(table[top.header]) == len(layout.names)
        return _Trial((named and regular, held, regular), layout)
    return _Trial((named, held, len(layout.names) > 1, 1), layout)


def _count_positions(table: list[list[str]], columns: Sequence[int], puzzle: Appearance) -> int:
    return sum(puzzle.is_position(",".join(picked(row, columns))) for row in table)


def _width(cells: list[str]) -> int:
    """Without trailing separators."""
    end = len(cells)
    while end and is_empty(cells[end - 1 : end]):
        end -= 1
    return end


def _layout(
    records: list[_Record], top: Top, dialect: Dialect, puzzle: Appearance, hints: Hints
) -> Layout:
    header = None if top.header is None else records[top.header].cells
    body = [record.cells for record in records[top.first_data :]]
    widths = [_width(cells) for cells in body] or [0]
    width = max(widths)
    if header is not None:
        usual = Counter(widths).most_common(1)[0][0]
        width = max(_width(header), usual, min(width, len(header)))
    start, goal = (
        () if wanted is None else choose(header, width, wanted)
        for wanted in (hints.column, hints.goal_column)
    )
    if not start and header is None and width == 1:
        start = (0,)
    columns = find_columns(header, body, puzzle, start, goal)
    if header is not None and columns.capacity:  # more cells are heights that were not quoted
        width = _width(header)
    width = max(width, 1 + max((*columns.start, *columns.goal)))

    notes = [f"delimiter: {_DELIMITER_NAMES.get(dialect.delimiter, brief(dialect.delimiter))}"]
    if titles := records[: top.first_data if top.header is None else top.header]:
        notes.append(f"left out {plural(len(titles), 'title row')}: {brief(titles[0].cells[0])}")
    if top.header is None:
        notes.append("no header")
        first_line = records[top.first_data].first_line
    else:
        first_line = records[top.header].end_line
        notes.append(f"header: line {first_line}")
    found = {f"{puzzle.noun}s": columns.start, "goals": columns.goal, "capacity": columns.capacity}
    notes += [f"{what}: {label(header, where)}" for what, where in found.items() if where]
    notes += [f"{label(header, [c])} also holds positions, and is not used" for c in columns.unused]
    return Layout(dialect, first_line, _names(header, width, columns, puzzle), columns, notes)


def _names(header: list[str] | None, width: int, columns: Columns, puzzle: Appearance) -> list[str]:
    """A header under which the output reads as the input did."""
    names = [f"column{column + 1}" for column in range(width)]
    if header is not None:
        names[: len(header)] = header[:width]
        return names
    for stem, single, where in (
        ("pos", puzzle.noun, columns.start),
        ("goal", "goal", columns.goal),
    ):
        for index, column in enumerate(where):
            names[column] = f"{stem}{index}" if len(where) > 1 else single
    return names
