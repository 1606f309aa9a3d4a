"""What the first rows of a batch of levels settle."""

from fastpuzzle._model.errors import InvalidInputError
from fastpuzzle._model.rows import Rows
from fastpuzzle._stacks.padding import Unpadded
from fastpuzzle._stacks.sniff import first_rows, read_each, settle_order
from fastpuzzle._stacks.written import Written
from fastpuzzle.tubes._options import TubesOptions, missing_rules
from fastpuzzle.tubes._rules import NO_ROOM, Level
from fastpuzzle.tubes._text.forms import read_tubes
from fastpuzzle.tubes._text.parse import read_level, read_padding, with_own_options


def sniff(sample: Rows, options: TubesOptions) -> TubesOptions:
    """Return the options for all rows. Raises InvalidInputError if they need another."""
    if sample.goals is not None:
        raise InvalidInputError("a level has no goal but to be sorted; dango takes goals")
    rows = first_rows(sample)
    has_rules = options.rules is not None or "rules" in rows.options
    if not (has_rules or any(own.rules for _, own in read_each(rows, options, _as_written))):
        raise missing_rules()
    options = settle_order(rows, options, _read_level, _read_padding)
    levels = read_each(rows, options, _read_level)
    if (first := next(levels, None)) and first.lacks_room and all(p.lacks_room for p in levels):
        raise InvalidInputError(NO_ROOM)
    return options


def _as_written(rows: Rows, row: int, options: TubesOptions) -> tuple[Written, TubesOptions]:
    written = read_tubes(rows.starts[row])
    return written, with_own_options(written, options)


def _read_padding(rows: Rows, row: int, options: TubesOptions) -> list[Unpadded]:
    return [read_padding(*_as_written(rows, row, options))]


def _read_level(rows: Rows, row: int, options: TubesOptions) -> Level:
    return read_level(rows.starts[row], options)
