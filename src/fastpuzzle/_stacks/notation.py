"""The notation of stack puzzles: playing moves by a puzzle's rules, and writing them."""

from collections.abc import Iterable, Mapping, Sequence
from functools import cache
from typing import Any, Protocol

import numpy as np

from fastpuzzle._engine.notation import Notation, Played
from fastpuzzle._model import Codes, Int32, Int64
from fastpuzzle._model.column import TextColumn
from fastpuzzle._model.errors import brief, not_to_the_goal
from fastpuzzle._model.solution import Solution
from fastpuzzle._stacks.encoding import CountFrom, Move, StateEncoding, stack_name
from fastpuzzle._stacks.moves import read_moves, write_move
from fastpuzzle._stacks.submissions import read_positions, read_submission


class Mover(Protocol):
    """The part of a `StackDomain` that its notation needs."""

    @property
    def encoding(self) -> StateEncoding: ...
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
        return self._play(start, read_moves(moves, self._count_from), {})

    def _play(self, start: bytes, moves: Iterable[Move], names: Mapping[int, str]) -> Played:
        """`names` has the label of the piece that a move says it takes, by the move's index."""
        legal: list[Move] = []
        state, why_illegal, encoding = start, None, self._mover.encoding
        for index, move in enumerate(moves):
            if not (why_illegal := self._mover.why_illegal(state, move)) and index in names:
                top = encoding.labels[encoding.stacks(state)[move[0]][-1]]
                if str(top).lower() != names[index]:
                    why_illegal = f"the piece on top is {brief(top)}, not {brief(names[index])}"
            if why_illegal:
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

    def play_submission(self, start: bytes, submission: object) -> tuple[int, Played]:
        moves, names = read_submission(submission, self._mover.encoding)
        return len(moves), self._play(start, moves, names)

    def read_positions(self, submission: object) -> list[list[list[str]]] | None:
        return read_positions(submission, self._mover.encoding)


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
