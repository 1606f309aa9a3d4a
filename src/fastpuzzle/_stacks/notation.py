"""Moves (from, to): reading and writing them, and playing them by a puzzle's rules."""

import numbers
import re
from collections.abc import Iterable, Iterator, Mapping, Sequence, Set
from functools import cache
from itertools import islice
from typing import Any, Protocol

import numpy as np

from fastpuzzle._engine.notation import Notation, Played
from fastpuzzle._model import Codes, Int32, Int64
from fastpuzzle._model.column import TextColumn
from fastpuzzle._model.errors import InvalidInputError, brief, not_to_the_goal
from fastpuzzle._model.prose import FILLERS, check_has_moves, check_present, items_of, without
from fastpuzzle._model.solution import Solution
from fastpuzzle._model.text import plain_moves
from fastpuzzle._stacks.encoding import CountFrom, Move, stack_name

_MOVE = re.compile(r"([0-9]{1,4})(?![0-9])\s{0,9}(?:to|->|[->→,])?\s{0,9}([0-9]{1,4})(?![0-9])")
# "01 02" may be the move from 1 to 2, but is more likely the moves from 0 to 1 and from 0 to 2.
_MAYBE_TWO_MOVES = re.compile(r"0[0-9][\s,]+[0-9]{2}|[0-9]{2}[\s,]+0[0-9]")
_LETTERS = re.compile(r"([a-z])\s{0,9}(?:to|->|[->→,]|\s)\s{0,9}([a-z])(?![a-z0-9])")
_BETWEEN = re.compile(r"[][()\s,;'\"]*")
_FILLERS = FILLERS | {"pour", "tube", "bottle", "skewer", "peg"}
_TO = re.compile(r"\b(?:into|onto)\b|(?<![-=])[-=]+>|[➡⇒⟶]", re.IGNORECASE)
# Only a "from" before the first stack is filler, as "1 from 0" goes the other way.
_FROM = re.compile(r"\bfrom (?=(?:[0-9]+|[a-z]) ?to)", re.IGNORECASE)


class Mover(Protocol):
    """The part of a `StackDomain` that its notation needs."""

    def why_illegal(self, state: bytes, move: Move) -> str | None: ...
    def after(self, state: bytes, move: Move) -> bytes: ...
    def encode(self, moves: Iterable[Move]) -> bytes: ...
    def explain_move(self, text: str, source: str, target: str) -> list[str]: ...


class StackNotation(Notation):
    """Moves can be taken back from `goal`. It is None for a puzzle that has no single goal."""

    def __init__(self, mover: Mover, noun: str, count_from: CountFrom, goal: bytes | None) -> None:
        self._mover, self._count_from, self._goal = mover, count_from, goal
        self.prompt = f"from and to {noun}"

    def play(self, start: bytes, moves: object) -> Played:
        legal: list[Move] = []
        state, why_illegal = start, None
        for move in read_moves(moves, self._count_from):
            if why_illegal := self._mover.why_illegal(state, move):
                break
            legal.append(move)
            state = self._mover.after(state, move)
        return Played(self._mover.encode(legal), len(legal), state, why_illegal)

    def take_back(self, moves: object) -> tuple[bytes, bytes] | None:
        if self._goal is None:
            return None
        forwards = list(read_moves(moves, self._count_from))
        back = self.play(self._goal, [move[::-1] for move in reversed(forwards)])
        if back.why_illegal:
            raise not_to_the_goal(back.length)
        return back.end, self._mover.encode(forwards)

    def tokens(self, solution: Solution[Any]) -> list[str]:
        return [write_move(move, self._count_from) for move in solution]

    def explain(self) -> list[str]:
        source, target = (stack_name(stack, self._count_from) for stack in (0, 1))
        return self._mover.explain_move(write_move((0, 1), self._count_from), source, target)

    def read_submission(self, submission: object) -> list[Move]:
        return read_submission(submission, self._count_from)


def write_move(move: Move, count_from: CountFrom) -> str:
    return "to".join(stack_name(stack, count_from) for stack in move)


def spell_moves(
    by_code: Sequence[Move],
    codes: Codes,
    offsets: Int64,
    first_names: Sequence[CountFrom],
    choice_of_row: Int32,
) -> TextColumn:
    """Write the moves of many rows. Row i counts from `first_names[choice_of_row[i]]`."""
    used = tuple(dict.fromkeys(first_names)) or (0,)
    symbols = codes if codes.dtype == np.uint8 else codes.astype(np.uint32)
    if len(used) > 1:
        shifts = np.array([used.index(first) * len(by_code) for first in first_names], np.uint32)
        symbols = symbols + shifts[choice_of_row[: len(offsets) - 1]].repeat(np.diff(offsets))
    return _move_texts(tuple(by_code), used).spell(symbols, offsets, True)


@cache
def _move_texts(by_code: tuple[Move, ...], firsts: tuple[CountFrom, ...]) -> TextColumn:
    return TextColumn.of([write_move(move, first) for first in firsts for move in by_code])


def read_submission(submission: object, count_from: CountFrom) -> list[Move]:
    """Read moves to grade. They may be a numbered list, or have words such as "pour" and "into"."""
    check_present(submission)
    if isinstance(submission, str):
        submission = [submission]
    if not isinstance(submission, Iterable) or not getattr(submission, "ndim", 1):
        return list(read_moves(submission, count_from))
    moves: list[Move] = []
    for part in submission:
        moves += _read_prose(part, count_from) if isinstance(part, str) else read_moves([part], 0)
    return moves


def _read_prose(text: str, count_from: CountFrom) -> list[Move]:
    items = [" ".join(_TO.sub(" to ", without(_FILLERS, i)).split()) for i in items_of(text, 2)]
    moves = list(read_moves((_FROM.sub("", item) for item in items), count_from))
    check_has_moves(text, moves)
    return moves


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
        if move is None or _MAYBE_TWO_MOVES.fullmatch(move[0]):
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
