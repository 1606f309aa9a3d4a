"""The verbs that need no search."""

from collections.abc import Iterable
from typing import Any

from fastpuzzle._shared.errors import InvalidInputError, brief
from fastpuzzle.slide._board import GOAL_NAMES, Board, Grid, Shape, goal_of, read_shape
from fastpuzzle.slide._bulk import relabel
from fastpuzzle.slide._labels import Label
from fastpuzzle.slide._moves import Notation, play_moves
from fastpuzzle.slide._options import check_options
from fastpuzzle.slide._parse import BoardLike, read_board


def is_solvable(
    state: BoardLike,
    goal: BoardLike = "last",
    *,
    shape: Shape | None = None,
    blank: Label | None = None,
) -> bool:
    """Whether the board can reach the goal. Half of all boards can; parity tells which."""
    options = check_options(goal, shape, blank=blank)
    board = read_board(state, options.convention)
    return relabel(board.tiles, goal_of(board, options.goal).tiles, board.cols)[1] >= 0


def legal_moves(
    state: BoardLike, *, shape: Shape | None = None, blank: Label | None = None
) -> list[Any]:
    """The tiles that can slide: those above, below, left and right of the blank."""
    board = _read(state, shape, blank)
    return board.labelled([board.tiles[cell] for cell in board.neighbours().values()])


def apply(
    state: BoardLike,
    moves: str | Iterable[int | str],
    *,
    shape: Shape | None = None,
    blank: Label | None = None,
    notation: Notation = "numbers",
) -> Grid:
    """The board after the moves. An illegal move raises InvalidInputError with its index.

    Moves are tiles, or directions such as "R2ULD" with the notation "blank" or "tile".
    """
    played = play_moves(_read(state, shape, blank), moves, notation)
    if played.fault:
        raise played.fault
    return played.end.grid()


def format(state: BoardLike, *, shape: Shape | None = None, blank: Label | None = None) -> str:
    """The board as one line of text that reads back, such as "8 6 7/2 5 4/3 0 1"."""
    return _read(state, shape, blank).text()


def goal(shape: Shape, name: str = "last", *, blank: Label | None = None) -> Grid:
    """The goal "last", "first" or "snail" for this shape."""
    if name not in GOAL_NAMES:
        raise InvalidInputError(f"unknown goal {brief(name)}: give last, first or snail")
    return check_options(name, blank=blank).goal_board(read_shape(shape)).grid()


def _read(state: object, shape: object, blank: object) -> Board:
    return read_board(state, check_options(shape=shape, blank=blank).convention)
