"""A table's header and columns, and the words for what was decided."""

from collections import Counter
from typing import NamedTuple

from fastpuzzle._io.detect.columns import (
    check_all_is_read,
    choose,
    choose_answers,
    find_columns,
    label,
    picked,
)
from fastpuzzle._io.detect.header import Top, find_top
from fastpuzzle._io.records import Dialect, Records, filled_width
from fastpuzzle._model.batch import MOVES_COLUMN
from fastpuzzle._model.errors import PuzzleError, brief, plural
from fastpuzzle._model.puzzle import Columns, SampleRows, Sniffer
from fastpuzzle._model.text import is_number, simplified

_SAMPLE_RECORDS = 60


class Hints(NamedTuple):
    """What the user has settled."""

    column: str | int | None = None
    goal_column: str | int | None = None
    delimiter: str | None = None
    header: bool | None = None
    moves_column: str | int | None = None  # only where answers are graded


class Layout(NamedTuple):
    dialect: Dialect
    first_line: int  # how many lines stand above the data
    names: list[str]  # of every column; made up where the file has none
    columns: Columns
    notes: list[str]
    has_header: bool = False
    is_regular: bool = False  # all rows seen are of one width
    usual_width: int | None = None  # a row with more cells has too many
    has_number_after: bool = False  # in the column after the board's, which it could take in
    stated_rows: int | None = None  # by a count line
    first_rows: SampleRows = ()


class Record(NamedTuple):
    first_line: int
    end_line: int
    cells: list[str]


def sample_records(
    lines: list[str], skipped: int, dialect: Dialect
) -> tuple[list[Record], PuzzleError | None]:
    """The first records, and any fault that ended them."""
    records = Records(["".join(lines[: skipped + 20_000])], dialect, skipped)
    sample: list[Record] = []
    try:
        for _ in range(_SAMPLE_RECORDS):
            first_line = records.line
            if (cells := next(iter(records), None)) is None:
                break
            sample.append(Record(first_line, records.line, cells))
    except PuzzleError as error:  # reading meets it again, unless the lines merely ended in a cell
        return sample, error
    return sample, None


def table_layout(records: list[Record], dialect: Dialect, puzzle: Sniffer, hints: Hints) -> Layout:
    table = [record.cells for record in records]
    named = hints.column, hints.goal_column, hints.moves_column
    chosen = [str(name) for name in named if name is not None]
    top = find_top(table, puzzle, hints.header, {simplified(n) for n in chosen if not is_number(n)})
    header = None if top.header is None else table[top.header]
    body = table[top.first_data :]
    widths = [filled_width(cells) for cells in body] or [0]
    width = max(widths)
    if header is not None:
        usual = Counter(widths).most_common(1)[0][0]
        width = max(filled_width(header), usual, min(width, len(header)))
    start, goal, answers = _chosen(header, width, hints)
    if not start and header is None and width == 1:
        start = (0,)
    columns = find_columns(header, body, puzzle, start, goal, answers)
    # More cells are then heights or moves that were not quoted.
    if header is not None and (answers or "capacity" in columns.options):
        width = filled_width(header)
    width = max(width, 1 + max((*columns.start, *columns.goal, *answers)))

    rows = table[top.header or top.first_data :]
    is_regular = 1 in (len(set(map(len, rows))), len(set(map(filled_width, rows))))
    commonest, times = Counter(map(len, rows or table)).most_common(1)[0]
    usual_width = commonest if 2 * times > len(rows) else None
    after = [cell for cells in body for cell in picked(cells, [max(columns.start) + 1])]
    return Layout(
        dialect,
        records[top.first_data - 1].end_line if header else records[top.first_data].first_line,
        _names(header, width, columns, puzzle),
        columns,
        _notes(records, top, columns, puzzle),
        has_header=header is not None,
        is_regular=is_regular and (header is None or filled_width(header) == width),
        usual_width=usual_width if header is None else width,
        has_number_after=2 * sum(cell.strip().isdigit() for cell in after) > len(body),
        first_rows=body,
    )


def named_columns(names: list[str], rows: SampleRows, puzzle: Sniffer, hints: Hints) -> Columns:
    """For a format whose columns have names."""
    columns = find_columns(names, rows, puzzle, *_chosen(names, len(names), hints))
    check_all_is_read(names, rows, puzzle, columns)
    return columns


def _chosen(header: list[str] | None, width: int, hints: Hints) -> list[tuple[int, ...]]:
    """The columns of the starts, the goals and the answers, as far as the user has chosen them."""
    positions = (hints.column, hints.goal_column)
    found = [() if wanted is None else choose(header, width, wanted) for wanted in positions]
    return [*found, choose_answers(header, width, hints.moves_column)]


def _notes(records: list[Record], top: Top, columns: Columns, puzzle: Sniffer) -> list[str]:
    notes = []
    if titles := records[: top.first_data if top.header is None else top.header]:
        notes.append(f"left out {plural(len(titles), 'title row')}: {brief(titles[0].cells[0])}")
    header = None if top.header is None else records[top.header].cells
    if top.header is None:
        notes.append("no header")
    else:
        notes.append(f"header: line {records[top.header].end_line}")
        for units in records[top.header + 1 : top.first_data]:
            notes.append(f"left out a row of units: {brief(','.join(units.cells))}")
    return notes + notes_on_columns(header, columns, puzzle)


def notes_on_columns(header: list[str] | None, columns: Columns, puzzle: Sniffer) -> list[str]:
    found = {f"{puzzle.noun}s": columns.start, "goals": columns.goal}
    found |= {name: (c,) for name, c in columns.options.items()}
    notes = [f"{what}: {label(header, where)}" for what, where in found.items() if where]
    notes += [
        f"{label(header, run)} also holds positions, and is not used" for run in columns.unused
    ]
    return notes + [
        f"{label(header, [column])} is an ordinary column, and does not set {option.name}"
        for column, name in enumerate(header or ())
        if (option := puzzle.options.named(name)) and option.name not in columns.options
    ]


def _names(header: list[str] | None, width: int, columns: Columns, puzzle: Sniffer) -> list[str]:
    """A header under which the output reads as the input did."""
    names = [f"column{column + 1}" for column in range(width)]
    if header is not None:
        names[: len(header)] = header[:width]
        return names
    if MOVES_COLUMN in columns.options:
        names[columns.options[MOVES_COLUMN]] = MOVES_COLUMN
    for stem, single, where in (
        ("pos", puzzle.noun, columns.start),
        ("goal", "goal", columns.goal),
    ):
        for index, column in enumerate(where):
            names[column] = f"{stem}{index}" if len(where) > 1 else single
    return names
