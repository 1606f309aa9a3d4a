"""Answers as people and language models write them, cut down to their moves.

Only what cannot be a move is dropped: a heading, markup, the numbers of a list and filler words.
Where a number may be a list's or a move's, the answer is refused.
"""

import re
from collections.abc import Mapping, Set, Sized
from itertools import pairwise

from fastpuzzle._model.errors import InvalidInputError, brief
from fastpuzzle._model.replies import HEADING
from fastpuzzle._model.text import plain_moves

FILLERS = frozenset({"move", "then", "and", "the", "finally"})
THEN = re.compile("(?<![-=])[-=]+>|→")  # an arrow between two moves or two positions

_MARKUP = re.compile(r"\*\*|`|[\ufe0e\ufe0f]|(?m:^[ \t]*[-*•·][ \t]+)")
# A number that follows such a word is part of a move, so a full stop after it ends a sentence.
_SENTENCE_END = re.compile(
    r"((?:\b(?<!blank )(?<!empty )(?:tile|slide|push|tube|bottle|skewer|peg|rod|stack|(?:in|on)?to)"
    r"|[0-9] ?(?:to|->|→)) ?[0-9]{1,4})\.(?=\s|\Z)",
    re.IGNORECASE,
)
_JOINED_VERB = re.compile(r"\b(move|pour|slide)_([^\W_]+)(?:_(?:to_)?([^\W_]+))?\b", re.IGNORECASE)
_MARKER = re.compile(
    r"(?<![^\s,;])(?P<before>(?:step|move)[ ]{0,4}#?|[(#]|)(?P<number>[0-9]{1,7})"
    r"(?P<after>[.):])(?=\s|[^\x00-@])",
    re.IGNORECASE,
)
_STRAY_MARKER = re.compile(r"(?<![^\s,;])[0-9]+[.:](?=\s)")
# Sentences that each name one tile look like a list, and a count of moves looks like a tile.
_DOUBTFUL_TILES = re.compile(
    r"[0-9]+\. +[0-9]+\.(?: |\Z)(?=\Z|[0-9])|[0-9]+\. *\r?\n|move ?[0-9]+\.", re.IGNORECASE
)
_COUNT = re.compile(r"\s*moves\s*: *([0-9]+)\.? *(?:[\r\n]|\Z)", re.IGNORECASE)
_FULL_STOP = re.compile(r"[.!。](?=\s|\Z)")
_WORD = re.compile(r"[^\W\d_]+")
_NUMBER = re.compile("[0-9]+")


def check_present(answer: object) -> None:
    """An empty answer has no moves, but None, or what data frames have for it, is no answer."""
    is_nan = isinstance(answer, float) and answer != answer
    if answer is None or is_nan or type(answer).__name__ == "NAType":
        raise InvalidInputError("the answer is missing")
    if isinstance(answer, Mapping | Set | bytes | bytearray):
        raise InvalidInputError(f"moves must be a list or text, not {brief(answer)}")


def check_has_moves(answer: str, moves: Sized) -> None:
    """One that is all filler must not pass for an empty one."""
    if not moves and re.search(r"\w", answer):
        raise InvalidInputError("the answer has words, but no move")


def items_of(answer: str, numbers_in_move: int) -> list[str]:
    """The items of a numbered list, or else the whole text. Each holds whole moves."""
    text = _MARKUP.sub(" ", plain_moves(answer))
    if count := _COUNT.match(text):
        raise InvalidInputError(f"{brief(count[1])} may be a move or the number of moves")
    text = HEADING.sub("", text).strip()
    if "." in text:  # such tests spare most answers a slow pattern
        text = _SENTENCE_END.sub(r"\1;", text)
    if "_" in text:
        text = _JOINED_VERB.sub(lambda verb: " to ".join(filter(None, verb.group(2, 3))), text)
    if numbers_in_move == 1 and _DOUBTFUL_TILES.match(text) and len(_NUMBER.findall(text)) > 1:
        raise _unclear(text[: text.index(".") + 1])
    items = _list_items(text) or [text]
    for item in items:
        if stray := _STRAY_MARKER.search(item):
            raise _unclear(stray[0])
        if item.count(")") > item.count("("):
            raise _unclear(item[: item.index(")") + 1][-9:])
    if items == [text] and "from" not in text and _has_bare_numbering(text, numbers_in_move):
        raise _unclear(_NUMBER.findall(text)[0])
    return [_FULL_STOP.sub(" ", item) for item in items]


def without(words: Set[str], text: str) -> str:
    return _WORD.sub(lambda word: " " if word[0].casefold() in words else word[0], text)


def _list_items(text: str) -> list[str] | None:
    """The markers must be alike, and count up from 0 or 1."""
    first = _MARKER.match(text)
    if first is None or int(first["number"]) > 1:
        return None
    markers, depth, seen = [first], 0, first.end()
    for marker in _MARKER.finditer(text, first.end()):
        depth += text.count("(", seen, marker.start()) - text.count(")", seen, marker.start())
        seen = marker.start()
        is_next = int(marker["number"]) == int(markers[-1]["number"]) + 1
        is_alike = all(marker[part].lower() == first[part].lower() for part in ("before", "after"))
        if is_next and is_alike and not depth:
            markers.append(marker)
            seen = marker.end()
    spans = pairwise([*markers, None])
    items = [text[own.end() : after and after.start()].strip() for own, after in spans if own]
    # Without moves between them, the markers are the moves: (1) (2) (3).
    is_list = all(items) and not (first["before"] == "(" and items[0].startswith("("))
    # A list that is cut off may end in the number of its next item.
    number = int(markers[-1]["number"]) + 1
    if is_list and re.search(rf"[\s,;]\(?{number}[.):]\Z|\n *{number}\Z", items[-1]):
        raise _unclear(str(number))
    return items if is_list else None


def _has_bare_numbering(text: str, numbers_in_move: int) -> bool:
    """Whether each line is one move after a number that counts the lines."""
    lines = [_NUMBER.findall(line) for line in text.splitlines() if line.strip()]
    if len(lines) < 2 or any(len(numbers) != numbers_in_move + 1 for numbers in lines):
        return False
    first = int(lines[0][0] != "0")
    return all(numbers[0] == str(count) for count, numbers in enumerate(lines, first))


def _unclear(marker: str) -> InvalidInputError:
    return InvalidInputError(
        f"{brief(marker)} may be a move or the number of an item; number a list 1. 2. 3. in order"
    )
