"""The verbs that need no search."""

from collections.abc import Hashable, Iterable, Sequence

from fastpuzzle.dango._moves import play_moves
from fastpuzzle.dango._options import check_options
from fastpuzzle.dango._parse import SkewersLike, read_position, read_positions, without_padding
from fastpuzzle.dango._problem import Move, Setup, Skewers, why_unsolvable
from fastpuzzle.dango._survey import read_asked_problem
from fastpuzzle.dango._text import check_ball_count, write_position


def is_solvable(
    state: SkewersLike,
    goal: SkewersLike,
    *,
    capacity: int | Sequence[int] = 3,
    bottom_first: bool = False,
    empty: Hashable = None,
    time_limit: float | None = 60.0,
    threads: int | None = None,
) -> bool:
    """Whether the state can reach the goal. It needs no search, so the limits never bind."""
    options = check_options(capacity, bottom_first, time_limit, threads, empty)
    return not why_unsolvable(read_asked_problem(state, goal, options.rules))


def legal_moves(
    state: SkewersLike,
    *,
    capacity: int | Sequence[int] = 3,
    bottom_first: bool = False,
    empty: Hashable = None,
) -> list[Move]:
    """Every (from, to) that can be played, in order."""
    setup, position = _read(state, capacity, bottom_first, empty)
    return setup.legal_moves(position)


def apply(
    state: SkewersLike,
    moves: str | Iterable[Sequence[int] | str],
    *,
    capacity: int | Sequence[int] = 3,
    bottom_first: bool = False,
    empty: Hashable = None,
) -> Skewers:
    """The position after the moves. An illegal move raises InvalidInputError with its index."""
    setup, position = _read(state, capacity, bottom_first, empty)
    played = play_moves(setup, position, moves)
    if played.fault:
        raise played.fault
    return setup.skewers(played.end)


def format(
    state: SkewersLike,
    *,
    capacity: int | Sequence[int] | None = None,
    bottom_first: bool = False,
    empty: Hashable = None,
) -> str:
    """The position as one line of text that reads back, such as "123/321/".

    The balls keep their order. The heights are checked only if `capacity` is given.
    """
    if capacity is not None:
        _read(state, capacity, bottom_first, empty)
    rules = check_options(empty=empty).rules
    skewers = without_padding(read_positions({"position": state})[0], rules.empty)
    check_ball_count(sum(map(len, skewers)))
    return write_position(skewers)


def _read(
    state: object, capacity: object, bottom_first: object, empty: Hashable
) -> tuple[Setup, bytes]:
    return read_position(state, check_options(capacity, bottom_first, empty=empty).rules)
