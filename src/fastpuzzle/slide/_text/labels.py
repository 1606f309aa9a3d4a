"""Labels, which are the caller's names for the tiles and the blank, and parsing one cell."""

import math
import numbers
import re
from collections.abc import Sequence
from functools import lru_cache
from typing import Any, NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray

from fastpuzzle._model import UInt16
from fastpuzzle._model.column import TextColumn
from fastpuzzle._model.errors import InvalidInputError, brief
from fastpuzzle._model.text import plain
from fastpuzzle.slide._rules import Board, Labels, Shape, label_text

Label: TypeAlias = int | str

# Among words, these signs can only be the blank. x, 0 and a space might be something else.
BLANK_SIGNS = frozenset("_.*-")
PLACE_IN_ALPHABET = {chr(ord(a) + step): step + 1 for a in "aA" for step in range(26)}

_MISSING_WORDS = frozenset({"", "none", "nan", "null", "<na>"})
_BLANK_WORDS = _MISSING_WORDS | {"x", "_", ".", "*"}
_WHOLE = re.compile(r"([+-]?[0-9]{1,18})(?:\.0*)?")
_SCIENTIFIC = re.compile(r"[0-9](\.[0-9]{1,20})?e\+0{0,2}[0-3]")  # as numpy.savetxt writes
# A word has a letter or a picture, and nothing that splits a board or a list of moves.
_WORD = re.compile(r"(?=.*[^\x00-@\[-`{-\x7f])[^][(){}\s,;/|#'\"]{1,40}")


class Convention(NamedTuple):
    """What is known about a board before it is parsed."""

    shape: Shape | None = None
    blank: Label | None = None
    any_labels: bool = False  # the goal was given as a board, so odd labels are no typos
    nine_digits: bool = False  # the batch's column has boards such as 867254301
    usual: Labels | None = None  # the labels of most boards in the batch
    repeats: frozenset[Label] = frozenset()  # the labels that the goal repeats
    is_goal: bool = False  # a goal is being parsed, so any label may repeat, and ? is a label


def cell_number(cell: object) -> int | None:
    """The number in a cell, 0 for a sign that means the blank, or None if it is neither."""
    if isinstance(cell, str):
        return _number_in(cell) if len(cell) <= 100 else None
    if isinstance(cell, bool | np.bool_ | np.timedelta64):
        return None
    if isinstance(cell, numbers.Integral):
        return int(cell)
    if isinstance(cell, float | np.floating):
        return 0 if math.isnan(cell) else int(cell) if float(cell).is_integer() else None
    return 0 if cell is None or type(cell).__name__ == "NAType" else None


@lru_cache(maxsize=1 << 14)
def _number_in(text: str) -> int | None:
    word = _word_in(text).lower()
    if match := _WHOLE.fullmatch(word):
        return int(match[1])
    if _SCIENTIFIC.fullmatch(word):
        return cell_number(float(word))
    return 0 if word in _BLANK_WORDS else None


def _word_in(text: str) -> str:
    """In an aligned grid, the blank may be as wide as the tiles: __ is _."""
    word = plain(text).strip()
    return word if word.strip("_") else word[:1]


def cell_label(cell: object) -> Label | None:
    """The number, word or sign in a cell; "" if it is empty, and None if it is none of these."""
    number = cell_number(cell)
    if number:
        return number if abs(number) < 10**18 else None
    if not isinstance(cell, str):
        return None if number is None else 0 if str(cell).strip("-0.") == "" else ""
    word = _word_in(cell) if len(cell) <= 100 else " "
    if word.lower() in _MISSING_WORDS:
        return ""
    if number == 0 and word.lower() not in _BLANK_WORDS:
        return 0
    return word if is_word(word) or (len(word) == 1 and word.isprintable()) else None


def is_word(label: object) -> bool:
    return isinstance(label, str) and label.isprintable() and _WORD.fullmatch(label) is not None


def read_blank(blank: object) -> Label | None:
    label = None if blank is None else cell_label(blank)
    if blank is not None and label is None:
        raise InvalidInputError(
            f"blank must be a whole number, a word or a sign, not {brief(blank)}"
        )
    return label


@lru_cache(maxsize=1 << 14)
def order_of(label: Label) -> tuple[Any, ...]:
    """The sort key of a label. Words are in dictionary order in any case, with t9 before t10."""
    if isinstance(label, int):
        return (label,)
    parts = re.split("([0-9]+)", label.casefold())
    return tuple(int(part) if place % 2 else part for place, part in enumerate(parts))


def board_of(labels: Sequence[Any], blank: int, cols: int) -> Board:
    """Make a board from each cell's checked label and the blank's cell. A goal's ? sorts last."""
    others = (cell for cell in range(len(labels)) if cell != blank)
    in_order = [blank, *sorted(others, key=lambda c: (labels[c] == "?", order_of(labels[c])))]
    tiles = [0] * len(labels)
    for tile, cell in enumerate(in_order):
        tiles[cell] = tile
    own = tuple(labels[cell] for cell in in_order)
    return Board(tuple(tiles), cols, None if own == tuple(range(len(own))) else own)


def strays_from_alphabet(tiles: Labels) -> list[str] | None:
    """The tiles that break the run A, B, C, ...; None unless nearly all are Latin letters."""
    places = [PLACE_IN_ALPHABET.get(tile) for tile in tiles]
    if places.count(None) > 1:
        return None
    return [tile for tile, n in zip(tiles, places, strict=True) if not n or n > len(tiles)]


def is_run(labels: Labels) -> bool:
    """Whether the tiles are the first numbers or the first letters."""
    if isinstance(labels[1], int):
        lowest, highest = labels[1], labels[-1]
        has_gap = isinstance(labels[0], int) and lowest < labels[0] < highest
        return lowest in (0, 1, 2) and bool(highest - lowest == len(labels) - 2 + has_gap)
    return strays_from_alphabet(labels[1:]) == []


def tile_numbers(cells: Sequence[object]) -> list[int | None]:
    """Each cell's `cell_number`. Where most cells are letters, A is 1, B is 2 and so on."""
    found = [cell_number(cell) for cell in cells]
    if 2 * found.count(None) > len(cells):
        letters = [PLACE_IN_ALPHABET.get(c.strip()) if isinstance(c, str) else None for c in cells]
        if len(cells) - letters.count(None) >= 3:
            return [letter or number for letter, number in zip(letters, found, strict=True)]
    return found


def share_of_tiles(cells: Sequence[object]) -> float:
    """The share of a board's tiles that are among these cells, for a board of their number."""
    count, found = len(cells), tile_numbers(cells)
    present: set[object] = {n % count for n in found if n is not None and -1 <= n <= count}
    if 2 * found.count(None) > count and any(str(cell).strip() == "_" for cell in cells):
        present = {label for label in map(cell_label, cells) if is_word(label) or label == "_"}
    return len(present) / count if count >= 4 else 0


def numbered_labels(cells: int, blank: Label | None) -> Labels | None:
    """The labels that go with this blank, where no board shows them. None for the default.

    A blank from 0 to n-1 is one of the numbers 0 to n-1. Beside any other, tiles count from 1.
    """
    if blank is None or blank == 0:
        return None
    lowest = 0 if blank in range(cells) else 1
    return (blank, *(tile for tile in range(lowest, cells) if tile != blank))


def labelled_array(boards: UInt16, labels: Labels | None) -> NDArray[Any]:
    """Replace each tile of some boards by its label."""
    if labels is None:
        return boards
    is_numeric = all(isinstance(label, int) for label in labels)
    labelled: NDArray[Any] = np.array(labels, np.int64 if is_numeric else object)[boards]
    return labelled


def board_texts(boards: UInt16, cols: int, labels: Labels | None) -> list[str]:
    """Write each board on one line, with its labels."""
    cells = boards.shape[1]
    # A tile has three symbols: its label before a space, before a slash, and at the board's end.
    names = [label_text(label) + end for end in (" ", "/", "") for label in labels or range(cells)]
    shifts = np.zeros(cells, np.uint32)
    shifts[cols - 1 :: cols], shifts[-1] = cells, 2 * cells
    offsets = np.arange(0, boards.size + 1, cells, dtype=np.int64)
    return list(TextColumn.of(names).spell((boards + shifts).ravel(), offsets, False))
