"""The fast path for a chunk of dango rows. The parser reads only the rows that are not clean."""

from collections.abc import Hashable, Sequence
from functools import lru_cache
from itertools import chain
from operator import attrgetter
from string import ascii_letters, digits
from typing import Any

import numpy as np

from fastpuzzle._core import answer_positions
from fastpuzzle._engine.domain import Problem
from fastpuzzle._model import Int32, Int64, UInt8
from fastpuzzle._model.column import TextColumn
from fastpuzzle._model.errors import PuzzleError, as_puzzle_error
from fastpuzzle._model.row_options import RowOptions
from fastpuzzle._model.rows import Column, Rows
from fastpuzzle._runtime.results import ResultBuffer
from fastpuzzle._runtime.threads import ThreadPool
from fastpuzzle._stacks.encoding import CountFrom, Stacks, StateEncoding
from fastpuzzle._stacks.padding import PADDING_SIGNS, is_padding
from fastpuzzle._stacks.problems import StackProblems
from fastpuzzle._stacks.text import COLOUR_WORDS, WORDS_FOR_NONE
from fastpuzzle.dango._bulk import as_symbols, read_clean_problems
from fastpuzzle.dango._options import DangoOptions
from fastpuzzle.dango._parse import Parsed, capacities_for, read_problem
from fastpuzzle.dango._rules import GAME_CAPACITY, MAX_BALLS, MAX_SKEWERS, ball_set
from fastpuzzle.dango._search import search_so_far

_MAX_OPTIONS = 255  # different ones in a chunk; rows with further ones go to the parser
_WORDS = "/".join(["", *COLOUR_WORDS, *WORDS_FOR_NONE, ""]).upper().encode()
_PLAIN_LABELS: dict[int, Hashable] = {ord(label): label for label in digits + ascii_letters}
_NO_OPTIONS = DangoOptions()
_PADDING, _SIGN = 1, 2  # kinds of symbol, as in _bulk.pyx


class PackedProblems(StackProblems):
    """Row i has its start and then its goal in `positions`, from `offsets[i]`.

    A row that is not a problem has neither, and its encoding is None.
    """

    def __init__(
        self,
        domain_type: Any,
        encodings: list[StateEncoding | None],
        encoding_of_row: Int32,
        positions: bytes,
        offsets: Int64,
        options: RowOptions[DangoOptions] | None = None,  # a pickle leaves them out
    ) -> None:
        super().__init__(domain_type)
        self._encodings, self._encoding_of_row = encodings, encoding_of_row
        self._positions, self._offsets, self._options = positions, offsets, options

    def problem(self, row: int) -> Problem:
        encoding, start, goal = self._parsed(row)
        options = self._options.of_row(row) if self._options else _NO_OPTIONS
        return Problem(self._domain_type(encoding, goal), start, options)

    def solve_many(self, out: ResultBuffer, pool: ThreadPool) -> None:
        """Look up the rows whose starts the tables of their goals already reach."""
        positions = TextColumn.between(np.frombuffer(self._positions, np.uint8), self._offsets)
        goals = TextColumn(positions.data, (positions.starts + positions.ends) // 2, positions.ends)
        # Rows share a table if they have the same goal and the same capacities.
        capacities = TextColumn.of([str(each and each.capacities) for each in self._encodings])
        keys = np.stack([goals.distinct()[0], capacities.distinct()[0][self._encoding_of_row]], 1)
        bounds = np.arange(0, keys.nbytes + 1, keys.strides[0], dtype=np.int64)
        table_of_row, first_rows = TextColumn.between(keys.view(np.uint8), bounds).distinct()
        searches = [
            search_so_far(ball_set(encoding, goal), goal) if encoding else None
            for encoding, _, goal in map(self._parsed, first_rows.tolist())
        ]
        answer_positions(searches, table_of_row, positions, out)

    def _parsed(self, row: int) -> tuple[StateEncoding | None, bytes, bytes]:
        both = self._positions[self._offsets[row] : self._offsets[row + 1]]
        half = len(both) // 2
        return self._encodings[self._encoding_of_row[row]], both[:half], both[half:]

    def as_data(self) -> tuple[Any, Any]:
        encodings = [encoding and tuple(encoding) for encoding in self._encodings]
        data = encodings, self._encoding_of_row, self._positions, self._offsets
        return self._domain_type.solution_type, data

    def _first_names(self) -> tuple[Sequence[CountFrom], Int32]:
        return [each.count_from if each else 0 for each in self._encodings], self._encoding_of_row


def read_problems(
    domain_type: Any, rows: Rows, options: RowOptions[DangoOptions], results: ResultBuffer
) -> PackedProblems:
    """Rows that are not problems are marked in the results."""
    encodings, encoding_of_row, positions = _read_in_bulk(rows, options)
    unread = np.flatnonzero(positions.starts == positions.ends)
    numbers: dict[Hashable, int] = {}
    parsed = []
    for row in unread.tolist():
        try:
            encoding, start, goal = read_row(rows, row, options.of_row(row))
        except Exception as error:
            results.fail(row, as_puzzle_error(error))
            parsed.append(b"")
            continue
        # 1, 1.0 and True are equal, but each must come back as it was given.
        encoding_of_row[row] = numbers.setdefault(
            (encoding, *map(type, encoding.labels)), len(encodings)
        )
        if encoding_of_row[row] == len(encodings):
            encodings.append(encoding)
        parsed.append(start + goal)
    if parsed:
        positions = positions.replaced(unread, TextColumn.of(parsed))
    text, offsets = positions.joined()
    return PackedProblems(domain_type, encodings, encoding_of_row, text.tobytes(), offsets, options)


def goal_of_row(rows: Rows, row: int, options: DangoOptions) -> object:
    return options.goal if rows.goals is None else rows.goals[row]


def read_row(rows: Rows, row: int, options: DangoOptions) -> Parsed:
    return read_problem(rows.starts[row], goal_of_row(rows, row, options), options)


def _with_what_stacks_know(
    starts: Any, goals: Any, options: RowOptions[DangoOptions]
) -> RowOptions[DangoOptions] | None:
    """Add the capacity and the order that all positions share, if all are `Stacks`. Else None."""
    if not len(starts) or type(starts[0]) is not Stacks:
        return None
    if set(map(type, chain(starts, goals))) != {Stacks}:
        return None
    if len(known := set(map(attrgetter("capacity", "bottom_first"), chain(starts, goals)))) > 1:
        return None
    capacity, order = known.pop()
    distinct = [
        own
        if isinstance(own, PuzzleError)
        else own.replace(capacity=own.capacity or capacity, bottom_first=order)
        for own in options.distinct
    ]
    return options._replace(distinct=distinct)


def _read_in_bulk(
    rows: Rows, options: RowOptions[DangoOptions]
) -> tuple[list[StateEncoding | None], Int32, TextColumn]:
    """Return the encodings, each row's index among them, and each row's start and goal.

    A row that is not clean has no positions, and its encoding is None.
    """
    sound = (own for own in options.distinct if not isinstance(own, PuzzleError))
    goals: Any = [next((own.goal for own in sound), None)] if rows.goals is None else rows.goals
    of_stacks = _with_what_stacks_know(rows.starts, goals, options)
    options, list_type = (options, list) if of_stacks is None else (of_stacks, Stacks)
    symbols: dict[Hashable, int] = {}
    texts = _as_symbols(rows.starts, symbols, list_type), _as_symbols(goals, symbols, list_type)
    labels = _PLAIN_LABELS | {symbol: label for label, symbol in symbols.items()}
    # All rows share one table of padding, so those with another `empty` go to the parser.
    empty = getattr(options.distinct[0], "empty", None) if options.distinct else None
    is_plain = type(empty) in (int, str, type(None))
    usable = [
        own if is_plain and isinstance(own, DangoOptions) and own.empty == empty else None
        for own in options.distinct[:_MAX_OPTIONS]
    ]
    packed = np.frombuffer(b"".join(map(_packed, [*usable, None])), np.uint8)
    numbers = np.minimum(options.numbers, _MAX_OPTIONS).astype(np.uint8)
    kinds = _kinds(tuple(symbols), empty if is_plain else None)
    records, (starts, middles, ends) = read_clean_problems(
        *texts, numbers, packed.reshape(len(usable) + 1, -1), kinds, _WORDS
    )

    def encoding_of(row: int) -> StateEncoding | None:
        if not (record := records[middles[row] : ends[row]].tobytes()):
            return None
        own = usable[record[0]]
        assert own is not None
        capacities = capacities_for(own.capacity or GAME_CAPACITY, record[1])
        colours = tuple(map(labels.__getitem__, record[2:]))
        return StateEncoding(colours, capacities, bool(own.bottom_first), own.count_from)

    encoding_of_row, first_rows = TextColumn(records, middles, ends).distinct()
    encodings = list(map(encoding_of, first_rows.tolist()))
    return encodings, encoding_of_row, TextColumn(records, starts, middles)


@lru_cache(maxsize=16)
def _kinds(numbered: tuple[Hashable, ...], empty: Hashable) -> UInt8:
    """The kind of each symbol. `numbered` has the labels that do not stand for themselves."""
    kinds = np.zeros(256, np.uint8)
    for symbol, label in (_PLAIN_LABELS | dict(enumerate(numbered, 128))).items():
        if is_padding(label, empty):
            kinds[symbol] = _PADDING
        elif empty is None and str(label) in PADDING_SIGNS:
            kinds[symbol] = _SIGN
    return kinds


def _as_symbols(column: Column, symbols: dict[Hashable, int], list_type: type) -> TextColumn:
    if isinstance(column, np.ndarray):
        column = column.tolist() if column.dtype.kind in "iuOUT" else [None] * len(column)
    return column if isinstance(column, TextColumn) else as_symbols(column, symbols, list_type)


def _packed(options: DangoOptions | None) -> bytes:
    """Pack options for `read_clean_problems`. None stands for any that only the parser takes."""
    if options is None:
        return bytes([*[0] * MAX_SKEWERS, MAX_SKEWERS + 1, 0, 0, 0])  # no position has so many
    capacity, order = options.capacity, options.bottom_first
    heights = _packed_heights(GAME_CAPACITY if capacity is None else capacity)
    return heights + bytes([bool(order), capacity is None, order is None])


@lru_cache(maxsize=64)
def _packed_heights(capacity: int | tuple[int, ...]) -> bytes:
    heights = (capacity,) * MAX_SKEWERS if isinstance(capacity, int) else capacity
    count = 0 if isinstance(capacity, int) else len(capacity) or MAX_SKEWERS + 1
    return bytes(min(h, MAX_BALLS) for h in heights).ljust(MAX_SKEWERS, b"\0") + bytes([count])
