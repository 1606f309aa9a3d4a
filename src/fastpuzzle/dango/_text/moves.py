"""Reading moves and playing them by the rules."""

import numbers
import re
from collections.abc import Iterable, Iterator
from itertools import islice
from typing import NamedTuple

from fastpuzzle._model.errors import InvalidInputError, brief
from fastpuzzle._model.text import LONGEST_MOVES, plain
from fastpuzzle.dango._rules import Move, Setup, move_code

_MOVE = re.compile(r"([0-9]{1,4})(?![0-9])\s{0,9}(?:to|->|[->→,])?\s{0,9}([0-9]{1,4})(?![0-9])")
_BETWEEN = re.compile(r"[][()\s,;'\"]*")


class Played(NamedTuple):
    """The legal moves up to the first illegal one, and the position after them."""

    codes: bytes
    end: bytes
    why_illegal: str | None


def play_moves(setup: Setup, position: bytes, moves: object) -> Played:
    codes = bytearray()
    for move in _read_moves(moves):
        if why := setup.why_illegal(position, move):
            return Played(bytes(codes), position, why)
        codes.append(move_code(move))
        position = setup.moved(position, codes[-1])
    return Played(bytes(codes), position, None)


def take_back_moves(setup: Setup, end: bytes, moves: object) -> Played:
    """Undo the moves that led to `end`, the last first."""
    return play_moves(setup, end, [move[::-1] for move in _read_moves(moves)][::-1])


def _read_moves(moves: object) -> Iterator[Move]:
    if isinstance(moves, str):
        yield from _read_text(moves)
        return
    if not isinstance(moves, Iterable) or not getattr(moves, "ndim", 1):
        raise InvalidInputError(f"moves must be a list of pairs or text, not {brief(moves)}")
    for move in moves:
        if isinstance(move, str):
            yield from _read_text(move)
            continue
        is_sequence = isinstance(move, Iterable) and getattr(move, "ndim", 1) == 1
        pair = list(islice(move, 3)) if is_sequence else []
        if len(pair) != 2 or not all(isinstance(end, numbers.Integral) for end in pair):
            raise InvalidInputError(f"{brief(move)} is not a move: give a pair (from, to)")
        yield int(pair[0]), int(pair[1])


def _read_text(text: str) -> Iterator[Move]:
    text = plain(text, LONGEST_MOVES).lower()
    place = 0
    while (gap := _BETWEEN.match(text, place)) and gap.end() < len(text):
        move = _MOVE.match(text, gap.end())
        if move is None:
            rest = text[gap.end() : gap.end() + 40]
            raise InvalidInputError(f"{brief(rest)} is not a move: write it as in 1to2")
        place = move.end()
        yield int(move[1]), int(move[2])
