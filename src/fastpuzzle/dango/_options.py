"""The options of dango."""

from fastpuzzle._model.option import Option, Switch
from fastpuzzle._stacks.options import CapacityOption, StackOptions, check_capacity


class SkewerOptions(StackOptions):
    """For the verbs that are given one start and its goal."""

    capacity = CapacityOption(
        check_capacity,
        "One height, or one for each skewer: 3,2,1. [default: 3, for six balls on three skewers]",
    )


class DangoOptions(SkewerOptions):
    """For batches and commands. The goal stays unread, as it is read together with each start."""

    goal = Option[object]("goal", None, lambda _name, goal: goal, "The position to reach.")
    count_solutions = Switch(
        "method", False, "Add the number of shortest solutions, shortest_paths."
    )
