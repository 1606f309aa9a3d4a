"""Skewers written as text."""

import re
from collections import Counter
from collections.abc import Sequence

from fastpuzzle._model.errors import InvalidInputError, PuzzleError, brief
from fastpuzzle._model.text import looks_like_date, plain
from fastpuzzle._stacks.encoding import Position
from fastpuzzle._stacks.text import (
    COLOUR_WORDS,
    LONGEST_TEXT,
    characters_in,
    has_names,
    names_in,
    read_list,
    refuse_other_separators,
    without_marks,
    write_list,
    write_plainly,
)
from fastpuzzle.dango._options import DangoOptions
from fastpuzzle.dango._rules import MAX_SKEWERS, SKEWER


def split_skewers(text: str) -> list[str]:
    """The text of each skewer."""
    text = plain(text, LONGEST_TEXT).strip()
    if not text:
        raise InvalidInputError("the position is empty")
    if "/" in text or "\n" in text:
        return re.split(r"\s*/\s*|\s*\n\s*", text)
    skewers = re.sub(r"\s*,\s*", ",", text).split()
    if len(skewers) == 1 and re.search("[,;|]", text):
        raise InvalidInputError(f"{brief(text)} is one skewer; split skewers with /, as in 12/3/")
    return skewers


def read_balls(positions: list[list[str]], known: Position | None = None) -> list[Position]:
    """Cut the skewers of all positions into balls, by one rule: by names, or by characters.

    `known` is a position of the same problem that was given as lists.
    """
    texts = list(map(without_marks, positions))
    for skewers in texts:
        refuse_other_separators("".join(skewers), "split skewers with /, and names with commas")
    names: list[Position] = [list(map(names_in, skewers)) for skewers in texts]
    if any(has_names(skewer) for skewers in texts for skewer in skewers):
        return names
    letters: list[Position] = [[characters_in(s) for s in skewers] for skewers in texts]
    if known is not None:
        return names if _balls(names[0]) == _balls(known) else letters
    word = next((s for skewers in texts for s in skewers if _is_word(s)), None)
    if word is not None and _balls(names[0]) == _balls(names[-1]):
        raise InvalidInputError(
            f"{brief(word)} is ambiguous: it may be the name of one ball, or a ball for each "
            f"letter; use the list form, such as {write_list(names[0])[:200]}"
        )
    return letters


def write_position(skewers: Position) -> str:
    """The plainest form that reads back."""
    return write_plainly(skewers, lambda text: read_balls([split_skewers(text)])[0])


def write_pair(start: Position, goal: Position) -> tuple[str, str]:
    """Two texts that read back when they are read together."""
    texts = write_position(start), write_position(goal)
    if any(text.startswith("[") for text in texts):
        return write_list(start), write_list(goal)
    return texts


def _balls(position: Position) -> Counter[str]:
    return Counter(str(ball) for skewer in position for ball in skewer)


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
    has_grids = is_exacting = False
    shape = None

    def __init__(self, options: DangoOptions, has_goals: bool = False) -> None:
        self.options, self.needs_goal = options, options.goal is None and not has_goals

    def is_position(self, cell: object) -> bool:
        if not isinstance(cell, str):
            return isinstance(cell, list | tuple) and not all(isinstance(s, int) for s in cell)
        try:
            if read_list(cell, SKEWER.noun) is not None:
                return True
            skewers = split_skewers(cell)
        except PuzzleError:
            return False
        if (
            looks_like_date(cell)
            or not 2 <= len(skewers) <= MAX_SKEWERS
            or cell.strip().lower() == "n/a"
        ):
            return False
        # Without a slash, only an empty skewer or short groups tell a position from prose.
        if "/" in cell or "-" in skewers or "なし" in skewers:
            return True
        return len(skewers) > 2 and all(s.isupper() or s.upper() == s.lower() for s in skewers)

    def score(self, text: str) -> float:
        return self.is_position(text)

    def is_attempt(self, text: str) -> bool:
        return "/" in text or "[" in text or looks_like_date(text)

    def may_be_goal(self, start: object, cell: object) -> bool:
        return False  # there is no default goal

    def spreads(self, rows: Sequence[Sequence[object]]) -> list[range]:
        return []
