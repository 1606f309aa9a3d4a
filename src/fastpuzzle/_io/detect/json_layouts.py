"""Finding the records in JSON that is not simply a list of them, such as pandas writes."""

from collections.abc import Iterable
from typing import Any

from fastpuzzle._io.detect.columns import GOAL_NAMES, START_NAMES, is_known_name
from fastpuzzle._io.detect.layout import Hints
from fastpuzzle._model.errors import InvalidInputError
from fastpuzzle._model.sniffer import Sniffer
from fastpuzzle._model.text import simplified

SNIFFED_ITEMS = 20


def are_positions(items: list[Any], sniffer: Sniffer) -> bool:
    """Whether most items are positions, and not the rows or the stacks of one position."""
    sample = items[:SNIFFED_ITEMS]
    return 2 * sum(_is_whole_position(item, sniffer) for item in sample) > len(sample)


def are_rows(items: list[Any], sniffer: Sniffer) -> bool:
    """Whether most items are lists of cells, among which is a position."""
    rows = [item[:256] for item in items if isinstance(item, list) and not _may_be_grid(item)]
    held = sum(any(_is_whole_position(cell, sniffer) for cell in row) for row in rows)
    return 2 * held > len(items) and not are_positions(items, sniffer)


def _may_be_grid(item: list[Any]) -> bool:
    """A row of a faulty board may be a smaller board. Only a pair of unequal lists is no grid."""
    are_flat = all(isinstance(row, list) and list not in map(type, row) for row in item)
    return are_flat and (len(item) != 2 or len(item[0]) == len(item[1]))


def _is_whole_position(item: object, sniffer: Sniffer) -> bool:
    has_lists = isinstance(item, list) and any(isinstance(each, list) for each in item)
    is_text = isinstance(item, str) and sniffer.is_attempt(item)
    return (sniffer.has_grids or has_lists or is_text) and sniffer.is_position(item)


def unwrapped(
    members: dict[str, Any], sniffer: Sniffer, hints: Hints
) -> Iterable[dict[str, Any]] | None:
    """Find the records inside a file's only object, or return None if it is itself a record."""
    if any(name.partition(".")[0] in members for name in hints.nested):
        return None
    data: Any = members.get("data")
    schema = members.get("schema")
    has_rows = isinstance(data, list) and all(isinstance(row, list) for row in data)
    if has_rows and members.keys() - {"index"} == {"columns", "data"}:  # pandas' orient="split"
        return _from_split(members["columns"], members.get("index") or range(len(data)), data)
    if members and all(isinstance(value, dict) for value in members.values()):
        names = [key for key in members if simplified(key) in START_NAMES | {sniffer.noun}]
        is_one_problem = any(sniffer.is_position(members[key]) for key in names)
        # The rows of a table share keys, as do its columns. Parts such as task and settings do not.
        keys = [key for value in members.values() for key in value]
        is_one_problem |= sum(map(bool, members.values())) > 1 and len(set(keys)) == len(keys)
        return None if is_one_problem else _labelled(list(_by_row(members).items()))
    if members.keys() == {"schema", "data"} and isinstance(schema, dict) and "fields" in schema:
        members = {"data": data}  # pandas' orient="table"
    return _from_lists(members, sniffer)


def _from_split(names: Any, labels: Any, data: list[list[Any]]) -> Iterable[dict[str, Any]]:
    try:
        rows = [dict(zip(names, row, strict=True)) for row in data]
        pairs = list(zip(labels, rows, strict=True))
    except (TypeError, ValueError):
        raise InvalidInputError('the rows in "data" do not fit "columns" or "index"') from None
    if rows and len(rows[0]) < len(names):
        raise InvalidInputError('"columns" has a name twice; rename one of those columns')
    return _labelled(pairs)


def _by_row(table: dict[str, dict[str, Any]]) -> dict[str, dict[str, Any]]:
    """An object of objects has one for each row, or as pandas' default one for each column."""
    if not any(map(is_known_name, table)) and not all(map(str.isdigit, next(iter(table.values())))):
        return table
    rows: dict[str, dict[str, Any]] = {}
    for name, column in table.items():
        for label, cell in column.items():
            rows.setdefault(label, {})[name] = cell
    return rows


def _labelled(rows: list[tuple[Any, dict[str, Any]]]) -> Iterable[dict[str, Any]]:
    """The rows' labels become a column, unless they only count from 0. They may repeat."""
    if all(str(label) == str(number) for number, (label, _) in enumerate(rows)):
        return [row for _, row in rows]
    name = "row" if any("index" in row for _, row in rows) else "index"
    return ({name: label} | row for label, row in rows)


def _from_lists(members: dict[str, Any], sniffer: Sniffer) -> Iterable[dict[str, Any]] | None:
    """Read a list of records, or a list for each column. Each record gets the other keys too."""
    lists = {key: value for key, value in members.items() if isinstance(value, list) and value}
    of_objects = [key for key, value in lists.items() if all(type(item) is dict for item in value)]
    positions = [key for key, value in lists.items() if are_positions(value, sniffer)]
    items: Iterable[dict[str, Any]]
    if len(of_objects) == 1:
        items, used = lists[of_objects[0]], of_objects
        if sniffer.is_exacting and sniffer.is_position(items):  # the objects are one level's tubes
            return None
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
    return None if is_one_problem else (shared | item for item in items)
