"""The pieces of a position's text: lists in brackets, characters, names and dates."""

import json
import re
import unicodedata
from collections.abc import Callable, Hashable, Iterable
from contextlib import suppress

from fastpuzzle._model.errors import InvalidInputError, PuzzleError, brief
from fastpuzzle._model.text import looks_like_date, nesting, plain
from fastpuzzle._stacks.encoding import WrittenStacks

LONGEST_TEXT = 1 << 16
_EMPTY = frozenset({"", "-", "_", ".", "–", "—", "なし"})
_BRACKET = re.compile(r"\s*(?:\[|\((?!empty\)))", re.IGNORECASE)
_SEPARATOR = re.compile(r"[\s,]")
_LIST_TOKEN = re.compile(
    r"""(?i:\(empty\))|[][()]|"(?:[^"\\]|\\.)*"|'(?:[^'\\]|\\.)*'|[^][(),\s]+""", re.DOTALL
)
WORDS_FOR_NONE = frozenset({"empty", "(empty)", "none"})  # never colours, in any case
COLOUR_WORDS = frozenset(
    [
        "red",
        "green",
        "blue",
        "yellow",
        "white",
        "black",
        "pink",
        "orange",
        "purple",
        "brown",
        "grey",
        "gray",
        "cyan",
        "tan",
    ]
)


def _is_bracketed(text: str) -> bool:
    return _BRACKET.match(plain(text, LONGEST_TEXT)) is not None


def without_marks(stacks: list[str]) -> list[str]:
    """Return each stack's text, or "" where a mark or a word says that it is empty.

    NONE is four balls if other stacks have balls of those letters.
    """
    texts = [stack.strip() for stack in stacks]
    words = set(filter(is_word_for_none, texts))
    if words and not any(map(has_names, texts)):
        letters = set("".join(text for text in texts if text not in words))
        words = {word for word in words if not letters.issuperset(word)}
    return ["" if text in _EMPTY or text in words else text for text in texts]


def is_word_for_none(text: str) -> bool:
    return text.lower() in WORDS_FOR_NONE


def has_names(stack: str) -> bool:
    return _SEPARATOR.search(stack) is not None


def names_in(stack: str) -> list[str]:
    return re.findall(r"[^\s,]+", stack)


def refuse_other_separators(text: str, advice: str) -> None:
    """People write ; and | between balls or stacks. Read as balls, they give wrong answers."""
    for sign in ";|":
        if sign in text:
            raise InvalidInputError(f"{sign!r} is not a ball or a separator here; {advice}")


def read_ball_names(text: str) -> list[str]:
    """Read a set of balls: names that are split by spaces or commas, or one character each."""
    text = plain(text, LONGEST_TEXT).strip()
    refuse_other_separators(text, "split the names with commas")
    return names_in(text) if has_names(text) else characters_in(text)


def read_list(text: str, noun: str) -> WrittenStacks | None:
    """Read stacks in brackets. Return None if the text has another form."""
    if not _is_bracketed(text):
        return None
    # Quoted labels stay exactly as they were written.
    tokens = _LIST_TOKEN.findall(text if text.lstrip()[0] in "[(" else plain(text))
    depth = nesting("".join(token for token in tokens if token in "[]()"), 2)
    if depth < 0:
        raise InvalidInputError("the brackets do not pair up")
    if depth > 2:
        raise InvalidInputError(f"the brackets are nested too deep: give a list of {noun}s")
    stacks: list[list[Hashable]] = []
    level = 0
    for token in tokens:
        if token in "[]()":
            if depth == 2 and stacks and not level:
                raise InvalidInputError(f"there are several lists of {noun}s; give one")
            level += 1 if token in "[(" else -1
            if token in "[(" and level == depth:
                stacks.append([])
        elif level == depth:
            stacks[-1].append(_label(token))
        else:
            raise InvalidInputError(f"the ball {brief(token)} stands outside a {noun}'s brackets")
    if depth == 1 and len(stacks) == 1:
        raise InvalidInputError(f"give a list of {noun}s, each a list, as in [[1, 2], [3], []]")
    return stacks


def read_list_lines(lines: list[str], noun: str) -> WrittenStacks | None:
    """Read stacks that each have their own brackets. Return None if none has any."""
    in_brackets = [_is_bracketed(line) and line.rstrip()[-1] in "])" for line in lines]
    if any(in_brackets) and not all(in_brackets):
        raise InvalidInputError(f"only some {noun}s are in brackets; write them all alike")
    return read_list(f"[{','.join(lines)}]", noun) if any(in_brackets) else None


def write_plainly(stacks: WrittenStacks, read: Callable[[str], WrittenStacks]) -> str:
    """Write stacks in the plainest form that reads back. `read` reads text without brackets."""
    names = [[str(ball) for ball in stack] for stack in stacks]
    balls = [name for stack in names for name in stack]
    if len(set(balls)) == len({ball for stack in stacks for ball in stack}):
        by_letter = all(len(characters_in(name)) == 1 for name in balls)
        text = "/".join(("" if by_letter else " ").join(stack) for stack in names) or "-"
        with suppress(PuzzleError):
            if not _is_bracketed(text) and not looks_like_date(text) and read(text) == names:
                return text
    return write_list(stacks)


def order_column(bottom_first: bool, texts: Iterable[str]) -> dict[str, object]:
    """Return the column that these positions need, if any. A list has no default order."""
    is_needed = bottom_first or any(text.startswith("[") for text in texts)
    return {"bottom_first": bottom_first} if is_needed else {}


def write_list(stacks: WrittenStacks) -> str:
    labels = [[ball if type(ball) is int else str(ball) for ball in stack] for stack in stacks]
    return json.dumps(labels, ensure_ascii=False)


def _label(token: str) -> Hashable:
    if token[0] == '"':
        try:
            return str(json.loads(token))
        except ValueError:
            raise InvalidInputError(f"the quotes of {brief(token)} are faulty") from None
    if token[0] == token[-1] == "'" and len(token) > 1:
        return re.sub(r"\\([\\'])", r"\1", token[1:-1])
    return int(token) if re.fullmatch(r"0|-?[1-9][0-9]{0,30}", token) else token


def characters_in(text: str) -> list[str]:
    """Accents and emoji modifiers stay with their character."""
    if text.isascii():
        return list(text)
    characters: list[str] = []
    for character in text:
        joins = unicodedata.category(character) in ("Mn", "Me", "Cf") or "🏻" <= character <= "🏿"
        if characters and (joins or characters[-1].endswith("\N{ZERO WIDTH JOINER}")):
            characters[-1] += character
        else:
            characters.append(character)
    return characters
