"""Reading moves and playing them by the rules."""

import re
from collections.abc import Collection, Iterable, Iterator
from itertools import chain, groupby, islice, pairwise, repeat
from typing import Any, Literal, NamedTuple, TypeAlias, get_args

from fastpuzzle._engine.notation import Played
from fastpuzzle._model.errors import InvalidInputError, LimitError, brief
from fastpuzzle._model.solution import Solution
from fastpuzzle._model.text import LONGEST_MOVES, plain_moves
from fastpuzzle.slide._rules import (
    LETTERS,
    LONGEST_SIDE,
    Board,
    Labels,
    Metric,
    blank_steps,
    directions,
    longest_push,
    pushes_from,
)
from fastpuzzle.slide._text.labels import Label, cell_label, cell_number, is_word, order_of

NotationName: TypeAlias = Literal["numbers", "blank", "tile"]
NOTATIONS: tuple[NotationName, ...] = get_args(NotationName)

_WORD = re.compile(r"[^][()\s,;'\"]+")
_RUN = re.compile(r"([A-Za-z])([0-9]*)|(.)", re.DOTALL)
_RUNS = re.compile(r"(?:[UDLR][0-9]*)+", re.IGNORECASE)
_OPPOSITE = {"blank": "tile", "tile": "blank"}
_NAMES = {"up": "U", "down": "D", "left": "L", "right": "R"}


class _Aimed(NamedTuple):
    """A tile with the way that it goes, as in "5 left"."""

    label: Label
    way: str


def play_moves(
    start: Board, moves: Any, notation: str = "numbers", metric: Metric = "single"
) -> Played:
    if is_slide_solution(moves):
        metric, notation = moves.metric, "blank" if start.repeated_labels else "numbers"
        moves = directions(moves.codes, "blank") if start.repeated_labels else moves
    return _play(start, _read_moves(start, moves, notation, metric), notation, metric)


def play_and_count(
    start: Board, moves: object, notation: str, metric: Metric
) -> tuple[int, Played]:
    """Count all the moves, whether they are legal or not, and play them."""
    read = islice(_read_moves(start, moves, notation, metric), LONGEST_MOVES)
    played = _play(start, read, notation, metric)
    count = played.length + bool(played.why_illegal) + sum(1 for _ in read)
    if count == LONGEST_MOVES:
        raise LimitError(f"there are {count:,} moves or more, which is the limit")
    return count, played


def _play(start: Board, moves: Iterable[Label | _Aimed], notation: str, metric: Metric) -> Played:
    tiles, shape, longest = list(start.tiles), start.shape, longest_push(start.shape, metric)
    blank = tiles.index(0)
    codes = bytearray()
    why, count, meant = None, 0, []
    orders = [None, *map(order_of, start.all_labels[1:])]
    for written in moves:
        move, way = written if isinstance(written, _Aimed) else (written, None)
        pushes = pushes_from(shape, blank, longest)
        if notation == "numbers":
            order = order_of(move)
            meant = [push for push in pushes if orders[tiles[push[2]]] == order]
        else:
            run = LETTERS[notation].index(str(move)[0].encode()), len(str(move))
            meant = [push for push in pushes if push[:2] == run]
        if way and meant:
            meant = [push for push in meant if chr(LETTERS["tile"][push[0]]) == _NAMES[way]]
            why = None if meant else f"tile {move} cannot go {way}"
        if len(meant) != 1:
            why = why or why_illegal(move, notation, metric, order_of(move) in orders, len(meant))
            break
        code, steps, _ = meant[0]
        for before, after in blank_steps(blank, start.cols, bytes([code]) * steps):
            tiles[before], tiles[after], blank = tiles[after], 0, after
            codes.append(code)
        count += 1
    return Played(bytes(codes), count, start._replace(tiles=tuple(tiles)), why, len(meant) > 1)


def is_slide_solution(moves: object) -> bool:
    return isinstance(moves, Solution) and hasattr(moves, "metric")


def split_moves(text: str) -> list[str]:
    return _WORD.findall(text)


def take_back_moves(end: Board, moves: object, notation: str) -> Played:
    """Undo the moves that led to `end`, the last first. Tiles must be single moves."""
    if notation == "numbers":
        return play_moves(end, list(_words(moves))[::-1])
    # The tile goes the way that takes the blank back.
    return play_moves(end, list(_read_letters(moves))[::-1], _OPPOSITE[notation])


def names_tiles(text: str, labels: Labels) -> bool:
    """Whether every word of the text is one of these labels."""
    known = set(map(order_of, labels))
    found = (cell_label(word) for word in _words(text))
    return all(label is not None and order_of(label) in known for label in found)


def are_direction_letters(moves: object) -> bool:
    """Whether the moves are text or a list such as RRD or R2D, and nothing else."""
    if not isinstance(moves, str | Collection) or getattr(moves, "ndim", 1) != 1:
        return False
    return all(isinstance(word, str) and _RUNS.fullmatch(word) for word in _words(moves))


def is_direction(word: object) -> bool:
    return is_way(word) or (isinstance(word, str) and bool(_RUNS.fullmatch(word)))


def is_way(word: object) -> bool:
    return isinstance(word, str) and word.lower() in _NAMES


def not_a_tile(word: object) -> InvalidInputError:
    if is_direction(word):
        return InvalidInputError(
            f"{brief(word)} is a direction, which could be the blank's or the tile's: "
            "say which with the notation (--notation blank or --notation tile)"
        )
    return InvalidInputError(f"{brief(word)} is not a move: give a tile")


def why_illegal(
    move: Label, notation: str, metric: Metric, is_tile: bool, meanings: int = 0
) -> str:
    if notation != "numbers" and (steps := len(str(move))) > 1:
        return f"the board is too short there for the {notation} to go {str(move)[0]}{steps}"
    if notation != "numbers":
        return f"the blank is at the edge, so the {notation} cannot go {move}"
    if meanings:
        return f"{meanings} tiles that can move are labelled {move}, so give directions"
    if is_tile:
        return f"tile {move} is not {'beside' if metric == 'single' else 'in line with'} the blank"
    return f"there is no tile {brief(move)}"


def _words(moves: object) -> Iterable[object]:
    if isinstance(moves, str):
        return (word[0] for word in _WORD.finditer(plain_moves(moves)))
    if not isinstance(moves, Iterable) or getattr(moves, "ndim", 1) != 1:
        raise InvalidInputError(f"moves must be a list or text, not {brief(moves)}")
    return moves


def _read_moves(
    start: Board, moves: object, notation: str, metric: Metric
) -> Iterator[Label | _Aimed]:
    if notation == "numbers":
        return _read_labels(moves, start.all_labels[1:])
    return _read_runs(moves, metric)


def _read_labels(moves: object, labels: Labels) -> Iterator[Label | _Aimed]:
    """Read tiles, also in the player's words: "slide 5 left". A label is always its tile."""
    are_words = is_word(labels[0])
    taken = {str(label).lower() for label in labels} if are_words else set()

    def own_word(word: object) -> str | None:
        return word.lower() if isinstance(word, str) and word.lower() not in taken else None

    words = (word for word in _words(moves) if own_word(word) != "slide")
    is_used = False
    for word, following in pairwise(chain(words, [None])):
        if is_used:
            is_used = False
            continue
        tile = cell_label(word) if are_words else cell_number(word)
        if tile == 0 and cell_label(word) != 0:  # a sign for the blank, and 0 may be a tile
            tile = str(word)
        if tile is None or own_word(word) in _NAMES:
            raise not_a_tile(word)
        is_used = (way := own_word(following)) in _NAMES
        yield _Aimed(tile, way) if way and is_used else tile


def _read_runs(moves: object, metric: Metric) -> Iterator[str]:
    """Yield each move as its letter, repeated for each step."""
    letters = _read_letters(moves)
    return letters if metric == "single" else ("".join(run) for _, run in groupby(letters))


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
