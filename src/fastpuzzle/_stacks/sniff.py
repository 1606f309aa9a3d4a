"""What the first rows of a batch of stacks settle for all rows, and what they leave ambiguous."""

from collections.abc import Callable, Iterator
from typing import Any, TypeVar

from fastpuzzle._model.errors import AmbiguousInputError
from fastpuzzle._model.row_options import options_of_rows
from fastpuzzle._model.rows import MOVES_COLUMN, Rows
from fastpuzzle._stacks.encoding import StackType
from fastpuzzle._stacks.options import StackOptions
from fastpuzzle._stacks.padding import Unpadded

Kind = TypeVar("Kind", bound=StackOptions)
Found = TypeVar("Found")

ROWS_JUDGED = 32


def first_rows(sample: Rows) -> Rows:
    """Return the rows that are judged, without any submissions to grade."""
    rows = sample[:ROWS_JUDGED]
    return rows.without_submissions()[0] if MOVES_COLUMN in rows.options else rows


def read_each(
    rows: Rows, options: Kind, read: Callable[[Rows, int, Kind], Found]
) -> Iterator[Found]:
    """Read each row. Raise if one is ambiguous, and skip a faulty one, which is reported later."""
    own = options_of_rows(rows, options)
    for row in range(len(rows)):
        try:
            yield read(rows, row, own.of_row(row))
        except AmbiguousInputError:
            raise
        except Exception:
            continue


def settle_order(
    rows: Rows,
    options: Kind,
    read_problem: Callable[[Rows, int, Kind], Any],
    read_padding: Callable[[Rows, int, Kind], list[Unpadded]],
) -> Kind:
    """Return the options for all rows. Raises AmbiguousInputError if these need a further one.

    Where some padded rows show which end is the top, that holds for those that do not show it.
    """
    if options.bottom_first is None:
        padded = (position for row in read_each(rows, options, read_padding) for position in row)
        if len(shown := {order for position in padded for order in position.orders}) == 1:
            options = options.replace(findings=shown.pop())
    for _ in read_each(rows, options, read_problem):
        pass
    return options


def notes_on(options: StackOptions, stack_type: StackType) -> Iterator[str]:
    """Say how a batch's stacks are read. The reader names the columns that set a row's options."""
    if options.bottom_first is not None:
        yield stack_type.describe_order(options.bottom_first)
    elif options.findings is not None:
        yield f"by the padding, {stack_type.describe_order(options.findings)}"
    else:
        yield f"{stack_type.describe_order(False)}, unless its row has padding or bottom_first"
    yield f"in written moves, {stack_type.describe_count(options.count_from)}"
    if options.empty is not None:
        yield f"{options.empty} stands for an empty place"
