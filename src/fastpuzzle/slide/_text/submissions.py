"""Cleaning a submission into text that the readers of moves take.

The notation is never guessed.
"""

import numbers
import re
from collections.abc import Iterable, Mapping
from typing import Any

from fastpuzzle._model.errors import InvalidInputError, brief
from fastpuzzle._model.prose import FILLERS, THEN, check_has_moves, check_present, items_of, without
from fastpuzzle._model.replies import fields_of, without_captions
from fastpuzzle.slide._rules import Board, Labels
from fastpuzzle.slide._text.labels import cell_label, is_word, order_of
from fastpuzzle.slide._text.moves import is_slide_solution, is_way, not_a_tile, split_moves

_ARROWS = str.maketrans(
    {
        arrow: f" {letter} "
        for letter, arrows in zip("UDLR", ("↑⬆⇧⇑▲", "↓⬇⇩⇓▼", "←⬅⇦⇐◀", "→➡⇨⇒▶⮕"), strict=True)
        for arrow in arrows
    }
)
_ARROW = re.compile(f"[{''.join(map(chr, _ARROWS))}]")
_HYPHEN = re.compile(r"(?<=\w)-(?=\w)| - ")
_GROUP = re.compile(r"[(\[] *\w+[, ]+\w[\w, ]*[)\]]")
_WAY = re.compile(r"\b(?:to(?:wards?)? (?:the )?)?(left|right|up|down)(?:wards?)?\b", re.IGNORECASE)
_BLANK = r"(?:blank|empty|gap)(?: (?:space|tile|cell|square|spot))?\b"
_INTO_BLANK = re.compile(
    rf"\b(?:(?:in)?to|with) the {_BLANK}|\bswap(?: the {_BLANK} with|(?= (?:tile )?\w+ with the ))",
    re.IGNORECASE,
)
_THE_BLANK = re.compile(rf"\b{_BLANK}", re.IGNORECASE)
# "The right tile" says where a tile is, and not where it goes. "I move" does not name a tile I.
_MISLEADING = re.compile(r"\b(?:the (?:left|right) tile|I (?:move|slide))\b", re.IGNORECASE)
_KEYS = {"tile": "tile|piece", "way": "direction|dir", "words": "move|action"}
_CELL = re.compile(r"[^][()\s,;/|'\"]+")
_BLANK_SIGNS = frozenset({"_", "__", ".", "-", "*", "0", "None", "null"})
_VERBS = frozenset({"slide", "push", "go"})
# The words for what moves. They are filler only where they agree with the notation.
_MOVERS = {"blank": {"space"}, "tile": {"tile"}, "numbers": {"tile"}}


def cleaned(answer: object, notation: str, labels: Labels | None) -> object:
    """Return text as moves split by spaces. Other forms are left to the reader."""
    check_present(answer)
    if is_slide_solution(answer):
        return answer
    if isinstance(answer, numbers.Real):  # one tile, from a column of numbers
        answer = [answer]
    if not isinstance(answer, str):
        if not isinstance(answer, Iterable) or getattr(answer, "ndim", 1) != 1:
            return answer
        moves = [_as_words(move) if isinstance(move, Mapping) else move for move in answer]
        if not all(isinstance(move, str) and move.strip() for move in moves):
            return _checked(moves, notation, labels)
        answer = "\n".join(moves)
    words = set()
    if notation == "numbers" and labels and is_word(labels[1]):
        words = {str(label).casefold() for label in labels[1:]}
    if notation == "numbers" and len(_GROUP.findall(answer)) > 1:
        raise InvalidInputError("the answer has several lists, as coordinates or a board do")
    if words and words.issuperset(map(str.casefold, split_moves(answer))):
        return answer
    has_phrases = re.search("the|to|ward|blank|empty|gap|i ", answer.lower())  # a quick test
    if misleading := has_phrases and _MISLEADING.search(answer):
        raise InvalidInputError(f"{brief(misleading[0])} is not part of a move")
    fillers = (FILLERS | _VERBS | _MOVERS[notation]) - words
    numbers_in_move = int(notation == "numbers" and not words)
    items = items_of(answer, numbers_in_move)
    if has_phrases and not words & {"left", "right", "up", "down", "blank", "empty", "gap"}:
        blank = _THE_BLANK if notation == "blank" else _INTO_BLANK
        items = [_WAY.sub(r"\1", blank.sub(" ", item)) for item in items]
    items = [without(fillers, item) for item in items]
    text = " ".join(_without_arrows(item if words else _HYPHEN.sub(" ", item)) for item in items)
    moves = split_moves(text)
    check_has_moves(answer, moves)
    if stray := next((move for move in moves if move.endswith(".")), None):
        raise InvalidInputError(f"{brief(stray)} is not a move")  # and would pass for numbering
    return " ".join(_checked(moves, notation, labels))


def _as_words(move: Mapping[object, object]) -> str:
    fields = fields_of(move, _KEYS)
    if "tile" in fields and is_way(fields.get("words")):
        fields["way"] = " ".join([fields.pop("words"), fields.get("way", "")])
    return " ".join(fields.get(role, "") for role in ("words", "tile", "way"))


def read_boards(answer: object, board: Board) -> list[list[list[str]]] | None:
    """If an answer begins with all cells of a board like this one, read it as a list of boards.

    Moves never name the blank, so it makes no difference how the cells are laid out.
    """
    text = without_captions(str(answer)) if isinstance(answer, str | list | tuple) else ""
    if board.labels is None and not re.match(r"\W*[0-9_]|\W*None|\W*null", text):
        return None
    text = THEN.sub(" ", text)
    cells, size = _CELL.findall(text.replace("\\n", " ")), len(board.tiles)
    blank, *tiles = map(str, board.all_labels)
    if cells and len(cells[0]) >= board.cols and all(len(tile) == 1 for tile in tiles):
        cells = list("".join(cells))  # as in 123405786
    signs = _BLANK_SIGNS.difference(tiles)
    if sorted(blank if cell in signs else cell for cell in cells[:size]) != sorted([blank, *tiles]):
        return None
    cells = [blank if cell in signs else cell for cell in cells]
    if len(cells) % size or not {blank, *tiles}.issuperset(cells):
        raise InvalidInputError("the answer begins with a board, but is not a list of whole boards")
    rows = [cells[first : first + board.cols] for first in range(0, len(cells), board.cols)]
    return [rows[first : first + board.shape[0]] for first in range(0, len(rows), board.shape[0])]


def _checked(moves: list[Any], notation: str, labels: Labels | None) -> list[Any]:
    """A number or a letter that is no tile is an illegal move, but any other word is no move."""
    tiles = labels[1:] if labels and is_word(labels[1]) else None
    known = set(map(order_of, tiles or ()))
    for move in moves if notation == "numbers" else ():
        label = cell_label(move)
        if tiles is None:
            is_move = isinstance(label, int)
        else:
            is_letter = isinstance(label, str) and len(label) == 1 and label.isalpha()
            is_move = is_letter or (label is not None and order_of(label) in known)
        if not (is_move or is_way(move)):  # the reader checks that a way follows its tile
            raise not_a_tile(move)
    return moves


def _without_arrows(text: str) -> str:
    """Arrows are the moves if nothing else is, and else they may only stand between moves."""
    if not _ARROW.sub("", text).strip(" \t\r\n,;[]()'\""):
        return text.translate(_ARROWS)
    parts = THEN.split(text)
    are_between = len(parts) == 1 or all(len(split_moves(part)) == 1 for part in parts)
    if _ARROW.search("".join(parts)) or not are_between:
        raise InvalidInputError("the answer mixes arrows with other moves; use one or the other")
    return " ".join(parts)
