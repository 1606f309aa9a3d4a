"""The options of dango."""

from fastpuzzle._model.checks import DefaultNumber, DefaultText
from fastpuzzle._model.option import Option, parse_text, unchecked
from fastpuzzle._stacks.options import CapacityOption, PairOptions, StackOptions, check_capacity

DEFAULT_BALLS, DEFAULT_SKEWERS = DefaultText("112233"), DefaultNumber(3)


class SkewerOptions(StackOptions):
    """For the verbs that are given one start and its goal. Without the goal, they can be reused."""

    capacity = CapacityOption(
        check_capacity,
        "How many balls a skewer holds: one number for all, or one for each, as in 3,2,1. "
        "[default: 3, for six balls on three skewers]",
    )


class DangoOptions(SkewerOptions, PairOptions):
    balls = Option[object](
        "set",
        DEFAULT_BALLS,
        unchecked,
        "All the balls, as in RGB or red,green,blue.",
        parse=parse_text,
    )
    skewers = Option[object](
        "set", DEFAULT_SKEWERS, unchecked, "The number of skewers, unless --capacity lists them."
    )
