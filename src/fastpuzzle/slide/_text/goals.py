"""Parsing goals, which may leave cells open with ? and may repeat labels."""

from collections.abc import Iterator
from itertools import count, islice, product
from string import ascii_uppercase

from fastpuzzle._model.errors import InvalidInputError, PuzzleError, brief
from fastpuzzle.slide._goals import ANY_TILE, GOAL_NAMES, Goal
from fastpuzzle.slide._rules import Board
from fastpuzzle.slide._text.labels import Convention, Label, board_of, numbered_labels, order_of
from fastpuzzle.slide._text.parse import read_tiles


def read_goal(value: object, convention: Convention) -> str | Goal:
    """Parse a goal. Returns its name, or a goal whose board may still lack its shape."""
    word = value.strip().lower() if isinstance(value, str) else ""
    if word in GOAL_NAMES:
        return word
    convention = convention._replace(any_labels=not word.isalpha(), repeats=frozenset())
    try:
        return _read(value, convention)
    except PuzzleError as error:
        if word.isalpha():
            raise unknown_goal(value, " or a board") from None
        raise type(error)(f"in the goal, {error}") from None


def unknown_goal(name: object, alternative: str = "") -> InvalidInputError:
    *others, last = GOAL_NAMES
    listed = f"{', '.join(others)}{',' if alternative else ' or'} {last}{alternative}"
    return InvalidInputError(f"unknown goal {brief(name)}: give {listed}")


def _read(value: object, convention: Convention) -> Goal:
    """Parse a goal board. Distinct tiles are tried first, as they rule out wrong tokenisations."""
    try:
        return Goal(read_tiles(value, convention))
    except InvalidInputError as error:
        first_error = error
    try:
        board = read_tiles(value, convention._replace(is_goal=True))
    except InvalidInputError as error:
        is_partial = ANY_TILE in (value if isinstance(value, str) else str(first_error))
        raise error if is_partial else first_error from None
    has_open_cells = convention.blank != ANY_TILE and ANY_TILE in board.all_labels
    if not (has_open_cells or board.repeated_labels):
        raise first_error
    return _filled(board, convention.blank) if has_open_cells else Goal(board)


def _filled(written: Board, blank: Label | None) -> Goal:
    """Give the open cells unused labels, which serve until a start shows the real ones."""
    cells, shown_blank = written.cells(), written.all_labels[0]
    open_cells = [cell for cell, label in enumerate(cells) if label == ANY_TILE]
    tiles = [label for label in written.all_labels[1:] if label != ANY_TILE]
    are_numbers = all(isinstance(tile, int) for tile in tiles)
    if blank is None and are_numbers:
        shown_blank = 0
    elif shown_blank == ANY_TILE:
        shown_blank = "_" if blank is None else blank
    taken = {order_of(label) for label in (*tiles, shown_blank) if label is not None}
    supply = _numbers(len(cells), blank) if are_numbers else _letters(str(tiles[0]).islower())
    spare = (label for label in supply if order_of(label) not in taken)
    for cell, label in zip(open_cells, islice(spare, len(open_cells)), strict=True):
        cells[cell] = label
    blank_cell = written.tiles.index(0)
    cells[blank_cell] = shown_blank
    return Goal(board_of(cells, blank_cell, written.cols), frozenset(open_cells))


def _numbers(cells: int, blank: Label | None) -> Iterator[Label]:
    yield from (numbered_labels(cells, blank) or range(cells))[1:]
    yield from count(cells + 1)


def _letters(are_lower: bool) -> Iterator[Label]:
    for length in count(1):
        for letters in map("".join, product(ascii_uppercase, repeat=length)):
            if letters not in ("X", "NAN"):  # these would be read as the blank
                yield letters.lower() if are_lower else letters
