"""Moves (from, to) as text."""

import numbers
import re
from collections.abc import Iterable, Iterator, Mapping, Set
from itertools import islice

from fastpuzzle._model.errors import InvalidInputError, brief
from fastpuzzle._model.text import plain_moves
from fastpuzzle._stacks.encoding import CountFrom, Move, stack_name

_MOVE = re.compile(r"([0-9]{1,4})(?![0-9])\s{0,9}(?:to|->|[->→,])?\s{0,9}([0-9]{1,4})(?![0-9])")
# "01 02" may be the move from 1 to 2, but is more likely the moves from 0 to 1 and from 0 to 2.
_MAYBE_TWO_MOVES = re.compile(r"0[0-9][\s,]+[0-9]{2}|[0-9]{2}[\s,]+0[0-9]")
_LETTERS = re.compile(r"([a-z])\s{0,9}(?:to|->|[->→,]|\s)\s{0,9}([a-z])(?![a-z0-9])")
BETWEEN = re.compile(r"[][()\s,;'\"]*")


def write_move(move: Move, count_from: CountFrom) -> str:
    return "to".join(stack_name(stack, count_from) for stack in move)


def read_moves(moves: object, count_from: CountFrom) -> Iterator[Move]:
    """Text names its stacks from `count_from`. Pairs of integers are always indices from 0."""
    if isinstance(moves, str):
        yield from _read_text(moves, count_from)
        return
    if not isinstance(moves, Iterable) or not getattr(moves, "ndim", 1):
        raise InvalidInputError(f"moves must be a list of pairs or text, not {brief(moves)}")
    for move in moves:
        if isinstance(move, str):
            yield from _read_text(move, count_from)
            continue
        is_sequence = isinstance(move, Iterable) and getattr(move, "ndim", 1) == 1
        pair = list(islice(move, 3)) if is_sequence and not isinstance(move, Set | Mapping) else []
        if len(pair) != 2 or not all(isinstance(end, numbers.Integral) for end in pair):
            raise InvalidInputError(
                f"{brief(move)} is not a move: give a pair of integers (from, to)"
            )
        yield int(pair[0]), int(pair[1])


def _read_text(text: str, count_from: CountFrom) -> Iterator[Move]:
    text = plain_moves(text).lower()
    place = 0
    while (gap := BETWEEN.match(text, place)) and gap.end() < len(text):
        move, place = move_at(text, gap.end(), count_from)
        yield move


def move_at(text: str, place: int, count_from: CountFrom) -> tuple[Move, int]:
    """Read the move that begins at this place of a lower-case text. Also return where it ends."""
    move = (_LETTERS if count_from == "A" else _MOVE).match(text, place)
    if move is None or _MAYBE_TWO_MOVES.fullmatch(move[0]):
        raise InvalidInputError(
            f"{brief(text[place : place + 40])} is not a move: write it as in "
            f"{write_move((1, 2), count_from)}, or give --count-from 0, 1 or A for other names"
        )
    if count_from == "A":
        return (ord(move[1]) - ord("a"), ord(move[2]) - ord("a")), move.end()
    return (int(move[1]) - count_from, int(move[2]) - count_from), move.end()
