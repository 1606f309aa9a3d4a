"""Reading an answer to grade, which may be sentences, objects, or the positions passed through."""

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Any

from fastpuzzle._model.errors import InvalidInputError, brief
from fastpuzzle._model.prose import FILLERS, THEN, check_has_moves, check_present, items_of, without
from fastpuzzle._model.replies import fields_of, parsed_json, without_captions
from fastpuzzle._stacks.encoding import Move, StateEncoding
from fastpuzzle._stacks.moves import BETWEEN, move_at, read_moves
from fastpuzzle._stacks.padding import PADDING_SIGNS, is_padding
from fastpuzzle._stacks.text import characters_in, has_names, names_in, read_list

_STACK = "tube|bottle|skewer|peg|rod|stack"
_FILLERS = FILLERS | {"pour", *_STACK.split("|")}
_TO = re.compile(r"\b(?:into|onto)\b|(?<![-=])[-=]+>|[➡⇒⟶]", re.IGNORECASE)
# What may stand before a move. A number names a piece only after a noun, as it might count the
# moves. Only a "from" before the first stack is filler, as "1 from 0" goes the other way.
_NOUN = "(?:ball|dis[ck]|colou?r|water|liquid)"
_LEAD = re.compile(
    rf"(?:(?:(?:top|one|a) )?(?:{_NOUN}(?: (?P<after>\S+))?|(?P<before>[^\s\d]\S*)(?: {_NOUN})?) )?"
    r"from (?=(?:[0-9]+|[a-z]) ?to)"
)
_TWO_NUMBERS = re.compile(r"[0-9]{2}[\s,]+[0-9]{2}")
# In these, the first word may name the piece and not a stack.
_PIECE_FIRST = re.compile(
    rf"\bmove (\w+) (?:in|on)?to (?:{_STACK})|^[^\w\n]*([0-9]+)(?:[ ,]+[0-9]+){{2}}[^\w\n]*$",
    re.IGNORECASE | re.MULTILINE,
)
_KEYS = {
    "from": f"(?:from|source|src)(?:{_STACK})?",
    "to": f"(?:to|target|dst|dest|destination)(?:{_STACK})?",
    "piece": _NOUN,
    "words": "move|action",
}
_POSITIONS = re.compile(r"/|\[\s*\[\s*\[|[],]\s*\[\s*\]|\]\s*\][^][]*\[\s*\[")


def read_submission(
    submission: object, encoding: StateEncoding
) -> tuple[list[Move], dict[int, str]]:
    """Read moves to grade. Also return the piece that each names, if any, by the move's index."""
    check_present(submission)
    if isinstance(submission, str):
        submission = [submission]
    if not isinstance(submission, Iterable) or not getattr(submission, "ndim", 1):
        return list(read_moves(submission, encoding.count_from)), {}
    moves, names, labels = list[Move](), dict[int, str](), {str(x).lower() for x in encoding.labels}
    for item in submission:
        part = _as_sentence(item) if isinstance(item, Mapping) else item
        if not isinstance(part, str):
            moves += read_moves([part], 0)
            continue
        for doubt in _PIECE_FIRST.finditer(part):
            if doubt[2] or doubt[1].lower() in labels:
                raise InvalidInputError(
                    f"{brief(doubt[0])} may begin with a piece, or with a stack"
                )
        found = [move for words in items_of(part, 2) for move in _read_words(words, encoding)]
        check_has_moves(part, found)
        names |= {index: name for index, (_, name) in enumerate(found, len(moves)) if name}
        moves += (move for move, _ in found)
    if strays := set(names.values()) - labels:
        raise InvalidInputError(f"{brief(min(strays))} is not the label of a piece")
    return moves, names


def _as_sentence(move: Mapping[object, object]) -> str:
    fields = fields_of(move, _KEYS)
    if fields.keys() == {"words"}:
        return fields["words"]
    if not fields.keys() >= {"from", "to"}:
        raise InvalidInputError(f'{brief(move)} is not a move: it needs "from" and "to"')
    verb, piece = fields.get("words", ""), fields.get("piece", "")
    return f"{verb} ball {piece} from {fields['from']} to {fields['to']}"


def _read_words(words: str, encoding: StateEncoding) -> Iterator[tuple[Move, str | None]]:
    text, end = " ".join(_TO.sub(" to ", without(_FILLERS, words)).lower().split()), 0
    while (gap := BETWEEN.match(text, end)) and gap.end() < len(text):
        lead = _LEAD.match(text, gap.end()) if "from" in text[end : gap.end() + 80] else None
        move, end = move_at(text, place := (lead or gap).end(), encoding.count_from)
        if max(move) >= len(encoding.capacities) and _TWO_NUMBERS.fullmatch(text, place, end):
            raise InvalidInputError(f"{brief(text[place:end])} may be one move or two")
        yield move, lead and (lead["after"] or lead["before"])


def read_positions(submission: object, encoding: StateEncoding) -> list[list[list[str]]] | None:
    """Read a list of positions, or text with one on each line or between arrows.

    They list their stacks as the problem does. Return None if the answer has another form.
    """
    items: Any = submission
    if isinstance(items, str) and _POSITIONS.search(items):
        text = without_captions(items).strip()
        if re.match(r"\[\s*(?:\[\s*\[|[\"'])", text):
            items = parsed_json(text, "a valid list of positions")
        else:
            lines = THEN.sub("\n", text).splitlines()
            items = re.split("[,;] ", text) if len(lines) == 1 and "/" in text else lines
            return [_position(item.strip(" ,;"), encoding) for item in items if item.strip()]
    if not (isinstance(items, list | tuple) and items and _is_position(items[0])):
        return None
    return [_position(item, encoding) for item in items]


def _is_position(item: object) -> bool:
    if isinstance(item, str):
        return "/" in item
    return isinstance(item, list | tuple) and bool(item) and isinstance(item[0], list | tuple)


def _position(item: Any, encoding: StateEncoding) -> list[list[str]]:
    stacks: Sequence[Any] | None = read_list(item, "stack") if isinstance(item, str) else item
    labels = set(map(str, encoding.labels))
    if stacks is None:
        texts = [text.strip() for text in item.split("/")]
        is_named = any(map(has_names, texts)) or not all(len(characters_in(x)) == 1 for x in labels)
        stacks = list(map(names_in if is_named else characters_in, texts))
    if not _is_position(stacks) or len(stacks) != len(encoding.capacities):
        raise InvalidInputError(f"{brief(item)} is not a position of this problem")
    position = [list(map(str, stack)) for stack in stacks]
    others = {ball for stack in position for ball in stack} - labels
    if not all(ball in PADDING_SIGNS or is_padding(ball, None) for ball in others):
        raise InvalidInputError(f"{brief(item)} has pieces that this problem has not")
    return [[ball for ball in stack if ball in labels] for stack in position]
