"""Finding the columns of a table that hold starts, goals and options."""

import re
from collections import defaultdict
from collections.abc import Sequence
from typing import TypeVar

from fastpuzzle._model.errors import InvalidInputError, brief
from fastpuzzle._model.option import is_empty_cell
from fastpuzzle._model.options import Options
from fastpuzzle._model.results import RESULT_COLUMNS
from fastpuzzle._model.rows import MOVES_COLUMN
from fastpuzzle._model.sniffer import Columns, SampleRows, Sniffer
from fastpuzzle._model.text import plain, simplified

START_NAMES = frozenset(
    {"board", "state", "start", "puzzle", "position", "scramble", "from", "statefrom", "tubes"}
)
GOAL_NAMES = frozenset({"goal", "to", "stateto"})
_CAPACITY_NAMES = frozenset({"capacity", "capacities"})
# These often name something else, so they count only if their column looks like goals.
_LIKELY_GOAL = re.compile(r"(goal|target|end|final)(state|board|position)?")
_NUMBERED = re.compile(r"(\D*)([0-9]{1,5})(?:\.0|(\D+)([0-9]{1,3}))?")

Cell = TypeVar("Cell")


def is_known_name(name: str) -> bool:
    return simplified(name) in START_NAMES | GOAL_NAMES | _CAPACITY_NAMES


def describe(header: Sequence[str] | None, columns: Sequence[int]) -> str:
    """Name one column or a run of columns, for a message."""
    first, last = (
        brief(header[c]) if header and c < len(header) and header[c].strip() else str(c + 1)
        for c in (columns[0], columns[-1])
    )
    return f"column {first}" if len(columns) == 1 else f"columns {first} to {last}"


def choose(header: Sequence[str] | None, width: int, wanted: str | int) -> tuple[int, ...]:
    """Find the columns that the user means by a name, a number from 1, "a,b,c" or "a0..a15"."""
    text = str(wanted)
    for key in (str.strip, simplified):
        matches = [c for c, name in enumerate(header or ()) if key(name) == key(text)]
        if len(matches) > 1:
            raise InvalidInputError(
                f"{len(matches)} columns are named {brief(text)}; give the number of one, from 1"
            )
        if matches:
            return (matches[0],)
    if re.fullmatch(r"\s*[0-9]{1,6}\s*", text) and 1 <= int(text) <= width:
        return (int(text) - 1,)
    if "," in text:
        return tuple(c for part in text.split(",") for c in choose(header, width, part))
    if text.count("..") == 1:
        first, last = (choose(header, width, end)[0] for end in text.split(".."))
        for _, run in _numbered_runs(header or ()):
            if first in run and last in run[run.index(first) + 1 :]:
                return tuple(run[run.index(first) : run.index(last) + 1])
        if first < last:
            return tuple(range(first, last + 1))
    present = ", ".join(map(brief, header[:30])) if header else f"numbered 1 to {width}"
    raise InvalidInputError(f"there is no column {brief(text)}; the columns are {present}")


def choose_moves_column(
    header: Sequence[str] | None, width: int, wanted: str | int | None
) -> tuple[int, ...]:
    """Find the column of the submissions to grade. It is () if none is wanted."""
    try:
        moves = () if wanted is None else choose(header, width, wanted)
    except InvalidInputError as error:
        raise InvalidInputError(
            f"{error}; choose that of the answers with --moves-column (moves_column= in Python)"
        ) from None
    if len(moves) > 1:
        raise InvalidInputError(f"the answers must be in one column, not in {brief(wanted)}")
    return moves


def find_columns(
    header: Sequence[str] | None,
    rows: SampleRows,
    sniffer: Sniffer,
    start: tuple[int, ...] = (),
    goal: tuple[int, ...] = (),
    moves: tuple[int, ...] = (),
) -> Columns:
    """Find the start, goal and option columns, by name or else by content.

    `start`, `goal` and `moves` are the columns that the user chose, if any.
    """
    local = _beside(header or (), start)
    names, runs = list(map(simplified, local)), _numbered_runs(local)
    taken = {*start, *goal, *moves, *_result_columns(names)}
    options = _option_columns(local, rows, sniffer.options, taken, bool(moves))
    taken |= {*options.values()}
    takes_goal = "goal" in sniffer.options.declared
    # The unclaimed columns that hold a position in each cell.
    positions = [c for c in _single_position_columns(rows, sniffer) if c not in taken]

    def only(candidates: Sequence[Sequence[int]], what: str, option: str) -> tuple[int, ...]:
        if len(candidates) > 1:
            listed = " and ".join(describe(header, run) for run in candidates[:4])
            raise InvalidInputError(
                f"it is ambiguous which holds the {what}: {listed}; choose with {option}"
            )
        return tuple(candidates[0]) if candidates else ()

    def named(wanted: frozenset[str]) -> list[Sequence[int]]:
        columns = [c for c, name in enumerate(names) if name in wanted and c not in taken]
        return [[c] for c in [c for c in columns if c in positions] or columns]

    if not goal and takes_goal:
        likely = [[c] for c in positions if c < len(names) and _LIKELY_GOAL.fullmatch(names[c])]
        spread = [run for stem, run in runs if _LIKELY_GOAL.fullmatch(stem) and run[0] not in taken]
        certain = [c for c in named(GOAL_NAMES) if names[c[0]] != "to" or c[0] in positions]
        goal = only(certain or likely or spread, "goals", "--goal-column")
    positions = [column for column in positions if column not in goal]

    if not start:
        by_name = named(START_NAMES | {sniffer.noun})
        candidates = [c for c in by_name if c[0] in positions]
        if not candidates:
            candidates = _spread_candidates(rows, sniffer, runs, {*taken, *goal})
        if not candidates:
            candidates = [[c] for c in positions] or by_name
            if sniffer.needs_goal and not goal and len(positions) == 2:
                candidates, goal = candidates[:1], (positions[1],)
        advice = "--column (column= or columns= in Python)"
        advice += ", and name a column of goals with --goal-column" * (takes_goal and not goal)
        start = only(candidates, f"{sniffer.noun}s", advice)
        if not start:
            raise InvalidInputError(
                f"no column holds {sniffer.noun}s; name it 'board' or 'start', or choose it with "
                "--column (column= or columns= in Python), such as task.start for a nested key"
            )
    taken |= {*start, *goal}
    if not goal:  # such a column may hold the names of goals, or malformed goals
        likely = [[c] for c, name in enumerate(names) if _LIKELY_GOAL.fullmatch(name)]
        likely = [c for c in likely if c[0] not in taken and _are_goals(rows, start, c, sniffer)]
        goal = only(likely, "goals", "--goal-column")
    others = [[c] for c in positions] + [list(run) for _, run in runs if len(run) == len(start)]
    unused = tuple(tuple(run) for run in others if taken.union(goal).isdisjoint(run))
    return Columns(start, goal, options | ({MOVES_COLUMN: moves[0]} if moves else {}), unused)


def check_all_is_read(
    header: Sequence[str] | None, rows: SampleRows, sniffer: Sniffer, columns: Columns
) -> None:
    """Refuse a table in which an unclaimed column looks as if it should change the results."""
    options = sniffer.options
    for run in () if columns.goal or "goal" in options.given else columns.unused:
        if _are_goals(rows, columns.start, run, sniffer):
            raise InvalidInputError(
                f"there are positions in {describe(header, run)} too; if they are the goals, give "
                "--goal-column (goals= in Python), and else give the goal with --goal (goal=)"
            )
    claimed = {*columns.start, *columns.goal, *columns.options.values()}
    own = {*columns.options, *(["goal"] if columns.goal else [])}
    for column, name in enumerate(_beside(header or (), columns.start)):
        if column not in claimed and options.named(name) is None:
            options.check_other_key(name, _cells(rows, column), own)


def _beside(header: Sequence[str], start: Sequence[int]) -> list[str]:
    """The names as seen from a nested start: beside task.start, task.goal is named goal."""
    parent = "".join("".join(picked(header, start[:1])).rpartition(".")[:2])
    return [name.removeprefix(parent) for name in header]


def position_in(row: Sequence[object], columns: Sequence[int]) -> object:
    """A row's position: its one cell, a list of its cells, or None if the row is too short."""
    cells = picked(row, columns)
    return cells if len(cells) > 1 else next(iter(cells), None)


def _are_goals(
    rows: SampleRows, start: Sequence[int], columns: Sequence[int], sniffer: Sniffer
) -> bool:
    """Whether the columns look like the starts' goals in half of the rows that fill them."""
    pairs = [(position_in(row, start), position_in(row, columns)) for row in rows]
    votes = [sniffer.may_be_goal(*pair) for pair in pairs if not is_empty_cell(pair[1])]
    return any(votes) and 2 * sum(votes) >= len(votes)


def _option_columns(
    header: Sequence[str], rows: SampleRows, options: Options, taken: set[int], is_grading: bool
) -> dict[str, int]:
    """Find the columns that set an option for their row, by the option's name."""
    found: dict[str, int] = {}
    for column, name in enumerate(header):
        option = options.named(name)
        if option is None or column in taken or (is_grading and option.is_for_solving):
            continue
        if not option.has_column(_cells(rows, column)):
            continue
        if found.setdefault(option.name, column) != column:
            both = " and ".join(describe(header, [c]) for c in (found[option.name], column))
            raise InvalidInputError(f"it is ambiguous which sets {option.name}: {both}")
    return found


def _cells(rows: SampleRows, column: int) -> list[object]:
    return [row[column] for row in rows if column < len(row)]


def position_columns(rows: SampleRows, sniffer: Sniffer) -> list[Sequence[int]]:
    """The single columns that hold positions, or else the runs of columns that hold one each."""
    return [[c] for c in _single_position_columns(rows, sniffer)] or list(sniffer.spreads(rows))


def _single_position_columns(rows: SampleRows, sniffer: Sniffer) -> list[int]:
    """The columns with positions in a tenth of the rows, and in half as many as any other."""
    counts = [0] * min(max(map(len, rows), default=0), 256)
    for row in rows:
        for column, cell in enumerate(row[: len(counts)]):
            if not (isinstance(cell, str) and len(cell) < 2):
                counts[column] += sniffer.is_position(cell)
    least = max(1, max(counts, default=0) / 2, len(rows) / 10)
    return [column for column, count in enumerate(counts) if count >= least]


def _spread_candidates(
    rows: SampleRows, sniffer: Sniffer, runs: list[tuple[str, Sequence[int]]], taken: set[int]
) -> list[Sequence[int]]:
    """The runs of columns, not yet taken, that may hold a board with a cell in each column."""
    free = [["??" if c in taken else cell for c, cell in enumerate(row)] for row in rows]
    # Numbered names give a board's order and its end, even if the next column would extend it.
    named = [
        run
        for _, run in runs
        if sniffer.spreads([picked(row, run) for row in free]) == [range(len(run))]
    ]
    return named or list(sniffer.spreads(free))


def picked(row: Sequence[Cell], columns: Sequence[int]) -> list[Cell]:
    """The row's cells in these columns, without those that are past its end."""
    return [row[column] for column in columns if column < len(row)]


def joined_cells(row: Sequence[str], columns: Sequence[int]) -> str:
    """The row's cells in these columns, as one text that a puzzle can parse."""
    return ",".join(picked(row, columns))


def _numbered_runs(header: Sequence[str]) -> list[tuple[str, Sequence[int]]]:
    """Find sets of four or more names such as pos0, pos1 or r1c1, r1c2, each with its stem.

    The columns come in the order of their numbers, because a file sorted by name has pos10 before
    pos2.
    """
    families = defaultdict(list)
    for column, name in enumerate(header):
        if match := _NUMBERED.fullmatch(plain(name[:200]).strip().casefold()):
            stem, first, middle, second = match.groups()
            stem, middle = simplified(stem), simplified(middle or "")
            numbers = [int(first)] if second is None else [int(first), int(second)]
            column_first = stem.endswith(("c", "col", "x")) and middle in ("r", "row", "y")
            families[stem, middle].append((numbers[:: -1 if column_first else 1], column))
    return [
        (stem, [column for _, column in sorted(members)])
        for (stem, _), members in families.items()
        if len(members) >= 4
    ]


def _result_columns(names: list[str]) -> list[int]:
    """Find the results of an earlier run, whose moves could be mistaken for a board."""
    return [
        first + offset
        for first in range(len(names) - 3)
        if all(map(str.endswith, names[first : first + 4], RESULT_COLUMNS))
        for offset in range(4)
    ]
