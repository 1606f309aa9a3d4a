"""A table's layout: its dialect, header and columns, with notes that tell the user about them."""

from collections import Counter
from collections.abc import Callable
from typing import Any, NamedTuple

from fastpuzzle._io.detect.columns import (
    check_all_is_read,
    choose,
    choose_moves_column,
    describe,
    find_columns,
    picked,
)
from fastpuzzle._io.detect.header import Top, find_top
from fastpuzzle._io.records import Dialect, Records, filled_width
from fastpuzzle._model.errors import PuzzleError, brief, plural
from fastpuzzle._model.rows import MOVES_COLUMN
from fastpuzzle._model.sniffer import Columns, SampleRows, Sniffer
from fastpuzzle._model.text import is_number, simplified

SNIFFED_ROWS = 60


class Hints(NamedTuple):
    """What the user has said about the file, so that it need not be sniffed."""

    column: str | int | None = None
    goal_column: str | int | None = None
    delimiter: str | None = None
    header: bool | None = None
    moves_column: str | int | None = None  # set only when grading
    sheet: str | int | None = None

    @property
    def nested(self) -> list[str]:
        """The chosen names that may lead into an object, such as task.start."""
        names = self.column, self.goal_column, self.moves_column
        return [name for name in names if isinstance(name, str) and "." in name]


class Layout(NamedTuple):
    dialect: Dialect
    first_line: int  # how many lines stand above the data
    names: list[str]  # of every column; made up where the file has none
    columns: Columns
    notes: list[str]
    has_header: bool = False
    is_regular: bool = False  # all sniffed rows have one width
    usual_width: int | None = None  # a row with more cells has too many
    has_number_after: bool = False  # a number follows the board, and could pass for a lost tile
    stated_rows: int | None = None  # the number that a count line announces
    first_rows: SampleRows = ()


class Record(NamedTuple):
    """A sniffed record. It was read from `lines[first_line:end_line]`."""

    first_line: int
    end_line: int
    cells: list[str]


def sample_records(
    lines: list[str], skipped: int, dialect: Dialect
) -> tuple[list[Record], PuzzleError | None]:
    """Read the first records below `skipped` lines. Returns them, and any error that ended them."""
    records = Records(["".join(lines[: skipped + 20_000])], dialect, skipped)
    sample: list[Record] = []
    try:
        for _ in range(SNIFFED_ROWS):
            first_line = records.line
            if (cells := next(iter(records), None)) is None:
                break
            sample.append(Record(first_line, records.line, cells))
    except PuzzleError as error:  # the reader meets it again, unless the sample ended in a cell
        return sample, error
    return sample, None


def table_layout(records: list[Record], dialect: Dialect, sniffer: Sniffer, hints: Hints) -> Layout:
    """Find the header and the columns among the first records of a text file."""
    table = [record.cells for record in records]
    named = hints.column, hints.goal_column, hints.moves_column
    chosen = {simplified(str(n)) for n in named if n is not None and not is_number(str(n))}
    top = find_top(table, sniffer, hints.header, chosen)
    header = None if top.header is None else table[top.header]
    body = table[top.first_data :]
    widths = [filled_width(cells) for cells in body] or [0]
    width = max(widths)
    if header is not None:
        usual = Counter(widths).most_common(1)[0][0]
        width = max(filled_width(header), usual, min(width, len(header)))
    start, goal, moves = _chosen(header, width, hints)
    if not start and header is None and width == 1:
        start = (0,)
    columns = find_columns(header, body, sniffer, start, goal, moves)
    # Cells past the header are then capacities or moves that were not quoted.
    if header is not None and (moves or "capacity" in columns.options):
        width = filled_width(header)
    width = max(width, 1 + max((*columns.start, *columns.goal, *moves)))

    rows = table[top.header or top.first_data :]
    is_regular = 1 in (len(set(map(len, rows))), len(set(map(filled_width, rows))))
    commonest, times = Counter(map(len, rows or table)).most_common(1)[0]
    usual_width = commonest if 2 * times > len(rows) else None
    after = [cell for cells in body for cell in picked(cells, [max(columns.start) + 1])]
    return Layout(
        dialect,
        records[top.first_data - 1].end_line if header else records[top.first_data].first_line,
        _names(header, width, columns, sniffer),
        columns,
        _notes(records, top, columns, sniffer),
        has_header=header is not None,
        is_regular=is_regular and (header is None or filled_width(header) == width),
        usual_width=usual_width if header is None else width,
        has_number_after=2 * sum(cell.strip().isdigit() for cell in after) > len(body),
        first_rows=body,
    )


def flattened(
    record: dict[str, Any], nested: list[str], members_of: Callable[[Any], dict[str, Any] | None]
) -> dict[str, Any]:
    """Open the objects that the nested names lead into: task becomes task.start, task.goal."""
    flat: dict[str, Any] = {}
    for key, value in record.items():
        if any(name.startswith(f"{key}.") for name in nested) and (members := members_of(value)):
            flat |= flattened({f"{key}.{k}": v for k, v in members.items()}, nested, members_of)
        else:
            flat[key] = value
    return flat


def named_columns(names: list[str], rows: SampleRows, sniffer: Sniffer, hints: Hints) -> Columns:
    """Find and check the columns of a format that names them all, such as JSON or Parquet."""
    columns = find_columns(names, rows, sniffer, *_chosen(names, len(names), hints))
    check_all_is_read(names, rows, sniffer, columns)
    return columns


def _chosen(header: list[str] | None, width: int, hints: Hints) -> list[tuple[int, ...]]:
    """The columns of the starts, the goals and the submissions; () where the user chose none."""
    positions = (hints.column, hints.goal_column)
    found = [() if wanted is None else choose(header, width, wanted) for wanted in positions]
    return [*found, choose_moves_column(header, width, hints.moves_column)]


def _notes(records: list[Record], top: Top, columns: Columns, sniffer: Sniffer) -> list[str]:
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
    return notes + notes_on_columns(header, columns, sniffer)


def notes_on_columns(header: list[str] | None, columns: Columns, sniffer: Sniffer) -> list[str]:
    found = {f"{sniffer.noun}s": columns.start, "goals": columns.goal}
    found |= {name: (c,) for name, c in columns.options.items()}
    notes = [f"{what}: {describe(header, where)}" for what, where in found.items() if where]
    notes += [
        f"{describe(header, run)} also holds positions, and is not used" for run in columns.unused
    ]
    return notes + [
        f"{describe(header, [column])} is an ordinary column, and does not set {option.name}"
        for column, name in enumerate(header or ())
        if (option := sniffer.options.named(name)) and option.name not in columns.options
    ]


def _names(header: list[str] | None, width: int, columns: Columns, sniffer: Sniffer) -> list[str]:
    """Name every column, so that the output can be read back as the input was."""
    names = [f"column{column + 1}" for column in range(width)]
    if header is not None:
        names[: len(header)] = header[:width]
        return names
    if MOVES_COLUMN in columns.options:
        names[columns.options[MOVES_COLUMN]] = MOVES_COLUMN
    for stem, single, where in (
        ("pos", sniffer.noun, columns.start),
        ("goal", "goal", columns.goal),
    ):
        for index, column in enumerate(where):
            names[column] = f"{stem}{index}" if len(where) > 1 else single
    return names
