"""A position as it was written, and which end of its stacks is the top."""

import re
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from fastpuzzle._model.errors import AmbiguousInputError, InvalidInputError, brief
from fastpuzzle._stacks.encoding import CountFrom, Stacks, StackType, WrittenStacks, stack_name
from fastpuzzle._stacks.options import StackOptions
from fastpuzzle._stacks.padding import Unpadded

_NAMED_LINE = re.compile(
    r"(?:[^\W\d]+\s*(?=\d)|[^\W\d]+\s+)?([0-9]{1,4}|[A-Z](?=\s*:))\s*(?::|[.)](?=\s|$))(.*)"
)


class Written(NamedTuple):
    """A position's stacks, before any rule is checked.

    Attributes:
        is_our_notation: it is one line of text, split by / or spaces. That lists top balls first.
        own: options that came with it, which go before the caller's.
        known: options that a position of ours knows, for where the caller gives none.
        ends_in_separator: its last stack is only what follows a closing separator.
        other_keys: of the object that held it, those that are no options.
        capacities: what each stack states as its own capacity, or None where it states none.
    """

    stacks: WrittenStacks
    is_our_notation: bool = False
    own: Mapping[str, object] = {}
    known: Mapping[str, object] = {}
    ends_in_separator: bool = False
    other_keys: Mapping[str, object] = {}
    capacities: Sequence[object] = ()

    def with_origin(self, value: object) -> "Written":
        """With what the value knows of itself, if it is a position that we returned."""
        if not isinstance(value, Stacks):
            return self
        return self._replace(own={"bottom_first": value.bottom_first}, known=vars(value))


def is_bottom_first(
    written: Written,
    padding: Sequence[Unpadded],
    options: StackOptions,
    stack_type: StackType,
    has_default: bool = False,
) -> bool:
    """Both orders are common, so only our own notation and `has_default` give a default.

    `padding` is that of all positions of the problem.
    """
    shown = None
    if padded := [position.orders for position in padding if position.has_padding]:
        orders = frozenset().union(*padded)
        shown = min(orders) if len(orders) == 1 else options.findings
    for order in (written.own.get("bottom_first"), options.bottom_first, shown):
        if order is not None:
            return bool(order)
    if written.is_our_notation or has_default:
        return False
    raise AmbiguousInputError(
        f"it is ambiguous which ball of a {stack_type.noun} is listed first; give "
        "--bottom-first or --top-first (bottom_first=True or False in Python)"
    )


def without_names(
    lines: list[str], stack_type: StackType
) -> tuple[list[str], dict[str, CountFrom]]:
    """Lines such as "Tube 1: red blue" lose their names, and give the option `count_from`."""
    named = list(filter(None, map(_NAMED_LINE.match, lines)))
    if len(named) < len(lines):
        return lines, {}
    names = [match[1].lstrip("0") or "0" for match in named]
    count_from: CountFrom = "A" if names[0] == "A" else 1 if names[0] == "1" else 0
    if names != [stack_name(stack, count_from) for stack in range(len(names))]:
        raise InvalidInputError(
            f"the {stack_type.noun}s' numbers are not in a row from 0, 1 or A: {brief(names)}"
        )
    return [match[2] for match in named], {"count_from": count_from}
