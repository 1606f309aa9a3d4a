"""Reading moves and playing them by the rules."""

import re
from collections.abc import Iterable, Iterator
from itertools import repeat
from typing import Literal, NamedTuple, TypeAlias

from fastpuzzle._model.errors import InvalidInputError, LimitError, brief
from fastpuzzle._model.text import LONGEST_MOVES, plain
from fastpuzzle.slide._rules import LONGEST_SIDE, Board, neighbour_cells
from fastpuzzle.slide._solution import LETTERS, SlideSolution
from fastpuzzle.slide._text.labels import Label, cell_label, cell_number, is_word, order_of

Notation: TypeAlias = Literal["numbers", "blank", "tile"]
NOTATIONS = ("numbers", "blank", "tile")

_WORD = re.compile(r"[^][()\s,;'\"]+")
_RUN = re.compile(r"([A-Za-z])([0-9]*)|(.)", re.DOTALL)
_OPPOSITE = {"blank": "tile", "tile": "blank"}
_NAMES = {"up": "U", "down": "D", "left": "L", "right": "R"}


class Played(NamedTuple):
    """The legal moves up to the first illegal one, and the board after them."""

    codes: bytes
    end: Board
    why_illegal: str | None


def check_notation(notation: str) -> None:
    if notation not in NOTATIONS:
        raise InvalidInputError(f"notation must be numbers, blank or tile, not {brief(notation)}")


def play_moves(start: Board, moves: object, notation: str = "numbers") -> Played:
    check_notation(notation)
    if isinstance(moves, SlideSolution):
        notation = "numbers"
    tiles, shape = list(start.tiles), start.shape
    blank = tiles.index(0)
    codes = bytearray()
    why = None
    by_label = notation == "numbers"
    tile_of = {order_of(label): tile for tile, label in enumerate(start.all_labels[1:], 1)}
    are_words = is_word(start.all_labels[1])
    for move in _read_labels(moves, are_words) if by_label else _read_letters(moves):
        cells = neighbour_cells(shape, blank)
        if by_label:
            tile = tile_of.get(order_of(move))
            code = next((code for code, cell in cells.items() if tiles[cell] == tile), -1)
        else:
            code = LETTERS[notation].index(str(move).encode())
        if code not in cells:
            why = _why_illegal(move, notation, order_of(move) in tile_of)
            break
        cell = cells[code]
        tiles[blank], tiles[cell], blank = tiles[cell], 0, cell
        codes.append(code)
    return Played(bytes(codes), start._replace(tiles=tuple(tiles)), why)


def take_back_moves(end: Board, moves: object, notation: str) -> Played:
    """Undo the moves that led to `end`, the last first."""
    if notation == "numbers":
        return play_moves(end, list(_words(moves))[::-1])
    # The tile goes the way that takes the blank back.
    return play_moves(end, list(_read_letters(moves))[::-1], _OPPOSITE[notation])


def _why_illegal(move: Label, notation: str, is_tile: bool) -> str:
    if notation != "numbers":
        return f"the blank is at the edge, so the {notation} cannot go {move}"
    if is_tile:
        return f"tile {move} is not beside the blank"
    return f"there is no tile {brief(move)}"


def _words(moves: object) -> Iterable[object]:
    if isinstance(moves, str):
        return (word[0] for word in _WORD.finditer(plain(moves, LONGEST_MOVES)))
    if not isinstance(moves, Iterable) or getattr(moves, "ndim", 1) != 1:
        raise InvalidInputError(f"moves must be a list or text, not {brief(moves)}")
    return moves


def _read_labels(moves: object, are_words: bool) -> Iterator[Label]:
    for word in _words(moves):
        tile = cell_label(word) if are_words else cell_number(word)
        if tile == 0 and cell_label(word) != 0:  # a sign for the blank, and 0 may be a tile
            tile = str(word)
        if tile is None and isinstance(word, str) and word[:1].upper() in "UDLR":
            raise InvalidInputError(
                f"{brief(word)} is a direction, which could be the blank's or the tile's: "
                "say which with the notation (--notation blank or --notation tile)"
            )
        if tile is None:
            raise InvalidInputError(f"{brief(word)} is not a move: give a tile")
        yield tile


def _read_letters(moves: object) -> Iterator[str]:
    for word in _words(moves):
        for run in _RUN.finditer(_NAMES.get(word.lower(), word) if isinstance(word, str) else "?"):
            letter, count = (run[1] or "?").upper(), run[2] or "1"
            if letter not in "UDLR":
                raise InvalidInputError(
                    f"{brief(word)} is not a move: give U, D, L or R, as in RRUL or R2UL"
                )
            if len(count) > 3 or int(count) >= LONGEST_SIDE:
                raise LimitError(f"the run {brief(run[0])} is longer than any board")
            yield from repeat(letter, int(count))
