"""The options of Ball Sort and Water Sort."""

import re
from collections.abc import Container, Sequence
from typing import Any

from fastpuzzle._model.checks import DefaultNumber
from fastpuzzle._model.errors import InvalidInputError, brief
from fastpuzzle._model.option import Choice, Lookalike, Option, is_empty_cell, parse_text, unchecked
from fastpuzzle._model.options import ProofOptions
from fastpuzzle._model.text import simplified
from fastpuzzle._stacks.options import CapacityOption, StackOptions, check_capacity
from fastpuzzle.tubes._rules import RULE_SETS, RuleSet

DEFAULT_COLOURS, DEFAULT_SPARE = DefaultNumber(12), DefaultNumber(2)

_LOCKED = re.compile("(locked|frozen)(tubes?|bottles?)?")
_NOTHING_LOCKED = re.compile(r"(\W|false|no|0)*")


class TubesOptions(StackOptions, ProofOptions):
    rules = Choice[RuleSet | None](
        "problem",
        None,
        RULE_SETS,
        "With ball, a move takes one ball. With water, it pours all of the top colour that fits. "
        "There is no default.",
        lookalikes=[Lookalike("rules?(et)?", r"(ball|water)([\W_]?sort)?")],
    )
    capacity = CapacityOption(
        check_capacity,
        "How many balls a tube holds: one number for all, or one for each, as in 4,4,4,1. "
        "[default: the count of the commonest colour, or 4 for random levels]",
    )

    colours = Option[Any](
        "set",
        DEFAULT_COLOURS,
        unchecked,
        "The number of colours, or their names. The play command deals 5.",
        parse=parse_text,
        spellings=["--colors"],
    )
    spare = Option[Any]("set", DEFAULT_SPARE, unchecked, "The number of empty tubes.")

    def check_other_key(self, key: str, cells: Sequence[object], own: Container[str]) -> None:
        super().check_other_key(key, cells, own)
        if _LOCKED.fullmatch(simplified(key)) and not all(map(_locks_nothing, cells)):
            raise InvalidInputError(
                f"{brief(key)} seems to lock tubes, which these rules cannot do; to solve the "
                "level with every tube open, take that key out"
            )


def _locks_nothing(cell: object) -> bool:
    """[0] locks tube 0, but [0, 0, 0] is a flag for each tube."""
    text = str(cell).lower()
    return is_empty_cell(cell) or (_NOTHING_LOCKED.fullmatch(text) is not None and text != "[0]")


def missing_rules() -> InvalidInputError:
    return InvalidInputError(
        'the rules are missing: give rules="ball" (--rules ball) if a move takes one ball, or '
        'rules="water" (--rules water) if it pours all of the top colour'
    )
