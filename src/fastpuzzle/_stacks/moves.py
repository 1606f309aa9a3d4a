"""Moves (from, to): reading and writing them, and playing them by a puzzle's rules."""

import numbers
import re
from collections.abc import Iterable, Iterator, Mapping, Sequence, Set
from functools import cache
from itertools import accumulate, islice
from typing import NamedTuple, Protocol

import numpy as np

from fastpuzzle._model import Codes, Int32, Int64
from fastpuzzle._model.column import TextColumn
from fastpuzzle._model.errors import InvalidInputError, brief, illegal_move
from fastpuzzle._model.text import plain_moves
from fastpuzzle._stacks.encoding import CountFrom, Move, Rack, stack_name

_MOVE = re.compile(r"([0-9]{1,4})(?![0-9])\s{0,9}(?:to|->|[->→,])?\s{0,9}([0-9]{1,4})(?![0-9])")
_LETTERS = re.compile(r"([a-z])\s{0,9}(?:to|->|[->→,]|\s)\s{0,9}([a-z])(?![a-z0-9])")
_BETWEEN = re.compile(r"[][()\s,;'\"]*")
_MAX_NEAR = 10_000  # positions, among which the way back to a solution is sought


class Mover(Protocol):
    """A puzzle's rules, for positions as a `Rack` has them."""

    @property
    def count_from(self) -> CountFrom: ...
    def legal_moves(self, position: bytes) -> list[Move]: ...
    def why_illegal(self, position: bytes, move: Move) -> str | None: ...
    def after(self, position: bytes, move: Move) -> bytes: ...


class Played(NamedTuple):
    """The legal moves up to the first illegal one, and the position after them."""

    moves: list[Move]
    end: bytes
    why_illegal: str | None

    def checked_end(self) -> bytes:
        if self.why_illegal:
            raise illegal_move(len(self.moves), self.why_illegal)
        return self.end


def play_moves(mover: Mover, position: bytes, moves: object) -> Played:
    played: list[Move] = []
    for move in read_moves(moves, mover.count_from):
        if why := mover.why_illegal(position, move):
            return Played(played, position, why)
        played.append(move)
        position = mover.after(position, move)
    return Played(played, position, None)


def rejoined(
    mover: Mover, start: bytes, origin: bytes, solution: list[Move], max_near: int = _MAX_NEAR
) -> list[Move] | None:
    """The shortest way to the goal by a near position on a solution from `origin`, if any."""
    ways: dict[bytes, list[Move]] = {start: []}
    queue = [start]
    for position in queue:
        if len(ways) >= max_near:
            break
        for move in mover.legal_moves(position):
            if (after := mover.after(position, move)) not in ways:
                ways[after] = [*ways[position], move]
                queue.append(after)
    path = enumerate(accumulate(solution, mover.after, initial=origin))
    return min(
        (ways[on] + solution[index:] for index, on in path if on in ways), key=len, default=None
    )


def write_move(move: Move, count_from: CountFrom) -> str:
    return "to".join(stack_name(stack, count_from) for stack in move)


def spell_moves(
    by_code: Sequence[Move],
    codes: Codes,
    offsets: Int64,
    racks: Sequence[Rack | None],
    rack_of_row: Int32,
) -> TextColumn:
    """The moves of many rows as text. Each row names its stacks as its own rack does."""
    firsts = [0 if rack is None else rack.count_from for rack in racks]
    used = tuple(dict.fromkeys(firsts)) or (0,)
    symbols = codes if codes.dtype == np.uint8 else codes.astype(np.uint32)
    if len(used) > 1:
        shifts = np.array([used.index(first) * len(by_code) for first in firsts], np.uint32)
        symbols = symbols + shifts[rack_of_row[: len(offsets) - 1]].repeat(np.diff(offsets))
    return _move_texts(tuple(by_code), used).spell(symbols, offsets, True)


@cache
def _move_texts(by_code: tuple[Move, ...], firsts: tuple[CountFrom, ...]) -> TextColumn:
    return TextColumn.of([write_move(move, first) for first in firsts for move in by_code])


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
    while (gap := _BETWEEN.match(text, place)) and gap.end() < len(text):
        move = (_LETTERS if count_from == "A" else _MOVE).match(text, gap.end())
        if move is None:
            rest = text[gap.end() : gap.end() + 40]
            raise InvalidInputError(
                f"{brief(rest)} is not a move: write it as in {write_move((1, 2), count_from)}, "
                "or name the stacks in another way with --count-from"
            )
        place = move.end()
        if count_from == "A":
            yield ord(move[1]) - ord("a"), ord(move[2]) - ord("a")
        else:
            yield int(move[1]) - count_from, int(move[2]) - count_from
