"""The options of dango."""

from fastpuzzle._model.checks import DefaultNumber, DefaultText
from fastpuzzle._model.option import Option, parse_text, unchecked
from fastpuzzle._stacks.options import CapacityOption, PairOptions, StackOptions, check_capacity

DEFAULT_BALLS, DEFAULT_SKEWERS = DefaultText("112233"), DefaultNumber(3)


class SkewerOptions(StackOptions):
    """For the verbs that are given one start and its goal. Without the goal, they can be reused."""

    capacity = CapacityOption(
        check_capacity,
        "One height, or one for each skewer: 3,2,1. [default: 3, for six balls on three skewers]",
    )


class DangoOptions(SkewerOptions, PairOptions):
    balls = Option[object](
        "set", DEFAULT_BALLS, unchecked, "A character or a name each.", parse=parse_text
    )
    skewers = Option[object](
        "set", DEFAULT_SKEWERS, unchecked, "How many, unless each has a capacity of its own."
    )
