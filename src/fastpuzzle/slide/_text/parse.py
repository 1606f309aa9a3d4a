"""The entry to parsing a board of any type, for the API, the command line and files."""

from collections.abc import Iterable, Sequence
from typing import Any, TypeAlias

import numpy as np

from fastpuzzle._model.errors import InvalidInputError, LimitError, PuzzleError, brief
from fastpuzzle.slide._bulk import read_clean_board
from fastpuzzle.slide._rules import Board, flat_shape, shape_text
from fastpuzzle.slide._text.boards import board_from_text, holds_several
from fastpuzzle.slide._text.cells import board_from_cells, board_from_rows, check_count
from fastpuzzle.slide._text.labels import Convention, cell_number

BoardLike: TypeAlias = str | int | Sequence[Any] | np.ndarray[Any, Any]


def read_board(value: object, convention: Convention) -> Board:
    """Parse a board, and give it its shape."""
    try:
        board, shape = read_tiles(value, convention), convention.shape
    except InvalidInputError:
        if isinstance(value, str) and holds_several(value, convention):
            raise InvalidInputError(
                "the text holds several boards; solve them with batch (solve_file in Python)"
            ) from None
        raise
    if not board.cols:
        return Board(board.tiles, flat_shape(len(board.tiles), shape)[1], board.labels)
    if shape is not None and board.shape != shape:
        raise InvalidInputError(
            f"the rows make a {shape_text(board.shape)} board but the shape is {shape_text(shape)}"
        )
    return board


def read_tiles(value: object, convention: Convention) -> Board:
    """Parse a board. One that was given flat comes back without a shape, so its `cols` is 0."""
    if convention.blank is None and (clean := read_clean_board(value)):
        return tuple.__new__(Board, clean)  # half the cost of Board(*clean)
    if isinstance(value, PuzzleError):  # stands for a row of a file that could not be split
        raise value
    if hasattr(value, "__array__") and not isinstance(value, str):
        value = _array_as_list(value)
        if convention.blank is None and (clean := read_clean_board(value)):
            return Board(*clean)
    if isinstance(value, str):
        return board_from_text(value, convention)
    if _is_row(value):
        assert isinstance(value, Sequence)
        return _board_from_sequence(value, convention)
    number = cell_number(value)
    if number == 0:
        raise InvalidInputError(f"the board is empty ({brief(value)})")
    if number is None or not 0 < number < 10**9:
        raise InvalidInputError(
            f"{brief(value)} ({type(value).__name__}) is not a board: give rows of tiles, "
            "a flat list or text"
        )
    return board_from_text(str(number), convention)


def has_nine_digit_boards(values: Iterable[object]) -> bool:
    """Whether some value is a board such as 867254301. Then eight digits have lost a leading 0."""
    for value in values:
        if isinstance(value, int | float | np.number) or (
            isinstance(value, str) and len(value) < 15
        ):
            number = cell_number(value) or 0
            digits = str(number if 0 < number < 10**9 else "").zfill(9)
            written = value.strip(" '") if isinstance(value, str) else digits.lstrip("0")
            if len(written.partition(".")[0]) == 9 and sorted(digits) == list("012345678"):
                return True
    return False


def _is_row(value: object) -> bool:
    if isinstance(value, np.ndarray):
        return value.ndim > 0
    return isinstance(value, Sequence) and not isinstance(value, str | bytes | bytearray)


def _array_as_list(value: Any) -> object:
    array = np.asanyarray(value)
    if array.dtype.kind not in "iufOUT":
        raise InvalidInputError(f"a board needs whole numbers, but the dtype is {array.dtype}")
    if array.ndim > 2:
        raise InvalidInputError(
            f"a board has one or two dimensions, not {array.ndim}; for many use solve_slide_batch"
        )
    check_count(array.size)
    return array.tolist()


def _board_from_sequence(items: Sequence[Any], convention: Convention) -> Board:
    try:
        check_count(len(items))
    except OverflowError:
        raise LimitError("the board has too many cells; the limit is 100x100") from None
    if not items:
        raise InvalidInputError("the board is empty")
    if all(map(_is_row, items)):
        return board_from_rows(items, convention)
    try:
        return board_from_cells(items, convention)
    except InvalidInputError:
        # Each string may be a row, as in ["867", "254", "301"].
        if len(items) > 1 and all(isinstance(item, str) and len(item) > 1 for item in items):
            return board_from_text("\n".join(items), convention)
        raise
