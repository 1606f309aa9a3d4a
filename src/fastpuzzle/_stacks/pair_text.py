"""Reading and writing a start and its goal, for dango and the Tower of Hanoi.

The two are read together, as one may show whether the other has names or single characters.
"""

import re
from collections import Counter
from collections.abc import Callable, Sequence
from functools import lru_cache
from itertools import chain
from typing import Literal, NamedTuple, TypeVar

from fastpuzzle._model.errors import (
    AmbiguousInputError,
    InvalidInputError,
    PuzzleError,
    brief,
    plural,
)
from fastpuzzle._model.text import looks_like_date, plain
from fastpuzzle._stacks.encoding import StackType, WrittenStacks
from fastpuzzle._stacks.lists import as_stacks, read_lists
from fastpuzzle._stacks.options import PairOptions
from fastpuzzle._stacks.padding import PADDING_SIGNS, advice_on_empty
from fastpuzzle._stacks.text import (
    COLOUR_WORDS,
    LONGEST_TEXT,
    characters_in,
    has_names,
    names_in,
    read_list,
    read_list_lines,
    refuse_other_separators,
    without_marks,
    write_list,
    write_plainly,
)
from fastpuzzle._stacks.written import Written, without_names

Checked = TypeVar("Checked")

_ANY_STACK = StackType("stack", 0, 0, "")  # for trying whether text reads back


def read_pair(
    values: dict[str, object], stack_type: StackType, check: Callable[[dict[str, Written]], Checked]
) -> Checked:
    """Read a start and its goal, or one position, and give them to a puzzle's own `check`.

    The keys of `values` name the positions in messages.
    """
    start, goal = values.get("start"), values.get("goal")
    if isinstance(start, str) and isinstance(goal, str) and max(len(start), len(goal)) < 100:
        first, last = _read_alone(start, stack_type), _read_alone(goal, stack_type)
        if first and last and first.form == last.form:
            return check({"start": first.written, "goal": last.written})
    dates = [name for name, v in values.items() if isinstance(v, str) and looks_like_date(v)]
    if len(dates) < len(values):
        try:
            return check(dict(zip(values, read_positions(values, stack_type), strict=True)))
        except InvalidInputError as error:
            if not dates or isinstance(error, AmbiguousInputError):
                raise
    raise InvalidInputError(
        f"the {dates[0]} {brief(values[dates[0]])} looks like a date, which is what a spreadsheet "
        f"makes of {stack_type.noun}s such as 1/2/3; format the column as text, or use the "
        "list form"
    )


def check_same_pieces(start: WrittenStacks, goal: WrittenStacks, stack_type: StackType) -> None:
    """Refuse a start and a goal that differ in their stacks or their pieces, or have too many."""
    stack_type.check_ball_count(max(sum(map(len, start)), sum(map(len, goal))))
    if len(start) != len(goal):
        raise InvalidInputError(
            f"the start has {plural(len(start), stack_type.noun)} but the goal has {len(goal)}"
        )
    given, wanted = Counter(chain(*start)), Counter(chain(*goal))
    if given.items() == wanted.items():
        return
    differing = [ball for ball in given | wanted if given[ball] != wanted[ball]]
    details = "; ".join(
        f"{brief(ball)}: {given[ball]} in the start, {wanted[ball]} in the goal"
        for ball in differing[:4]
    )
    if len(differing) == 1 and str(differing[0]) in PADDING_SIGNS:
        details += f"; if that marks an empty place, {advice_on_empty(differing[0])}"
    raise InvalidInputError(
        f"the start and the goal have different {stack_type.piece}s ({details})"
    )


class _Line(NamedTuple):
    """A position that was written in one line.

    A start and a goal of the same form can be read apart, as neither changes what the other means.
    """

    form: Literal["list", "names", "characters"]
    written: Written


@lru_cache(maxsize=1 << 14)  # the rows of a file often repeat their starts and goals
def _read_alone(text: str, stack_type: StackType) -> _Line | None:
    """Read a start or a goal by itself. Return None if that needs `read_positions`."""
    if "\n" in text or looks_like_date(text):
        return None
    try:
        if (in_brackets := read_list(text, stack_type.noun)) is not None:
            line = _Line("list", Written(in_brackets))
        else:
            stacks = _split_stacks(text, stack_type)
            if read_list_lines(stacks, stack_type.noun) is not None:
                return None
            written = Written(_read_balls([stacks], stack_type.noun)[0], is_our_notation=True)
            line = _Line("names" if any(map(has_names, stacks)) else "characters", written)
        stack_type.check_count(len(line.written.stacks))
    except PuzzleError:
        return None
    return line


def read_positions(values: dict[str, object], stack_type: StackType) -> list[Written]:
    """Read one position, or a start and a goal together. The keys name them in messages."""
    listed: dict[str, Written] = {}
    texts: dict[str, Written] = {}  # each stack is still a text
    for name, value in values.items():
        try:
            if not isinstance(value, str):
                listing = as_stacks(value, stack_type)
                if listing and all(isinstance(stack, str) for stack in listing):
                    texts[name] = Written([plain(stack, LONGEST_TEXT) for stack in listing])
                else:
                    listed[name] = Written(read_lists(listing, stack_type)).with_origin(value)
            elif (in_brackets := read_list(value, stack_type.noun)) is not None:
                listed[name] = Written(in_brackets)
            else:
                stacks = _split_stacks(value, stack_type)
                has_lines = "\n" in value.strip()
                stacks, own = without_names(stacks, stack_type) if has_lines else (stacks, {})
                if (in_brackets := read_list_lines(stacks, stack_type.noun)) is not None:
                    listed[name] = Written(in_brackets, own=own)
                else:
                    texts[name] = Written(stacks, not has_lines, own)
        except PuzzleError as error:
            raise type(error)(f"in the {name}: {error}") from None
    if texts:
        known = next((written.stacks for written in listed.values()), None)
        # Text cannot tell 1 from "1", so it takes the labels of the position given as lists.
        labels = {str(ball): ball for stack in known or () for ball in stack}
        stack_texts = [list(map(str, written.stacks)) for written in texts.values()]
        positions = _read_balls(stack_texts, stack_type.noun, known)
        for (name, written), position in zip(texts.items(), positions, strict=True):
            labelled = [[labels.get(str(ball), ball) for ball in stack] for stack in position]
            listed[name] = written._replace(stacks=labelled)
    for written in listed.values():
        stack_type.check_count(len(written.stacks))
    return [listed[name] for name in values]


def _split_stacks(text: str, stack_type: StackType) -> list[str]:
    """Return the text of each stack."""
    text = plain(text, LONGEST_TEXT).strip()
    if not text:
        raise InvalidInputError("the position is empty")
    if "/" in text or "\n" in text:
        return [
            stack.strip()
            for part in text.split("/")
            for stack in [line for line in part.split("\n") if line.strip()] or [""]
        ]
    stacks = ",".join(map(str.strip, text.split(","))).split()
    # Numbers that are split by spaces alone may be the discs of one tower.
    if stack_type.is_numbered or (len(stacks) == 1 and re.search("[,;|]", text)):
        noun = stack_type.noun
        raise InvalidInputError(
            f"{brief(text)} is one {noun}; split {noun}s with /, as in {stack_type.example}"
        )
    return stacks


def _read_balls(
    positions: list[list[str]], noun: str, known: WrittenStacks | None = None
) -> list[WrittenStacks]:
    """Split the stacks of all positions into balls by one rule: by names, or by characters.

    `known` is a position of the same problem that was given as lists.
    """
    texts = list(map(without_marks, positions))
    for stacks in texts:
        refuse_other_separators("".join(stacks), f"split {noun}s with /, and names with commas")
    names: list[WrittenStacks] = [list(map(names_in, stacks)) for stacks in texts]
    if any(has_names(stack) for stacks in texts for stack in stacks):
        return names
    letters: list[WrittenStacks] = [[characters_in(s) for s in stacks] for stacks in texts]
    if known is not None:
        return names if _balls(names[0]) == _balls(known) else letters
    word = next((s for stacks in texts for s in stacks if _is_word(s)), None)
    if word is not None and _balls(names[0]) == _balls(names[-1]):
        raise InvalidInputError(
            f"{brief(word)} is ambiguous: it may be the name of one ball, or a ball for each "
            f"letter; use the list form, such as {write_list(names[0])[:200]}"
        )
    return letters


def write_position(stacks: WrittenStacks) -> str:
    """Write a position in the plainest form that reads back."""
    return write_plainly(
        stacks, lambda text: _read_balls([_split_stacks(text, _ANY_STACK)], _ANY_STACK.noun)[0]
    )


def write_pair(start: WrittenStacks, goal: WrittenStacks) -> tuple[str, str]:
    """Write a start and a goal so that they read back when they are read together."""
    texts = write_position(start), write_position(goal)
    if any(text.startswith("[") for text in texts):
        return write_list(start), write_list(goal)
    return texts


def _balls(position: WrittenStacks) -> Counter[str]:
    return Counter(str(ball) for stack in position for ball in stack)


def _is_word(text: str) -> bool:
    """Tell whether text may be a name. Digits, capitals, symbols and ideographs never are."""
    if len(text) < 2 or not any(map(str.isalpha, text)):
        return False
    if text.lower() in COLOUR_WORDS:
        return True
    if text.isascii():
        return not text.isupper() and re.search("[aeiou]", text.lower()) is not None
    return any(character.islower() or "ぁ" <= character <= "ヿ" for character in text)


class PairSniffer:
    """The `Sniffer` of a puzzle whose rows have a start and a goal."""

    noun = "start"
    has_grids = is_exacting = False
    shape = None

    def __init__(
        self, options: PairOptions, stack_type: StackType, has_default_goal: bool, has_goals: bool
    ) -> None:
        self.options, self._stack_type = options, stack_type
        self._has_default_goal = has_default_goal
        self.needs_goal = options.goal is None and not (has_goals or has_default_goal)

    def is_position(self, cell: object) -> bool:
        if not isinstance(cell, str):
            return isinstance(cell, list | tuple) and not all(isinstance(s, int) for s in cell)
        if self._stack_type.is_numbered and not re.search(r"\d", cell):
            return False
        try:
            if read_list(cell, self._stack_type.noun) is not None:
                return True
            stacks = _split_stacks(cell, self._stack_type)
        except PuzzleError:
            return False
        if (
            looks_like_date(cell)
            or not 2 <= len(stacks) <= self._stack_type.max_stacks
            or cell.strip().lower() == "n/a"
        ):
            return False
        # Without a slash, only an empty stack or short groups tell a position from prose.
        if "/" in cell or "-" in stacks or "なし" in stacks:
            return True
        return len(stacks) > 2 and all(s.isupper() or s.upper() == s.lower() for s in stacks)

    def score(self, text: str) -> float:
        return self.is_position(text)

    def is_attempt(self, text: str) -> bool:
        return "/" in text or "[" in text or looks_like_date(text)

    def may_be_goal(self, start: object, cell: object) -> bool:
        return self._has_default_goal and self.is_position(cell)

    def spreads(self, rows: Sequence[Sequence[object]]) -> list[range]:
        return []
