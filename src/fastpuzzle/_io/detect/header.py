"""Finding a table's header, and telling it from titles, units and the first row of data."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from fastpuzzle._io.detect.columns import is_known_name, joined_cells, position_columns
from fastpuzzle._model.errors import InvalidInputError
from fastpuzzle._model.sniffer import Sniffer
from fastpuzzle._model.text import is_number, simplified

_MAX_TITLES = 30
_POSITION_NAME = re.compile(
    "board|state|start|puzzle|position|scramble|tile|grid|input|config|perm|problem|instance|盤面"
    "|level"
)
_COMMON_NAME = re.compile(
    "id|name|label|cost|depth|length|moves|notes?|comment|index|level|difficulty"
)
_UNIT = re.compile(
    r"\([^()\d]*\)|\[[^][\d]*\]|[%#]|[mµun]?s|[kmg]i?b|[km]?g|[kcm]?m|secs?|seconds"
    r"|min(ute)?s?|h|count|number|moves|steps|nodes|tiles|cells|units?|points"
    r"|text|str(ing)?|int(eger)?|float|list|秒|手|回"
)
_NO_UNIT = frozenset({"", "-", "--", "–", "—", "n/a", "none"})
_MISSING_VALUES = frozenset({"", "na", "n/a", "nan", "null", "none"})

TextRows = Sequence[list[str]]


class Top(NamedTuple):
    """Indices of records. Those above both are titles, and one between them holds units."""

    header: int | None
    first_data: int


def find_top(records: TextRows, sniffer: Sniffer, wanted: bool | None, names: set[str]) -> Top:
    """Find the header and the first row of data.

    `wanted` is True or False if the user said whether there is a header. `names` are the columns
    that the user chose by name.
    """
    candidates = position_columns(records, sniffer)
    named = _named_header(records, sniffer, candidates, names)
    if named is not None:
        top = Top(named, named + 1)
    elif candidates:
        top = _top_by_content(records, sniffer, candidates, ask=wanted is None)
    else:
        top = Top(None, 0)
        if not any(map(sniffer.is_attempt, records[0])) and not all(map(is_number, records[0])):
            top = Top(0, 1)
    if top.header is not None and top.first_data + 1 < len(records):
        top = Top(top.header, top.first_data + _is_units(records[top.first_data], sniffer))
    if wanted and top.header is None:
        return Top(top.first_data, top.first_data + 1)
    if wanted is False and top.header is not None:
        return Top(None, top.header)
    return top


def _filled(record: list[str]) -> int:
    return sum(bool(cell.strip()) for cell in record)


def _named_header(
    records: TextRows, sniffer: Sniffer, candidates: list[Sequence[int]], names: set[str]
) -> int | None:
    """Find the first record with a known name above positions. None if data comes before it."""
    for index, record in enumerate(records[:_MAX_TITLES]):
        known = {c for c, cell in enumerate(record[:256]) if is_known_name(cell)}
        if any(simplified(cell) in names for cell in record[:256]) or (
            known and (not candidates or any(columns[0] in known for columns in candidates))
        ):
            is_data = (
                sniffer.is_position(joined_cells(above, run))
                for above in records[:index]
                if _filled(above) >= min(3, _filled(record))
                for run in candidates
            )
            return None if any(is_data) else index
    return None


def _top_by_content(
    records: TextRows, sniffer: Sniffer, candidates: list[Sequence[int]], ask: bool
) -> Top:
    """Find the first record that looks like data, and judge whether the one above is a header."""

    def is_data(record: list[str]) -> bool:
        texts = [joined_cells(record, columns) for columns in candidates]
        if any(sniffer.is_position(text) or sniffer.is_attempt(text) for text in texts):
            return True
        shared = len({*record} & {*records[-1]})
        if len(candidates[0]) > 1 and len(record) > 3 and 4 * shared >= 3 * len(record):
            return True  # a malformed board of words, which has most labels of the last board
        return len(record) > candidates[0][-1] and any(
            is_number(cell) and _is_numeric(records, c) for c, cell in enumerate(record[:256])
        )

    first = next(
        (i for i, record in enumerate(records) if _numbering(record) or is_data(record)), 0
    )
    if _numbers_are_names(records[first:], sniffer, candidates[0], ask):
        return Top(first, first + 1)
    if first == 0:
        return Top(None, 0)
    above = records[first - 1]
    if _filled(records[first]) == 1 and _filled(above) == 1 and candidates[0][0] == 0:
        # In a single column, a line of words may be a malformed row. It is kept as one.
        return Top(first - 1, first) if _POSITION_NAME.search(above[0].lower()) else Top(None, 0)
    if first > 1 and _has_second_header_row(records[first - 2 : first + 1], sniffer, candidates[0]):
        return Top(first - 2, first - 1)
    has_name = bool(joined_cells(above, candidates[0][-1:]).strip())
    is_header = has_name and (_filled(above) > 1 or candidates[0][0] > 0)
    return Top(first - 1 if is_header else None, first)


def _is_units(record: list[str], sniffer: Sniffer) -> bool:
    cells = [cell.strip().lower() for cell in record[:256]]
    are_units = len(cells) > 1 and all(cell in _NO_UNIT or _UNIT.fullmatch(cell) for cell in cells)
    return are_units and not any(map(sniffer.is_position, record[:256]))


def _has_second_header_row(records: TextRows, sniffer: Sniffer, columns: Sequence[int]) -> bool:
    """Given two records of words and the first row of data, whether the upper is the header."""
    upper, lower, data = records
    if _filled(upper) < max(2, _filled(data) - 1) or not joined_cells(upper, columns[-1:]).strip():
        return False
    named, also_named = (
        sum(
            bool(_POSITION_NAME.search(name) or _COMMON_NAME.fullmatch(name))
            for name in map(simplified, row)
        )
        for row in (upper[:256], lower[:256])
    )
    return _is_units(lower, sniffer) or named > also_named


def _is_numeric(records: TextRows, column: int) -> bool:
    cells = [record[column] for record in records[-20:] if column < len(record)]
    return 2 * sum(map(is_number, cells)) >= len(cells) > 0


def _numbering(record: list[str]) -> range | None:
    """The columns in which the record reads 0, 1, 2, ... or 1, 2, 3, ..., like default names."""
    cells = [cell.strip().replace(",", ".") for cell in record]
    values = [float(cell) if is_number(cell) else None for cell in cells]
    first = next((column for column, value in enumerate(values) if value is not None), 0)
    if values[first] not in (0, 1):
        return None
    end, origin = first, 1 if values[first] else 0
    while end < len(values) and values[end] == origin + end - first:
        end += 1
    alone = end - first == _filled(record) and origin == 0
    return range(first, end) if end - first >= 4 or alone else None


def _numbers_are_names(
    records: TextRows, sniffer: Sniffer, columns: Sequence[int], ask: bool
) -> bool:
    """Whether a first record that counts upwards is a header, and not a board in order.

    If nothing settles it, this raises an error if `ask`, and else returns False.
    """
    record, numbered = records[0], _numbering(records[0])
    if numbered is None:
        return False
    if columns[0] not in numbered:  # the row is data, unless a name stands above numbers
        beyond = list(enumerate(record))[columns[-1] + 1 :]
        return columns[-1] in numbered and any(
            _COMMON_NAME.fullmatch(simplified(name)) and _is_numeric(records[1:], c)
            for c, name in beyond
        )
    if len(columns) == 1:
        return True
    others = {column: cell for column, cell in enumerate(record) if column not in numbered}
    if any(map(is_number, others.values())) or len(record) < len(records[-1]):
        return False
    if columns[-1] not in numbered and sniffer.is_position(joined_cells(record, columns)):
        return False
    for column, cell in others.items():
        name = simplified(cell)
        above_numbers = _is_numeric(records[1:], column) and name not in _MISSING_VALUES
        if above_numbers or _COMMON_NAME.fullmatch(name) or is_known_name(cell):
            return True
        if column == 0 and not name:  # pandas' index has no name
            return True
    if ask:
        raise InvalidInputError(
            f"the first row ({record[numbered[0]].strip()} to {record[numbered[-1]].strip()} in "
            "order) may be a header or a board; say which with --header or --no-header"
        )
    return False
