"""The options that say how stacks of balls are written, and how moves name them."""

import re
from collections.abc import Hashable, Sequence
from typing import Any, get_args

from fastpuzzle._model.checks import DefaultNumber, whole_number
from fastpuzzle._model.errors import InvalidInputError, LimitError, brief
from fastpuzzle._model.option import Choice, Lookalike, Option, Switch, parse_text, unchecked
from fastpuzzle._model.options import Options
from fastpuzzle._model.text import looks_like_date, plain
from fastpuzzle._stacks.encoding import Capacity, CountFrom, describe_capacity
from fastpuzzle._stacks.lists import check_label

DEFAULT_COUNT_FROM: Any = DefaultNumber(0)

_MAX_HEIGHTS = 100
_STACK = "(tube|bottle|stack|peg|skewer)"
_KEYS_FOR_CAPACITY = ".*capacit.*", f"{_STACK}?(max)?heights?", f"{_STACK}(size|depth|volume)s?"
_HEIGHT = r"\W*[1-9][0-9]?(\.0)?([^0-9.].*)?"  # or a list that begins with one


def check_capacity(name: str, value: object) -> Capacity:
    """One height for all stacks, or one for each: 3, (1, 2, 3) or "1,2,3"."""
    value = parse_text(value)
    if not isinstance(value, int | list | tuple) and looks_like_date(str(value)):
        raise InvalidInputError(
            f"the capacity {brief(str(value))} looks like a date, which is what a spreadsheet "
            "makes of heights such as 3/2/1; format the column as text, or write 3,2,1"
        )
    if isinstance(value, str):
        words = re.findall(r"[^][()\s,/;]+", plain(value, 1000))
        if re.fullmatch("[1-9]{3,16}", value) and len(set(value)) > 1:
            raise InvalidInputError(
                f"the capacity {value} is more than all balls; for several heights, "
                f"write {','.join(value)}"
            )
        if words and all(re.fullmatch(r"[0-9]{1,9}(\.0)?", word) for word in words):
            heights = [int(float(word)) for word in words]
            value = heights if len(heights) > 1 else heights[0]
    if not isinstance(value, Sequence) or isinstance(value, str):
        return whole_number(name, value, 1, 10**9)
    if not value:
        raise InvalidInputError("the capacity is an empty list")
    if len(value[: _MAX_HEIGHTS + 1]) > _MAX_HEIGHTS:
        raise LimitError(f"the capacity has over {_MAX_HEIGHTS} heights, which is the limit")
    return tuple(whole_number("each capacity", height, 1, 10**9) for height in value)


class CapacityOption(Option[Any]):
    def __init__(self, check: Any, help: str) -> None:
        super().__init__(
            "problem",
            None,
            check,
            help,
            metavar="HEIGHT",
            parse=parse_text,
            write=describe_capacity,
            aliases=["capacities"],
            lookalikes=[Lookalike(key, _HEIGHT) for key in _KEYS_FOR_CAPACITY],
        )

    def has_column(self, cells: Any) -> bool:
        """Any number is meant as a capacity, so a faulty one is named and not passed over."""
        values = list(cells)
        return super().has_column(values) or any(re.match(r"\W*[0-9]", str(v)) for v in values)


def _check_empty(name: str, label: object) -> Hashable:
    check_label(label)
    if isinstance(label, bool):  # which would be equal to the ball 0 or 1
        raise InvalidInputError(f"{name} must be the label that is no ball, not {label}")
    return label


class StackOptions(Options):
    """`findings` is the value of `bottom_first` that the padding of a batch's first rows shows."""

    bottom_first = Switch[bool | None](
        "problem",
        None,
        "Say which end of each stack is listed first, if the position does not show it.",
        "--top-first",
        lookalikes=[
            Lookalike("(is)?(top|bottom)(is)?(first|last|tobottom|totop|up|down)", r"\w+"),
            Lookalike(".*(order|orientation).*", r".*\b(top|bottom).*"),
        ],
    )
    empty = Option[Hashable](
        "problem",
        None,
        _check_empty,
        "The label that stands for an empty place, such as 0.",
        metavar="LABEL",
    )
    count_from = Choice[CountFrom](
        "moves",
        DEFAULT_COUNT_FROM,
        get_args(CountFrom),
        "The name of the first stack, in written moves and in pictures.",
    )

    def _derived(self) -> dict[str, Any]:
        """Results keep `count_from`, and their pickles must hold a plain 0."""
        return super()._derived() | {"count_from": self.given.get("count_from", 0)}


class PairOptions(StackOptions):
    """For a puzzle with a goal. The goal stays unread, as it is read together with each start."""

    goal = Option[object]("goal", None, unchecked, "The position to reach.")
    count_solutions = Switch(
        "count", False, "Add the column shortest_paths, the number of shortest solutions."
    )
