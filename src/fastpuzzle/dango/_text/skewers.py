"""Skewers written as text."""

import json
import re
import unicodedata
from collections import Counter
from collections.abc import Hashable, Sequence
from contextlib import suppress
from functools import lru_cache
from typing import TypeAlias

from fastpuzzle._model.errors import InvalidInputError, LimitError, PuzzleError, brief
from fastpuzzle._model.text import nesting, plain
from fastpuzzle.dango._rules import MOST_BALLS, MOST_SKEWERS

Position: TypeAlias = Sequence[Sequence[Hashable]]

_LONGEST_TEXT = 1 << 16
_EMPTY = frozenset({"", "-", "_", ".", "–", "—", "なし"})
_LIST_TOKEN = re.compile(r"""[][()]|"(?:[^"\\]|\\.)*"|'(?:[^'\\]|\\.)*'|[^][(),\s]+""", re.DOTALL)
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
_MONTH = "(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]{0,6}"
_DAY, _YEAR = "(?:0?[1-9]|[12][0-9]|3[01])", "(?:19|20)[0-9]{2}"
_DATE = re.compile(
    rf"(?:{_DAY}[-/.]{_DAY}[-/.]{_YEAR}|{_YEAR}[-/.]{_DAY}[-/.]{_DAY}|0[1-9]/0[1-9]/0[1-9]"
    rf"|{_DAY}[- ]{_MONTH}(?:[- ][0-9]{{2,4}})?|{_MONTH}[- ][0-9]{{1,4}}"
    rf"|(?:{_YEAR}年)?{_DAY}月{_DAY}日)(?:[ T][0-9:]{{4,8}}(?: ?[ap]m)?)?",
    re.IGNORECASE,
)


def looks_like_date(text: str) -> bool:
    return _DATE.fullmatch(text.strip()) is not None


def check_skewer_count(count: int) -> None:
    if count > MOST_SKEWERS:
        raise LimitError(f"there are over {MOST_SKEWERS} skewers, which is the limit")


def check_ball_count(count: int) -> None:
    if count > MOST_BALLS:
        raise LimitError(f"there are over {MOST_BALLS} balls, which is the limit")


def read_list(text: str) -> Position | None:
    """Skewers in brackets, or None if the text has another form."""
    if not plain(text, _LONGEST_TEXT).lstrip().startswith(("[", "(")):
        return None
    # Quoted labels stay exactly as they were written.
    tokens = _LIST_TOKEN.findall(text if text.lstrip()[0] in "[(" else plain(text))
    depth = nesting("".join(token for token in tokens if token in "[]()"), 2)
    if depth < 0:
        raise InvalidInputError("the brackets do not pair up")
    if depth > 2:
        raise InvalidInputError("the brackets are nested too deep: give a list of skewers")
    skewers: list[list[Hashable]] = []
    level = 0
    for token in tokens:
        if token in "[]()":
            level += 1 if token in "[(" else -1
            if token in "[(" and level == depth:
                skewers.append([])
        elif level == depth:
            skewers[-1].append(_label(token))
        else:
            raise InvalidInputError(f"the ball {brief(token)} stands outside a skewer's brackets")
    if depth == 1 and len(skewers) == 1:
        raise InvalidInputError("give a list of skewers, each a list, as in [[1, 2], [3], []]")
    return skewers


def split_skewers(text: str) -> list[str]:
    """The text of each skewer."""
    text = plain(text, _LONGEST_TEXT).strip()
    if not text:
        raise InvalidInputError("the position is empty")
    if "/" in text or "\n" in text:
        return re.split(r"\s*/\s*|\s*\n\s*", text)
    skewers = re.sub(r"\s*,\s*", ",", text).split()
    if len(skewers) == 1 and re.search("[,;|]", text):
        raise InvalidInputError(f"{brief(text)} is one skewer; split skewers with /, as in 12/3/")
    return skewers


@lru_cache(maxsize=1 << 14)
def read_clean(text: str) -> Position | None:
    """Skewers such as 123/321/, with plainly one character a ball; else None."""
    skewers = text.split("/")
    is_clean = (
        re.fullmatch("[0-9A-Z/]+", text)
        and 2 <= len(skewers) <= MOST_SKEWERS
        and sum(map(len, skewers)) <= MOST_BALLS
        and not looks_like_date(text)
        and not any(map(_is_word, skewers))
    )
    return skewers if is_clean else None


def read_balls(positions: list[list[str]], known: Position | None = None) -> list[Position]:
    """Cut the skewers of all positions into balls, by one rule: by names, or by characters.

    `known` is a position of the same problem that was given as lists.
    """
    texts = [["" if s.strip() in _EMPTY else s.strip() for s in skewers] for skewers in positions]
    names: list[Position] = [[re.findall(r"[^\s,]+", s) for s in skewers] for skewers in texts]
    if any(re.search(r"[\s,]", skewer) for skewers in texts for skewer in skewers):
        return names
    letters: list[Position] = [[_characters(s) for s in skewers] for skewers in texts]
    if known is not None:
        return names if _balls(names[0]) == _balls(known) else letters
    word = next((s for skewers in texts for s in skewers if _is_word(s)), None)
    if word is not None and _balls(names[0]) == _balls(names[-1]):
        raise InvalidInputError(
            f"{brief(word)} is ambiguous: it may be the name of one ball, or a ball for each "
            f"letter; use the list form, such as {write_list(names[0])[:200]}"
        )
    return letters


def read_ball_names(text: str) -> list[str]:
    """Balls on no skewer: names split by spaces or commas, or one character each."""
    text = plain(text, _LONGEST_TEXT).strip()
    return re.findall(r"[^\s,]+", text) if re.search(r"[\s,]", text) else _characters(text)


def write_position(skewers: Position) -> str:
    """The plainest form that reads back."""
    names = [[str(ball) for ball in skewer] for skewer in skewers]
    balls = [name for skewer in names for name in skewer]
    if len(set(balls)) == len({ball for skewer in skewers for ball in skewer}):
        by_letter = all(len(_characters(name)) == 1 for name in balls)
        text = "/".join(("" if by_letter else " ").join(skewer) for skewer in names) or "-"
        with suppress(PuzzleError):
            is_plain = read_list(text) is None and not looks_like_date(text)
            if is_plain and read_balls([split_skewers(text)]) == [names]:
                return text
    return write_list(skewers)


def write_pair(start: Position, goal: Position) -> tuple[str, str]:
    """Two texts that read back when they are read together."""
    texts = write_position(start), write_position(goal)
    if any(text.startswith("[") for text in texts):
        return write_list(start), write_list(goal)
    return texts


def write_list(skewers: Position) -> str:
    labels = [[ball if type(ball) is int else str(ball) for ball in skewer] for skewer in skewers]
    return json.dumps(labels, ensure_ascii=False)


def _balls(position: Position) -> Counter[str]:
    return Counter(str(ball) for skewer in position for ball in skewer)


def _label(token: str) -> Hashable:
    if token[0] == '"':
        try:
            return str(json.loads(token))
        except ValueError:
            raise InvalidInputError(f"the quotes of {brief(token)} are faulty") from None
    if token[0] == token[-1] == "'" and len(token) > 1:
        return re.sub(r"\\([\\'])", r"\1", token[1:-1])
    return int(token) if re.fullmatch(r"0|-?[1-9][0-9]{0,30}", token) else token


def _characters(text: str) -> list[str]:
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


def _is_word(text: str) -> bool:
    """Digits, capitals, symbols and ideographs are balls one by one; these may be names."""
    if len(text) < 2 or not any(map(str.isalpha, text)):
        return False
    if text.lower() in COLOUR_WORDS:
        return True
    if text.isascii():
        return not text.isupper() and re.search("[aeiou]", text.lower()) is not None
    return any(character.islower() or "ぁ" <= character <= "ヿ" for character in text)


class SkewerColumns:
    noun = "start"
    has_capacity = True
    has_grids = False
    shape = None

    def __init__(self, needs_goal: bool) -> None:
        self.needs_goal = needs_goal

    def is_position(self, cell: object) -> bool:
        if not isinstance(cell, str):
            return isinstance(cell, list | tuple) and not all(isinstance(s, int) for s in cell)
        try:
            if read_list(cell) is not None:
                return True
            skewers = split_skewers(cell)
        except PuzzleError:
            return False
        if looks_like_date(cell) or not 2 <= len(skewers) <= 16 or cell.strip().lower() == "n/a":
            return False
        # Without a slash, only an empty skewer or short groups tell a position from prose.
        if "/" in cell or "-" in skewers or "なし" in skewers:
            return True
        return len(skewers) > 2 and all(s.isupper() or s.upper() == s.lower() for s in skewers)

    def likeness(self, text: str) -> float:
        return self.is_position(text)

    def is_attempt(self, text: str) -> bool:
        return "/" in text or "[" in text or looks_like_date(text)

    def spreads(self, rows: Sequence[Sequence[object]]) -> list[range]:
        return []
